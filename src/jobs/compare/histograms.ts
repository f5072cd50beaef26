import { type Pairing, realValues } from "./score.js";

const BINS = 48;

/** How the finite values of a result and its reference are spread, in equal bins from `low` to `high`. */
export interface Histograms {
  low: number;
  high: number;
  result: number[];
  reference: number[];
}

export function histogramsOf(pairing: Pairing): Histograms | null {
  const sides = realValues(pairing).map((values) => values.filter(Number.isFinite));
  let [low, high] = [Infinity, -Infinity];
  for (const values of sides) {
    for (const value of values) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  const [result, reference] = sides.map((values) => {
    const counts = new Array<number>(BINS).fill(0);
    for (const value of values) counts[Math.min(Math.floor((BINS * (value - low)) / (high - low || 1)), BINS - 1)]++;
    return counts;
  });
  return low <= high ? { low, high, result, reference } : null;
}
