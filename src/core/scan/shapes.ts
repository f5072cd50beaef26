import { Op } from "../grammar/op.generated.js";
import type { Kernel } from "./kernel.js";
import {
  DECIDERS_AT,
  MOST_DECIDERS,
  PLANS_AT,
  PLANS_END,
  SHAPE_SLOTS,
  SHAPED_OPCODES,
  WINDOW_AT,
} from "./kernel-protocol.js";

/** See assembly/shapes.ts. */
export interface ShapeExports {
  planOf(instruction: number): number;
  setPlan(instruction: number, plan: number): void;
}

/** A plan gives a word's position in one byte. */
const LONGEST_SHAPE = 200;

const SET_WORD = 3;

/** The positions of the words that decide what an instruction's other operands are; null if another instruction does. */
export function decidersOf(spans: {
  count: number;
  kinds: string[];
  starts: number[];
  words: Uint32Array;
}): number[] | null {
  if ((spans.words[0] & 0xffff) === Op.Switch) return null;
  return spans.kinds.slice(0, spans.count).flatMap((kind, at) => {
    if (kind === "extended") return [SET_WORD, spans.starts[at]];
    return kind === "enum" || kind === "opcode" ? spans.starts[at] : [];
  });
}

/** Teaches a kernel what to do with every instruction that is shaped like one in its window. */
export class Shapes {
  private taught = 0;
  private nextPlan = PLANS_AT;

  constructor(private readonly kernel: Kernel<ShapeExports>) {}

  /** Whether it is worth making a plan for the instruction at a word of the window. */
  wants(word: number): boolean {
    const { exports, words } = this.kernel;
    const first = words[WINDOW_AT / 4 + word];
    const isOrdinary = first >>> 16 <= LONGEST_SHAPE && (first & 0xffff) < SHAPED_OPCODES;
    return isOrdinary && this.taught < SHAPE_SLOTS / 2 && exports.planOf(WINDOW_AT + 4 * word) === 0;
  }

  /**
   * `deciders` are the positions of the words that the plan depends on. An opcode's list of them only grows, so earlier
   * plans stay right. If there is no room, the driver goes on dealing with the shape itself.
   */
  teach(word: number, deciders: number[], plan: number[]): void {
    const { exports, bytes, words } = this.kernel;
    const listAt = DECIDERS_AT + MOST_DECIDERS * (words[WINDOW_AT / 4 + word] & 0xffff);
    const list = [...new Set([...bytes.subarray(listAt, listAt + MOST_DECIDERS), ...deciders])].filter(Boolean);
    if (list.length > MOST_DECIDERS || this.nextPlan + 4 * plan.length > PLANS_END) return;
    bytes.set(list, listAt);
    words.set(plan, this.nextPlan / 4);
    exports.setPlan(WINDOW_AT + 4 * word, this.nextPlan);
    this.nextPlan += 4 * plan.length;
    this.taught++;
  }
}
