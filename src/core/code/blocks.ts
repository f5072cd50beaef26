import { distinct } from "../base/collections.js";
import { Op } from "../grammar/op.generated.js";
import type { Body, InstructionTable } from "./table.js";

/** A basic block of a function. */
export interface Block {
  /** The id of its OpLabel. */
  readonly id: number;
  /** The row of that label. */
  readonly start: number;
  /** One past the row of its terminator. */
  readonly end: number;
  /** The blocks that it can branch to. */
  readonly successors: readonly Block[];
  /** The blocks that can branch to it. */
  readonly predecessors: readonly Block[];
}

/** How many words each case label of an OpSwitch takes: as many as its selector. */
export function caseLabelWords(code: InstructionTable, row: number): number {
  return code.word(code.typeRow(code.operandRow(row, 1)), 2) > 32 ? 2 : 1;
}

function branchTargets(code: InstructionTable, row: number): number[] {
  const opcode = code.opcode(row);
  if (opcode === Op.Branch) return [code.word(row, 1)];
  if (opcode === Op.BranchConditional) return [code.word(row, 2), code.word(row, 3)];
  if (opcode !== Op.Switch) return [];
  const stride = caseLabelWords(code, row) + 1;
  return Array.from(code.words(row, 2)).filter((_, at) => at % stride === 0);
}

/** A function's blocks in module order, the entry block first. */
export function findBlocks(code: InstructionTable, { start, end }: Body): Block[] {
  const blocks: { id: number; start: number; end: number; successors: Block[]; predecessors: Block[] }[] = [];
  for (let row = start; row < end; row++) {
    const last = blocks.at(-1);
    if (code.opcode(row) === Op.Label)
      blocks.push({ id: code.ids[row], start: row, end: row + 1, successors: [], predecessors: [] });
    else if (last && !code.isTerminator(last.end - 1) && code.opcode(row) !== Op.FunctionEnd) last.end = row + 1;
  }
  const byId = new Map(blocks.map((block) => [block.id, block]));
  for (const block of blocks) {
    for (const id of distinct(branchTargets(code, block.end - 1))) {
      const target = byId.get(id);
      if (!target) continue;
      block.successors.push(target);
      target.predecessors.push(block);
    }
  }
  return blocks;
}
