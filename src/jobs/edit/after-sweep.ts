// The rare cases that the kernel's sweep leaves.
import { Op } from "../../core/grammar/op.generated.js";
import { isNonSemantic } from "../../core/grammar/sets.js";
import type { Insertion, Passes } from "../../core/scan/passes.js";

export const insertion = (row: number, opcode: Op, operands: number[]): Insertion => ({
  row,
  words: [((operands.length + 1) << 16) | opcode, ...operands],
});

/** Removes each OpGroupDecorate that lists an id which has gone, and gives what goes in its place. */
export function mendGroups(passes: Passes, addedIds?: Set<number>): Insertion[] {
  const { removed } = passes;
  return passes.rowsWith(Op.GroupDecorate).flatMap((row) => {
    const [group, ...targets] = passes.words(row, 1);
    const left = targets.filter((id) => removed[passes.rowOf(id)] !== 1 || addedIds?.has(id));
    if (left.length === targets.length) return [];
    removed[row] = 1;
    return insertion(row, Op.GroupDecorate, [group, ...left]);
  });
}

export function dropUnusedExtensions(passes: Passes): void {
  const { removed, imports } = passes;
  const dropsAll = (rows: number[]): boolean => rows.every((row) => removed[row]);
  const nonSemantic = [...imports].flatMap(([row, name]) => (isNonSemantic(name) ? row : []));
  for (const row of passes.rowsWith(Op.Extension)) {
    const name = passes.literalString(row, 1);
    if (name === "SPV_KHR_non_semantic_info" && dropsAll(nonSemantic)) removed[row] = 1;
    if (name === "SPV_KHR_relaxed_extended_instruction" && dropsAll(passes.rowsWith(Op.ExtInstWithForwardRefsKHR)))
      removed[row] = 1;
  }
}
