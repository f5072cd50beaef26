// The instructions that compute with floats, and which of their operands' scalars go into each scalar of the result.
import type { InstructionTable } from "../../../core/code/table.js";
import { FIRST_OPERAND } from "../../../core/grammar/sets.js";

const names = (text: string): string[] => text.split(" ");

const PRODUCTS = names("OpVectorTimesMatrix OpMatrixTimesVector OpMatrixTimesMatrix OpOuterProduct");
/** Any scalar of the result can depend on all of the operands. */
const MIXING = names("OpDot Determinant MatrixInverse Length Distance Normalize Reflect Refract PackDouble2x32");
/** Their results depend on the operands of other invocations too. */
export const ACROSS_LANES = names(
  "OpGroupNonUniformFAdd OpGroupNonUniformFMul OpCooperativeMatrixMulAddKHR OpCooperativeMatrixMulAddNV",
);
/** They can make a NaN or an infinity from finite operands. */
const MAKERS = new Set([
  ...PRODUCTS,
  ...MIXING,
  ...ACROSS_LANES,
  ...names(
    "OpFAdd OpFSub OpFMul OpFDiv OpFRem OpFMod OpFmaKHR OpVectorTimesScalar OpMatrixTimesScalar OpAtomicFAddEXT",
  ),
  ...names("OpBitcast OpFConvert OpQuantizeToF16 OpConvertSToF OpConvertUToF PackHalf2x16"),
  ...names("Sin Cos Tan Asin Acos Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Pow Exp Exp2 Log Log2 Sqrt InverseSqrt Fract"),
  ...names("Degrees FMix SmoothStep Fma Ldexp Cross"),
  ...names("OpDPdx OpDPdy OpFwidth").flatMap((name) => [name, `${name}Fine`, `${name}Coarse`]),
]);
/** They only pass a NaN on, or lose it. NMin and its like are left out, since they are how a shader deals with one. */
const PASSERS = new Set(
  names(
    "OpFNegate OpConvertFToS OpConvertFToU Round RoundEven Trunc FAbs FSign Floor Ceil Radians Atan FMin FMax FClamp Step",
  ),
);

export interface Computation {
  row: number;
  op: string;
  isMaker: boolean;
  /** The ids of the values that it computes with. */
  operands: number[];
}

function operandsOf(code: InstructionTable, row: number, op: string): Uint32Array {
  if (op === "OpAtomicFAddEXT") return Uint32Array.of(code.ids[row], code.word(row, 6));
  if (op.startsWith("OpGroup")) return code.words(row, 5).subarray(0, 1);
  return code.words(row, op.startsWith("Op") ? 3 : FIRST_OPERAND).subarray(0, 3);
}

export function computationsIn(code: InstructionTable, rows: number[]): Computation[] {
  return rows.flatMap((row) => {
    const op = code.opName(row);
    const isKnown = (MAKERS.has(op) || PASSERS.has(op)) && (code.setName(row) ?? "GLSL.std.450") === "GLSL.std.450";
    return isKnown ? { row, op, isMaker: MAKERS.has(op), operands: [...operandsOf(code, row, op)] } : [];
  });
}

/** What goes into scalar `at` of a result of `count` scalars. A matrix is in columns, and `columns` is how many the result has. */
export function inputsOf<T>(op: string, operands: T[][], at: number, count: number, columns: number): T[] {
  if (op === "Cross") return operands.flatMap((scalars) => scalars.filter((_, other) => other !== at));
  if (!PRODUCTS.includes(op))
    return operands.flatMap((scalars) => (MIXING.includes(op) || scalars.length !== count ? scalars : [scalars[at]]));
  // A vector on the left is one row, and on the right one column.
  const rows = op === "OpVectorTimesMatrix" ? 1 : count / columns;
  const [left, right] = operands;
  const height = right.length / (count / rows);
  const column = Math.floor(at / rows);
  return [
    ...left.filter((_, other) => other % rows === at % rows),
    ...right.slice(column * height, (column + 1) * height),
  ];
}
