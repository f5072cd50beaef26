// The words of a module, and the instructions to take out of them and put in. Every other word stays as it was.
import { bytesOf, copyWords, HEADER_WORDS, SPIRV_MAGIC, swapWords, u32At } from "../base/bytes.js";
import { addTo, sum } from "../base/collections.js";
import type { InstructionTable } from "../code/table.js";
import { type RemovedRuns, RunWriter } from "../sidecar/removed-runs.js";

/** An instruction that goes in front of a row. Of several there, those of a lower `order` come first. */
export interface Addition {
  row: number;
  order: number;
  words: number[];
}

export class Splice {
  readonly removed: Uint8Array;
  readonly additions: Addition[] = [];
  readonly bigEndian: boolean;
  private readonly words: Uint32Array;

  /** `bytes` are the module's, whole, since its index leaves out bulk constants. */
  constructor(
    readonly code: InstructionTable,
    bytes: Uint8Array,
  ) {
    this.removed = new Uint8Array(code.count);
    this.bigEndian = u32At(bytes, 0) !== SPIRV_MAGIC;
    const aligned = this.bigEndian || bytes.byteOffset % 4 !== 0 ? new Uint8Array(bytes) : bytes;
    this.words = new Uint32Array(aligned.buffer, aligned.byteOffset, bytes.length / 4);
    if (this.bigEndian) swapWords(this.words);
  }

  /** The header's word. */
  get version(): number {
    return this.words[1];
  }

  wordsOf(row: number): Uint32Array {
    const start = this.code.offsetOf(row) / 4;
    return this.words.subarray(start, start + (this.words[start] >>> 16));
  }

  /** Whole instructions from a row on, long constants included: at most `mostWords`, unless the first is longer. */
  stretch(row: number, mostWords: number): Uint32Array {
    const start = this.code.offsetOf(row) / 4;
    const next = this.code.rowAt(4 * (start + mostWords));
    return next === row
      ? this.wordsOf(row)
      : this.words.subarray(start, this.startOf(next < 0 ? this.code.count : next));
  }

  /** In the order that they will have. */
  get sortedAdditions(): Addition[] {
    return this.additions.sort((a, b) => a.row - b.row || a.order - b.order);
  }

  /** The edited module, in its own byte order, and the instructions that were removed from it. */
  build(bound: number): { bytes: Uint8Array; runs: RemovedRuns } {
    const { code, words, removed } = this;
    const before = new Map<number, number[][]>();
    for (const each of this.sortedAdditions) addTo(before, each.row, each.words);

    // A stretch ends where its rows' fate changes, or something goes in.
    const STOP = 2;
    const marks = new Uint8Array(code.count + 1);
    marks.set(removed);
    for (const row of [code.count, ...before.keys()]) marks[row] |= STOP;
    // Both are as long as they could need to be. Memory that is never written costs nothing.
    const output = new Uint32Array(words.length + sum(this.additions.map((each) => each.words.length)));
    const writer = new RunWriter(words.length + 2 * code.count);
    let length = copyWords(words, 0, HEADER_WORDS, output, 0);
    output[3] = bound;
    for (let row = 0; row <= code.count; ) {
      if (marks[row] >= STOP)
        for (const each of before.get(row) ?? []) for (const word of each) output[length++] = word;
      if (row === code.count) break;
      let end = row + 1;
      while (marks[end] === removed[row]) end++;
      if (removed[row]) writer.add(length, words, this.startOf(row), this.startOf(end));
      else length = copyWords(words, this.startOf(row), this.startOf(end), output, length);
      row = end;
    }
    const edited = output.subarray(0, length);
    if (this.bigEndian) swapWords(edited);
    return { bytes: bytesOf(edited), runs: writer.runs };
  }

  /** For each instruction that is kept: its byte before, and its byte after. */
  offsets(): Map<number, number> {
    const offsets = new Map<number, number>();
    const additions = this.sortedAdditions;
    let [position, next] = [HEADER_WORDS, 0];
    for (let row = 0; row < this.code.count; row++) {
      while (additions[next]?.row === row) position += additions[next++].words.length;
      if (this.removed[row]) continue;
      offsets.set(this.code.offsetOf(row), 4 * position);
      position += this.startOf(row + 1) - this.startOf(row);
    }
    return offsets;
  }

  private startOf(row: number): number {
    return row < this.code.count ? this.code.offsetOf(row) / 4 : this.words.length;
  }
}
