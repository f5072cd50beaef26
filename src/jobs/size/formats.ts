import { timedInstructions, timedStacks } from "../profile/breakdown.js";
import type { Charges } from "../profile/charges.js";
import { csvLine, foldedLines, type Overlay, profileToOverlay } from "../profile/formats.js";
import { NO_LOCATION } from "../profile/namers.js";
import { Operators } from "../profile/operators.js";
import { printable } from "../text/printable.js";
import { doesApply, type Figures, MEASURES, type Measure, type SizeRow } from "./figures.js";
import { modulesOf, type Size, type SizeComparison, type SizeSubject } from "./size.js";
import { chargesOf } from "./tally.js";

const SIDES = ["before", "after", "change"] as const;

const cellsOf = (figures: Figures): (number | string)[] =>
  MEASURES.map((measure) => figures[measure] ?? (doesApply(figures, measure) ? "unknown" : ""));
const nameOf = ({ name }: Pick<SizeRow, "name">): string => printable(name ?? NO_LOCATION);

export function* sizeCsvLines(
  result: SizeComparison | (Pick<Size, "by"> & { rows: Iterable<SizeRow> }),
): IterableIterator<string> {
  if ("change" in result) {
    yield csvLine([result.by, ...SIDES.flatMap((side) => MEASURES.map((measure) => `${side}_${measure}`))]);
    for (const row of result.rows) yield csvLine([nameOf(row), ...SIDES.flatMap((side) => cellsOf(row[side]))]);
  } else {
    yield csvLine([result.by, ...MEASURES]);
    for (const row of result.rows) yield csvLine([nameOf(row), ...cellsOf(row)]);
  }
}

/** As `profileToCsv` writes a profile. */
export function sizeToCsv(result: Size | SizeComparison): string {
  return [...sizeCsvLines(result)].join("");
}

function charges(subject: SizeSubject, measure: Measure): Charges[] {
  return chargesOf(
    modulesOf(subject).map((module) => new Operators(module)),
    measure,
  );
}

export function* sizeFoldedLines(subject: SizeSubject, measure: Measure): IterableIterator<string> {
  for (const each of charges(subject, measure)) yield* foldedLines(timedStacks(each), "cycles");
}

/** One measure as folded stacks, for a flame graph. What is unknown is left out, and a shared weight goes to its first user. */
export function sizeToFolded(subject: SizeSubject, measure: Measure): string {
  return [...sizeFoldedLines(subject, measure)].join("");
}

/** A graph's costs, as the overlay for the graph file that `toModelExplorer` writes. */
export function sizeToOverlay(subject: SizeSubject, measure: Measure): Overlay {
  const overlays = charges(subject, measure).map((each) =>
    profileToOverlay(each.operators.module, { instructions: timedInstructions(each) }),
  );
  return Object.fromEntries(overlays.flatMap((overlay) => Object.entries(overlay)));
}
