// Merges the index of a stripped module with that of its sidecar.
import { Cursor, KEPT_AT, MERGED_AT, PLACES_AT, REMOVED_AT, RUNS_AT, SPLICE_COLUMN } from "../src/scan/splice-protocol";
import { byteAt, setByte, setWord, wordAt } from "./memory";

const FIRST = SPLICE_COLUMN;
const SECOND = 2 * SPLICE_COLUMN;
const THIRD = 3 * SPLICE_COLUMN;
const FOURTH = 4 * SPLICE_COLUMN;
const SIGN = 1 << 31;

function addRun(firstRow: i32, page: i32, shift: i32): void {
  const run = wordAt(RUNS_AT + Cursor.Done);
  setWord(RUNS_AT + FIRST + (run << 2), firstRow);
  setWord(RUNS_AT + SECOND + (run << 2), page);
  setWord(RUNS_AT + THIRD + (run << 2), shift);
  setWord(RUNS_AT + Cursor.Done, run + 1);
}

/**
 * Merges one side's instructions up to its offset `end`, `moved` words further on. Gives whether the next starts just there.
 * `place` is the shipped offset of them all, or 0 if each has its own.
 */
function take(side: i32, end: i32, moved: i32, place: i32, firstRow: i32): bool {
  const count = wordAt(side + Cursor.Count);
  const start = wordAt(MERGED_AT + Cursor.Done);
  let from = wordAt(side + Cursor.Done);
  let row = start;
  for (; from < count; from++, row++) {
    const offset = wordAt(side + FIRST + (from << 2));
    if ((offset ^ SIGN) >= (end ^ SIGN)) break;
    setWord(MERGED_AT + FIRST + (row << 2), offset + moved);
    setWord(MERGED_AT + SECOND + (row << 2), wordAt(side + SECOND + (from << 2)));
    setByte(MERGED_AT + THIRD + row, byteAt(side + THIRD + from));
    setWord(MERGED_AT + FOURTH + (row << 2), place === 0 ? offset : place);
    setWord(side + FOURTH + (from << 2), firstRow + row);
  }
  if (row > start) addRun(firstRow + start, wordAt(side + Cursor.Page), wordAt(side + Cursor.Shift) + moved);
  setWord(side + Cursor.Done, from);
  setWord(MERGED_AT + Cursor.Done, row);
  return wordAt(side + FIRST + (from << 2)) === end;
}

/**
 * Merges on until a table runs out, or a run does not fit. The first column of each has one more entry: where the next starts.
 * `added` words were put back before these runs.
 */
export function splice(firstRow: i32, added: i32): void {
  let run = wordAt(PLACES_AT + Cursor.Done);
  for (; ; run++) {
    const moved = run === 0 ? added : wordAt(PLACES_AT + SECOND + ((run - 1) << 2));
    const place = wordAt(PLACES_AT + FIRST + (run << 2));
    const end = wordAt(PLACES_AT + SECOND + (run << 2));
    if (!take(KEPT_AT, place, moved, 0, firstRow) || run === wordAt(PLACES_AT + Cursor.Count)) break;
    if (!take(REMOVED_AT, end, place, place, firstRow)) break;
  }
  setWord(PLACES_AT + Cursor.Done, run);
}
