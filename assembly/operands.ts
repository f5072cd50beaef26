// Splits an instruction into its operands, by the grammar. A property test holds it to `OperandSpans`.
import { Op } from "../src/core/grammar/op.generated";
import { Kind, OPERANDS_AT, REPEATS, SetField } from "../src/core/scan/pass-protocol";
import { addressIn, entryIn, opcodeEntry, traitsOf } from "./grammar";
import { multiply, setWord, wordAt } from "./memory";
import { fieldOf, opcodeOf, operandRow, setOf, startOf, wordOf } from "./module";

export const OPERAND_BYTES = 12;

let row = 0;
let at = 0;
let end = 0;
let listEnd = 0;
/** The grammar lacks a value, so what follows it cannot be told. */
let isLost = false;

function take(kind: i32, words: i32, table: i32): void {
  setWord(listEnd, kind);
  setWord(listEnd + 4, at);
  setWord(listEnd + 8, table);
  listEnd += OPERAND_BYTES;
  at += words << 2;
}

function hasMore(): bool {
  return !isLost && at < end;
}

/** With its NUL. */
function textWords(): i32 {
  let last = at;
  while (last < end - 4 && ((wordAt(last) - 0x01010101) & ~wordAt(last) & multiply(0x01010101, 128)) === 0) last += 4;
  return ((last - at) >> 2) + 1;
}

/** As many as its switch's selector has. */
function caseLabelWords(): i32 {
  const selector = operandRow(row, 1);
  const width = (traitsOf(opcodeOf(selector)) & 3) === 2 ? wordOf(operandRow(selector, 1), 2) : 0;
  return width > 32 || width < 0 ? 2 : 1;
}

function takeExtended(): void {
  take(Kind.Extended, 1, 0);
  if (at !== startOf(row) + 20) return;
  const entry = entryIn(fieldOf(setOf(row), SetField.Literals), wordAt(at - 4));
  if (entry !== 0) walk(entry, 0);
  while (hasMore()) take(Kind.Id, 1, 0);
}

function takeEnum(kind: i32, table: i32): void {
  const value = wordAt(at);
  take(kind, 1, table);
  if (kind === Kind.Enum || value === 0) walk(entryIn(table, value), 0);
  else for (let rest = value; rest !== 0; rest &= rest - 1) walk(entryIn(table, rest & -rest), 0);
}

function takeOperand(kind: i32, table: i32): void {
  if (kind === Kind.Id || kind === Kind.Result || kind === Kind.Float) take(kind, 1, 0);
  else if (kind === Kind.Extended) takeExtended();
  else if (kind === Kind.Constant) take(kind, (end - at) >> 2, 0);
  else if (kind === Kind.Text) take(kind, textWords(), 0);
  else if (kind === Kind.Enum || kind === Kind.Mask) takeEnum(kind, table);
  else if (kind === Kind.Opcode) {
    const opcode = wordAt(at);
    take(kind, 1, 0);
    // It cannot nest, and following it if it did would recurse once for each word.
    walk(opcode === Op.SpecConstantOp ? 0 : opcodeEntry(opcode), 2);
  } else if (opcodeOf(row) === Op.Switch) take(Kind.Constant, caseLabelWords(), 0);
  else take(kind, 1, 0);
}

/** Takes the operands of an entry's signature, less the first few. */
function walk(entry: i32, skipped: i32): void {
  if (entry === 0) isLost = true;
  for (let place = addressIn(entry) + 4, number = 0; hasMore() && wordAt(place) !== 0; place += 4) {
    const field = wordAt(place);
    if (number++ < skipped) continue;
    do {
      takeOperand(field & 15, field >> 9);
      if ((field & 240) !== 0 && hasMore()) takeOperand((field >> 4) & 15, 0);
    } while ((field & REPEATS) !== 0 && hasMore());
  }
}

/** Lists a row's operands from `OPERANDS_AT`, and gives the list's end. */
export function splitOperands(ofRow: i32): i32 {
  row = ofRow;
  at = startOf(row) + 4;
  end = startOf(row + 1);
  listEnd = OPERANDS_AT;
  isLost = false;
  walk(opcodeEntry(opcodeOf(row)), 0);
  while (at < end) take(Kind.Unknown, 1, 0);
  return listEnd;
}
