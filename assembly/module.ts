// A whole module in memory, with the columns that every pass reads. Its tags and ids are those that the scanner gives.
import { Tag } from "../src/core/grammar/tags";
import { KNOWN_OPCODE_LIMIT, LAST_ROWS_AT, Mark, Result, SetField } from "../src/core/scan/pass-protocol";
import { traitsOf } from "./grammar";
import { byteAt, clearBytes, multiply, setByte, setWord, wordAt } from "./memory";

const HEADER_BYTES = 20;
/** Of an extended instruction, which has at least the words before it. */
export const FIRST_OPERAND = 5;

export let rows = 0;
/** Where a pass may put its own data, and where memory ends. */
export let freeAt = 0;
export let memoryEnd = 0;
/** The last row whose id an earlier row has; -1 if there is none. */
export let repeatingRow = -1;
let starts = 0;
let ids = 0;
let sets = 0;
let earlierRows = 0;
let tags = 0;
let marks = 0;
/** 1 + the first row that has each id: by the id itself or, with a multiplier, by its hash. */
let slots = 0;
let slotCount = 0;
let multiplier = 0;
let shift = 0;

/** The row after the last gives the module's end. */
export function startOf(row: i32): i32 {
  return wordAt(starts + (row << 2));
}

export function lengthOf(row: i32): i32 {
  return wordAt(startOf(row)) >>> 16;
}

/** 0 for no row, and past the instruction's end. */
export function wordOf(row: i32, position: i32): i32 {
  return row >= 0 && position < lengthOf(row) ? wordAt(startOf(row) + (position << 2)) : 0;
}

export function opcodeOf(row: i32): i32 {
  return row < 0 ? 0 : wordAt(startOf(row)) & 0xffff;
}

export function idOf(row: i32): i32 {
  return wordAt(ids + (row << 2));
}

export function tagOf(row: i32): i32 {
  return row < 0 ? 0 : byteAt(tags + row);
}

export function isRemoved(row: i32): bool {
  return byteAt(marks + row) === Mark.Removed;
}

export function setMark(row: i32, mark: i32): void {
  setByte(marks + row, mark);
}

function slotOf(id: i32): i32 {
  let slot = multiply(id ^ (id >>> 15), multiplier) >>> shift;
  while (wordAt(slots + (slot << 2)) !== 0 && idOf(wordAt(slots + (slot << 2)) - 1) !== id)
    slot = (slot + 1) & (slotCount - 1);
  return slots + (slot << 2);
}

/** -1 if no instruction defines it. */
export function rowOf(id: i32): i32 {
  if (multiplier !== 0) return wordAt(slotOf(id)) - 1;
  return id >= 0 && id < slotCount ? wordAt(slots + (id << 2)) - 1 : -1;
}

export function operandRow(row: i32, position: i32): i32 {
  return rowOf(wordOf(row, position));
}

/** What the driver has said of an import; 0 for a row whose id is not one's. */
export function importedSet(row: i32): i32 {
  return row < 0 ? 0 : wordAt(sets + (row << 2));
}

/** That of an extended instruction's import; 0 for any other row. */
export function setOf(row: i32): i32 {
  const isExtended = tagOf(row) === Tag.ExtInst || tagOf(row) >= Tag.DraftRecord;
  return isExtended && lengthOf(row) >= FIRST_OPERAND ? importedSet(operandRow(row, 3)) : 0;
}

export function fieldOf(set: i32, field: i32): i32 {
  return set === 0 ? 0 : wordAt((set & ~3) + field);
}

/** Gives the highest id, as if unsigned, or more. */
function fillColumns(): i32 {
  let idBits = 0;
  let isInBody = false;
  clearBytes(LAST_ROWS_AT, KNOWN_OPCODE_LIMIT << 2);
  for (let row = 0; row < rows; row++) {
    const opcode = opcodeOf(row);
    const traits = traitsOf(opcode);
    if (opcode < KNOWN_OPCODE_LIMIT) {
      setWord(earlierRows + (row << 2), wordAt(LAST_ROWS_AT + (opcode << 2)));
      setWord(LAST_ROWS_AT + (opcode << 2), row + 1);
    }
    const id = (traits & 3) === 0 ? 0 : wordOf(row, traits & 3);
    const tag = (traits & 255) >> 2;
    setWord(ids + (row << 2), id);
    setWord(sets + (row << 2), 0);
    setByte(tags + row, tag);
    setMark(row, Mark.Kept);
    idBits |= id;
    if (tag >= Tag.Function) isInBody = tag < Tag.FunctionEnd;
  }
  if (isInBody) setWord(Result.IsWhole, 0);
  return idBits;
}

function fillSlots(idBits: i32, randomOdd: i32): void {
  const isDense = idBits >= 0 && idBits >> 4 < rows + 128;
  multiplier = isDense ? 0 : randomOdd;
  for (shift = 31; 1 << (32 - shift) <= rows << 1; ) shift--;
  slotCount = isDense ? idBits + 1 : 1 << (32 - shift);
  clearBytes(slots, slotCount << 2);
  repeatingRow = -1;
  for (let row = 0; row < rows; row++) {
    const id = idOf(row);
    if (id === 0) continue;
    const slot = isDense ? slots + (id << 2) : slotOf(id);
    if (wordAt(slot) === 0) setWord(slot, row + 1);
    else repeatingRow = row;
  }
}

/** Indexes the module that lies from `from` to `to`, and gives how many rows it has. The random number keeps a file from aiming at collisions. */
export function index(from: i32, to: i32, end: i32, randomOdd: i32): i32 {
  // A zero word ends any string that the last instruction leaves open.
  setWord(to, 0);
  starts = to + 32;
  rows = 0;
  let at = from + HEADER_BYTES;
  for (let bytes = 0; at < to; at += bytes) {
    bytes = (wordAt(at) >>> 16) << 2;
    if (bytes === 0 || bytes > to - at) break;
    setWord(starts + (rows++ << 2), at);
  }
  setWord(starts + (rows << 2), at);
  const byteColumn = (rows + 3) & ~3;
  ids = starts + (rows << 2) + 4;
  sets = ids + (rows << 2);
  earlierRows = sets + (rows << 2);
  tags = earlierRows + (rows << 2);
  marks = tags + byteColumn;
  slots = marks + byteColumn;
  setWord(Result.IsWhole, at === to ? 1 : 0);
  fillSlots(fillColumns(), randomOdd);
  freeAt = slots + (slotCount << 2);
  memoryEnd = end;
  setWord(Result.Starts, starts);
  setWord(Result.Marks, marks);
  setWord(Result.Sets, sets);
  setWord(Result.EarlierRows, earlierRows);
  setWord(Result.List, freeAt);
  return rows;
}

/** Once the driver has described each import. */
export function tagRecords(): void {
  for (let row = 0; row < rows; row++) {
    // The scanner knows an import by its id, even where an earlier instruction has that id too.
    const first = tagOf(row) === Tag.Import ? rowOf(idOf(row)) : -1;
    if (first >= 0 && importedSet(first) === 0) setWord(sets + (first << 2), importedSet(row));
    if (tagOf(row) !== Tag.ExtInst || operandRow(row, 3) > row) continue;
    const set = setOf(row);
    const number = wordOf(row, 4);
    const isKnown = number >= 0 && number < fieldOf(set, SetField.RecordCount);
    if (set !== 0) setByte(tags + row, fieldOf(set, SetField.Tag) + (isKnown ? number + 1 : 0));
  }
}
