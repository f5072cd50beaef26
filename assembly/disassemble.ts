// Words in, assembly text out, for every instruction whose shape has a plan.
import {
  DIGITS_AT,
  NAMES_AT,
  OPCODE_COLUMN,
  Slot,
  SPACES_AT,
  STOP_ROWS_AT,
  STOP_WORD_AT,
  TEXT_AT,
  TEXT_BYTES,
  WINDOW_AT,
} from "../src/core/scan/kernel-protocol";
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
import { planOf } from "./shapes";

export { planOf, setPlan } from "./shapes";

const QUOTE = 34;
const PERCENT = 37;
const MINUS = 45;
const BACKSLASH = 92;
/** " = " */
const EQUALS = 0x203d20;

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

function nameOf(id: i32, namedIds: i32): i32 {
  return id >= 0 && id < namedIds ? wordAt(NAMES_AT + (id << 2)) : 0;
}

function idText(out: i32, id: i32, namedIds: i32): i32 {
  const name = nameOf(id, namedIds);
  if (name === 0) return unsigned(out, id);
  copyLoosely(out, name + 4, wordAt(name));
  return out + wordAt(name);
}

/** The indent, and `%id = ` so that it ends at the opcode's column. */
function result(out: i32, id: i32, namedIds: i32): i32 {
  copyLoosely(out, SPACES_AT, OPCODE_COLUMN);
  if (id === 0) return out + OPCODE_COLUMN;
  const name = nameOf(id, namedIds);
  const above = overTenThousand(id);
  let width = above === 0 ? digitCount(id) : 4 + digitCount(above);
  if (above >= 10000) width = 8 + digitCount(overTenThousand(above));
  if (name !== 0) width = wordAt(name);
  const start = width + 4 < OPCODE_COLUMN ? out + OPCODE_COLUMN - 4 - width : out;
  setByte(start, PERCENT);
  const end = idText(start + 1, id, namedIds);
  setFourBytes(end, EQUALS);
  return end + 3;
}

/** A string of printable ASCII whose NUL is in the last word. For any other, 0. */
function text(start: i32, from: i32, end: i32): i32 {
  // So that no run of text passes the end.
  if (byteAt(end - 1) !== 0) return 0;
  let out = start;
  for (let at = from; at < end; at++) {
    const plain = copyPlain(out, at);
    out += plain;
    at += plain;
    const byte = byteAt(at);
    if (byte === 0) return at >= end - 4 ? out : 0;
    if (byte !== QUOTE && byte !== BACKSLASH) return 0;
    setByte(out++, BACKSLASH);
    setByte(out++, byte);
  }
  return 0;
}

/** One line. Returns its end, or 0 if the driver must write it. */
function line(start: i32, instruction: i32, end: i32, plan: i32, namedIds: i32): i32 {
  const resultWord = wordAt(plan);
  let out = result(start, resultWord === 0 ? 0 : wordAt(instruction + (resultWord << 2)), namedIds);
  for (let step = plan + 4; out !== 0; ) {
    const header = wordAt(step);
    const slot = header & 255;
    const operand = instruction + (((header >> 8) & 255) << 2);
    const length = header >>> 16;
    copyLoosely(out, step + 4, length);
    out += length;
    step += (length + 7) & ~3;
    const value = wordAt(operand);
    if (slot === Slot.Id) out = idText(out, value, namedIds);
    else if (slot === Slot.End) return out;
    else if (slot === Slot.Text) out = text(out, operand, end);
    else if (slot === Slot.Unsigned || value >= 0) out = unsigned(out, value);
    else {
      setByte(out, MINUS);
      out = unsigned(out + 1, -value | 0);
    }
  }
  return 0;
}

/** Writes from word `from` of the window, up to word `to`, a full buffer, or an instruction that it cannot. Returns the bytes written. */
export function write(from: i32, to: i32, namedIds: i32): i32 {
  const end = WINDOW_AT + (to << 2);
  let at = WINDOW_AT + (from << 2);
  let out = TEXT_AT;
  let rows = 0;
  for (; at < end && out < TEXT_AT + TEXT_BYTES; rows++) {
    const plan = planOf(at);
    const next = at + ((wordAt(at) >>> 16) << 2);
    const lineEnd = plan === 0 ? 0 : line(out, at, next, plan, namedIds);
    if (lineEnd === 0) break;
    out = lineEnd;
    at = next;
  }
  setWord(STOP_WORD_AT, (at - WINDOW_AT) >> 2);
  setWord(STOP_ROWS_AT, rows);
  return out - TEXT_AT;
}
