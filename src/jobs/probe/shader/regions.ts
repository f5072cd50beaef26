// Stretches of a function that run as often from start to end.
import { addTo } from "../../../core/base/collections.js";
import { type Block, findBlocks } from "../../../core/code/blocks.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";

/** After one of these, an invocation may have ended, or may no longer write to memory. */
const LEAVING = [
  ...[Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.EmitMeshTasksEXT, Op.AbortKHR],
  ...[
    Op.IgnoreIntersectionKHR,
    Op.TerminateRayKHR,
    Op.ReportIntersectionKHR,
    Op.IgnoreIntersectionNV,
    Op.TerminateRayNV,
  ],
];

/** Those instructions, and the calls that can reach one. */
export function leavingRows(code: InstructionTable): Set<number> {
  const calls = new Map<number, number[]>();
  for (const row of code.rowsWith(Op.FunctionCall)) addTo(calls, code.word(row, 3), row);
  const rows = new Set(code.rowsWith(...LEAVING));
  for (const row of rows) for (const call of calls.get(code.bodyAt(row)?.id ?? 0) ?? []) rows.add(call);
  return rows;
}

/** The rows of each region's instructions, in the order that they run. Code that nothing leads to is in none. */
export function regionsOf(code: InstructionTable): number[][] {
  const leaving = leavingRows(code);
  const regions: number[][] = [];
  for (const body of code.bodies) {
    const blocks = findBlocks(code, body);
    const reachable = new Set(blocks.slice(0, 1));
    for (const block of reachable) for (const successor of block.successors) reachable.add(successor);
    // The region that is still open at the end of each block.
    const open = new Map<Block, number[] | undefined>();
    for (const block of blocks.filter((each) => reachable.has(each))) {
      const [earlier, ...others] = block.predecessors.filter((each) => reachable.has(each));
      let region = others.length === 0 && earlier?.successors.length === 1 ? open.get(earlier) : undefined;
      for (let row = block.start; row < block.end; row++) {
        if (!code.isExecutable(row)) continue;
        region ??= regions[regions.push([]) - 1];
        region.push(row);
        if (leaving.has(row)) region = undefined;
      }
      open.set(block, region);
    }
  }
  return regions;
}
