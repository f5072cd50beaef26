import { copyWords } from "../../core/base/bytes.js";

/**
 * The instructions that were taken out of a module, as a sidecar stores them. Each run is the word offset, in the
 * stripped module, of the instruction that followed it, then a count of words, then those words.
 */
export interface RemovedRuns {
  words: Uint32Array;
  count: number;
}

/** `from` and `to` are in `words`. */
export function eachRun(
  { words, count }: RemovedRuns,
  visit: (before: number, from: number, to: number) => void,
): void {
  for (let run = 0, at = 0; run < count; run++, at += 2 + words[at + 1])
    visit(words[at], at + 2, at + 2 + words[at + 1]);
}

export class RunWriter {
  private readonly words: Uint32Array;
  private length = 0;
  private count = 0;

  constructor(mostWords: number) {
    this.words = new Uint32Array(mostWords);
  }

  get runs(): RemovedRuns {
    return { words: this.words.subarray(0, this.length), count: this.count };
  }

  add(before: number, source: Uint32Array, from: number, to: number): void {
    const { words, length } = this;
    words[length] = before;
    words[length + 1] = to - from;
    this.length = copyWords(source, from, to, words, length + 2);
    this.count++;
  }
}
