import { sum } from "../../core/base/collections.js";

export const STATISTICS = ["mean", "median", "min", "max"] as const;

/** How the times of several runs become one. */
export type Statistic = (typeof STATISTICS)[number];

/** Of `count` numbers that are not negative: those in `given`, which it sorts, and zeros for the rest. */
export function statisticOf(stat: Statistic, given: number[], count = given.length): number {
  if (stat === "mean") return sum(given) / count;
  given.sort((a, b) => a - b);
  const ranked = (rank: number): number => given[rank - (count - given.length)] ?? 0;
  if (stat === "median") return (ranked((count - 1) >> 1) + ranked(count >> 1)) / 2;
  return ranked(stat === "min" ? 0 : count - 1);
}
