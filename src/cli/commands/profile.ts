import { basename } from "node:path";
import { SpirvError } from "../../core/base/errors.js";
import { WARM_UP_RATIO } from "../../jobs/profile/costs.js";
import { csvLines, foldedLines, profileToOverlay } from "../../jobs/profile/formats.js";
import { costsInOneOf, pipelineOf } from "../../jobs/profile/matching.js";
import { NO_LOCATION } from "../../jobs/profile/namers.js";
import { compareProfiles, type ProfileComparison, profileFrom } from "../../jobs/profile/profile.js";
import { STATISTICS, statisticOf } from "../../jobs/profile/statistics.js";
import { warmUpText } from "../../jobs/profile/timed-sets.js";
import type { Profile, ProfileOptions } from "../../jobs/profile/types.js";
import { profileOfFiles, type RunProfile } from "../../jobs/profile/whole-run.js";
import { debugInfoAdvice } from "../../jobs/text/advice.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { segmentsOf } from "../../model/segments.js";
import { TimingsCheck } from "../../node/probe/timings.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, type Exit, type Flags, oneOf, UsageError, wholeNumber } from "../arguments.js";
import { budgetsOf, checkBudgets } from "../budget.js";
import { isCountsFile } from "../counts-file.js";
import { httpOptions } from "../decode-options.js";
import { formatOf, groupingOf, percent, signed } from "../grouping.js";
import { openModel } from "../open.js";
import { plural, print, printJson, printTable, warn, writeEach } from "../output.js";
import { readTextFile } from "../read-text.js";
import { arePartsOfOneRun, timingsIn } from "../timings-folders.js";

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

async function profileOfPaths(
  paths: string[],
  { model, modules }: { model: Model; modules: SpirvModule[] },
  check: TimingsCheck,
  options: ProfileOptions,
): Promise<Profile | RunProfile> {
  if (isFolder(paths[0])) {
    const files = await Promise.all(paths.map((path) => timingsIn(path, check)));
    return profileOfFiles(model, modules, files.flat(), options);
  }
  const timings = await readTextFile(paths[0]);
  await check.expectOfModel(paths[0]);
  return profileFrom(costsInOneOf(modulesNamedBy(paths[0], model, modules), timings, options), options);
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

function warnOfFirstRun(result: Profile | RunProfile, { skip }: ProfileOptions, path = ""): void {
  const say = (text: string): void => warn(`${path && `in ${path}, `}${text}`);
  const warmUp = skip === undefined && warmUpText(result);
  if (warmUp) say(`${warmUp}: --skip 0 keeps every run`);
  const {
    runTotals: [first, ...rest],
    skippedTotals: { length: skipped },
    stat,
  } = result;
  const usual = statisticOf("median", rest);
  const isSlow = first > WARM_UP_RATIO * usual && (stat === "mean" || stat === "max");
  const isFast = usual > WARM_UP_RATIO * first && (stat === "mean" || stat === "min");
  if (usual === 0 || first === 0 || (!isSlow && !isFast)) return;
  const ratio = isSlow
    ? `${Math.round(first / usual)} times as long as`
    : `1/${Math.round(usual / first)} of the time of`;
  say(
    `the first run${skipped > 0 ? " that was kept" : ""} took ${ratio} the others: --skip ${skipped + 1} leaves it out, and --stat median outvotes it`,
  );
}

/** The emulation layer times no compute shader, so only a graph's file can be missing. */
function omissionFrom(result: Profile | RunProfile, modules: SpirvModule[], path: string): string | null {
  const graphs = new Set(modules.filter(({ code }) => code.bodies[0]?.kind === "graph").map(({ index }) => index));
  const missing =
    "segments" in result ? result.segments.filter(({ file, module }) => file === null && graphs.has(module ?? -1)) : [];
  if (missing.length === 0) return null;
  return `the total leaves out ${plural(missing.length, "graph segment")}, for which ${path} has no file`;
}

/** One file is matched by what it fits, but the runner's name for it says which graph segment it is for. */
function modulesNamedBy(path: string, model: Model, modules: SpirvModule[]): SpirvModule[] {
  const pipeline = pipelineOf(basename(path));
  const named = model.container === "vgf" && segmentsOf(model).filter(({ kind }) => kind === "graph")[pipeline ?? -1];
  if (!named) return modules;
  const chosen = modules.filter(({ index }) => index === named.module);
  if (chosen.length > 0) return chosen;
  throw new SpirvError(
    "timings-mismatch",
    `by its name, ${path} is for module ${named.module}, not module ${modules[0]?.index}`,
  );
}

export async function profile({ operands: [file, ...rest], flags }: Arguments): Promise<Exit> {
  if (rest.length === 0 && !isFolder(file))
    throw new UsageError("usage: spirv-debuginfo profile FILE TIMINGS…; see --help");
  if (flags.format === "lcov" || isFolder(file) || rest.some(isCountsFile))
    return (await import("./counts.js")).counts({ operands: [file, ...rest], flags });
  const { runs, otherFile } = runsIn(rest);
  const paths = runs.map((run) => run.join(" "));
  const format = formatOf(flags, paths.length === 2, "one timings file");
  const options = optionsOf(flags);
  const budgets = budgetsOf(flags, ["time", "ms", "cycles", "units"]);
  const { model, modules } = await openModel(file, otherFile ? { ...flags, sidecar: undefined } : flags);
  const checkOf = (path: string): TimingsCheck => new TimingsCheck(path, httpOptions(flags));
  const result = await profileOfPaths(runs[0], { model, modules }, checkOf(file), options);
  const timed = timedModules(modules, result);
  const same = { ...options, by: result.by, depth: result.depth ?? undefined };
  const other = otherFile
    ? await openModel(otherFile, flags)
    : { model, modules: "segments" in result ? modules : timed };
  const second = runs.length === 2 ? await profileOfPaths(runs[1], other, checkOf(otherFile ?? file), same) : undefined;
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
  let omission: string | null = null;
  for (const [at, each] of (second ? [result, second] : [result]).entries()) {
    warnOfFirstRun(each, options, second && paths[at]);
    omission = omissionFrom(each, at === 0 ? modules : other.modules, paths[at]);
    if (omission) warn(omission);
  }
  if (omission && flags.max !== undefined)
    throw new SpirvError(
      "bad-timings",
      "a budget needs the whole run: time the rest, or pick what it is for with --module",
    );
  const { total, unit } = second ?? result;
  return checkBudgets(budgets, { time: total, [unit]: total });
}
