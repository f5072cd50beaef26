import type { IndexedCode } from "../code/indexed-code.js";
import { isCodeTag, Tag } from "../grammar/tags.js";
import type { Lines } from "./lines.js";

/** The instructions of a module's functions that do work, counted. */
export interface LineCounts {
  /** How many there are. */
  total: number;
  /** Those that have a line. */
  withLine: number;
}

export function lineCounts(code: IndexedCode, lines: Lines): LineCounts {
  const { tags } = code;
  const isShared = lines.isSharedByNeighbours;
  let total = 0;
  let withLine = 0;
  for (const { kind, start, end } of code.bodies) {
    let isKnown = false;
    let hasLine = false;
    for (let row = start; kind === "function" && row < end; row++) {
      if (!isCodeTag(tags[row])) {
        isKnown = false;
        continue;
      }
      if (!isKnown) hasLine = lines.at(row, true) !== null;
      isKnown = isShared && tags[row] !== Tag.Terminator;
      total++;
      if (hasLine) withLine++;
    }
  }
  return { total, withLine };
}
