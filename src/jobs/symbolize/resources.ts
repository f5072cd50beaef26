// The variables that a message about a descriptor, push constants or shared memory can mean.

import { distinct, sum } from "../../core/base/collections.js";
import { Decorated } from "../../core/code/decorations.js";
import { interfaceOf } from "../../core/code/entry-points.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { Interface, Resource } from "./clues.js";
import { entryPointsOf, FRAGMENT } from "./stages.js";

const [BINDING, DESCRIPTOR_SET, OFFSET] = [33, 34, 35];
const [WORKGROUP, PUSH_CONSTANT] = [4, 9];
const [INPUT, OUTPUT] = [1, 3];
/** The stages whose inputs, and whose outputs, are arrays with an element for each vertex. */
const [PER_VERTEX_INPUTS, PER_VERTEX_OUTPUTS] = [
  [1, 2, 3],
  [1, 5268, 5365],
];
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

/** How many locations a type takes up; 1 where that is not known. */
function locationCount(code: InstructionTable, type: number, depth = 0): number {
  const inner = (word: number): number =>
    depth < DEEPEST_TYPE ? locationCount(code, code.operandRow(type, word), depth + 1) : 1;
  const opcode = code.opcode(type);
  if (opcode === Op.TypeMatrix) return code.word(type, 3) * inner(2);
  if (opcode === Op.TypeArray) return (code.integer(code.word(type, 3)) ?? 1) * inner(2);
  if (opcode === Op.TypeStruct && depth < 3)
    return sum(Array.from(code.words(type, 2).subarray(0, MOST_MEMBERS), (_, at) => inner(2 + at)));
  return opcode === Op.TypeVector && leastBytes(code, type) > 16 ? 2 : 1;
}

/** The input or output of one of some stages that covers a location. */
function variablesAt(code: IndexedCode, { isInput, location, component }: Interface, models: number[]): number[] {
  const { decorations } = code;
  return entryPointsOf(code, models).flatMap((entry) => {
    const model = code.word(entry, 1);
    const storage = (isInput ?? model === FRAGMENT) ? INPUT : OUTPUT;
    const isPerVertex = storage === INPUT ? PER_VERTEX_INPUTS.includes(model) : PER_VERTEX_OUTPUTS.includes(model);
    const listed = interfaceOf(code, entry);
    const covering = Array.from(listed, (id) => code.rowOf(id)).filter((row) => {
      const id = code.ids[row];
      let type = contentsOf(code, row);
      if (
        isPerVertex &&
        code.opcode(type) === Op.TypeArray &&
        decorations.of(id).every(({ row, word }) => code.word(row, word) !== Decorated.Patch)
      )
        type = code.operandRow(type, 2);
      const covers = (first: number | null, part: number): boolean =>
        first !== null && location >= first && location < first + locationCount(code, part);
      const ofMembers = decorations
        .of(code.ids[type])
        .filter(({ row, word }) => code.word(row, word) === Decorated.Location);
      const isCovered =
        ofMembers.length > 0
          ? ofMembers.some(({ row, word, member }) =>
              covers(code.word(row, word + 1), code.operandRow(type, 2 + (member ?? 0))),
            )
          : covers(decorations.value(id, Decorated.Location), type);
      return code.word(row, 3) === storage && isCovered;
    });
    // Variables can share a location, each from a component of its own.
    const start = (row: number): number => decorations.value(code.ids[row], Decorated.Component) ?? 0;
    return covering
      .filter((row) => start(row) <= component)
      .sort((a, b) => start(b) - start(a))
      .slice(0, 1);
  });
}

/** The rows of the variables that a resource may be. */
export function declarationsOf(code: IndexedCode, resource: Resource, models: number[]): number[] {
  if (resource.kind === "location") return distinct(variablesAt(code, resource, models));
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
