import { shownPath } from "../../base/addresses.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { moduleTable } from "../../model/segments.js";
import { NO_LOCATION } from "../../profile/namers.js";
import { doesApply, type Figures, MEASURES, type Measure } from "../../size/figures.js";
import { sizeCsvLines, sizeFoldedLines, sizeToOverlay } from "../../size/formats.js";
import { compareSizes, type Size, type SizeComparison, size as sizeOf } from "../../size/size.js";
import { debugInfoAdvice, noModulesAdvice } from "../../text/advice.js";
import { countText } from "../../text/describe.js";

import { type Arguments, Exit, oneOf } from "../arguments.js";
import { formatOf, groupingOf, percent, signed } from "../grouping.js";
import { openModel } from "../open.js";
import { plural, print, printJson, printTable, warn, writeEach } from "../output.js";

interface Opened {
  model: Model;
  modules: SpirvModule[];
}

const TITLES: Readonly<Record<Measure, string>> = {
  macs: "MACs",
  weightBytes: "weight bytes",
  activationBytes: "activation bytes",
  bytes: "bytes",
  instructions: "instructions",
};

const hasGraph = ({ code }: SpirvModule): boolean => code.bodies.some(({ kind }) => kind === "graph");

/** A graph's operators take few bytes, which are shown only if asked for. */
function columnsFor(modules: SpirvModule[], measure: Measure): Measure[] {
  const shown: Measure[] = modules.some(hasGraph) ? ["macs", "weightBytes", "activationBytes"] : [];
  if (!modules.every(hasGraph)) shown.push("bytes");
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

function warnOfGaps(file: string, { model, modules }: Opened, { total }: Size): void {
  const uncounted = moduleTable(model).filter(({ module }) => module === null);
  if (uncounted.length > 0 && modules.length > 0)
    warn(`${shownPath(file)}: not counted: ${plural(uncounted.length, "module")} with no SPIR-V, which info lists`);
  if (modules.some(hasGraph) && Object.values(total).includes(null))
    warn(`${shownPath(file)}: some figures are unknown, since a shape is dynamic or an operator is not known`);
}

export async function size({ operands: files, flags }: Arguments): Promise<Exit> {
  const format = formatOf(flags, files.length === 2, "one file");
  const options = { ...groupingOf(flags), measure: oneOf(flags, "measure", MEASURES) };
  const open = async (file: string, sidecar?: string): Promise<Opened> => {
    const opened = await openModel(file, { ...flags, sidecar });
    if (opened.modules.length === 0) warn(`${shownPath(file)}: ${noModulesAdvice(opened.model)}`);
    return opened;
  };
  const { model, modules } = await open(files[0], files.length === 1 ? flags.sidecar : undefined);
  const summary = sizeOf({ modules }, options);
  const { by, measure } = summary;

  if (files.length === 2) {
    const second = await open(files[1], flags.sidecar);
    const after = sizeOf(second, { by, depth: summary.depth ?? undefined, frame: options.frame });
    const comparison = compareSizes(summary, after);
    if (format === "json") printJson(comparison);
    else if (format === "csv") writeEach(sizeCsvLines(comparison));
    else printComparison(comparison, columnsFor([...modules, ...second.modules], measure));
    warnOfGaps(files[0], { model, modules }, summary);
    warnOfGaps(files[1], second, after);
    return Exit.Success;
  }
  if (format === "json") printJson(summary);
  else if (format === "csv") writeEach(sizeCsvLines(summary));
  else if (format === "folded") writeEach(sizeFoldedLines({ modules }, measure));
  else if (format === "model-explorer") printJson(sizeToOverlay({ modules }, measure));
  else {
    printSize(summary, columnsFor(modules, measure));
    const advice = options.by === "op" || modules.length === 0 ? null : debugInfoAdvice(modules[0], model.container);
    if (advice) warn(advice);
  }
  warnOfGaps(files[0], { model, modules }, summary);
  return Exit.Success;
}
