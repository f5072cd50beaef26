// Which module a timings file is for. No file says, so it must fit just one, or be named for its place in the run.
import { addTo, distinct } from "../../core/base/collections.js";
import { isSpirvError, SpirvError } from "../../core/base/errors.js";
import type { Delegate } from "../../core/containers/found.js";
import { ambiguousModule, chooseModule } from "../../model/choose-module.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import type { Segment } from "../../model/segments.js";
import { segmentsOf } from "../../model/segments.js";
import { Costs } from "./costs.js";
import type { ProfileOptions } from "./types.js";

/** One of a run's timing files. */
export interface TimingsFile {
  /** Without its folder. The scenario runner's names say which graph segment each is for. */
  name: string;
  /** Its text or bytes. */
  data: Uint8Array | string;
  /** For a scenario that ran some of a `.pte`'s delegates: which, in order. Its pipelines are counted among those. */
  ran?: Delegate[];
}

/** Something that runs, with the timings that were found for it. */
export interface Match {
  file: string;
  /** Undefined for a bare module. */
  segment?: Segment;
  costs: Costs;
}

/** As the scenario runner writes it, and as its manual spells it. */
const RUNNER_NAME = /^(?:EmulationLayerPipeline_(\d+)|Graph_Pipeline_(\d+)_EL_Performance)\.json$/i;

/** Which of the run's graph pipelines a file is named for. Compute segments are not counted. */
export function pipelineOf(name: string): number | undefined {
  const match = RUNNER_NAME.exec(name.replace(/.*[\\/]/, ""));
  return match ? Number(match[1] ?? match[2]) : undefined;
}

/** The one candidate that `attempt` does not refuse as a mismatch. */
function onlyFit<Candidate, T>(
  candidates: Candidate[],
  attempt: (candidate: Candidate) => T,
  label: (candidate: Candidate) => string,
  modulesOf: (fit: T) => SpirvModule[],
): T {
  if (candidates.length === 1) return attempt(candidates[0]);
  const mismatches: string[] = [];
  const fits = candidates.flatMap((candidate) => {
    try {
      return [attempt(candidate)];
    } catch (error) {
      if (!isSpirvError(error, "timings-mismatch")) throw error;
      mismatches.push(`for ${label(candidate)}, ${error.message}`);
      return [];
    }
  });
  if (fits.length === 0)
    throw new SpirvError(
      "timings-mismatch",
      `the timings fit none of the modules: ${mismatches.slice(0, 3).join("; ")}`,
    );
  if (fits.length > 1) throw ambiguousModule("the timings fit several modules", distinct(fits.flatMap(modulesOf)));
  return fits[0];
}

function costsInOneOf(modules: SpirvModule[], data: TimingsFile["data"], options: ProfileOptions): Costs {
  return onlyFit(
    modules.length > 0 ? modules : [chooseModule({ modules })],
    (module) => new Costs(module, data, options),
    ({ index }) => `module ${index}`,
    ({ operators }) => [operators.module],
  );
}

/** Says which file an error is about. */
function inFile<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (!isSpirvError(cause)) throw cause;
    throw Object.assign(
      new SpirvError(cause.code, `${name}: ${cause.message}`, undefined, { cause, choices: cause.choices }),
      {
        fileOffset: cause.fileOffset,
      },
    );
  }
}

/** The lists of graph segments that a run may have been of: each VGF's, or else a method's that has several. */
function possibleRuns(segments: Segment[], pipelines: number): Segment[][] {
  const graphs = segments.filter(({ kind }) => kind === "graph");
  const listsBy = (keyOf: (segment: Segment) => unknown): Segment[][] => {
    const lists = new Map<unknown, Segment[]>();
    for (const segment of graphs) addTo(lists, keyOf(segment), segment);
    return [...lists.values()];
  };
  const firstUses = new Map(graphs.toReversed().map((segment) => [segment.vgf, segment]));
  const isFirstUse = ({ vgf, method, delegate }: Segment): boolean =>
    firstUses.get(vgf)?.method === method && firstUses.get(vgf)?.delegate === delegate;
  const ofVgfs = listsBy(({ vgf }) => vgf).map((list) => list.filter(isFirstUse));
  const ofMethods = listsBy(({ method }) => method).filter((list) => list[0].delegate !== list.at(-1)?.delegate);
  return (
    [ofVgfs, ofMethods]
      .map((lists) => lists.filter(({ length }) => length >= pipelines))
      .find(({ length }) => length > 0) ?? []
  );
}

function byPipeline(model: Model, modules: SpirvModule[], files: TimingsFile[], options: ProfileOptions): Match[] {
  const numbered = files
    .map((file) => ({ ...file, pipeline: pipelineOf(file.name) ?? 0 }))
    .sort((a, b) => a.pipeline - b.pipeline);
  const repeated = numbered.find(({ pipeline }, at) => pipeline === numbered[at - 1]?.pipeline);
  if (repeated)
    throw new SpirvError("bad-timings", `two files are for graph pipeline ${repeated.pipeline}: remove one`);
  const { name, pipeline: last } = numbered[numbered.length - 1];
  const chosen = new Map(modules.map((module) => [module.index, module]));
  const possible = possibleRuns(segmentsOf(model), last + 1);
  if (possible.length === 0)
    throw new SpirvError(
      "timings-mismatch",
      `${name} is for graph segment ${last}, counted from 0, which the model does not have`,
    );
  const runs = possible.filter((run) => run.some(({ module }) => chosen.has(module ?? -1)));
  if (runs.length === 0)
    throw new SpirvError(
      "timings-mismatch",
      `module ${modules[0].index} is no graph of a run that these files can be of`,
    );
  const matchAll = (run: Segment[]): Match[] =>
    numbered.flatMap(({ name, data, pipeline }) => {
      const module = chosen.get(run[pipeline].module ?? -1);
      return module
        ? [{ file: name, segment: run[pipeline], costs: inFile(name, () => new Costs(module, data, options)) }]
        : [];
    });
  return onlyFit(
    runs,
    matchAll,
    ([{ method, delegate }]) => `delegate ${delegate} of ${method}`,
    (matches) => matches.map(({ costs }) => costs.operators.module),
  );
}

/** A probe's folder says which delegates it runs, so nothing is left to work out. */
function byDelegates(model: Model, modules: SpirvModule[], files: TimingsFile[], options: ProfileOptions): Match[] {
  const graphs = segmentsOf(model).filter(({ kind }) => kind === "graph");
  const timed = new Map<Segment, string>();
  return files.flatMap(({ name, data, ran = [] }) => {
    const run = ran.flatMap((use) =>
      graphs.filter(({ method, delegate }) => method === use.method && delegate === use.delegate),
    );
    const segment = run[pipelineOf(name) ?? -1];
    if (!segment)
      throw new SpirvError("timings-mismatch", `${name} is for a graph segment that the model does not have`);
    if (timed.has(segment))
      throw new SpirvError(
        "bad-timings",
        `${timed.get(segment)} and ${name} both time delegate ${segment.delegate}: remove one`,
      );
    timed.set(segment, name);
    const module = modules.find(({ index }) => index === segment.module);
    return module ? [{ file: name, segment, costs: inFile(name, () => new Costs(module, data, options)) }] : [];
  });
}

function byFit(model: Model, modules: SpirvModule[], files: TimingsFile[], options: ProfileOptions): Match[] {
  const segments = segmentsOf(model);
  const timed = new Map<number, string>();
  return files.map(({ name, data }) => {
    const costs = inFile(name, () => costsInOneOf(modules, data, options));
    const { index } = costs.operators.module;
    if (timed.has(index))
      throw new SpirvError(
        "bad-timings",
        `${timed.get(index)} and ${name} both time module ${index}, so they are not of one run`,
      );
    timed.set(index, name);
    return { file: name, segment: segments.find(({ module }) => module === index), costs };
  });
}

/** A run in which one segment warmed up is left out of them all. */
function keepSameRuns(matches: Match[]): void {
  const costs = matches.map((match) => match.costs);
  const runsIn = ({ skippedTotals, runTotals }: Costs): number => skippedTotals.length + runTotals.length;
  const odd = matches.find((each) => each.costs.unit !== costs[0].unit || runsIn(each.costs) !== runsIn(costs[0]));
  if (odd) {
    const [first, other] = [matches[0], odd].map(({ file, costs }) => `${file} has ${runsIn(costs)} in ${costs.unit}`);
    throw new SpirvError("bad-timings", `the files are not of the same runs: ${first}, and ${other}`);
  }
  const skip = Math.max(...costs.map(({ skippedTotals }) => skippedTotals.length));
  for (const each of costs) each.leaveOut(skip);
}

/** With `modules` chosen, the runner's files for other segments are left out. */
export function matchRun(model: Model, modules: SpirvModule[], files: TimingsFile[], options: ProfileOptions): Match[] {
  const isOfRunner =
    files.length > 0 &&
    model.container !== "spv" &&
    modules.length > 0 &&
    files.every(({ name }) => pipelineOf(name) !== undefined);
  const matches = (
    model.container === "pte" && files.some(({ ran }) => ran) ? byDelegates : isOfRunner ? byPipeline : byFit
  )(model, modules, files, options);
  if (matches.length === 0) throw new SpirvError("bad-timings", "no timings file is for a module that can be read");
  keepSameRuns(matches);
  return matches;
}

/** One file is matched by what it fits, unless its probe or the runner's name for it says which graph segment it is for. */
export function matchFile(model: Model, modules: SpirvModule[], file: TimingsFile, options: ProfileOptions): Match {
  const { name, data, ran } = file;
  const [probed] = ran && model.container === "pte" ? byDelegates(model, modules, [file], options) : [];
  if (probed) return probed;
  if (ran && model.container === "pte")
    throw new SpirvError("timings-mismatch", `by its probe, ${name} is not for module ${modules[0]?.index}`);
  const graphs = model.container === "vgf" ? segmentsOf(model).filter(({ kind }) => kind === "graph") : [];
  const segment = graphs[pipelineOf(name) ?? -1];
  const named = segment ? modules.filter(({ index }) => index === segment.module) : modules;
  if (segment && named.length === 0)
    throw new SpirvError(
      "timings-mismatch",
      `by its name, ${name} is for module ${segment.module}, not module ${modules[0]?.index}`,
    );
  return { file: name, segment, costs: costsInOneOf(named, data, options) };
}
