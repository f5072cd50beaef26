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

export function locateMany(resolver: Resolver, ids: ArrayLike<number>): LocationColumns {
  const { code } = resolver;
  const { length } = ids;
  const texts = (): (string | null)[] => new Array(length).fill(null);
  const [layers, files, functions] = [texts(), texts(), texts()];
  const [offsets, lines, columns] = [new Float64Array(length), new Float64Array(length), new Float64Array(length)];
  if (resolver.hasGraphRecords && length > SHARE_TO_DECODE_ALL * code.count) resolver.strings.decodeAll();
  for (let at = 0; at < length; at++) {
    const row = code.rowOf(ids[at]);
    offsets[at] = row < 0 ? -1 : code.offsetOf(row);
    if (row < 0) continue;
    const place = resolver.place(row);
    layers[at] = place.layer;
    if (place.line === null && place.function === null) continue;
    files[at] = place.file;
    lines[at] = place.line ?? 0;
    columns[at] = place.column ?? 0;
    functions[at] = place.function;
  }
  return { offsets, layers, files, lines, columns, functions };
}
