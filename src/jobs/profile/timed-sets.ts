import type { SpirvModule } from "../../model/module.js";
import { Costs } from "./costs.js";
import { statisticOf } from "./statistics.js";
import type { Profile, ProfileOptions } from "./types.js";

/** Timings as they were measured, with no cost split or grouped. */
export interface TimedSets extends Pick<Profile, "unit" | "runTotals" | "skippedTotals"> {
  /** One for each thing that was timed. They add up to a profile's total. */
  sets: {
    /** In `unit`. */
    time: number;
    /** The rows of `module.code` that share that time; none for time that belongs to no instruction. */
    rows: number[];
    /** The debug name that it was labelled with, where that was just one. */
    label?: string;
  }[];
}

/** Reads a timings file as `profile` does, for a tool that groups the costs itself. */
export function timedSets(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions = {}): TimedSets {
  const costs = new Costs(module, input, options);
  const sets = costs.charges.map(({ amount, rows, label }) => ({ time: amount, rows, label }));
  return { unit: costs.unit, runTotals: costs.runTotals, skippedTotals: costs.skippedTotals, sets };
}

/** Says which runs were taken for a warm-up, if any were. */
export function warmUpText({ skippedTotals, runTotals }: Pick<Profile, "runTotals" | "skippedTotals">): string | null {
  if (skippedTotals.length === 0) return null;
  const which = skippedTotals.length === 1 ? "the first run" : `the first ${skippedTotals.length} runs`;
  const ratio = Math.max(...skippedTotals) / statisticOf("median", runTotals);
  // In a whole run, one short segment may be all that was slow.
  return `left out ${which} as a warm-up${ratio >= 2 ? `, which took ${Math.round(ratio)} times as long as the others` : ""}`;
}
