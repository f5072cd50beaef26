// Whether a DebugValue's indexes plainly pick a part of its variable. Slang writes one for each member that it stores.
import { Op } from "../src/core/grammar/op.generated";
import { Debug } from "../src/core/grammar/tags";
import { lengthOf, opcodeOf, operandRow, tagOf, wordOf } from "./module";

// The words of the records of NonSemantic.Shader.DebugInfo.
const SET = 3;
const VARIABLE = 5;
const INDEXES = 8;
/** Of a variable or a member. */
const TYPE = 6;
const ELEMENT_TYPE = 5;
const ELEMENT_COUNT = 6;
const MEMBER_FLAGS = 12;
const MEMBERS = 14;

const STATIC_MEMBER = 0x200;
const MOST_MEMBERS = 256;

export function isInteger(row: i32): bool {
  const opcode = opcodeOf(row);
  const isConstant = opcode === Op.Constant || opcode === Op.SpecConstant || opcode === Op.ConstantNull;
  return isConstant && opcodeOf(operandRow(row, 1)) === Op.TypeInt;
}

/** The value of the constant that an operand refers to. It is negative for one that is not plainly small. */
export function constantAt(row: i32, word: i32): i32 {
  const constant = operandRow(row, word);
  return isInteger(constant) && lengthOf(constant) <= 4 ? wordOf(constant, 3) : -1;
}

/** -1 unless an operand refers to a record of the same import, which is then laid out as above. */
function recordAt(row: i32, word: i32): i32 {
  const target = operandRow(row, word);
  return wordOf(target, SET) === wordOf(row, SET) ? target : -1;
}

function memberType(composite: i32, index: i32): i32 {
  for (let at = 0; at <= index; at++) {
    const member = recordAt(composite, MEMBERS + at);
    if (tagOf(member) !== Debug.TypeMember || (constantAt(member, MEMBER_FLAGS) & STATIC_MEMBER) !== 0) return -1;
  }
  return recordAt(recordAt(composite, MEMBERS + index), TYPE);
}

/** -1 if it cannot be told at once. */
function partType(type: i32, index: i32): i32 {
  const tag = tagOf(type);
  if (tag === Debug.TypeComposite) return index < MOST_MEMBERS ? memberType(type, index) : -1;
  const isFlatArray = tag === Debug.TypeArray && lengthOf(type) === ELEMENT_COUNT + 1;
  const hasElements = isFlatArray || tag === Debug.TypeVector || tag === Debug.TypeMatrix;
  return hasElements && index < constantAt(type, ELEMENT_COUNT) ? recordAt(type, ELEMENT_TYPE) : -1;
}

export function hasSureIndexes(value: i32): bool {
  const variable = recordAt(value, VARIABLE);
  let type = tagOf(variable) === Debug.LocalVariable ? recordAt(variable, TYPE) : -1;
  for (let word = INDEXES; word < lengthOf(value) && type >= 0; word++)
    type = constantAt(value, word) < 0 ? -1 : partType(type, constantAt(value, word));
  return type >= 0;
}
