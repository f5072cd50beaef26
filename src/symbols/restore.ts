import { bytesOf, HEADER_WORDS, SPIRV_MAGIC, sameBytes } from "../base/bytes.js";
import { copyWords, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { MemoryBudget } from "../base/limits.js";
import { IndexedCode } from "../code/indexed-code.js";
import type { FoundModule } from "../containers/found.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";
import { eachRun } from "./removed-runs.js";
import type { SidecarEntry } from "./sidecar.js";

/**
 * The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container.
 * Null for a module that is cut short, whose hash says nothing about the sidecar.
 */
export function matchingEntry(
  entries: SidecarEntry[],
  { index, name, hash, offset, data }: FoundModule,
): SidecarEntry | null {
  const hasHash = (entry?: SidecarEntry): boolean => !!entry && !!hash && sameBytes(entry.hash, hash);
  const isBare = offset === 0;
  if (!isBare && entries[index]?.index === index && hasHash(entries[index])) return entries[index];
  const matches = entries.filter(hasHash);
  if (matches.length === 1) return matches[0];
  if (data.partial) return null;
  const fault =
    matches.length === 0 ? "was not made from" : "has several modules that were stripped to the same bytes as";
  throw new SpirvError("sidecar-mismatch", `the sidecar ${fault} module ${name ?? index} of this file`, offset);
}

/** Copies rows `from` up to `to` of a module. Returns the end of the copy. */
function copyRows(code: IndexedCode, from: number, to: number, target: Uint32Array, start: number): number {
  const { allWords, offsets, byteLength } = code.data;
  const startOf = (row: number): number => (row < code.count ? offsets[row] : byteLength / 4);
  if (allWords) return copyWords(allWords, startOf(from), startOf(to), target, start);
  let at = start;
  for (let row = from; row < to; row++) {
    const length = code.length(row);
    // The length is written afresh, since a bulk constant has only its head.
    target[at++] = (length << 16) | code.opcode(row);
    for (let word = 1; word < length; word++) target[at++] = code.word(row, word);
  }
  return at;
}

/** Puts the removed instructions back and indexes the result, keeping the stripped module's offsets for its answers. */
export function restoreModule(
  { data, offset }: FoundModule,
  { runs }: SidecarEntry,
  engine: Engine,
  budget: MemoryBudget,
): ModuleData {
  const code = new IndexedCode(data);
  const bad = (): SpirvError =>
    new SpirvError("bad-sidecar", "the sidecar's instructions do not fit the module", offset);
  const removed = runs.words;
  const keptWords = data.allWords ? data.byteLength / 4 : sum(data.runs.pages.map((page) => page.length));
  // These two are as long as they could need to be. Memory that is never written costs nothing.
  const merged = new Uint32Array(HEADER_WORDS + keptWords + removed.length);
  const offsets = new Uint32Array(code.count + removed.length);
  const rows = new Uint32Array(code.count);
  merged.set([SPIRV_MAGIC, data.version, data.generator, data.bound, 0]);

  let [length, row, mergedRows] = [HEADER_WORDS, 0, 0];
  const keepUpTo = (before: number): void => {
    const first = row;
    for (; row < code.count && data.offsets[row] < before; row++) {
      rows[row] = mergedRows;
      offsets[mergedRows++] = data.offsets[row];
    }
    if (before !== (row < code.count ? data.offsets[row] : data.byteLength / 4)) throw bad();
    length = copyRows(code, first, row, merged, length);
  };
  eachRun(removed, (before, from, to) => {
    keepUpTo(before);
    for (let at = from; at < to; at += removed[at] >>> 16) {
      if (removed[at] >>> 16 === 0 || at + (removed[at] >>> 16) > to) throw bad();
      offsets[mergedRows++] = before;
    }
    length = copyWords(removed, from, to, merged, length);
  });
  keepUpTo(data.byteLength / 4);

  const bytes = bytesOf(merged.subarray(0, length));
  budget.charge(bytes.length, offset);
  const scanner = new ModuleScanner(engine, budget, {
    fileOffset: offset,
    byteLength: bytes.length,
    borrowable: bytes,
  });
  scanner.push(bytes);
  const restored = scanner.finish(false);
  if (!restored) throw bad();
  for (const bulk of code.rowsTagged(Tag.Bulk)) restored.tags[rows[bulk]] = Tag.Bulk;
  return {
    ...restored,
    allWords: data.allWords && restored.allWords,
    bigEndian: data.bigEndian,
    byteLength: data.byteLength,
    stripped: { offsets: offsets.subarray(0, mergedRows), rows },
  };
}
