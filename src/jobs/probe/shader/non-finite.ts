// Reports the instructions that make a NaN or an infinity from operands that have none.

import { FIRST_OPERAND } from "../../../core/grammar/sets.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addTests, scalarTypeOf, type Value } from "./numbers.js";
import type { Reporter } from "./reporter.js";

export type NonFinite = "NaN" | "infinity";

const names = (text: string): string[] => text.split(" ");

/**
 * What computes a float from its operands alone. A load, a sample, a derivative and a subgroup operation are left out,
 * since they pass on what memory or another invocation had.
 */
const MAKERS = [
  ...names("OpFAdd OpFSub OpFMul OpFDiv OpFRem OpFMod OpFmaKHR OpDot OpOuterProduct OpBitcast"),
  ...names("OpVectorTimesScalar OpMatrixTimesScalar OpVectorTimesMatrix OpMatrixTimesVector OpMatrixTimesMatrix"),
  ...names("Sin Cos Tan Asin Acos Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Pow Log Log2 Sqrt InverseSqrt Fract"),
  ...names("Determinant MatrixInverse FMix SmoothStep Fma Ldexp Length Distance Cross Normalize Reflect Refract"),
  ...names("UnpackHalf2x16 PackDouble2x32"),
];
const OVERFLOWING = names("Exp Exp2 Degrees OpFConvert OpQuantizeToF16 OpConvertSToF OpConvertUToF");
const CANDIDATES: Record<NonFinite, Set<string>> = {
  NaN: new Set(MAKERS),
  infinity: new Set([...MAKERS, ...OVERFLOWING]),
};

function isMadeAt(editor: Editor, kind: NonFinite, body: Cursor, [result, ...operands]: Value[][]): number {
  const bool = editor.type("OpTypeBool");
  const any = (tests: number[]): number =>
    tests.reduce((a, b) => body.add("OpLogicalOr", bool, a, b), editor.constant(bool, false));
  const [made, given] = [result, operands.flat()].map((scalars) =>
    scalars
      .filter(({ type }) => scalarTypeOf(editor, type)?.kind === "float")
      .map((each) => addTests(editor, body, each)),
  );
  const hasMade = any(made.map(({ isNan, isInf }) => (kind === "NaN" ? isNan : isInf)));
  const wasGiven = any(given.flatMap(({ isNan, isInf }) => (kind === "NaN" ? isNan : [isNan, isInf])));
  return body.add("OpLogicalAnd", bool, hasMade, body.add("OpLogicalNot", bool, wasGiven));
}

export function addNonFiniteReports(reporter: Reporter, kind: NonFinite, rows: number[]): void {
  const { editor } = reporter;
  const { code } = editor;
  const typed = (id: number): Value => ({ id, type: code.ids[code.typeRow(code.rowOf(id))] ?? 0 });
  for (const row of rows) {
    const [op, set] = [code.opName(row), code.setName(row)];
    if (!CANDIDATES[kind].has(op) || (set !== null && set !== "GLSL.std.450")) continue;
    const values = [code.ids[row], ...code.words(row, set === null ? 3 : FIRST_OPERAND)].map(typed);
    const types = values.map(({ type }) => scalarTypeOf(editor, type));
    if (types[0]?.kind !== "float" || types.includes(undefined)) continue;
    reporter.add(editor.after({ row }), {
      about: code.ids[row],
      values,
      text: ([result, ...operands]) => `${kind}: ${result} = ${op} ${operands.join(", ")}`,
      condition: (body, scalars) => isMadeAt(editor, kind, body, scalars),
    });
  }
}
