import type { IndexedCode } from "../code/indexed-code.js";
import { Debug, isCodeTag, LAST_TAG, Tag } from "../grammar/tags.js";
import type { Lines } from "./lines.js";

/** The instructions of a module's functions that do work, counted. */
export interface LineCounts {
  /** How many there are. */
  total: number;
  /** Those that have a line. */
  withLine: number;
}

const DOES_WORK = 1;
const CHANGES_LINE = 2;
const CHANGES: readonly number[] = [Tag.Line, Tag.NoLine, Debug.Line, Debug.NoLine, Tag.Terminator, Tag.FunctionEnd];
const EFFECTS = /* @__PURE__ */ Uint8Array.from(
  { length: LAST_TAG + 1 },
  (_, tag) => (isCodeTag(tag) ? DOES_WORK : 0) | (CHANGES.includes(tag) ? CHANGES_LINE : 0),
);

/** It asks for the line once for each stretch of rows in which nothing changes it. */
export function lineCounts(code: IndexedCode, lines: Lines): LineCounts {
  const { tags } = code;
  const effects = EFFECTS;
  const isShared = !lines.differsByRow && !lines.isStale;
  let total = 0;
  let withLine = 0;
  for (const { kind, start, end } of code.bodies) {
    for (let row = start; kind === "function" && row < end; ) {
      const first = row++;
      let count = effects[tags[first]] & DOES_WORK;
      if (isShared && tags[first] !== Tag.Terminator) {
        for (; row < end && effects[tags[row]] < CHANGES_LINE; row++) count += effects[tags[row]];
        if (row < end && tags[row] === Tag.Terminator) {
          count++;
          row++;
        }
      }
      total += count;
      if (count > 0 && lines.at(first, true)) withLine += count;
    }
  }
  return { total, withLine };
}
