// The instructions that stand for a source line, in each function and inlined copy that has it.
import { groupBy } from "../../base/collections.js";
import type { InstructionTable } from "../../code/table.js";
import { Op } from "../../grammar/op.generated.js";
import type { SpirvModule } from "../../model/module.js";

const PLUMBING: readonly number[] = [
  Op.Branch,
  Op.SelectionMerge,
  Op.LoopMerge,
  Op.Phi,
  Op.Return,
  Op.Unreachable,
  Op.Undef,
];

/** Compilers leave whatever line came last on these, even where control flow has joined since. */
export const isPlumbing = (code: InstructionTable, row: number): boolean => PLUMBING.includes(code.opcode(row));

/** `rows` all have one line. Slang starts a callee's scope before its first line, which would make a second copy of the call's line. */
export function copiesOf(module: SpirvModule, rows: number[]): number[][] {
  const { code, shader } = module.resolver;
  const { scopes } = shader;
  const line = module.lineOf(rows[0]);
  const owner = line ? scopes.lastFunctionBefore(line) : -1;
  const preferring = (some: number[], test: (row: number) => boolean): number[] =>
    some.some(test) ? some.filter(test) : some;
  const working = preferring(rows, (row) => !isPlumbing(code, row));
  const own = preferring(working, (row) => owner >= 0 && scopes.functionOf(scopes.at(row)?.scope ?? -1) === owner);
  return [...groupBy(own, (row) => `${code.bodyAt(row)?.id} ${module.scopeOf(row)?.inlinedAt ?? null}`).values()];
}
