// A compiler may note a variable's value on each path, and not the OpPhi that joins them. This finds that OpPhi.
import { type Block, findBlocks } from "../../../core/code/blocks.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Binding } from "../../../core/shader/variable.js";

/** An id that has the value just before `row`, on every path. `bindings` are the DebugValues of one member, in module order. */
export function joinedValue(code: InstructionTable, row: number, bindings: Binding[]): number | undefined {
  const body = code.bodyAt(row);
  const blocks = body ? findBlocks(code, body) : [];
  // The ids that have it as a block starts. A block that has not been reached yet rules none out.
  const atStart = new Map<Block, number[]>(blocks.slice(0, 1).map((block) => [block, []]));
  const before = (block: Block, end: number): number[] | undefined => {
    const last = bindings.findLast((binding) => binding.row >= block.start && binding.row < end);
    if (!last || !atStart.has(block)) return atStart.get(block);
    return last.piece && !last.piece.optimizedOut ? [last.piece.id] : [];
  };
  const joined = (block: Block): number[] | undefined => {
    const arriving = new Map(block.predecessors.map((each) => [each.id, before(each, each.end)]));
    const known = [...arriving.values()].filter((ids) => ids !== undefined);
    const phis: number[] = [];
    for (let at = block.start + 1; code.opcode(at) === Op.Phi || code.isDebug(at); at++) {
      const pairs = code.opcode(at) === Op.Phi ? code.words(at, 3) : undefined;
      if (pairs?.every((value, word) => word % 2 === 1 || (arriving.get(pairs[word + 1])?.includes(value) ?? true)))
        phis.push(code.ids[at]);
    }
    return known[0] && [...known[0].filter((id) => known.every((ids) => ids.includes(id))), ...phis];
  };

  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const block of blocks.slice(1)) {
      const old = atStart.get(block);
      // Only ever fewer, so this ends.
      const ids = joined(block)?.filter((id) => old?.includes(id) ?? true);
      if (!ids || ids.length === old?.length) continue;
      atStart.set(block, ids);
      hasChanged = true;
    }
  }
  const home = blocks.find(({ start, end }) => row >= start && row < end);
  return home && before(home, row)?.[0];
}
