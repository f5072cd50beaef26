// The instructions that stand for a source line, in each function and inlined copy that has it.
import { groupBy } from "../../../core/base/collections.js";
import { findBlocks } from "../../../core/code/blocks.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { Producer, producerOf } from "../../../core/grammar/producers.js";
import type { SpirvModule } from "../../../model/module.js";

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

/** Slang ends a branch by storing what its variables hold at the join, and gives that the line of the statement after the join. */
export function joinCopies(module: SpirvModule): Set<number> {
  const { code } = module;
  const rows = new Set<number>();
  for (const body of producerOf(module.generator) === Producer.Slang ? code.bodies : [])
    for (const { start, end, predecessors } of findBlocks(code, body).filter(
      (block) => block.predecessors.length > 1,
    )) {
      let first = start;
      while (first < end - 1 && !code.isExecutable(first)) first++;
      const next = module.lineOf(first);
      const isAsNext = (row: number): boolean =>
        module.lineOf(row)?.line === next?.line && module.lineOf(row)?.column === next?.column;
      for (const branch of next ? predecessors.filter((block) => block.start < start) : []) {
        let row = branch.end - 2;
        for (; code.isDebug(row) || (code.opcode(row) === Op.Store && isAsNext(row)); row--) rows.add(row);
      }
    }
  return rows;
}

/**
 * The rows where the branches of a choice have joined, and that still have the last branch's line, as after `a ? b : c` or
 * `a && b` on several lines. They run whether or not that line did.
 */
export function leftovers(module: SpirvModule): Set<number> {
  const { code } = module;
  const isWork = (row: number): boolean => code.isExecutable(row) && !isPlumbing(code, row);
  const placeOf = (row: number): string =>
    `${module.lineOf(row)?.file} ${module.lineOf(row)?.line} ${module.scopeOf(row)?.inlinedAt}`;
  const rows = joinCopies(module);
  for (const merge of code.rowsWith(Op.SelectionMerge)) {
    const label = code.operandRow(merge, 1);
    let last = label;
    while (last > merge && !isWork(last)) last--;
    if (placeOf(last) === placeOf(merge) || rows.has(last)) continue;
    for (let row = label + 1; code.bodyAt(row) && code.opcode(row) !== Op.Label; row++) {
      if (placeOf(row) === placeOf(last)) rows.add(row);
      else if (isWork(row) && module.lineOf(row)?.line) break;
    }
  }
  return rows;
}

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
