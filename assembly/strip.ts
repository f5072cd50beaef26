// Marks a module's debug info, and closes the gaps that removed rows leave.
import { Op } from "../src/core/grammar/op.generated";
import { Debug, Tag } from "../src/core/grammar/tags";
import { Mark, Result, Trait } from "../src/core/scan/pass-protocol";
import { traitsOf } from "./grammar";
import { copyBytes, setWord, wordAt } from "./memory";
import {
  FIRST_OPERAND,
  freeAt,
  isRemoved,
  lengthOf,
  opcodeOf,
  operandRow,
  rows,
  setMark,
  startOf,
  tagOf,
} from "./module";
import { suspect } from "./sweep";

export function isDebug(row: i32): bool {
  return tagOf(row) >= Tag.DraftRecord || (traitsOf(opcodeOf(row)) & Trait.IsDebug) !== 0;
}

/** It leads from a stripped module to its debug twin. */
function isKeptRecord(row: i32): bool {
  return tagOf(row) === Debug.BuildIdentifier || tagOf(row) === Debug.StoragePath;
}

/** After `startSweep`. A string may be another set's, as a format for debug printf is, so the sweep decides. */
export function markDebugInfo(): void {
  for (let row = 0; row < rows; row++) {
    if (opcodeOf(row) === Op.String || opcodeOf(row) === Op.ExtInstImport) suspect(row);
    else if (isDebug(row) && !isKeptRecord(row)) setMark(row, Mark.Removed);
  }
  for (let row = 0; row < rows; row++)
    for (let word = FIRST_OPERAND; isKeptRecord(row) && word < lengthOf(row); word++)
      if (tagOf(operandRow(row, word)) === Debug.InfoNone) setMark(operandRow(row, word), Mark.Kept);
}

/** Where the next kept word goes. */
let out = 0;

export function startClosing(): void {
  out = startOf(0);
  setWord(Result.Runs, 0);
  setWord(Result.RunWords, 0);
}

/**
 * Moves the kept rows from `first` up to `stop` down over the gaps, and gives the address where they end. The index is then spoiled.
 * With `origin`, the address of the output's word 0 once all that is added so far is counted, it lists the rest as a sidecar's runs.
 */
export function closeGaps(first: i32, stop: i32, origin: i32, listsRuns: bool): i32 {
  for (let row = first; row < stop; ) {
    const from = startOf(row);
    const wasRemoved = isRemoved(row);
    do row++;
    while (row < stop && isRemoved(row) === wasRemoved);
    const bytes = startOf(row) - from;
    if (!wasRemoved) {
      copyBytes(out, from, bytes);
      out += bytes;
    } else if (listsRuns) {
      const run = freeAt + (wordAt(Result.RunWords) << 2);
      setWord(run, (out - origin) >> 2);
      setWord(run + 4, bytes >> 2);
      copyBytes(run + 8, from, bytes);
      setWord(Result.Runs, wordAt(Result.Runs) + 1);
      setWord(Result.RunWords, wordAt(Result.RunWords) + 2 + (bytes >> 2));
    }
  }
  return out;
}
