// Which rows the instructions of a module refer to.

import { cached } from "../../core/base/collections.js";
import type { OperandSpans } from "../../core/code/operand-spans.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Fate, WINDOW_WORDS } from "../../core/scan/kernel-protocol.js";
import { decidersOf } from "../../core/scan/shapes.js";
import { UsesKernel } from "../../core/scan/uses-kernel.js";
import type { Splice } from "./splice.js";

/** The words of the instruction that `spans` last read that may be ids. An unknown word counts, so nothing in use is ever removed. */
export function idPositions({ count, kinds, starts }: OperandSpans): number[] {
  const positions: number[] = [];
  for (let at = 0; at < count; at++)
    if (kinds[at] === "id" || kinds[at] === "type" || kinds[at] === "unknown") positions.push(starts[at]);
  return positions;
}

/** The ids that an added instruction defines or refers to. */
export function idsInAdded(spans: OperandSpans, words: number[]): number[] {
  const result = spans.read(-1, Uint32Array.from(words)).kinds.slice(0, spans.count).indexOf("result");
  return idPositions(spans)
    .concat(result < 0 ? [] : spans.starts[result])
    .map((position) => words[position]);
}

/** Counts are kept by id, unless the ids are so sparse that a table of them would be far larger than the module. */
function tableSize({ ids, count }: InstructionTable): number {
  let highest = 0;
  for (let row = 0; row < count; row++) if (ids[row] > highest) highest = ids[row];
  return highest < Math.min(8 * count + 1024, 2 ** 27) ? highest + 1 : 0;
}

const SMALL_BOUND = 16384;
const MOST_KEPT_COUNTERS = 16;
const keptCounters = new Map<string, UsesKernel>();

/** Teaching a kernel costs more than counting a small module, so those that import the same sets under the same ids share one. */
function counterFor(code: InstructionTable, bound: number): UsesKernel {
  if (bound > SMALL_BOUND) return new UsesKernel(code.engine, bound);
  if (keptCounters.size > MOST_KEPT_COUNTERS) keptCounters.clear();
  const imports = code.rowsWith(Op.ExtInstImport).map((row) => code.words(row));
  return cached(keptCounters, [code.engine, ...imports].join(" "), () => new UsesKernel(code.engine, SMALL_BOUND));
}

/** Adds one instruction's references to `uses`, and gives their positions. */
function countRow(splice: Splice, spans: OperandSpans, row: number, fate: Fate, uses: Uint32Array): number[] {
  const words = splice.wordsOf(row);
  const positions = idPositions(spans.read(row, words));
  for (const position of positions) uses[2 * splice.code.rowOf(words[position]) + fate]++;
  return positions;
}

/** For each row, at `2 * row + fate`: how often instructions that are kept, or removed, refer to it. */
export function countUses(splice: Splice, spans: OperandSpans, fates: Uint8Array): Uint32Array {
  const { code } = splice;
  const bound = tableSize(code);
  if (bound > 0) return countInKernel(splice, spans, fates, bound);
  const uses = new Uint32Array(2 * code.count);
  for (const [row, fate] of fates.entries()) if (fate !== Fate.Skipped) countRow(splice, spans, row, fate, uses);
  return uses;
}

function countInKernel(splice: Splice, spans: OperandSpans, fates: Uint8Array, bound: number): Uint32Array {
  const { code } = splice;
  const uses = new Uint32Array(2 * code.count);
  const kernel = counterFor(code, bound);
  kernel.restart(bound);
  for (let first = 0; first < code.count; ) {
    const window = splice.stretch(first, WINDOW_WORDS);
    kernel.load(window, fates.subarray(first, first + WINDOW_WORDS));
    let [at, row] = kernel.count(0, 0, window.length);
    while (at < window.length) {
      const positions = countRow(splice, spans, first + row, fates[first + row], uses);
      const deciders = kernel.shapes.wants(at) && decidersOf(spans);
      if (deciders && !spans.kinds.slice(0, spans.count).includes("string"))
        kernel.shapes.teach(at, deciders, [positions.length, ...positions]);
      [at, row] = kernel.count(at + (window[at] >>> 16), row + 1, window.length);
    }
    first += row;
  }
  kernel.addUses(code.ids, uses);
  return uses;
}
