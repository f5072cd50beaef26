// Passes the instructions that are plainly sound, and lists the rest. The rules in src/model/check decide on those, and word the faults.
import { Op } from "../src/core/grammar/op.generated";
import { Debug, Tag } from "../src/core/grammar/tags";
import { ALLOWS_EXTRA_OPERANDS, Also, Plan, SetField } from "../src/core/scan/pass-protocol";
import { addressIn, entryIn } from "./grammar";
import { constantAt, hasSureIndexes, isInteger } from "./indexes";
import { setWord, wordAt } from "./memory";
import {
  FIRST_OPERAND,
  fieldOf,
  freeAt,
  idOf,
  lengthOf,
  opcodeOf,
  operandRow,
  repeatingRow,
  rows,
  setOf,
  tagOf,
  wordOf,
} from "./module";
import { fileOf, isSureColumn, measureTexts, sureLinesOf } from "./texts";

/** -1 unless an operand refers to an earlier row. */
function earlierRow(row: i32, word: i32): i32 {
  const target = operandRow(row, word);
  return target < row ? target : -1;
}

function accepts(rule: i32, row: i32): bool {
  const tag = tagOf(row);
  if (((wordAt(rule + 4 + ((tag >> 5) << 2)) >> (tag & 31)) & 1) !== 0) return true;
  const also = wordAt(rule);
  if (also === Also.Integer) return isInteger(row);
  if (also === Also.Value) return tag < Tag.DraftRecord && wordOf(row, 2) === idOf(row);
  return also === Also.Void && opcodeOf(row) === Op.TypeVoid;
}

function ruleAt(plan: i32, word: i32): i32 {
  const count = wordAt(plan + Plan.RuleCount);
  return wordAt(plan + Plan.Rules + ((word - FIRST_OPERAND < count ? word - FIRST_OPERAND : count - 1) << 2));
}

/** A literal's or a constant's value. It is negative for one that is not plainly small, and 0 for no operand. */
function numberAt(row: i32, plan: i32, word: i32): i32 {
  if (word === 0 || word >= lengthOf(row)) return 0;
  return ruleAt(plan, word) === 0 ? wordOf(row, word) : constantAt(row, word);
}

function isSurePlace(source: i32, line: i32, column: i32): bool {
  if (line < 0 || column < 0 || tagOf(source) !== Debug.Source) return false;
  return line <= sureLinesOf(fileOf(source)) && isSureColumn(source, line, column);
}

function hasSureRange(row: i32, plan: i32): bool {
  const source = operandRow(row, 5);
  const line = numberAt(row, plan, 6);
  const endLine = numberAt(row, plan, 7);
  const column = numberAt(row, plan, 8);
  const endColumn = numberAt(row, plan, 9);
  const isInOrder = line > 0 && (endLine > line || (endLine === line && endColumn >= column));
  return isInOrder && isSurePlace(source, line, column) && isSurePlace(source, endLine, endColumn);
}

function hasSureMeaning(row: i32, plan: i32): bool {
  if (tagOf(row) === Debug.Line) return hasSureRange(row, plan);
  if (tagOf(row) === Debug.SourceContinued) return false;
  const indexesWord = wordAt(plan + Plan.Indexes);
  if (indexesWord !== 0 && indexesWord < lengthOf(row)) return tagOf(row) === Debug.Value && hasSureIndexes(row);
  // A call's place has no source of its own to be held to.
  if (wordAt(plan + Plan.Line) === 0 || wordAt(plan + Plan.Source) === 0) return true;
  const line = numberAt(row, plan, wordAt(plan + Plan.Line));
  return isSurePlace(
    operandRow(row, wordAt(plan + Plan.Source)),
    line,
    numberAt(row, plan, wordAt(plan + Plan.Column)),
  );
}

function isSoundRecord(row: i32, isInFunction: bool): bool {
  const plan = addressIn(entryIn(fieldOf(setOf(row), SetField.Plans), wordOf(row, 4)));
  const length = lengthOf(row);
  if (plan === 0 || length < wordAt(plan + Plan.LeastWords)) return false;
  const most = wordAt(plan + Plan.MostWords);
  if (length > most && (setOf(row) & ALLOWS_EXTRA_OPERANDS) === 0) return false;
  if (opcodeOf(earlierRow(row, 1)) !== Op.TypeVoid) return false;
  if (!isInFunction && wordAt(plan + Plan.OnlyInFunctions) !== 0) return false;
  for (let word = FIRST_OPERAND; word < length && word < most; word++) {
    const rule = ruleAt(plan, word);
    if (rule === 0) continue;
    const target = earlierRow(row, word);
    if (target < 0 || !accepts(rule, target)) return false;
  }
  return hasSureMeaning(row, plan);
}

function isSound(row: i32, isInFunction: bool): bool {
  const tag = tagOf(row);
  if (opcodeOf(row) === Op.ExtInstWithForwardRefsKHR || row === repeatingRow) return false;
  if (tag >= Tag.DraftRecord) return isSoundRecord(row, isInFunction);
  if (tag === Tag.ExtInst) return setOf(row) !== 0;
  if (tag === Tag.Name) return operandRow(row, 1) >= 0;
  if (tag === Tag.Source) return lengthOf(row) <= 3 || tagOf(earlierRow(row, 3)) === Tag.String;
  if (tag === Tag.SourceContinued)
    return tagOf(row - 1) === Tag.SourceContinued || (tagOf(row - 1) === Tag.Source && lengthOf(row - 1) > 4);
  if (tag !== Tag.Line) return true;
  const file = earlierRow(row, 1);
  const line = wordOf(row, 2);
  return lengthOf(row) === 4 && tagOf(file) === Tag.String && line >= 0 && line <= sureLinesOf(file);
}

/** Gives how many rows it listed. */
export function listDoubts(): i32 {
  measureTexts(freeAt + (rows << 2));
  let count = 0;
  let isInFunction = false;
  for (let row = 0; row < rows; row++) {
    const tag = tagOf(row);
    if (tag >= Tag.Function && tag <= Tag.GraphEnd) isInFunction = tag === Tag.Function;
    if (!isSound(row, isInFunction)) setWord(freeAt + (count++ << 2), row);
  }
  return count;
}
