// Counts the uses of each id, for strip.
import { FATES_AT, Fate, STOP_ROWS_AT, STOP_WORD_AT, USES_AT, WINDOW_AT } from "../src/core/scan/kernel-protocol";
import { byteAt, setWord, wordAt } from "./memory";
import { planOf } from "./shapes";

export { planOf, setPlan } from "./shapes";

/**
 * Counts from word `from` of the window, which starts its row `firstRow`, up to word `to` or an instruction with no plan.
 * Ids from `bound` on are not counted.
 */
export function count(from: i32, to: i32, firstRow: i32, bound: i32): void {
  const end = WINDOW_AT + (to << 2);
  let at = WINDOW_AT + (from << 2);
  let row = firstRow;
  for (; at < end; row++) {
    const fate = byteAt(FATES_AT + row);
    if (fate !== Fate.Skipped) {
      const plan = planOf(at);
      if (plan === 0) break;
      for (let step = plan + (wordAt(plan) << 2); step > plan; step -= 4) {
        const id = wordAt(at + (wordAt(step) << 2));
        if (id < 0 || id >= bound) continue;
        const tally = USES_AT + (id << 3) + (fate << 2);
        setWord(tally, wordAt(tally) + 1);
      }
    }
    at += (wordAt(at) >>> 16) << 2;
  }
  setWord(STOP_WORD_AT, (at - WINDOW_AT) >> 2);
  setWord(STOP_ROWS_AT, row - firstRow);
}
