import { distinct, sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { SpirvModule } from "../../model/module.js";
import { groupCosts, timedInstructions, timedStacks } from "./breakdown.js";
import { Costs } from "./costs.js";
import { telltaleDepth } from "./namers.js";
import type { Profile, ProfileOptions, ProfileRow } from "./types.js";

/** What a profile of one file has in common with that of a whole run. */
export function summarize(
  costs: Costs[],
  options: ProfileOptions,
): Omit<Profile, "module" | "instructions" | "stacks"> {
  const [{ unit, stat, runTotals }] = costs;
  const by = options.by ?? (costs.some(({ operators }) => operators.graphs.length > 0) ? "layer" : "line");
  const depth = by === "prefix" ? (options.depth ?? telltaleDepth(costs)) : null;
  const summed = (list: "runTotals" | "skippedTotals"): number[] =>
    costs[0][list].map((_, run) => sum(costs.map((each) => each[list][run])));
  return {
    ...{ by, depth, unit, stat, runs: runTotals.length },
    runTotals: summed("runTotals"),
    skippedTotals: summed("skippedTotals"),
    ...groupCosts(costs, { by, depth, frame: options.frame }),
  };
}

export function profileFrom(costs: Costs, options: ProfileOptions): Profile {
  return {
    module: costs.operators.module.index,
    ...summarize([costs], options),
    instructions: timedInstructions(costs),
    stacks: timedStacks(costs),
  };
}

/** Sums per-operation timings, given as the text or bytes of a file, by layer, layer-name prefix or source line. */
export function profile(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions = {}): Profile {
  return profileFrom(new Costs(module, input, options), options);
}

/** Two profiles, side by side. */
export interface ProfileComparison extends Pick<Profile, "by" | "unit"> {
  /** The first one's total. */
  before: number;
  /** The second one's total. */
  after: number;
  /** The largest change first. A group that one side lacks has 0 there. */
  rows: {
    /** As in a profile's row. */
    name: string | null;
    /** Its time in the first. */
    before: number;
    /** Its time in the second. */
    after: number;
    /** `after` less `before`. */
    change: number;
  }[];
}

/** The part of a profile, of one file or of a whole run, that a table needs. */
export type Tabled = Pick<Profile, "by" | "unit" | "total"> & {
  /** As a profile has them. */
  rows: Iterable<ProfileRow>;
};

/** Joins two profiles by group name, so they may be of different builds of a model. */
export function compareProfiles(before: Tabled, after: Tabled): ProfileComparison {
  if (before.unit !== after.unit || before.by !== after.by) {
    throw new SpirvError(
      "bad-timings",
      `${before.unit} by ${before.by} cannot be compared with ${after.unit} by ${after.by}`,
    );
  }
  const [old, fresh] = [before, after].map(({ rows }) => new Map(Array.from(rows, ({ name, time }) => [name, time])));
  const rows = distinct([...old.keys(), ...fresh.keys()]).map((name) => {
    const times = { before: old.get(name) ?? 0, after: fresh.get(name) ?? 0 };
    return { name, ...times, change: times.after - times.before };
  });
  rows.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  return { by: before.by, unit: before.unit, before: before.total, after: after.total, rows };
}
