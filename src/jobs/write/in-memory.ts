// Writing, on bytes in memory. spirv-debuginfo/node does the same on files, streaming their weights.

import { asBytes, isShared } from "../../core/base/bytes.js";
import { type Bytes, notASource } from "../../core/io/input.js";
import { chosenModules } from "../../model/choose-module.js";
import { serializeSidecar } from "../../symbols/sidecar/sidecar.js";
import { debugInfoAdvice } from "../text/advice.js";
import { originalOf, warnOfStripped } from "./debug-info.js";
import type { SourceReader } from "./embed.js";
import type { Names } from "./names.js";
import { joinPieces, openBytes } from "./pieces.js";
import { planAddUnits, planAnnotate, planEmbed, type WriteOptions } from "./plans.js";
import { type Original, planRestore, planStrip, type StripOptions } from "./strip-plan.js";
import type { NewUnit } from "./units.js";

/** A `.spv` or `.vgf` whose module has these names in place of any graph debug info that it had. */
export function annotate(source: Bytes, names: Names, options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  return joinPieces(file, planAnnotate(file, names, options));
}

/** Adds a DebugSource and a DebugCompilationUnit for each unit. Long text is continued. */
export function addUnits(source: Bytes, units: NewUnit[], options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  return joinPieces(file, planAddUnits(file, units, options));
}

/** Puts in the text of each file that a module names and has no text for. */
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

/** Removes debug info, and gives each module a debug id. Decode `bytes` with `sidecar` to get the answers back. */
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

/** The reverse of `strip`: each module as it was, byte for byte, from its sidecar or twin. */
export function unstrip(source: Bytes, sidecar: Bytes, options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  const file = openBytes(source);
  const debugInfo = asBytes(sidecar);
  if (!debugInfo) throw notASource("a sidecar or twin as bytes");
  const originals = new Map<number, Original>();
  const chosen = chosenModules(file.model, options.module);
  for (const { index, offset, byteLength } of chosen) {
    const place = { index, count: file.model.modules.length };
    const original = originalOf(file.read(offset, byteLength), place, debugInfo, {});
    if (original) originals.set(index, original);
  }
  warnOfStripped(
    chosen.filter((module) => !originals.has(module.index) && debugInfoAdvice(module, "spv")),
    options,
  );
  return joinPieces(file, planRestore(file, originals));
}

/** The bytes of each SPIR-V module of a file, by index, as views of `source` unless its memory is shared. */
export function extractModules(source: Bytes): Uint8Array<ArrayBuffer>[] {
  const file = openBytes(source);
  const views = file.model.modules.map((module) => file.read(module.offset, module.byteLength));
  return views.map((view) => (isShared(view) ? view.slice() : (view as Uint8Array<ArrayBuffer>)));
}
