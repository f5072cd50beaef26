// What follows from removing instructions. The kernel does the sweep itself: see assembly/sweep.ts.
import { OperandSpans } from "../../core/code/operand-spans.js";
import { idsInAdded } from "./added-ids.js";
import { dropUnusedExtensions, mendGroups } from "./after-sweep.js";
import type { Edit } from "./cursor.js";

/** After instructions have been removed, removes what depends on them, and what only they used. */
export function sweep(editor: Edit): void {
  const { code, splice } = editor;
  const spans = new OperandSpans(code);
  const addedIds = new Set(splice.additions.flatMap(({ words }) => idsInAdded(spans, words)));
  const passes = splice.load();
  passes.sweep(addedIds);
  const groups = mendGroups(passes, addedIds);
  if (addedIds.size === 0) dropUnusedExtensions(passes);
  splice.removed.set(passes.removed);
  for (const { row, words } of groups) editor.replace({ row }).add("OpGroupDecorate", ...words.slice(1));
}
