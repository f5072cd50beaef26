import { shownPath } from "../../core/base/addresses.js";
import { distinct } from "../../core/base/collections.js";
import { type PlacedStep, placedSteps } from "../../jobs/export/steps.js";
import { NO_LOCATION } from "../../jobs/profile/namers.js";
import { doesApply, type Figures, MEASURES, type Measure } from "../../jobs/size/figures.js";
import { sizeCsvLines, sizeFoldedLines, sizeToOverlay } from "../../jobs/size/formats.js";
import {
  compareSizes,
  type Size,
  type SizeComparison,
  type SizeOptions,
  size as sizeOf,
  sumSizes,
} from "../../jobs/size/size.js";
import { debugInfoAdvice, noModulesAdvice } from "../../jobs/text/advice.js";
import { countText } from "../../jobs/text/describe.js";
import { plural } from "../../jobs/text/plural.js";
import type { SpirvModule } from "../../model/module.js";
import { moduleTable } from "../../model/segments.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, Exit, type Flags, oneOf, UsageError } from "../arguments.js";
import { budgetsOf, checkBudgets } from "../budget.js";
import { eachFileIn } from "../folders.js";
import { formatOf, groupingOf, percent, signed } from "../grouping.js";
import { openModel } from "../open.js";
import { print, printJson, printTable, warn, writeEach } from "../output.js";
import { printSteps } from "../print-segments.js";

const TITLES: Readonly<Record<Measure, string>> = {
  macs: "MACs",
  weightBytes: "weight bytes",
  activationBytes: "activation bytes",
  bytes: "bytes",
  instructions: "instructions",
};

/** A graph's operators take few bytes, which are shown only if asked for. */
function columnsFor(sizes: Size[], measure: Measure): Measure[] {
  const isOfGraph = sizes.flatMap(({ rows }) => rows).map((row) => doesApply(row, "macs"));
  const shown: Measure[] = isOfGraph.includes(true) ? ["macs", "weightBytes", "activationBytes"] : [];
  if (isOfGraph.includes(false)) shown.push("bytes");
  return MEASURES.filter((each) => shown.includes(each) || each === measure || each === "instructions");
}

function printSize(summary: Size, columns: Measure[]): void {
  const { total, measure, by, moduleBytes, debugBytes, rows } = summary;
  const share = (figures: Figures): string => {
    const [part, whole] = [figures[measure], total[measure]];
    return part !== null && whole ? percent(part / whole) : "";
  };
  const shareAt = columns.indexOf(measure) + 1;
  const cells = [...rows, { name: "total", ...total }].map((row) => {
    const texts = columns.map((column) => (doesApply(row, column) ? countText(row[column]) : ""));
    texts.splice(shareAt, 0, share(row));
    texts.push(row.name ?? NO_LOCATION);
    return texts;
  });
  printTable([...columns.map((column) => ` ${TITLES[column]}`).toSpliced(shareAt, 0, " share"), by], cells);
  if (moduleBytes > 0)
    print(
      `debug info is ${countText(debugBytes)} of ${countText(moduleBytes)} bytes of SPIR-V (${percent(debugBytes / moduleBytes)})`,
    );
}

function printComparison(comparison: SizeComparison, columns: Measure[]): void {
  const { by, measure, rows } = comparison;
  const others = columns.filter((column) => column !== measure);
  const changeText = (change: number | null): string => (change ? signed(countText(change)) : countText(change));
  const isChanged = ({ before, after }: (typeof rows)[number]): boolean =>
    columns.some((column) => before[column] !== after[column]);
  const changed = rows.filter(isChanged);
  const cells = [...changed, { ...comparison, name: "total" }].map(({ name, before, after, change }) => [
    countText(before[measure]),
    countText(after[measure]),
    changeText(change[measure]),
    change[measure] ? (before[measure] ? signed(percent(change[measure] / before[measure])) : "new") : "",
    ...others.map((column) => changeText(change[column])),
    name ?? NO_LOCATION,
  ]);
  printTable(
    [` before (${TITLES[measure]})`, " after", " change", " ", ...others.map((column) => ` ${TITLES[column]}`), by],
    cells,
  );
  if (changed.length < rows.length) print(`${plural(rows.length - changed.length, "row")} did not change`);
}

interface Measured {
  result: Size;
  /** None for a folder. */
  modules: SpirvModule[];
  hasFailed?: boolean;
  steps?: PlacedStep[] | null;
}

async function measureFile(file: string, flags: Flags, options: SizeOptions, advises: boolean): Promise<Measured> {
  const { model, modules } = await openModel(file, flags);
  const isWhole = flags.module === undefined;
  const result = sizeOf(isWhole ? model : { modules }, options);
  const say = (text: string): void => warn(`${shownPath(file)}: ${text}`);
  const uncounted = moduleTable(model).filter(({ module }) => module === null);
  if (modules.length === 0) say(noModulesAdvice(model));
  else if (uncounted.length > 0)
    say(`not counted: ${plural(uncounted.length, "module")} with no SPIR-V, which info lists`);
  if (modules.some(({ code }) => code.bodies[0]?.kind === "graph") && Object.values(result.total).includes(null))
    say("some figures are unknown, since a shape is dynamic or an operator is not known");
  const advice = advises && modules.length > 0 && debugInfoAdvice(modules[0], model.container);
  if (advice) warn(advice);
  const others = distinct(
    model.steps?.flatMap(({ backend }) => (backend && backend !== "VgfBackend" ? backend : [])) ?? [],
  );
  if (isWhole && modules.length > 0 && others.length > 0) say(`not counted: the delegates of ${others.join(", ")}`);
  return { result, modules, steps: advises && isWhole ? placedSteps(model) : null };
}

async function measure(path: string, flags: Flags, options: SizeOptions, advises = false): Promise<Measured> {
  if (!isFolder(path)) return measureFile(path, flags, options, advises);
  // Each file would choose its own depth.
  const alike = { ...options, depth: options.depth ?? 1 };
  const { done, failed } = await eachFileIn(
    path,
    async (file) => (await measureFile(file, flags, alike, false)).result,
  );
  const result = sumSizes(new Map(done.map((each) => [each.name, each.result])), !options.by, options.measure);
  return { result, modules: [], hasFailed: failed.length > 0 };
}

export async function size({ operands: paths, flags }: Arguments): Promise<Exit> {
  const [first, second] = paths;
  if (second !== undefined && isFolder(first) !== isFolder(second))
    throw new UsageError("size compares two files, or two folders");
  const format = formatOf(flags, paths.length === 2 || isFolder(first), "one file");
  const budgets = budgetsOf(flags, [...MEASURES, "moduleBytes", "debugBytes"]);
  const options = { ...groupingOf(flags), measure: oneOf(flags, "measure", MEASURES) };
  const advises = second === undefined && format === "table" && options.by !== "op";
  const before = await measure(
    first,
    second === undefined ? flags : { ...flags, sidecar: undefined },
    options,
    advises,
  );
  const { result, modules } = before;
  const same = { ...options, by: result.by === "file" ? undefined : result.by, depth: result.depth ?? undefined };
  const after = second === undefined ? before : await measure(second, flags, same);
  const shown = after === before ? result : compareSizes(result, after.result);
  const columns = columnsFor([result, after.result], result.measure);

  if (format === "json") printJson(shown);
  else if (format === "csv") writeEach(sizeCsvLines(shown));
  else if (format === "folded") writeEach(sizeFoldedLines({ modules }, result.measure));
  else if (format === "model-explorer") printJson(sizeToOverlay({ modules }, result.measure));
  else if ("change" in shown) printComparison(shown, columns);
  else {
    printSize(shown, columns);
    if (before.steps?.some(({ kind }) => kind === "kernel")) printSteps(before.steps, "");
  }
  const { total, moduleBytes, debugBytes } = after.result;
  const status = checkBudgets(budgets, { ...total, moduleBytes, debugBytes });
  return before.hasFailed || after.hasFailed ? Exit.Failure : status;
}
