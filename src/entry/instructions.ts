/**
 * Instructions, operands, functions and blocks.
 * @module spirv-debuginfo/instructions
 */

export type { Block } from "../code/blocks.js";
export { type OperandKind, OperandSpans } from "../code/operand-spans.js";
export type {
  EnumOperand,
  IdOperand,
  NumberOperand,
  Operand,
  OperandBase,
  StringOperand,
  UnknownOperand,
} from "../code/operands.js";
export { opcodeNamed } from "../grammar/names.js";
export { Instruction } from "../model/instruction.js";
export {
  type CodeFunction,
  type Decoration,
  type EntryPoint,
  Instructions,
  instructionsOf,
} from "../model/instructions.js";
