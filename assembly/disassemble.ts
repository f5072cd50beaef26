// Words in, assembly text out. It leaves floats, unusual text and whatever the grammar lacks to its driver.
import { Op } from "../src/core/grammar/op.generated";
import {
  DIGITS_AT,
  GRAMMAR_NAMES_AT,
  IS_NON_SEMANTIC,
  Kind,
  OPCODE_COLUMN,
  OPERANDS_AT,
  Result,
  SetField,
  SPACES_AT,
  TEXT_AT,
  TEXT_BYTES,
  TEXT_END,
} from "../src/core/scan/pass-protocol";
import { addressIn, entryIn, opcodeEntry, traitsOf } from "./grammar";
import {
  byteAt,
  copyLoosely,
  copyPlain,
  multiply,
  overTenThousand,
  setByte,
  setFourBytes,
  setWord,
  wordAt,
} from "./memory";
import { fieldOf, freeAt, idOf, isRemoved, opcodeOf, operandRow, rowOf, rows, setOf, startOf, wordOf } from "./module";
import { OPERAND_BYTES, splitOperands } from "./operands";

export { prepareGrammar } from "./grammar";
export { index, rowOf, tagRecords } from "./module";

const LINE_FEED = 10;
const SPACE = 32;
const QUOTE = 34;
const PERCENT = 37;
const MINUS = 45;
const BACKSLASH = 92;
const BAR = 124;
/** " = " */
const EQUALS = 0x203d20;
/** The most text that one word can become: a long name, or a mask with every bit set. */
const MOST_BYTES_PER_WORD = 2048;

export function prepare(): void {
  for (let value = 0; value < 10000; value++) {
    for (let place = 3, rest = value; place >= 0; place--, rest = (rest / 10) | 0)
      setByte(DIGITS_AT + (value << 2) + place, 48 + (rest % 10));
  }
  for (let at = 0; at < 32; at++) setByte(SPACES_AT + at, 32);
}

/** Of a number below 10,000. */
function digitCount(value: i32): i32 {
  return 1 + ((9 - value) >>> 31) + ((99 - value) >>> 31) + ((999 - value) >>> 31);
}

function leadingDigits(out: i32, value: i32): i32 {
  const count = digitCount(value);
  setFourBytes(out, wordAt(DIGITS_AT + (value << 2)) >>> (32 - (count << 3)));
  return out + count;
}

function fourDigits(out: i32, value: i32, above: i32): i32 {
  setFourBytes(out, wordAt(DIGITS_AT + ((value - multiply(above, 10000)) << 2)));
  return out + 4;
}

function unsigned(out: i32, value: i32): i32 {
  const middle = overTenThousand(value);
  if (middle === 0) return leadingDigits(out, value);
  if (middle < 10000) return fourDigits(leadingDigits(out, middle), value, middle);
  const high = overTenThousand(middle);
  return fourDigits(fourDigits(leadingDigits(out, high), middle, high), value, middle);
}

function nameText(out: i32, name: i32): i32 {
  copyLoosely(out, name + 4, wordAt(name));
  return out + wordAt(name);
}

/** Like every writer below, it gives 0 for what the driver must write. */
function entryText(out: i32, entry: i32): i32 {
  return entry === 0 ? 0 : nameText(out, wordAt(GRAMMAR_NAMES_AT + ((wordAt(entry + 4) >>> 16) << 2)));
}

/** The driver lists the ids' names by row. */
function idText(out: i32, id: i32): i32 {
  const row = rowOf(id);
  if (row < 0) return 0;
  setByte(out, PERCENT);
  const name = wordAt(freeAt + (row << 2));
  return name === 0 ? unsigned(out + 1, id) : nameText(out + 1, name);
}

/** The indent, and `%id = ` so that it ends at the opcode's column. */
function result(out: i32, id: i32): i32 {
  const width = id === 0 ? 0 : idText(out, id) - out + 3;
  const start = width < OPCODE_COLUMN ? out + OPCODE_COLUMN - width : out;
  copyLoosely(out, SPACES_AT, OPCODE_COLUMN);
  if (id !== 0) setFourBytes(idText(start, id), EQUALS);
  return start + width;
}

function maskText(start: i32, table: i32, value: i32): i32 {
  let out = entryText(start, entryIn(table, value & -value));
  for (let rest = value & (value - 1); rest !== 0 && out !== 0; rest &= rest - 1) {
    setByte(out, BAR);
    out = entryText(out + 1, entryIn(table, rest & -rest));
  }
  return out;
}

/** spirv-as takes a number for any non-semantic instruction, and a name only with the operands of its grammar. */
function extendedText(out: i32, row: i32, number: i32): i32 {
  const set = setOf(row);
  const entry = entryIn(fieldOf(set, SetField.Names), number);
  const isNamed = (set & IS_NON_SEMANTIC) === 0 || (entry !== 0 && startOf(row + 1) - startOf(row) >= addressIn(entry));
  return isNamed ? entryText(out, entry) : unsigned(out, number);
}

/** Only of an integer of 32 bits. */
function constantText(out: i32, row: i32, value: i32): i32 {
  const typed = opcodeOf(row) === Op.Switch ? operandRow(row, 1) : row;
  const type = (traitsOf(opcodeOf(typed)) & 3) === 2 ? operandRow(typed, 1) : -1;
  if (opcodeOf(type) !== Op.TypeInt || wordOf(type, 2) !== 32) return 0;
  if (value >= 0 || wordOf(type, 3) !== 1) return unsigned(out, value);
  setByte(out, MINUS);
  return unsigned(out + 1, -value | 0);
}

/** Only of printable ASCII whose NUL is in the last word. */
function quotedText(start: i32, from: i32, end: i32): i32 {
  // So that no run of text passes the end.
  if (byteAt(end - 1) !== 0 || (end - from) << 1 > TEXT_END - MOST_BYTES_PER_WORD - start) return 0;
  setByte(start, QUOTE);
  let out = start + 1;
  for (let at = from; byteAt(at) !== 0; ) {
    const plain = copyPlain(out, at);
    out += plain;
    at += plain;
    if (byteAt(at) === QUOTE || byteAt(at) === BACKSLASH) {
      setByte(out++, BACKSLASH);
      setByte(out++, byteAt(at++));
    } else if (byteAt(at) !== 0) return 0;
  }
  setByte(out, QUOTE);
  return out + 1;
}

/** `end` is where the operand's words end. */
function operandText(out: i32, row: i32, operand: i32, end: i32): i32 {
  const kind = wordAt(operand);
  const at = wordAt(operand + 4);
  const value = wordAt(at);
  if (kind === Kind.Id) return idText(out, value);
  if (kind === Kind.Integer) return unsigned(out, value);
  if (kind === Kind.Extended) return extendedText(out, row, value);
  if (kind === Kind.Enum) return entryText(out, entryIn(wordAt(operand + 8), value));
  if (kind === Kind.Mask) return maskText(out, wordAt(operand + 8), value);
  if (kind === Kind.Text) return quotedText(out, at, end);
  return kind === Kind.Constant && end === at + 4 ? constantText(out, row, value) : 0;
}

function line(start: i32, row: i32): i32 {
  let out = entryText(result(start, idOf(row)), opcodeEntry(opcodeOf(row)));
  for (
    let operand = OPERANDS_AT, last = splitOperands(row) - OPERAND_BYTES;
    operand <= last;
    operand += OPERAND_BYTES
  ) {
    if (out === 0 || out > TEXT_END - MOST_BYTES_PER_WORD) return 0;
    if (wordAt(operand) === Kind.Result) continue;
    setByte(out, SPACE);
    out = operandText(out + 1, row, operand, operand === last ? startOf(row + 1) : wordAt(operand + OPERAND_BYTES + 4));
  }
  if (out !== 0) setByte(out++, LINE_FEED);
  return out;
}

/** Writes from a row on, up to a full buffer, a marked row, or one that it cannot. Gives how many bytes it wrote. */
export function write(first: i32): i32 {
  let out = TEXT_AT;
  let row = first;
  for (; row < rows && out < TEXT_AT + TEXT_BYTES && !isRemoved(row); row++) {
    const end = line(out, row);
    if (end === 0) break;
    out = end;
  }
  setWord(Result.NextRow, row);
  return out - TEXT_AT;
}
