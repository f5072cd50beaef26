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
import { BULK_HEAD } from "../scan/protocol.js";
import { HASH_BYTES } from "./hash.js";
import type { SidecarEntry } from "./sidecar.js";

/**
 * The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container.
 * Null for a module that is cut short, whose hash says nothing about the sidecar.
 */
export function matchingEntry(
  entries: SidecarEntry[],
  { index, name, hash, offset, data }: FoundModule,
): SidecarEntry | null {
  const hasHash = (entry?: SidecarEntry): boolean =>
    !!entry && !!hash && sameBytes(entry.hash, hash.subarray(0, HASH_BYTES));
  const isBare = offset === 0;
  if (!isBare && entries[index]?.index === index && hasHash(entries[index])) return entries[index];
  const matches = entries.filter(hasHash);
  if (matches.length === 1) return matches[0];
  if (data.partial) return null;
  const fault =
    matches.length === 0 ? "was not made from" : "has several modules that were stripped to the same bytes as";
  throw new SpirvError("sidecar-mismatch", `the sidecar ${fault} module ${name ?? index} of this file`, offset);
}

/** A module and its sidecar's instructions, woven into one. */
class Weave {
  // The first two are as long as they could need to be. Memory that is never written costs nothing.
  readonly words: Uint32Array;
  /** For each row, its word offset in the stripped module. */
  readonly offsets: Uint32Array;
  /** For each row of the stripped module, its row here. */
  readonly rows: Int32Array;
  length = HEADER_WORDS;
  rowCount = 0;
  private nextRow = 0;

  constructor(
    private readonly code: IndexedCode,
    private readonly removed: Uint32Array,
  ) {
    const { data } = code;
    const keptWords = data.allWords ? data.byteLength / 4 : sum(data.runs.pages.map((page) => page.length));
    this.words = new Uint32Array(HEADER_WORDS + keptWords + removed.length);
    this.offsets = new Uint32Array(code.count + removed.length);
    this.rows = new Int32Array(code.count);
    this.words.set([SPIRV_MAGIC, data.version, data.generator, data.bound, 0]);
  }

  /** False if a run does not lie between instructions, or is not whole ones. */
  weave(): boolean {
    const { removed } = this;
    for (let at = 0; at < removed.length; at += 2 + removed[at + 1]) {
      if (!this.keepUpTo(removed[at]) || !this.putBack(removed[at], at + 2, at + 2 + removed[at + 1])) return false;
    }
    return this.keepUpTo(this.code.data.byteLength / 4);
  }

  private keepUpTo(before: number): boolean {
    const { code } = this;
    const { offsets, byteLength } = code.data;
    let row = this.nextRow;
    for (; row < code.count && offsets[row] < before; row++) this.keep(row);
    this.nextRow = row;
    return before === (row < code.count ? offsets[row] : byteLength / 4);
  }

  private keep(row: number): void {
    const { code, words } = this;
    const { allWords, offsets } = code.data;
    this.rows[row] = this.rowCount;
    this.offsets[this.rowCount++] = offsets[row];
    const start = allWords ? offsets[row] : code.seek(row);
    const source = allWords ?? code.page;
    const isDropped = !allWords && code.tags[row] === Tag.Bulk;
    const first = this.length;
    this.length = copyWords(source, start, start + (isDropped ? BULK_HEAD : source[start] >>> 16), words, first);
    if (isDropped) words[first] = (BULK_HEAD << 16) | (source[start] & 0xffff);
  }

  private putBack(before: number, from: number, to: number): boolean {
    const { removed, offsets } = this;
    let at = from;
    for (; at < to && removed[at] >>> 16 > 0; at += removed[at] >>> 16) offsets[this.rowCount++] = before;
    this.length = copyWords(removed, from, to, this.words, this.length);
    return at === to;
  }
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
  const woven = new Weave(code, runs.words);
  if (!woven.weave()) throw bad();
  const { rows } = woven;

  const bytes = bytesOf(woven.words.subarray(0, woven.length));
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
  if (code.has(Tag.Bulk)) {
    for (const tag of [Tag.Bulk, Tag.Composite]) restored.tagEnds[tag] = restored.tags.lastIndexOf(tag) + 1;
  }
  return {
    ...restored,
    allWords: data.allWords && restored.allWords,
    bigEndian: data.bigEndian,
    byteLength: data.byteLength,
    stripped: { offsets: woven.offsets.subarray(0, woven.rowCount), rows, starts: data.offsets },
  };
}
