// After rows have been marked as removed, removes what depends on them and what only they used.
import { Op } from "../src/core/grammar/op.generated";
import { Tag } from "../src/core/grammar/tags";
import { IS_NON_SEMANTIC, Kind, Mark, OPERANDS_AT, SetField, Trait } from "../src/core/scan/pass-protocol";
import { traitsOf } from "./grammar";
import { byteAt, clearBytes, setByte, setWord, wordAt } from "./memory";
import {
  fieldOf,
  freeAt,
  importedSet,
  isRemoved,
  opcodeOf,
  operandRow,
  rowOf,
  rows,
  setMark,
  setOf,
  tagOf,
} from "./module";
import { OPERAND_BYTES, splitOperands } from "./operands";

const enum Flag {
  /** It goes if nothing that is kept uses it. */
  Suspect = 1,
  /** An added instruction defines it or refers to it. */
  Pinned = 2,
}

const SOURCE_FILE_WORD = 3;

let flags = 0;
/** A word for each row: first the head of its list of dependents, and later how often kept rows use it. */
let tallies = 0;
let stack = 0;
let stackTop = 0;

export function startSweep(): void {
  flags = freeAt;
  tallies = flags + ((rows + 3) & ~3);
  stack = tallies + (rows << 2);
  stackTop = stack;
  clearBytes(flags, stack - flags);
}

function flag(row: i32, bit: i32): void {
  if (row >= 0) setByte(flags + row, byteAt(flags + row) | bit);
}

export function suspect(row: i32): void {
  flag(row, Flag.Suspect);
}

export function pin(id: i32): void {
  flag(rowOf(id), Flag.Pinned);
}

function isGone(row: i32): bool {
  return row >= 0 && isRemoved(row) && (byteAt(flags + row) & Flag.Pinned) === 0;
}

function remove(row: i32): void {
  setMark(row, Mark.Removed);
  push(row);
}

function push(row: i32): void {
  setWord(stackTop, row);
  stackTop += 4;
}

function pop(): i32 {
  stackTop -= 4;
  return wordAt(stackTop);
}

/** The row that a listed operand refers to; -1 if none. An unknown word counts, so nothing in use is ever removed. */
function targetOf(operand: i32): i32 {
  const kind = wordAt(operand);
  return kind === Kind.Id || kind === Kind.Unknown ? rowOf(wordAt(wordAt(operand + 4))) : -1;
}

/** A non-semantic instruction goes with what it refers to. A reference can point forwards, so one pass in module order would not do. */
function removeNonSemanticDependents(): void {
  let link = stack + (rows << 2);
  for (let row = 0; row < rows; row++) {
    if (isRemoved(row) || (setOf(row) & IS_NON_SEMANTIC) === 0) continue;
    for (let operand = OPERANDS_AT, end = splitOperands(row); operand < end; operand += OPERAND_BYTES) {
      const target = targetOf(operand);
      if (target < 0) continue;
      if (wordAt(tallies + (target << 2)) === 0 && isGone(target)) push(target);
      setWord(link, row);
      setWord(link + 4, wordAt(tallies + (target << 2)));
      setWord(tallies + (target << 2), link);
      link += 8;
    }
  }
  while (stackTop > stack)
    for (let each = wordAt(tallies + (pop() << 2)); each !== 0; each = wordAt(each + 4))
      if (!isRemoved(wordAt(each))) remove(wordAt(each));
  clearBytes(tallies, rows << 2);
}

function isAnnotation(opcode: i32): bool {
  return opcode === Op.Name || opcode === Op.Decorate || opcode === Op.DecorateId || opcode === Op.DecorateString;
}

/** They refer to nothing, and may be long. */
function isPlainText(opcode: i32): bool {
  return (
    opcode === Op.String ||
    opcode === Op.SourceContinued ||
    opcode === Op.SourceExtension ||
    opcode === Op.ModuleProcessed
  );
}

/** What a name is given to is the program's own, used or not, so removing the name makes no suspect of it. */
function suspectOperands(row: i32, opcode: i32): void {
  if (opcode === Op.Source) suspect(operandRow(row, SOURCE_FILE_WORD));
  else if (tagOf(row) === Tag.DebugTensor) {
    // Its type, its set, its name and its index.
    suspect(operandRow(row, 1));
    suspect(operandRow(row, 3));
    suspect(operandRow(row, 6));
    suspect(operandRow(row, 7));
  } else if (opcode !== Op.Name && opcode !== Op.MemberName) {
    for (let operand = OPERANDS_AT, end = splitOperands(row); operand < end; operand += OPERAND_BYTES)
      suspect(targetOf(operand));
  }
}

/** A row that this leaves unused is put on the stack. */
function countUses(row: i32, change: i32): void {
  for (let operand = OPERANDS_AT, end = splitOperands(row); operand < end; operand += OPERAND_BYTES) {
    const target = targetOf(operand);
    if (target < 0) continue;
    const uses = wordAt(tallies + (target << 2)) + change;
    setWord(tallies + (target << 2), uses);
    if (uses === 0) push(target);
  }
}

/** Nothing that the application can see or set: no variable, specialization constant or graph constant. */
function isDispensable(row: i32): bool {
  const opcode = opcodeOf(row);
  if (opcode === Op.ExtInstImport) return fieldOf(importedSet(row), SetField.Tag) !== Tag.ExtInst;
  if (opcode === Op.String) return true;
  const next = row + 1 < rows ? opcodeOf(row + 1) : 0;
  const isContinued = next === Op.ConstantCompositeContinuedINTEL || next === Op.TypeStructContinuedINTEL;
  return !isContinued && (traitsOf(opcode) & Trait.IsDispensable) !== 0;
}

export function sweep(): void {
  removeNonSemanticDependents();
  for (let row = 0; row < rows; row++) {
    const opcode = opcodeOf(row);
    if (isAnnotation(opcode) && isGone(operandRow(row, 1))) setMark(row, Mark.Removed);
    if (isPlainText(opcode)) continue;
    if (isRemoved(row) && opcode !== Op.GroupDecorate) suspectOperands(row, opcode);
    else countUses(row, 1);
  }
  for (let row = 0; row < rows; row++)
    if ((byteAt(flags + row) & Flag.Suspect) !== 0 && wordAt(tallies + (row << 2)) === 0) push(row);
  while (stackTop > stack) {
    const row = pop();
    if (isRemoved(row) || (byteAt(flags + row) & Flag.Pinned) !== 0 || !isDispensable(row)) continue;
    setMark(row, Mark.Removed);
    if (opcodeOf(row) !== Op.String) countUses(row, -1);
  }
}
