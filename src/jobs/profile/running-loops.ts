// The loops that more invocations had entered than had left, when the counts were saved.
import { sum } from "../../core/base/collections.js";
import { type Block, findBlocks } from "../../core/code/blocks.js";
import { Op } from "../../core/grammar/op.generated.js";
import { isPlumbing } from "../probe/shader/copies.js";
import { leavingRows } from "../probe/shader/regions.js";
import { type CountedShader, readCounts } from "./counts-buffer.js";

export interface RunningLoop {
  /** An instruction that has the line of its header. */
  row: number;
  /** How many invocations were in it. */
  invocations: number;
  /** How often its header had run. */
  passes: number;
}

/** Only the ways in and out are compared, since the counts inside a running loop change while they are being saved. */
export function runningLoops(shader: CountedShader): RunningLoop[] {
  const { module } = shader;
  const { code } = module;
  const { counts, isOriginal } = readCounts(shader);
  const leaving = leavingRows(code);
  const atEnd = ({ end }: Block): number => counts.get(end - 1) ?? 0;
  const rowsOf = ({ start, end }: Block): number[] =>
    Array.from({ length: end - start }, (_, at) => start + at).filter((row) => counts.has(row));
  const atStart = (block: Block): number => counts.get(rowsOf(block)[0]) ?? 0;
  /** Those that returned from a block, or were discarded in it. */
  const endedIn = (block: Block): number =>
    block.successors.length === 0
      ? atStart(block)
      : rowsOf(block).some((row) => leaving.has(row))
        ? Math.max(atStart(block) - atEnd(block), 0)
        : 0;

  return code.bodies.flatMap((body) => {
    const blocks = findBlocks(code, body);
    return blocks.flatMap((header) => {
      const loop = rowsOf(header).find((row) => code.opcode(row) === Op.LoopMerge);
      const merge = blocks.find(({ id }) => loop !== undefined && id === code.word(loop, 1));
      if (loop === undefined || !merge) return [];
      const inside = new Set([header]);
      for (const block of inside) for (const next of block.successors) if (next !== merge) inside.add(next);
      // An edge has no counter of its own, so each way in must be all of a block's way out.
      const entries = header.predecessors.filter((block) => !inside.has(block) && counts.has(block.end - 1));
      if (entries.some(({ successors }) => successors.length > 1)) return [];
      const invocations = sum(entries.map(atEnd)) - atStart(merge) - sum([...inside].map(endedIn));
      const own = [...inside]
        .slice(0, 2)
        .flatMap(rowsOf)
        .filter((row) => isOriginal(row) && module.lineOf(row));
      const row = module.lineOf(loop) ? loop : (own.find((each) => !isPlumbing(code, each)) ?? loop);
      return invocations > 0 ? { row, invocations, passes: atStart(header) } : [];
    });
  });
}
