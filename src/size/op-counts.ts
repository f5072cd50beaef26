import type { InstructionTable } from "../code/table.js";
import { COMMON_OPCODES, OpNumbers } from "../export/op-numbers.js";

/** Some instructions that have one name. */
export interface OpCount {
  /** The first of them. */
  row: number;
  instructions: number;
  bytes: number;
}

const STRETCH_WORDS = 65536;

/** Counts what is in the file by opcode and extended instruction, in order of first sight, in one walk over the words. */
export function opCounts(code: InstructionTable): OpCount[] {
  const counts: OpCount[] = [];
  const byNumber: (OpCount | undefined)[] = new Array(COMMON_OPCODES).fill(undefined);
  const numbers = new OpNumbers();
  for (let row = 0; row < code.count; ) {
    const stretch = code.stretch(row, STRETCH_WORDS);
    const words = stretch.length > 0 ? stretch : code.words(row);
    for (let at = 0, length = 0; at < words.length; at += length, row++) {
      length = words[at] >>> 16;
      if (code.isRestored(row)) continue;
      const number = numbers.of(words, at);
      let count = byNumber[number];
      if (count === undefined) {
        count = byNumber[number] = { row, instructions: 0, bytes: 0 };
        counts.push(count);
      }
      count.instructions++;
      count.bytes += 4 * length;
    }
  }
  return counts;
}
