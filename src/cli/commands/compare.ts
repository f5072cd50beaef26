import type { ModelComparison } from "../../jobs/compare/compare-models.js";
import type { ComparedLayer, RunComparison } from "../../jobs/compare/compare-run.js";
import { EXACT_DB } from "../../jobs/compare/score.js";
import { placeText } from "../../jobs/text/describe.js";
import { compareModels, compareRun } from "../../node/probe/compare.js";
import { statsOf } from "../../node/same-file.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { scanOptions } from "../decode-options.js";
import { percent } from "../grouping.js";
import { plural, print, printJson, printTable } from "../output.js";

const MOST_DETAILS = 6;

const sqnrText = ({ sqnr }: ComparedLayer): string =>
  sqnr === null ? "" : sqnr >= EXACT_DB ? "exact" : sqnr.toFixed(1);
const shortPlace = ({ file, line }: ComparedLayer): string =>
  file === null ? "" : `${file.split(/[\\/]/).at(-1)}:${line}`;

function printVerdict({ rows, first }: RunComparison): void {
  const scored = rows.filter(({ sqnr }) => sqnr !== null);
  if (!first) {
    const lowest = scored.reduce((worst, row) => ((row.sqnr ?? 0) < (worst.sqnr ?? 0) ? row : worst));
    const figure =
      lowest.sqnr === EXACT_DB ? "all are exact" : `the lowest is ${lowest.layer}, at ${sqnrText(lowest)} dB`;
    print(
      `The error jumps at no layer. Of ${scored.length} that ${scored.length === 1 ? "was" : "were"} matched, ${figure}.`,
    );
    return;
  }
  const place = first.file === null ? "" : `, at ${placeText(first)}`;
  const signs = [
    first.sqnr !== null && `${sqnrText(first)} dB`,
    first.saturated > 0.005 && `${percent(first.saturated)} saturated`,
    first.nonFinite > 0 && `${plural(first.nonFinite, "value")} NaN or infinite`,
  ];
  print(`The first layer to go wrong is ${first.layer}${place}: ${signs.filter(Boolean).join(", ")}.`);
}

function printRun(comparison: RunComparison, showsNotes: boolean): void {
  const { rows, first } = comparison;
  const cells = rows.map((row) => [
    row === first ? ">" : "",
    sqnrText(row),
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
  printVerdict(comparison);
  for (const caveat of comparison.caveats) print(caveat);
}

function printModels({ rows }: ModelComparison, showsAll: boolean): void {
  for (const { layer, change, details } of rows) {
    print(`${change} ${layer}`);
    const shown = showsAll ? details : details.slice(0, MOST_DETAILS);
    for (const detail of shown) print(`  ${detail}`);
    if (shown.length < details.length) print(`  and ${details.length - shown.length} more, which --all lists`);
  }
  print(
    rows.length === 0
      ? "No layer differs."
      : `${plural(rows.length, "layer")} ${rows.length === 1 ? "differs" : "differ"}.`,
  );
}

export async function compare({ operands: [first, second], flags }: Arguments): Promise<Exit> {
  const [isJson, showsAll] = [flags.json !== undefined, flags.all !== undefined];
  if (isFolder(first) || (/\.npz$/i.test(second) && !statsOf(first))) {
    if (flags.module !== undefined)
      throw new UsageError("--module is for two models; give it to probe to pick a run's delegate");
    const comparison = await compareRun(first, second, scanOptions(flags));
    if (isJson) printJson(comparison);
    else printRun(comparison, showsAll);
    return comparison.first ? Exit.Finding : Exit.Success;
  }
  if (isFolder(second) || [first, second].some((path) => /\.np[yz]$/i.test(path)))
    throw new UsageError("compare takes two models, or a probe's folder and then its reference");
  const comparison = await compareModels(first, second, { ...scanOptions(flags), module: flags.module });
  if (isJson) printJson(comparison);
  else printModels(comparison, showsAll);
  return comparison.rows.length > 0 ? Exit.Finding : Exit.Success;
}
