import { copyWords } from "../base/collections.js";

/**
 * The instructions that were taken out of a module, as a sidecar stores them. Each run is the word offset, in the
 * stripped module, of the instruction that followed it, then a count of words, then those words.
 */
export class RemovedRuns {
  count = 0;
  private readonly data: Uint32Array;
  private length = 0;

  /** Empty, with room for this many words; or whole runs that were stored. */
  constructor(from: number | { words: Uint32Array; count: number } = 0) {
    this.data = typeof from === "number" ? new Uint32Array(from) : from.words;
    if (typeof from !== "number") [this.length, this.count] = [from.words.length, from.count];
  }

  get words(): Uint32Array {
    return this.length === this.data.length ? this.data : this.data.subarray(0, this.length);
  }

  add(before: number, source: Uint32Array, from: number, to: number): void {
    const { data, length } = this;
    data[length] = before;
    data[length + 1] = to - from;
    this.length = copyWords(source, from, to, data, length + 2);
    this.count++;
  }

  /** `from` and `to` are in `words`. */
  forEach(visit: (before: number, from: number, to: number) => void): void {
    const { data, length } = this;
    for (let at = 0; at < length; at += 2 + data[at + 1]) visit(data[at], at + 2, at + 2 + data[at + 1]);
  }
}
