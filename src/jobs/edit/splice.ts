// The words of a module, and the instructions to take out of them and put in. Every other word stays as it was.
import { copyWords, HEADER_WORDS, SPIRV_MAGIC, swapWords, u32At } from "../../core/base/bytes.js";
import type { InstructionTable } from "../../core/code/table.js";
import { type RemovedRuns, RunWriter } from "../../symbols/sidecar/removed-runs.js";

/** An instruction that goes in front of a row. Of several there, those of a lower `order` come first. */
export interface Addition {
  row: number;
  order: number;
  words: number[];
}

/** Rows of one fate with nothing added among them: their words in the module, and the word of the edited one where they fall. */
interface Stretch {
  from: number;
  to: number;
  at: number;
  isRemoved: boolean;
}

function stretchEnd(removed: Uint8Array, start: number, stop: number): number {
  let end = start + 1;
  while (end < stop && removed[end] === removed[start]) end++;
  return end;
}

function removedRunsOf(words: Uint32Array, stretches: Stretch[]): RemovedRuns {
  const writer = new RunWriter(
    stretches.reduce((total, { from, to, isRemoved }) => total + (isRemoved ? 2 + to - from : 0), 0),
  );
  for (const { at, from, to, isRemoved } of stretches) if (isRemoved) writer.add(at, words, from, to);
  return writer.runs;
}

export interface Built {
  /** The edited module, in its own byte order. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Copies the instructions that were left out, which only a sidecar needs. */
  removedRuns(): RemovedRuns;
  /** For each instruction that is kept: its byte before, and its byte after. */
  offsets(): Map<number, number>;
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

  build(bound: number): Built {
    const { words } = this;
    const { stretches, length, added } = this.layOut();
    const output = new Uint32Array(length);
    copyWords(words, 0, HEADER_WORDS, output, 0);
    output[3] = bound;
    for (const { at, from, to, isRemoved } of stretches) if (!isRemoved) copyWords(words, from, to, output, at);
    for (const each of added) output.set(each.words, each.at);
    if (this.bigEndian) swapWords(output);
    return {
      bytes: new Uint8Array(output.buffer),
      removedRuns: () => removedRunsOf(words, stretches),
      offsets: () => this.offsetsIn(stretches),
    };
  }

  /** Where each stretch and each addition goes in the edited module, and how many words that has. */
  private layOut(): { stretches: Stretch[]; added: { at: number; words: number[] }[]; length: number } {
    const { removed } = this;
    const stretches: Stretch[] = [];
    let [row, length] = [0, HEADER_WORDS];
    const advanceTo = (stop: number): void => {
      while (row < stop) {
        const isRemoved = removed[row] === 1;
        const from = this.startOf(row);
        row = stretchEnd(removed, row, stop);
        const to = this.startOf(row);
        stretches.push({ at: length, from, to, isRemoved });
        if (!isRemoved) length += to - from;
      }
    };
    const added = this.sortedAdditions.map(({ row: before, words }) => {
      advanceTo(before);
      length += words.length;
      return { at: length - words.length, words };
    });
    advanceTo(removed.length);
    return { stretches, added, length };
  }

  private offsetsIn(stretches: Stretch[]): Map<number, number> {
    const offsets = new Map<number, number>();
    let row = 0;
    for (const { at, from, to, isRemoved } of stretches)
      for (; this.startOf(row) < to; row++)
        if (!isRemoved) offsets.set(this.code.offsetOf(row), 4 * (at + this.startOf(row) - from));
    return offsets;
  }

  private startOf(row: number): number {
    return row < this.code.count ? this.code.offsetOf(row) / 4 : this.words.length;
  }
}
