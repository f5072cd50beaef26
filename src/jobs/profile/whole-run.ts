// One profile from the timing files of several segments.

import { sum } from "../../core/base/collections.js";
import { chosenModules, type ModuleChoice } from "../../model/choose-module.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { segmentsOf } from "../../model/segments.js";
import { plural } from "../text/plural.js";
import { timedInstructions, timedStacks } from "./breakdown.js";
import { type Match, matchRun, type TimingsFile } from "./matching.js";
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

export function profileOfRun(model: Model, matches: Match[], options: ProfileOptions): RunProfile {
  const costs = matches.map((match) => match.costs);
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
  return profileOfRun(model, matchRun(model, chosenModules(model, options.module), files, options), options);
}

/** The emulation layer times no compute shader, so only a graph's file can be missing. `path` is what the files came from. */
export function omissionFrom({ segments }: RunProfile, modules: SpirvModule[], path: string): string | null {
  const graphs = new Set(modules.filter(({ code }) => code.bodies[0]?.kind === "graph").map(({ index }) => index));
  const missing = segments.filter(({ file, module }) => file === null && graphs.has(module ?? -1));
  if (missing.length === 0) return null;
  return `the total leaves out ${plural(missing.length, "graph segment")}, for which ${path} has no file`;
}
