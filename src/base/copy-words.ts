/** Returns the end of the copy. A short one is a loop, since making a view costs as much as copying dozens of words. */
export function copyWords(source: Uint32Array, from: number, to: number, target: Uint32Array, at: number): number {
  if (to - from > 64) target.set(source.subarray(from, to), at);
  else for (let word = from; word < to; word++) target[at + word - from] = source[word];
  return at + to - from;
}
