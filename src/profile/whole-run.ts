// One profile from the timing files of several segments.
import { cached, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { LazyList } from "../base/lazy-list.js";
import { chosenModules, type ModuleChoice } from "../model/choose-module.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { segmentsOf } from "../model/segments.js";
import { type Match, matchFiles, type TimingsFile } from "./matching.js";
import { telltaleDepth } from "./namers.js";
import { type Profile, type ProfileOptions, type ProfileRow, type Summary, summarize } from "./profile.js";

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

export interface RunSummary extends Omit<Summary, "module" | "instructions"> {
  segments: TimedSegment[];
  instructions(): LazyList<RunProfile["instructions"][number]>;
}

function mergedRows(parts: Summary[], total: number): LazyList<ProfileRow> {
  if (parts.length === 1) return parts[0].rows;
  const rows = new Map<string | null, ProfileRow>();
  for (const part of parts) {
    for (const { name, time, count } of part.rows) {
      const row = cached(rows, name, () => ({ name, time: 0, share: 0, count: 0 }));
      row.time += time;
      row.count += count;
    }
  }
  const sorted = [...rows.values()].sort((a, b) => b.time - a.time);
  return LazyList.from(sorted, (row) => ({ ...row, share: total ? row.time / total : 0 }));
}

function timedSegments(model: Model, matches: Match[], parts: Summary[]): TimedSegment[] {
  const timed = matches.map(({ file, segment }, at) => ({
    name: segment?.name ?? null,
    module: parts[at].module,
    method: segment?.method ?? null,
    delegate: segment?.delegate ?? null,
    file,
    time: parts[at].total,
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

export function summarizeRun(
  model: Model,
  modules: SpirvModule[],
  files: TimingsFile[],
  options: ProfileOptions,
): RunSummary {
  const matches = matchFiles(model, modules, files, options);
  const costs = matches.map((match) => match.costs);
  const { unit, stat, runTotals } = costs[0];
  const odd = matches.find((each) => each.costs.unit !== unit || each.costs.runTotals.length !== runTotals.length);
  if (odd) {
    const [first, other] = [matches[0], odd].map(
      ({ file, costs }) => `${file} has ${costs.runTotals.length} in ${costs.unit}`,
    );
    throw new SpirvError("bad-timings", `the files are not of the same runs: ${first}, and ${other}`);
  }
  const by = options.by ?? (costs.some(({ operators }) => operators.graphs.length > 0) ? "layer" : "line");
  const depth = by === "prefix" ? (options.depth ?? telltaleDepth(costs)) : undefined;
  const parts = costs.map((each) => summarize(each, { ...options, by, depth }));
  const total = sum(parts.map((part) => part.total));
  return {
    by,
    depth: depth ?? null,
    unit,
    stat,
    runs: runTotals.length,
    runTotals: runTotals.map((_, run) => sum(parts.map((part) => part.runTotals[run]))),
    total,
    segments: timedSegments(model, matches, parts),
    timed: sum(parts.map((part) => part.timed)),
    rows: mergedRows(parts, total),
    instructions: () =>
      LazyList.concat(parts.map(({ module, instructions }) => instructions().map((each) => ({ module, ...each })))),
    stacks: () => LazyList.concat(parts.map((part) => part.stacks())),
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
  const {
    rows,
    timed: _,
    instructions,
    stacks,
    ...rest
  } = summarizeRun(model, chosenModules(model, options.module), files, options);
  return { ...rest, rows: [...rows], instructions: [...instructions()], stacks: [...stacks()] };
}
