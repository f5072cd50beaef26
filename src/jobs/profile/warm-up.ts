// Whether the first runs of some timings were a warm-up.
import { statisticOf } from "./statistics.js";
import type { Profile } from "./types.js";

/** A driver compiles its pipelines in the first run. One that takes this many times the others' median is such a run. */
const WARM_UP_RATIO = 3;

export function warmUpsIn(totals: number[]): number {
  const isWarmUp = (at: number): boolean => {
    const usual = statisticOf("median", totals.slice(at + 1));
    return usual > 0 && totals[at] > WARM_UP_RATIO * usual;
  };
  let count = 0;
  while (count < totals.length - 1 && isWarmUp(count)) count++;
  return count;
}

/** What to tell the user of the first run, and the value of `skip` that would change it. */
export interface FirstRunNote {
  text: string;
  skip: number;
}

type Runs = Pick<Profile, "runTotals" | "skippedTotals" | "stat">;

function leftOut({ skippedTotals, runTotals }: Runs): FirstRunNote[] {
  if (skippedTotals.length === 0) return [];
  const which = skippedTotals.length === 1 ? "the first run" : `the first ${skippedTotals.length} runs`;
  const ratio = Math.max(...skippedTotals) / statisticOf("median", runTotals);
  // In a whole run, one short segment may be all that was slow.
  const slower = ratio >= 2 ? `, which took ${Math.round(ratio)} times as long as the others` : "";
  return [{ text: `left out ${which} as a warm-up${slower}`, skip: 0 }];
}

function oddOneKept({ runTotals: [first, ...rest], skippedTotals: { length }, stat }: Runs): FirstRunNote[] {
  const usual = statisticOf("median", rest);
  const isSlow = first > WARM_UP_RATIO * usual && (stat === "mean" || stat === "max");
  const isFast = usual > WARM_UP_RATIO * first && (stat === "mean" || stat === "min");
  if (usual === 0 || first === 0 || (!isSlow && !isFast)) return [];
  const ratio = isSlow
    ? `${Math.round(first / usual)} times as long as`
    : `1/${Math.round(usual / first)} of the time of`;
  return [{ text: `the first run${length > 0 ? " that was kept" : ""} took ${ratio} the others`, skip: length + 1 }];
}

/** `skip` is what the user asked for, if they did. */
export const firstRunNotes = (runs: Runs, skip: number | undefined): FirstRunNote[] => [
  ...(skip === undefined ? leftOut(runs) : []),
  ...oddOneKept(runs),
];
