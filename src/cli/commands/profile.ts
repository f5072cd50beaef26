import { isSpirvError, SpirvError } from "../../base/errors.js";
import type { SpirvModule } from "../../index.js";
import { csvLines, foldedLines, profileToOverlay } from "../../profile/formats.js";
import { NO_LOCATION } from "../../profile/namers.js";
import {
  compareProfiles,
  type Profile,
  type ProfileComparison,
  type ProfileOptions,
  profileFrom,
  type Summary,
  summarize,
} from "../../profile/profile.js";
import { ambiguousModule, chooseModule } from "../../reports/choose-module.js";
import { debugInfoAdvice } from "../../reports/info.js";
import { LazyList } from "../../reports/lazy-list.js";
import { type Arguments, Exit, type Flags, oneOf, UsageError, wholeNumber } from "../arguments.js";
import { openModel } from "../open.js";
import { plural, print, printJson, printTable, warn, write } from "../output.js";
import { readTextFile } from "../read-text.js";

const FORMATS = ["table", "json", "csv", "folded", "model-explorer"] as const;

function optionsOf(flags: Flags): ProfileOptions {
  const depth = wholeNumber(flags, "depth", 1);
  return {
    by: oneOf(flags, "by", ["layer", "prefix", "line", "function", "op"] as const) ?? (depth ? "prefix" : undefined),
    depth,
    column: flags.column,
    decimal: oneOf(flags, "decimal", [".", ","] as const),
    graph: wholeNumber(flags, "graph", 1),
    skip: wholeNumber(flags, "skip", 0),
  };
}

/** No timings file says which module it is for, so it must fit just one. */
function summarizeOne(
  modules: SpirvModule[],
  timings: Uint8Array,
  options: ProfileOptions,
): { module: SpirvModule; result: Summary } {
  if (modules.length < 2) return { module: chooseModule({ modules }), result: summarize(modules[0], timings, options) };
  const mismatches: string[] = [];
  const fits = modules.flatMap((module) => {
    try {
      return [{ module, result: summarize(module, timings, options) }];
    } catch (error) {
      if (!isSpirvError(error, "timings-mismatch")) throw error;
      mismatches.push(`for module ${module.index}, ${error.message}`);
      return [];
    }
  });
  if (fits.length === 0)
    throw new SpirvError(
      "timings-mismatch",
      `the timings fit none of the modules: ${mismatches.slice(0, 3).join("; ")}`,
    );
  if (fits.length > 1)
    throw ambiguousModule(
      "the timings fit several modules",
      fits.map(({ module }) => module),
    );
  return fits[0];
}

export function profileOne(
  modules: SpirvModule[],
  timings: Uint8Array,
  options: ProfileOptions,
): { module: SpirvModule; result: Profile } {
  const { module, result } = summarizeOne(modules, timings, options);
  return { module, result: profileFrom(result) };
}

const amountIn = (unit: Profile["unit"], time: number): string => time.toFixed(unit === "cycles" ? 0 : 3);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const signed = (text: string): string => (text.startsWith("-") ? text : `+${text}`);

function printProfile({ rows, unit, total, runs, by, timed }: Summary): void {
  const last = { name: "total", time: total, share: total ? 1 : 0, count: timed };
  const cells = new LazyList(rows.length + 1, (at) => {
    const { name, time, share, count } = at < rows.length ? rows.at(at) : last;
    return [amountIn(unit, time), percent(share), `${count}`, name ?? NO_LOCATION];
  });
  printTable([` ${unit}`, " share", " ops", by], cells);
  if (runs > 1) print(`mean of ${plural(runs, "run")}`);
}

function jsonOf({ timed, instructions, stacks, ...rest }: Summary): object {
  return { ...rest, instructions: instructions(), stacks: stacks() };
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
function warnOfWarmUp({ runTotals: [first, ...rest] }: Summary): void {
  const slowest = rest.reduce((most, time) => Math.max(most, time), 0);
  if (slowest > 0 && first > 3 * slowest)
    warn(`the first run took ${Math.round(first / slowest)} times as long as any other: --skip 1 leaves it out`);
}

export async function profile({ operands: [file, ...paths], flags }: Arguments): Promise<Exit> {
  const format = oneOf(flags, "format", FORMATS) ?? (flags.json === undefined ? "table" : "json");
  if (paths.length === 2 && (format === "folded" || format === "model-explorer"))
    throw new UsageError(`--format ${format} takes one timings file`);
  const options = optionsOf(flags);
  const { model, modules } = await openModel(file, flags);
  const { module, result } = summarizeOne(modules, await readTextFile(paths[0]), options);
  const shown =
    paths.length === 1
      ? result
      : compareProfiles(
          profileFrom(result),
          profileFrom(
            summarize(module, await readTextFile(paths[1]), { ...options, depth: result.depth ?? undefined }),
          ),
        );

  if (format === "json") printJson("total" in shown ? jsonOf(shown) : shown);
  else if (format === "csv") for (const line of csvLines(shown)) write(line);
  else if (format === "folded") for (const line of foldedLines(result.stacks(), result.unit)) write(line);
  else if (format === "model-explorer") printJson(profileToOverlay(module, profileFrom(result)));
  else {
    if ("total" in shown) printProfile(shown);
    else printComparison(shown);
    const advice = result.by === "op" ? null : debugInfoAdvice(module, model.container);
    if (advice) warn(advice);
  }
  warnOfWarmUp(result);
  return Exit.Success;
}
