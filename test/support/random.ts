/** A small seeded generator (xorshift32). It gives whole numbers below `limit`. */
export type Random = (limit: number) => number;

export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((Math.imul(state, 0x85ebca6b) >>> 0) / 2 ** 32) * limit);
  };
}

/** How many cases, or how large an input, a costly test takes. CI's second run of the suite sets TEST_SCALE to go further. */
export const scaled = (count: number) => count * Number(process.env.TEST_SCALE ?? 1);
