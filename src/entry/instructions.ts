/**
 * Instructions, operands, functions and blocks.
 * @module spirv-debuginfo/instructions
 */

export type { Block } from "../core/code/blocks.js";
export { type OperandKind, OperandSpans } from "../core/code/operand-spans.js";
export type {
  EnumOperand,
  IdOperand,
  NumberOperand,
  Operand,
  OperandBase,
  StringOperand,
  UnknownOperand,
} from "../core/code/operands.js";
export { opcodeNamed } from "../core/grammar/names.js";
export { Instruction } from "../model/instruction.js";
export {
  type CodeFunction,
  type Decoration,
  type EntryPoint,
  Instructions,
  instructionsOf,
} from "../model/instructions.js";
