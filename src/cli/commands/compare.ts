import { changesText, type ModelComparison } from "../../jobs/compare/compare-models.js";
import {
  isRuined,
  type LayerLoss,
  type RunComparison,
  shortPlace,
  suspectsText,
} from "../../jobs/compare/comparison.js";
import { EXACT_DB } from "../../jobs/compare/score.js";
import { withFlagNames } from "../../jobs/text/flag-names.js";
import { plural } from "../../jobs/text/plural.js";
import { compareModels, compareRun } from "../../node/probe/compare.js";
import { statsOf } from "../../node/same-file.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, Exit, type Flags, UsageError } from "../arguments.js";
import { decodeOptions, scanOptions } from "../decode-options.js";
import { percent } from "../grouping.js";
import { print, printJson, printTable, warn } from "../output.js";

const MOST_DETAILS = 6;

const sqnrText = (sqnr: number | null): string => (sqnr === null ? "" : sqnr >= EXACT_DB ? "exact" : sqnr.toFixed(1));

function printLosses(losses: LayerLoss[], showsAll: boolean): void {
  const shown = showsAll ? losses : losses.slice(0, MOST_DETAILS);
  printTable(
    [" own dB", " total dB", " saturated", "layer", "op", "line", ""],
    shown.map((loss) => [
      sqnrText(loss.own),
      sqnrText(loss.total),
      percent(loss.saturated),
      loss.layer,
      loss.op,
      shortPlace(loss),
      loss.notes.join("; "),
    ]),
  );
  if (shown.length < losses.length)
    print(`Those lose most, of ${plural(losses.length, "layer")}; --all lists them, and the device's figures.`);
}

function printRows({ rows, first }: RunComparison, showsNotes: boolean): void {
  const cells = rows.map((row) => [
    row === first ? ">" : "",
    isRuined(row) ? "NaN" : sqnrText(row.sqnr),
    row.maxError === null ? "" : `${Number(row.maxError.toPrecision(3))}`,
    percent(row.saturated),
    `${row.nonFinite}`,
    row.layer,
    shortPlace(row),
    row.reference === null
      ? `not matched: ${row.notes[0]}`
      : [
          row.reference || "the model's output",
          ...row.notes.filter((note) => showsNotes || /^after|^its steps|times the/.test(note)),
        ].join("; "),
  ]);
  printTable(["", " dB", " max error", " saturated", " NaN/Inf", "layer", "line", "reference"], cells);
  const countOf = (pattern: RegExp): number =>
    rows.filter(({ notes }) => notes.some((note) => pattern.test(note))).length;
  const assumed = [
    [countOf(/^NHWC|axes in the order/), "reordered the axes of"],
    [countOf(/^scale fitted/), "fitted the scale of"],
  ] as const;
  const said = assumed.filter(([count]) => count > 0).map(([count, what]) => `${what} ${plural(count, "layer")}`);
  if (said.length > 0 && !showsNotes)
    print(`The comparison ${said.join(", and ")}; --all shows what it assumed for each.`);
}

function printRun(comparison: RunComparison, showsAll: boolean): void {
  const { rows, first, losses, summary, caveats } = comparison;
  const isOfDevice = !losses || rows.some((row) => row === first);
  if (isOfDevice || showsAll) printRows(comparison, showsAll);
  if (losses && (!isOfDevice || showsAll)) printLosses(losses, showsAll);
  for (const line of summary.split("\n")) print(line);
  for (const line of suspectsText(comparison)) print(line);
  for (const caveat of caveats) print(caveat);
}

function printModels(comparison: ModelComparison, showsAll: boolean): void {
  for (const { layer, change, details } of comparison.rows) {
    print(`${change} ${layer}`);
    const shown = showsAll ? details : details.slice(0, MOST_DETAILS);
    for (const detail of shown) print(`  ${detail}`);
    if (shown.length < details.length) print(`  and ${details.length - shown.length} more, which --all lists`);
  }
  print(changesText(comparison));
}

const STATUSES = { wrong: Exit.Finding, sound: Exit.Success, unchecked: Exit.Failure };

async function compareModelHere(model: string, reference: string, flags: Flags): Promise<RunComparison> {
  const { compareHere } = await import("../../node/probe/run-here.js");
  return compareHere(model, reference, {
    ...decodeOptions(flags),
    sidecar: flags.sidecars?.[0],
    module: flags.module,
    input: flags.input,
    layers: flags.layers,
    onWarning: (message) => warn(withFlagNames(message)),
  });
}

export async function compare({ operands: [first, second], flags }: Arguments): Promise<Exit> {
  const [isJson, showsAll] = [flags.json !== undefined, flags.all !== undefined];
  const isToRun = /\.npz$/i.test(second) && !!statsOf(first)?.isFile() && !/\.np[yz]$/i.test(first);
  const stray = isToRun ? undefined : (["input", "layers"] as const).find((flag) => flags[flag] !== undefined);
  if (stray) throw new UsageError(`--${stray} is for a model and its reference, an .npz`);
  if (isToRun || isFolder(first) || (/\.npz$/i.test(second) && !statsOf(first))) {
    if (flags.module !== undefined && !isToRun)
      throw new UsageError("--module is for a model; give it to probe to pick a run's delegate");
    if ((flags.sidecars?.length ?? 0) > Number(isToRun))
      throw new UsageError(
        isToRun ? "one model takes one --sidecar" : "--sidecar is for a model; a probe's folder has its layers' names",
      );
    const comparison = await (isToRun
      ? compareModelHere(first, second, flags)
      : compareRun(first, second, scanOptions(flags)));
    if (isJson) printJson(comparison);
    else printRun(comparison, showsAll);
    return STATUSES[comparison.verdict];
  }
  if (isFolder(second) || [first, second].some((path) => /\.np[yz]$/i.test(path)))
    throw new UsageError("compare takes two models, or a model or a probe's folder and then its reference");
  const comparison = await compareModels(first, second, {
    ...decodeOptions(flags),
    sidecar: flags.sidecars,
    module: flags.module,
  });
  if (isJson) printJson(comparison);
  else printModels(comparison, showsAll);
  return STATUSES[comparison.verdict];
}
