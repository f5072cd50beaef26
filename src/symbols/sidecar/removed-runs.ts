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
