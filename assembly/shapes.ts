// A hash table from an instruction's shape to its plan. The grammar stays in TypeScript, which teaches each shape once.
import { DECIDERS_AT, SHAPE_SLOTS, SHAPED_OPCODES, SHAPES_AT } from "../src/core/scan/kernel-protocol";
import { byteAt, multiply, setWord, wordAt } from "./memory";

function decidingWord(instruction: i32, first: i32, decider: i32): i32 {
  const position = byteAt(DECIDERS_AT + ((first & (SHAPED_OPCODES - 1)) << 1) + decider);
  return position > 0 && position < first >>> 16 ? wordAt(instruction + (position << 2)) : 0;
}

/** The slot that holds a shape, or the empty one where it belongs. The table is never full. */
function slotOf(first: i32, a: i32, b: i32): i32 {
  let slot = SHAPES_AT + ((multiply(first ^ multiply(a ^ (b << 16), 0x2c1b3c6d), 0x297a2d39) >>> 20) << 4);
  while ((wordAt(slot) !== first || wordAt(slot + 4) !== a || wordAt(slot + 8) !== b) && wordAt(slot) !== 0)
    slot = SHAPES_AT + ((slot - SHAPES_AT + 16) & (16 * SHAPE_SLOTS - 1));
  return slot;
}

/** 0 if the shape has not been taught. */
export function planOf(instruction: i32): i32 {
  const first = wordAt(instruction);
  return wordAt(slotOf(first, decidingWord(instruction, first, 0), decidingWord(instruction, first, 1)) + 12);
}

export function setPlan(instruction: i32, plan: i32): void {
  const first = wordAt(instruction);
  const a = decidingWord(instruction, first, 0);
  const b = decidingWord(instruction, first, 1);
  const slot = slotOf(first, a, b);
  setWord(slot, first);
  setWord(slot + 4, a);
  setWord(slot + 8, b);
  setWord(slot + 12, plan);
}
