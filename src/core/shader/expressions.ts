import { FIRST_OPERAND } from "../grammar/sets.js";
import { Debug } from "../grammar/tags.js";
import type { Records } from "./records.js";

/** As much of a DebugExpression as says which part of a variable is meant. */
export interface Expression {
  /** The bit offset and size that it picks. */
  fragment?: readonly [number, number];
  /** The value is the variable's address. */
  dereferences: boolean;
}

const DEREF = 0;
const BIT_PIECE = 4;
const FRAGMENT = 9;

export function readExpression(records: Records, row: number): Expression {
  const { code } = records;
  const expression: Expression = { dereferences: false };
  for (const id of code.tag(row) === Debug.Expression ? code.words(row, FIRST_OPERAND) : []) {
    const operation = code.rowOf(id);
    const opcode = records.number(operation, "OpCode");
    expression.dereferences ||= opcode === DEREF;
    if (opcode !== FRAGMENT && opcode !== BIT_PIECE) continue;
    const literal = records.layout(operation)?.byName.get("Operands")?.literal;
    const [offset, size] = Array.from(records.list(operation, "Operands").subarray(0, 2), (word) =>
      literal ? word : code.integer(word),
    );
    if (typeof offset === "number" && typeof size === "number") expression.fragment ??= [offset, size];
  }
  return expression;
}
