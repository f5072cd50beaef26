import { SpirvError } from "../../core/base/errors.js";
import { doubtAboutAge } from "../../jobs/profile/age.js";
import { arePartsOfOneRun } from "../../jobs/profile/folders.js";
import { csvLines, foldedLines, profileToOverlay } from "../../jobs/profile/formats.js";
import { NO_LOCATION } from "../../jobs/profile/namers.js";
import { compareProfiles, type ProfileComparison, profileFrom } from "../../jobs/profile/profile.js";
import { matchTimings } from "../../jobs/profile/readings.js";
import { STATISTICS } from "../../jobs/profile/statistics.js";
import type { Profile, ProfileOptions } from "../../jobs/profile/types.js";
import { firstRunNotes } from "../../jobs/profile/warm-up.js";
import { omissionFrom, profileOfRun, type RunProfile } from "../../jobs/profile/whole-run.js";
import { debugInfoAdvice } from "../../jobs/text/advice.js";
import { plural } from "../../jobs/text/plural.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { DISK } from "../../node/disk.js";
import { modifiedAt } from "../../node/same-file.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, type Exit, type Flags, oneOf, UsageError, wholeNumber } from "../arguments.js";
import { budgetsOf, checkBudgets } from "../budget.js";
import { isCountsFile } from "../counts-file.js";
import { formatOf, groupingOf, percent, signed } from "../grouping.js";
import { openModel } from "../open.js";
import { print, printJson, printTable, warn, writeEach } from "../output.js";
import { readingOf, readTimings } from "../read-timings.js";

function optionsOf(flags: Flags): ProfileOptions {
  return {
    ...groupingOf(flags),
    ...readingOf(flags),
    graph: wholeNumber(flags, "graph", 1),
    stat: oneOf(flags, "stat", STATISTICS),
  };
}

async function profileOf(
  paths: string[],
  { file, model, modules }: { file: string; model: Model; modules: SpirvModule[] },
  flags: Flags,
  options: ProfileOptions,
): Promise<Profile | RunProfile> {
  const timings = await readTimings(paths, file, flags);
  const matches = matchTimings(model, modules, timings, options);
  const doubt = doubtAboutAge(matches, timings, modifiedAt(file));
  if (doubt) warn(`${paths.join(" ")}: ${doubt}`);
  return timings.isRun ? profileOfRun(model, matches, options) : profileFrom(matches[0].costs, options);
}

/** The operands after FILE: one run, two runs, or a run and then another model with its run. */
function runsIn(operands: string[]): { runs: string[][]; otherFile?: string } {
  if (arePartsOfOneRun(DISK, operands)) return { runs: [operands] };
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

function warnOfFirstRun(result: Profile | RunProfile, options: ProfileOptions, path = ""): void {
  for (const { text, skip } of firstRunNotes(result, options.skip)) {
    const remedy = skip === 0 ? "keeps every run" : "leaves it out, and --stat median outvotes it";
    warn(`${path && `in ${path}, `}${text}: --skip ${skip} ${remedy}`);
  }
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
  const result = await profileOf(runs[0], { file, model, modules }, flags, options);
  const timed = timedModules(modules, result);
  const same = { ...options, by: result.by, depth: result.depth ?? undefined };
  const other = otherFile
    ? await openModel(otherFile, flags)
    : { model, modules: "segments" in result ? modules : timed };
  const second =
    runs.length === 2 ? await profileOf(runs[1], { ...other, file: otherFile ?? file }, flags, same) : undefined;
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
    omission = "segments" in each ? omissionFrom(each, at === 0 ? modules : other.modules, paths[at]) : null;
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
