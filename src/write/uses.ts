// Which rows the instructions of a module refer to. It drives assembly/uses.ts.
import type { InstructionTable } from "../index.js";
import type { OperandSpans } from "../instructions.js";
import { startKernel } from "../kernels/kernel.js";
import { FATES_AT, Fate, STOP_ROWS_AT, STOP_WORD_AT, USES_AT, WINDOW_AT, WINDOW_WORDS } from "../kernels/protocol.js";
import { decidersOf, LEAST_KERNEL_ROWS, type ShapeExports, Shapes } from "../kernels/shapes.js";
import { SOURCE } from "../kernels/uses.generated.js";
import type { Editor } from "./editor.js";

interface Exports extends ShapeExports {
  count(from: number, to: number, firstRow: number, bound: number): void;
}

/** The words of the instruction that `spans` last read that may be ids. An unknown word counts, so nothing in use is ever removed. */
export function idPositions({ count, kinds, starts }: OperandSpans): number[] {
  const positions: number[] = [];
  for (let at = 0; at < count; at++)
    if (kinds[at] === "id" || kinds[at] === "type" || kinds[at] === "unknown") positions.push(starts[at]);
  return positions;
}

/** Counts are kept by id, unless the ids are so sparse that a table of them would be far larger than the module. */
function tableSize({ ids, count }: InstructionTable): number {
  let highest = 0;
  for (let row = 0; row < count; row++) if (ids[row] > highest) highest = ids[row];
  return highest < Math.min(8 * count + 1024, 2 ** 27) ? highest + 1 : 0;
}

/** Adds one instruction's references to `uses`, and gives their positions. */
function countRow(editor: Editor, spans: OperandSpans, row: number, fate: Fate, uses: Uint32Array): number[] {
  const words = editor.wordsOf(row);
  const positions = idPositions(spans.read(row, words));
  for (const position of positions) uses[2 * editor.code.rowOf(words[position]) + fate]++;
  return positions;
}

/** For each row, at `2 * row + fate`: how often instructions that are kept, or removed, refer to it. */
export function countUses(
  editor: Editor,
  spans: OperandSpans,
  fates: Uint8Array,
  leastKernelRows = LEAST_KERNEL_ROWS,
): Uint32Array {
  const { code } = editor;
  const bound = code.count < leastKernelRows ? 0 : tableSize(code);
  if (bound > 0) return countInKernel(editor, spans, fates, bound);
  const uses = new Uint32Array(2 * code.count);
  for (const [row, fate] of fates.entries()) if (fate !== Fate.Skipped) countRow(editor, spans, row, fate, uses);
  return uses;
}

function countInKernel(editor: Editor, spans: OperandSpans, fates: Uint8Array, bound: number): Uint32Array {
  const { code } = editor;
  const uses = new Uint32Array(2 * code.count);
  const kernel = startKernel<Exports>(SOURCE, code.engine, USES_AT + 8 * bound);
  const { exports, bytes, words } = kernel;
  const shapes = new Shapes(kernel);
  for (let row = 0; row < code.count; ) {
    const firstRow = row;
    const window = editor.stretch(row, WINDOW_WORDS);
    words.set(window, WINDOW_AT / 4);
    bytes.set(fates.subarray(row, row + WINDOW_WORDS), FATES_AT);
    for (let at = 0; ; at += window[at] >>> 16, row++) {
      exports.count(at, window.length, row - firstRow, bound);
      at = words[STOP_WORD_AT / 4];
      row += words[STOP_ROWS_AT / 4];
      if (at === window.length) break;
      const positions = countRow(editor, spans, row, fates[row], uses);
      const deciders = shapes.wants(at) && decidersOf(spans);
      if (deciders && !spans.kinds.slice(0, spans.count).includes("string"))
        shapes.teach(at, deciders, [positions.length, ...positions]);
    }
  }
  const { ids } = code;
  for (let row = 0; row < code.count; row++) {
    if (ids[row] === 0) continue;
    uses[2 * row + Fate.Kept] += words[USES_AT / 4 + 2 * ids[row] + Fate.Kept];
    uses[2 * row + Fate.Removed] += words[USES_AT / 4 + 2 * ids[row] + Fate.Removed];
  }
  return uses;
}
