import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { Debug, isCodeTag, LAST_TAG, Tag } from "../grammar/tags.js";
import type { Lines } from "./lines.js";

/** The instructions of a module's functions that do work, counted. */
export interface LineCounts {
  /** How many there are. */
  total: number;
  /** Those that have a line. */
  withLine: number;
}

const enum Effect {
  None,
  DoesWork,
  ChangesLine,
}

const CHANGES: readonly number[] = [Tag.Line, Tag.NoLine, Debug.Line, Debug.NoLine, Tag.Terminator, Tag.FunctionEnd];
const EFFECTS = /* @__PURE__ */ Uint8Array.from({ length: LAST_TAG + 1 }, (_, tag) =>
  CHANGES.includes(tag) ? Effect.ChangesLine : Number(isCodeTag(tag)),
);

function countRowByRow({ tags }: IndexedCode, lines: Lines, { start, end }: Body, counts: LineCounts): void {
  for (let row = start; row < end; row++) {
    if (!isCodeTag(tags[row])) continue;
    counts.total++;
    if (lines.at(row, true)) counts.withLine++;
  }
}

/** A sound DebugLine needs no search for what is in effect. */
function hasLine(lines: Lines, tag: number, row: number): boolean {
  const line = (tag === Debug.Line ? lines.statedBy(row, true) : null) ?? lines.at(row, true);
  return line !== null && line.line > 0;
}

/** It asks for the line once for each stretch of rows in which nothing changes it. */
function countStretches({ tags }: IndexedCode, lines: Lines, { start, end }: Body, counts: LineCounts): void {
  const effects = EFFECTS;
  for (let row = start; row < end; ) {
    const first = row;
    let count = 0;
    if (effects[tags[row]] === Effect.ChangesLine && tags[row] !== Tag.Terminator) row++;
    for (; row < end && effects[tags[row]] !== Effect.ChangesLine; row++) count += effects[tags[row]];
    if (row < end && tags[row] === Tag.Terminator) {
      count++;
      row++;
    }
    counts.total += count;
    if (count > 0 && hasLine(lines, tags[first], first)) counts.withLine += count;
  }
}

export function lineCounts(code: IndexedCode, lines: Lines): LineCounts {
  const counts = { total: 0, withLine: 0 };
  const count = lines.differsByRow || lines.isStale ? countRowByRow : countStretches;
  for (const body of code.bodies) if (body.kind === "function") count(code, lines, body, counts);
  return counts;
}
