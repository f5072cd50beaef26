// One profile from the timing files of several segments.

import { sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { chosenModules, type ModuleChoice } from "../../model/choose-module.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { segmentsOf } from "../../model/segments.js";
import { timedInstructions, timedStacks } from "./breakdown.js";
import type { Costs } from "./costs.js";
import { type Match, matchFiles, type TimingsFile } from "./matching.js";
import { summarize } from "./profile.js";
import type { Profile, ProfileOptions } from "./types.js";

/** A segment's part in a run. */
export interface TimedSegment {
  /** Null for a bare module. */
  name: string | null;
  /** The index of its SPIR-V module. */
  module: number | null;
  /** In an ExecuTorch program, the method that runs it. */
  method: string | null;
  /** Which of that method's delegates it is in. */
  delegate: number | null;
  /** The file that timed it; null if none did, as for a compute shader in the emulation layer. */
  file: string | null;
  /** In the profile's unit; null if it was not timed. */
  time: number | null;
}

/** The timings of a whole run, summed by group across its segments. */
export interface RunProfile extends Omit<Profile, "module" | "instructions"> {
  /** Those of the method that was run, in order, whether or not they were timed. */
  segments: TimedSegment[];
  /** Each timed instruction. */
  instructions: (Profile["instructions"][number] & {
    /** The index of its module. */
    module: number;
  })[];
}

function timedSegments(model: Model, matches: Match[]): TimedSegment[] {
  const timed = matches.map(({ file, segment, costs }) => ({
    name: segment?.name ?? null,
    module: costs.operators.module.index,
    method: segment?.method ?? null,
    delegate: segment?.delegate ?? null,
    file,
    time: sum(costs.charges.map(({ amount }) => amount)),
  }));
  if (model.container === "spv") return timed;
  // Segments are made anew for each caller, so they are told by their place.
  const placeOf = (segment: Match["segment"]): string =>
    JSON.stringify([segment?.method, segment?.delegate, segment?.step, segment?.tableIndex]);
  const byPlace = new Map(matches.map(({ segment }, at) => [placeOf(segment), timed[at]]));
  const methods = new Set(timed.map(({ method }) => method));
  const listed = segmentsOf(model)
    .filter(({ method }) => methods.has(method))
    .map((segment) => {
      const { name, module, method, delegate } = segment;
      return byPlace.get(placeOf(segment)) ?? { name, module, method, delegate, file: null, time: null };
    });
  return [...listed, ...timed.filter((_, at) => !matches[at].segment)];
}

export function profileOfFiles(
  model: Model,
  modules: SpirvModule[],
  files: TimingsFile[],
  options: ProfileOptions,
): RunProfile {
  const matches = matchFiles(model, modules, files, options);
  const costs = matches.map((match) => match.costs);
  const runsIn = ({ skippedTotals, runTotals }: Costs): number => skippedTotals.length + runTotals.length;
  const odd = matches.find((each) => each.costs.unit !== costs[0].unit || runsIn(each.costs) !== runsIn(costs[0]));
  if (odd) {
    const [first, other] = [matches[0], odd].map(({ file, costs }) => `${file} has ${runsIn(costs)} in ${costs.unit}`);
    throw new SpirvError("bad-timings", `the files are not of the same runs: ${first}, and ${other}`);
  }
  // A run in which one segment warmed up is left out of them all.
  const skip = Math.max(...costs.map(({ skippedTotals }) => skippedTotals.length));
  for (const each of costs) each.leaveOut(skip);
  return {
    ...summarize(costs, options),
    segments: timedSegments(model, matches),
    instructions: costs.flatMap((each) =>
      timedInstructions(each).map((one) => ({ module: each.operators.module.index, ...one })),
    ),
    stacks: costs.flatMap(timedStacks),
  };
}

/** Sums all of a run's timing files, each matched to its segment, into one profile. */
export function profileRun(
  model: Model,
  files: TimingsFile[],
  options: ProfileOptions & {
    /** Only this module, or those of this method. It also settles which VGF of a `.pte` was run, where the files fit several. */
    module?: ModuleChoice;
  } = {},
): RunProfile {
  return profileOfFiles(model, chosenModules(model, options.module), files, options);
}
