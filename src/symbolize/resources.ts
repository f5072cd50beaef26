// The variables that a message about a descriptor, push constants or shared memory can mean.
import { Op } from "../grammar/op.generated.js";
import type { InstructionTable } from "../index.js";
import type { Resource } from "./clues.js";

const [BINDING, DESCRIPTOR_SET, OFFSET] = [33, 34, 35];
const [WORKGROUP, PUSH_CONSTANT] = [4, 9];
const DEEPEST_TYPE = 8;
const MOST_MEMBERS = 64;

export function bindingsIn(code: InstructionTable): { variable: number; set: number; binding: number }[] {
  const decorations = code.rowsWith(Op.Decorate);
  const valuesOf = (decoration: number): [id: number, value: number][] =>
    decorations.filter((row) => code.word(row, 2) === decoration).map((row) => [code.word(row, 1), code.word(row, 3)]);
  const sets = new Map(valuesOf(DESCRIPTOR_SET));
  return valuesOf(BINDING).map(([id, binding]) => ({ variable: code.rowOf(id), set: sets.get(id) ?? 0, binding }));
}

export function variablesOf(code: InstructionTable, kind: "push constants" | "shared memory"): number[] {
  const storage = kind === "shared memory" ? WORKGROUP : PUSH_CONSTANT;
  return code.rowsWith(Op.Variable, Op.UntypedVariableKHR).filter((row) => code.word(row, 3) === storage);
}

/** A type's size with no padding, which is the least that it can be; 0 where that is not known. */
function leastBytes(code: InstructionTable, type: number, depth = 0): number {
  const inner = (word: number): number =>
    depth < DEEPEST_TYPE ? leastBytes(code, code.operandRow(type, word), depth + 1) : 0;
  const opcode = code.opcode(type);
  if (opcode === Op.TypeInt || opcode === Op.TypeFloat) return code.word(type, 2) / 8;
  if (opcode === Op.TypeVector || opcode === Op.TypeMatrix) return code.word(type, 3) * inner(2);
  if (opcode !== Op.TypeArray) return 0;
  // A specialization constant's default says nothing of the length that ran.
  return code.opcode(code.operandRow(type, 3)) === Op.Constant ? (code.integer(code.word(type, 3)) ?? 0) * inner(2) : 0;
}

const contentsOf = (code: InstructionTable, variable: number): number => code.operandRow(code.typeRow(variable), 3);

/** Whether a block of push constants can end at a byte. Padding leaves that open unless it ends in a number or a vector. */
function mayEndAt(code: InstructionTable, variable: number, end: number): boolean {
  const block = contentsOf(code, variable);
  const offsets = code
    .rowsWith(Op.MemberDecorate)
    .filter((row) => code.operandRow(row, 1) === block && code.word(row, 3) === OFFSET);
  if (offsets.length === 0) return true;
  const last = offsets.reduce((a, b) => (code.word(b, 4) > code.word(a, 4) ? b : a));
  const type = code.operandRow(block, 2 + code.word(last, 2));
  const least = code.word(last, 4) + leastBytes(code, type);
  return [Op.TypeInt, Op.TypeFloat, Op.TypeVector].includes(code.opcode(type)) ? least === end : least <= end;
}

/** The rows of their declarations. `stage` lists the execution models that the message allows. */
export function declarationsOf(code: InstructionTable, resource: Resource, stage: readonly number[] | null): number[] {
  const models = code.rowsWith(Op.EntryPoint).map((row) => code.word(row, 1));
  if (stage && models.length > 0 && !models.some((model) => stage.includes(model))) return [];
  if (resource.kind === "binding") {
    const isIt = ({ set, binding }: { set: number; binding: number }): boolean =>
      set === resource.set && binding === resource.binding;
    return bindingsIn(code)
      .filter(isIt)
      .map(({ variable }) => variable)
      .filter((row) => row >= 0);
  }
  const { kind, bytes } = resource;
  const variables = variablesOf(code, kind).slice(0, MOST_MEMBERS);
  if (bytes === null) return variables;
  if (kind === "push constants") return variables.filter((row) => mayEndAt(code, row, bytes));
  // Padding at most doubles a size, and one that is not known may make up any total.
  const sizes = variables.map((row) => leastBytes(code, contentsOf(code, row)));
  const total = sizes.reduce((sum, size) => sum + size + 16, 0);
  return bytes <= 2 * total || sizes.includes(0) ? variables.filter((_, at) => sizes[at] <= bytes) : [];
}
