// How many lines each embedded source text has, and how long they are, for check.
import { Debug, Tag } from "../src/core/grammar/tags";
import { byteAt, clearBytes, findControlOr, setWord, wordAt } from "./memory";
import { lengthOf, memoryEnd, operandRow, rows, startOf, tagOf } from "./module";

const enum Char {
  Nul = 0,
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Hash = 35,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Backslash = 92,
  L = 108,
}

/** The words of what is known of a text. */
const enum Text {
  Previous = 0,
  /** The row of its file's name. */
  File = 4,
  /** How many lines it is sure to have, numbered as they stand. */
  SureLines = 8,
  LengthCount = 12,
  Lengths = 16,
}

const UNLIMITED = 0x7fffffff;
const MOST_TEXTS = 256;

/** A word for each row. For a source, the address of its own text; for a file's name, 1 + its sure lines once they are known. */
let known = 0;
let last = 0;
let lengthsEnd = 0;
/** Whether there is a text that was not measured, so that no line is sure. */
let isInDoubt = false;
/** Of the line that the last piece left open; -1 just after a CR, so that an LF there ends no other. */
let carried = 0;
let isRenumbered = false;

function afterBlanks(from: i32): i32 {
  let at = from;
  while (byteAt(at) === Char.Space || byteAt(at) === Char.Tab) at++;
  return at;
}

/** Whether what follows a `#` may be `line`, or a number and a file. A comment, a joined line or the next piece could hide either. */
function mayRenumber(from: i32): bool {
  const start = afterBlanks(from);
  let at = start;
  while (byteAt(at) >= Char.Zero && byteAt(at) <= Char.Nine) at++;
  const next = byteAt(afterBlanks(at));
  if (next === Char.Slash || next === Char.Backslash || next === Char.Nul) return true;
  return next === (at === start ? Char.L : Char.Quote);
}

function addLength(length: i32): void {
  if (lengthsEnd > memoryEnd - 64) isInDoubt = true;
  else {
    setWord(lengthsEnd, length);
    lengthsEnd += 4;
  }
}

/** Measures the string that starts at a word of a row. */
function addPiece(row: i32, word: i32): void {
  const from = startOf(row) + (word << 2);
  if (word >= lengthOf(row) || byteAt(startOf(row + 1) - 1) !== Char.Nul) isInDoubt = true;
  if (isInDoubt) return;
  let start = carried < 0 ? from : from - carried;
  let afterReturn = carried < 0 ? from : 0;
  let at = findControlOr(from, Char.Hash);
  for (; byteAt(at) !== Char.Nul; at = findControlOr(at + 1, Char.Hash)) {
    const byte = byteAt(at);
    if (byte === Char.Hash && mayRenumber(at + 1)) isRenumbered = true;
    if (byte !== Char.Return && byte !== Char.LineFeed) continue;
    if (byte === Char.Return || at !== afterReturn) addLength(at - start);
    start = at + 1;
    if (byte === Char.Return) afterReturn = start;
  }
  carried = at === afterReturn ? -1 : at - start;
}

function addString(row: i32): void {
  if (tagOf(row) === Tag.String) addPiece(row, 2);
  else isInDoubt = true;
}

/** The row of the name of an OpSource's or a DebugSource's file. */
export function fileOf(source: i32): i32 {
  return operandRow(source, tagOf(source) === Tag.Source ? 3 : 5);
}

/** Measures a source's text, with the rows that continue it, and gives the last of those. */
function addText(source: i32): i32 {
  const isCore = tagOf(source) === Tag.Source;
  const text = lengthsEnd;
  lengthsEnd += Text.Lengths;
  carried = 0;
  isRenumbered = false;
  if (isCore) addPiece(source, 4);
  else addString(operandRow(source, 6));
  let row = source;
  while (row + 1 < rows && tagOf(row + 1) === (isCore ? Tag.SourceContinued : Debug.SourceContinued)) {
    if (isCore) addPiece(++row, 1);
    else addString(operandRow(++row, 5));
  }
  if (carried < 0) carried = 0;
  addLength(carried);
  const count = (lengthsEnd - text - Text.Lengths) >> 2;
  const lines = carried > 0 ? count : count - 1;
  setWord(text + Text.Previous, last);
  setWord(text + Text.File, fileOf(source));
  setWord(text + Text.SureLines, isRenumbered ? 0 : lines === 0 ? UNLIMITED : lines);
  setWord(text + Text.LengthCount, count);
  setWord(known + (source << 2), text);
  last = text;
  return row;
}

/** It takes all the memory from `at` on. */
export function measureTexts(at: i32): void {
  known = at;
  lengthsEnd = known + (rows << 2);
  last = 0;
  isInDoubt = false;
  clearBytes(known, rows << 2);
  for (let row = 0, count = 0; row < rows && !isInDoubt; row++) {
    const tag = tagOf(row);
    const hasText = (tag === Tag.Source && lengthOf(row) > 4) || (tag === Debug.Source && lengthOf(row) > 6);
    if (hasText) row = addText(row);
    if (tag === Tag.SourceContinued || tag === Debug.SourceContinued || (hasText && ++count > MOST_TEXTS))
      isInDoubt = true;
  }
}

function maySpellAlike(string: i32, other: i32): bool {
  if (tagOf(string) !== Tag.String || tagOf(other) !== Tag.String) return true;
  for (let a = startOf(string) + 8, b = startOf(other) + 8; byteAt(a) === byteAt(b); a++, b++)
    if (byteAt(a) === Char.Nul) return true;
  return false;
}

/** How many lines every text of a file has. A file may be declared more than once, and by more than one string. */
export function sureLinesOf(file: i32): i32 {
  if (isInDoubt || tagOf(file) !== Tag.String || byteAt(startOf(file + 1) - 1) !== Char.Nul) return 0;
  if (wordAt(known + (file << 2)) === 0) {
    let lines = UNLIMITED - 1;
    for (let text = last; text !== 0; text = wordAt(text + Text.Previous))
      if (wordAt(text + Text.SureLines) < lines && maySpellAlike(file, wordAt(text + Text.File)))
        lines = wordAt(text + Text.SureLines);
    setWord(known + (file << 2), lines + 1);
  }
  return wordAt(known + (file << 2)) - 1;
}

/** Whether a column is sure not to lie past the end of its line in a DebugSource's own text. */
export function isSureColumn(source: i32, line: i32, column: i32): bool {
  const text = wordAt(known + (source << 2));
  if (column < 2 || isInDoubt) return column < 2;
  if (text === 0 || line === 0 || line > wordAt(text + Text.LengthCount)) return true;
  return column - 1 <= wordAt(text + Text.Lengths + ((line - 1) << 2));
}
