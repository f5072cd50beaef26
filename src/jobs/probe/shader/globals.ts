import { addTo } from "../../../core/base/collections.js";
import { interfaceOf } from "../../../core/code/entry-points.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";

const [OUTPUT, PRIVATE] = [3, 6];
const MESH_STAGE = 5365;

/** Vulkan lets no mesh shader read its outputs. */
export function isMeshOutput(code: InstructionTable, id: number): boolean {
  return (
    code.word(code.rowOf(id), 3) === OUTPUT &&
    code
      .rowsWith(Op.EntryPoint)
      .some((entry) => code.word(entry, 1) === MESH_STAGE && interfaceOf(code, entry).includes(id))
  );
}

/**
 * Whether the code at `row` may read a variable. A global that its entry point does not use would change what the pipeline
 * must provide, or be another stage's.
 */
export function mayRead(code: InstructionTable, row: number, id: number): boolean {
  const variable = code.rowOf(id);
  if (code.opcode(variable) !== Op.Variable || code.bodyAt(variable) || code.word(variable, 3) === PRIVATE) return true;
  const callees = new Map<number, number[]>();
  for (const call of code.rowsWith(Op.FunctionCall)) addTo(callees, code.bodyAt(call)?.id ?? 0, code.word(call, 3));
  const uses = code
    .rowsWith(Op.Load, Op.Store, Op.AccessChain, Op.InBoundsAccessChain, Op.CopyMemory)
    .filter((each) => code.words(each, 1).subarray(0, 3).includes(id));
  return code.rowsWith(Op.EntryPoint).every((entry) => {
    const reached = new Set([code.word(entry, 2)]);
    for (const each of reached) for (const callee of callees.get(each) ?? []) reached.add(callee);
    const isReached = (each: number): boolean => reached.has(code.bodyAt(each)?.id ?? 0);
    return !isReached(row) || uses.some(isReached) || interfaceOf(code, entry).includes(id);
  });
}
