// Writing, on bytes in memory. spirv-debuginfo/node does the same on files, streaming their weights.

import { asBytes, isShared } from "../../core/base/bytes.js";
import { type Bytes, notASource } from "../../core/io/input.js";
import { serializeSidecar } from "../../symbols/sidecar/sidecar.js";
import type { SourceReader } from "./embed.js";
import type { Names } from "./names.js";
import { joinPieces, openBytes } from "./pieces.js";
import { planAddUnits, planAnnotate, planEmbed, type WriteOptions } from "./plans.js";
import { planStrip, type StripOptions } from "./strip-plan.js";
import type { NewUnit } from "./units.js";
import { planUnstrip } from "./unstrip.js";

/**
 * Names the layers and tensors of a graph in a `.spv` or `.vgf`, and gives the new file. Any names that it had are replaced.
 * @example
 * annotate(bytes, { graphs: [{ id: 99, name: "net", operations: [{ name: "stem/Conv2D", ids: [101] }] }] });
 * @group Start here
 */
export function annotate(source: Bytes, names: Names, options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  return joinPieces(file, planAnnotate(file, names, options));
}

/**
 * Adds compilation units to a module, each with its source file and any text, and gives the new file.
 * @example
 * addUnits(bytes, [{ file: "blur.cl", language: "OpenCL_C", text }]);
 * @group Start here
 */
export function addUnits(source: Bytes, units: NewUnit[], options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  return joinPieces(file, planAddUnits(file, units, options));
}

/**
 * Embeds the text of each source file that a module names and has no text for. Your function gives the texts.
 * @example
 * const { bytes: embedded } = embedSources(bytes, (file) => texts.get(file));
 * @group Start here
 */
export function embedSources(
  source: Bytes,
  read: SourceReader,
  options: WriteOptions = {},
): {
  /** The new file. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The names of the files that got their text. */
  embedded: string[];
} {
  const file = openBytes(source);
  const { pieces, embedded } = planEmbed(file, read, options);
  return { bytes: joinPieces(file, pieces), embedded };
}

/**
 * Removes a file's debug info, and gives the file to ship and a sidecar that holds what was removed. Each module gets a debug id.
 * @example
 * const { bytes: shipped, sidecar } = strip(bytes);
 * decodeSync(shipped, { sidecar }).modules[0].lookup(59);
 * @group Start here
 */
export function strip(
  source: Bytes,
  options: StripOptions = {},
): {
  /** The stripped file. */
  bytes: Uint8Array<ArrayBuffer>;
  /** What was taken out. */
  sidecar: Uint8Array<ArrayBuffer>;
} {
  const file = openBytes(source);
  const { pieces, modules } = planStrip(file, options, () => []);
  const entries = modules.map((module) => module.entry());
  return { bytes: joinPieces(file, pieces), sidecar: serializeSidecar({ entries, owners: [] }) };
}

/**
 * Puts the debug info of a sidecar or twin back into a stripped file. Each module comes back as it was, byte for byte.
 * @example
 * const original = unstrip(shipped, sidecar);
 * @group Start here
 */
export function unstrip(source: Bytes, sidecar: Bytes, options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  const debugInfo = asBytes(sidecar);
  if (!debugInfo) throw notASource("a sidecar or twin as bytes");
  return joinPieces(
    file,
    planUnstrip(file, () => debugInfo, options),
  );
}

/**
 * The bytes of each SPIR-V module of a file, by index, as views of `source` unless its memory is shared.
 * @example
 * const [first] = extractModules(readFileSync("model.vgf"));
 * @group Start here
 */
export function extractModules(source: Bytes): Uint8Array<ArrayBuffer>[] {
  const file = openBytes(source);
  const views = file.model.modules.map((module) => file.read(module.offset, module.byteLength));
  return views.map((view) => (isShared(view) ? view.slice() : (view as Uint8Array<ArrayBuffer>)));
}
