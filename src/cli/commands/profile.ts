import { basename } from "node:path";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { segmentsOf } from "../../model/segments.js";
import { isFolder } from "../../node/walk.js";
import { csvLines, foldedLines, profileToOverlay } from "../../profile/formats.js";
import { costsInOneOf, pipelineOf } from "../../profile/matching.js";
import { NO_LOCATION } from "../../profile/namers.js";
import {
  compareProfiles,
  type Profile,
  type ProfileComparison,
  type ProfileOptions,
  profileFrom,
} from "../../profile/profile.js";
import { STATISTICS, statisticOf } from "../../profile/statistics.js";
import { profileOfFiles, type RunProfile } from "../../profile/whole-run.js";
import { debugInfoAdvice } from "../../text/advice.js";
import { type Arguments, type Exit, type Flags, oneOf, UsageError, wholeNumber } from "../arguments.js";
import { budgetsOf, checkBudgets } from "../budget.js";
import { isCountsFile } from "../counts-file.js";
import { formatOf, groupingOf, percent, signed } from "../grouping.js";
import { openModel } from "../open.js";
import { plural, print, printJson, printTable, warn, writeEach } from "../output.js";
import { readTextFile } from "../read-text.js";
import { arePartsOfOneRun, timingsIn } from "../timings-folders.js";

/** How many times longer or shorter than the others a first run must be for a warning. */
const FAR = 3;

function optionsOf(flags: Flags): ProfileOptions {
  return {
    ...groupingOf(flags),
    column: flags.column,
    decimal: oneOf(flags, "decimal", [".", ","] as const),
    graph: wholeNumber(flags, "graph", 1),
    skip: wholeNumber(flags, "skip", 0),
    stat: oneOf(flags, "stat", STATISTICS),
  };
}

export function profileOne(
  modules: SpirvModule[],
  timings: Uint8Array,
  options: ProfileOptions,
): { module: SpirvModule; result: Profile } {
  const costs = costsInOneOf(modules, timings, options);
  return { module: costs.operators.module, result: profileFrom(costs, options) };
}

async function profileOfPaths(
  paths: string[],
  model: Model,
  modules: SpirvModule[],
  options: ProfileOptions,
): Promise<Profile | RunProfile> {
  if (isFolder(paths[0]))
    return profileOfFiles(model, modules, (await Promise.all(paths.map(timingsIn))).flat(), options);
  return profileFrom(costsInOneOf(modules, await readTextFile(paths[0]), options), options);
}

/** The operands after FILE: one run, two runs, or a run and then another model with its run. */
function runsIn(operands: string[]): { runs: string[][]; otherFile?: string } {
  if (arePartsOfOneRun(operands)) return { runs: [operands] };
  if (operands.length <= 2) return { runs: operands.map((path) => [path]) };
  if (operands.length === 3 && !isFolder(operands[1]))
    return { runs: [[operands[0]], [operands[2]]], otherFile: operands[1] };
  throw new UsageError("profile takes FILE TIMINGS, then other TIMINGS or another FILE TIMINGS to compare with");
}

function timedModules(modules: SpirvModule[], result: Profile | RunProfile): SpirvModule[] {
  const indexes =
    "segments" in result
      ? result.segments.filter(({ file }) => file !== null).map(({ module }) => module)
      : [result.module];
  return modules.filter(({ index }) => indexes.includes(index));
}

const amountIn = (unit: Profile["unit"], time: number): string => time.toFixed(unit === "cycles" ? 0 : 3);

function printProfile(result: Profile | RunProfile): void {
  const { rows, unit, total, stat, runs, by, instructions } = result;
  const last = { name: "total", time: total, share: total ? 1 : 0, count: instructions.length };
  const cells = [...rows, last].map(({ name, time, share, count }) => [
    amountIn(unit, time),
    percent(share),
    `${count}`,
    name ?? NO_LOCATION,
  ]);
  printTable([` ${unit}`, " share", " ops", by], cells);
  if (runs > 1) print(`${stat} of ${plural(runs, "run")}${stat === "mean" ? "" : ", for each operator"}`);
  if (!("segments" in result) || result.segments.length < 2) return;
  print();
  printTable(
    [` ${unit}`, " share", "segment", "file"],
    result.segments.map(({ name, method, delegate, file, time }) => [
      time === null ? "" : amountIn(unit, time),
      time === null ? "" : percent(total ? time / total : 0),
      `${name ?? ""}${method === null ? "" : `, in delegate ${delegate} of ${method}`}`,
      file ?? "(not timed)",
    ]),
  );
}

function printComparison({ rows, unit, by, before, after }: ProfileComparison): void {
  const cells = [...rows, { name: "total", before, after, change: after - before }].map((row) => [
    amountIn(unit, row.before),
    amountIn(unit, row.after),
    signed(amountIn(unit, row.change)),
    row.before ? signed(percent(row.change / row.before)) : "new",
    row.name ?? NO_LOCATION,
  ]);
  printTable([` before (${unit})`, " after", " change", " ", by], cells);
}

/** A driver compiles its pipelines in the first run, which can then outweigh all the others. */
function warnOfWarmUp({ runTotals: [first, ...rest], stat }: Profile | RunProfile, skip: number, path = ""): void {
  const usual = statisticOf("median", rest);
  const isSlow = first > FAR * usual && (stat === "mean" || stat === "max");
  const isFast = usual > FAR * first && (stat === "mean" || stat === "min");
  if (usual === 0 || first === 0 || (!isSlow && !isFast)) return;
  const ratio = isSlow
    ? `${Math.round(first / usual)} times as long as`
    : `1/${Math.round(usual / first)} of the time of`;
  warn(
    `${path && `in ${path}, `}the first run${skip > 0 ? " that was kept" : ""} took ${ratio} the others: --skip ${skip + 1} leaves it out, and --stat median outvotes it`,
  );
}

/** The emulation layer times no compute shader, so only a graph's file can be missing. */
function warnOfMissing(result: Profile | RunProfile, modules: SpirvModule[], path: string): void {
  const graphs = new Set(modules.filter(({ code }) => code.bodies[0]?.kind === "graph").map(({ index }) => index));
  const missing =
    "segments" in result ? result.segments.filter(({ file, module }) => file === null && graphs.has(module ?? -1)) : [];
  if (missing.length > 0)
    warn(`the total leaves out ${plural(missing.length, "graph segment")}, for which ${path} has no file`);
}

/** One file is matched by what it fits, but the runner's name for it may say otherwise. */
function warnOfName(result: Profile | RunProfile, model: Model, path: string): void {
  const pipeline = pipelineOf(basename(path));
  if ("segments" in result || pipeline === undefined || model.container !== "vgf") return;
  const named = segmentsOf(model).filter(({ kind }) => kind === "graph")[pipeline]?.module ?? result.module;
  if (named !== result.module) warn(`by its name, ${path} is for module ${named}, not module ${result.module}`);
}

export async function profile({ operands: [file, ...rest], flags }: Arguments): Promise<Exit> {
  if (flags.format === "lcov" || rest.some(isCountsFile))
    return (await import("./counts.js")).counts({ operands: [file, ...rest], flags });
  const { runs, otherFile } = runsIn(rest);
  const paths = runs.map((run) => run.join(" "));
  const format = formatOf(flags, paths.length === 2, "one timings file");
  const options = optionsOf(flags);
  const budgets = budgetsOf(flags, ["time", "ms", "cycles", "units"]);
  const { model, modules } = await openModel(file, otherFile ? { ...flags, sidecar: undefined } : flags);
  const result = await profileOfPaths(runs[0], model, modules, options);
  const timed = timedModules(modules, result);
  const same = { ...options, by: result.by, depth: result.depth ?? undefined };
  const other = otherFile
    ? await openModel(otherFile, flags)
    : { model, modules: "segments" in result ? modules : timed };
  const second = runs.length === 2 ? await profileOfPaths(runs[1], other.model, other.modules, same) : undefined;
  const shown = second ? compareProfiles(result, second) : result;

  if (format === "json") printJson(shown);
  else if (format === "csv") writeEach(csvLines(shown));
  else if (format === "folded") writeEach(foldedLines(result.stacks, result.unit));
  else if (format === "model-explorer") {
    printJson(Object.assign({}, ...timed.map((module) => profileToOverlay(module, result))));
  } else {
    if ("total" in shown) printProfile(shown);
    else printComparison(shown);
    const advice = result.by === "op" ? null : debugInfoAdvice(timed[0], model.container);
    if (advice) warn(advice);
  }
  for (const [at, each] of (second ? [result, second] : [result]).entries()) {
    warnOfWarmUp(each, options.skip ?? 0, second && paths[at]);
    warnOfMissing(each, at === 0 ? modules : other.modules, paths[at]);
    warnOfName(each, at === 0 ? model : other.model, paths[at]);
  }
  const { total, unit } = second ?? result;
  return checkBudgets(budgets, { time: total, [unit]: total });
}
