// Which rows the instructions of a module refer to. It drives assembly/uses.ts.

import { cached } from "../base/collections.js";
import type { OperandSpans } from "../code/operand-spans.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { type Kernel, startKernel } from "../scan/kernel.js";
import {
  FATES_AT,
  Fate,
  STOP_ROWS_AT,
  STOP_WORD_AT,
  USES_AT,
  WINDOW_AT,
  WINDOW_WORDS,
} from "../scan/kernel-protocol.js";
import { decidersOf, type ShapeExports, Shapes } from "../scan/shapes.js";
import { SOURCE } from "../scan/uses.generated.js";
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

interface Counter {
  kernel: Kernel<Exports>;
  shapes: Shapes;
}

const SMALL_BOUND = 16384;
const MOST_KEPT_COUNTERS = 16;
const keptCounters = new Map<string, Counter>();

/** Teaching a kernel costs more than counting a small module, so those that import the same sets under the same ids share one. */
function counterFor(code: InstructionTable, bound: number): Counter {
  const start = (ids: number): Counter => {
    const kernel = startKernel<Exports>(SOURCE, code.engine, USES_AT + 8 * ids);
    return { kernel, shapes: new Shapes(kernel) };
  };
  if (bound > SMALL_BOUND) return start(bound);
  if (keptCounters.size > MOST_KEPT_COUNTERS) keptCounters.clear();
  const imports = code.rowsWith(Op.ExtInstImport).map((row) => code.words(row));
  const counter = cached(keptCounters, [code.engine, ...imports].join(" "), () => start(SMALL_BOUND));
  counter.kernel.bytes.fill(0, USES_AT, USES_AT + 8 * bound);
  return counter;
}

/** Adds one instruction's references to `uses`, and gives their positions. */
function countRow(editor: Editor, spans: OperandSpans, row: number, fate: Fate, uses: Uint32Array): number[] {
  const words = editor.wordsOf(row);
  const positions = idPositions(spans.read(row, words));
  for (const position of positions) uses[2 * editor.code.rowOf(words[position]) + fate]++;
  return positions;
}

/** For each row, at `2 * row + fate`: how often instructions that are kept, or removed, refer to it. */
export function countUses(editor: Editor, spans: OperandSpans, fates: Uint8Array): Uint32Array {
  const { code } = editor;
  const bound = tableSize(code);
  if (bound > 0) return countInKernel(editor, spans, fates, bound);
  const uses = new Uint32Array(2 * code.count);
  for (const [row, fate] of fates.entries()) if (fate !== Fate.Skipped) countRow(editor, spans, row, fate, uses);
  return uses;
}

function countInKernel(editor: Editor, spans: OperandSpans, fates: Uint8Array, bound: number): Uint32Array {
  const { code } = editor;
  const uses = new Uint32Array(2 * code.count);
  const { kernel, shapes } = counterFor(code, bound);
  const { exports, bytes, words } = kernel;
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
