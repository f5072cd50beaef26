import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { isPlainName } from "../graph/graph-names.js";
import type { Location } from "./location.js";
import type { SpirvModule } from "./module.js";
import type { Resolver } from "./resolver.js";

/** The answers for many ids, as a list for each field, in the order of the ids. Callers and raw names are left to `lookup`. */
export interface LocationColumns {
  /** The byte of the module where each instruction starts; -1 where the module has no such id. */
  offsets: Float64Array;
  /** As a location's `layer`. */
  layers: (string | null)[];
  /** As a location's `file`. */
  files: (string | null)[];
  /** From 1; 0 where there is none. */
  lines: Float64Array;
  /** The producer's number; 0 where there is none. */
  columns: Float64Array;
  /** As a location's `function`. */
  functions: (string | null)[];
}

/** With fewer ids than this share of the instructions, decoding each name alone is less work than decoding them all. */
const SHARE_TO_DECODE_ALL = 1 / 8;

/** The usual case needs no parsed name: an operator with one record, whose name is its layer. */
function onlyPlainLayer({ code, strings }: Resolver, row: number): string | null {
  const link = code.links.first(code.ids[row]);
  const record = link < 0 || code.links.next(link) >= 0 ? -1 : code.data.linkRows[link];
  if (code.tag(record) !== Tag.DebugOperation || code.tags[row] === Tag.Graph) return null;
  const text = strings.byId(code.word(record, GraphWord.Name));
  return text !== null && isPlainName(text) ? text : null;
}

/** Ids mostly come in module order, and the next is then close by. */
const LOOK_AHEAD_ROWS = 64;

/** `lookup` for many ids at once, as columns, with no object for each. */
export function lookupMany(module: SpirvModule, ids: ArrayLike<number>): LocationColumns {
  const { resolver } = module;
  const { code, hasGraphRecords, hasShaderCode } = resolver;
  const { length } = ids;
  const texts = (): (string | null)[] => new Array(length).fill(null);
  const [layers, files, functions] = [texts(), texts(), texts()];
  const [offsets, lines, columns] = [new Float64Array(length), new Float64Array(length), new Float64Array(length)];
  if (hasGraphRecords && length > SHARE_TO_DECODE_ALL * code.count) resolver.strings.decodeAll();
  // One location serves for all. Filling it in replaces an empty list, and never adds to it.
  let place: Location | undefined;
  const noNames: string[] = [];
  // The rows that `place` holds for.
  let [start, end] = [0, 0];
  for (let at = 0; at < length; at++) {
    const row = code.definingRow(ids[at]);
    offsets[at] = row < 0 ? -1 : code.offsetOf(row);
    if (row < 0) continue;
    if (!hasShaderCode) {
      if (!hasGraphRecords || code.links.first(ids[at]) < 0) continue;
      layers[at] = onlyPlainLayer(resolver, row);
      if (layers[at] !== null) continue;
    }
    place ??= resolver.locate(row, false);
    if (row < start || row >= end || code.tags[row] === Tag.Label) {
      place.layer = place.file = place.line = place.column = place.function = null;
      place.names = place.tensorNames = noNames;
      layers[at] = resolver.fill(place, row, false).layer;
      start = row;
      end =
        hasGraphRecords || !code.isExecutable(row)
          ? row
          : resolver.shader.placeEnd(row, Math.min(row + LOOK_AHEAD_ROWS, code.count));
    }
    if (place.line === null && place.function === null) continue;
    files[at] = place.file;
    lines[at] = place.line ?? 0;
    columns[at] = place.column ?? 0;
    functions[at] = place.function;
  }
  return { offsets, layers, files, lines, columns, functions };
}
