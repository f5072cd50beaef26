import { addTo, rowsWhere } from "../base/collections.js";
import { PairTable } from "../export/pair-table.js";
import { topOf } from "./fingerprints.js";
import type { Side } from "./side.js";

/** How well it is known that one instruction became another. */
export const enum Proof {
  None,
  /** They only look alike. */
  Guess,
  /** They compute the same value, or hold the same place in the source or in the flow of data. */
  Sure,
  /** Their whole function or graph is unchanged. */
  Unchanged,
}

/** Null for an item that is to stay unpaired. */
export type Key<T = number> = (side: Side, item: T) => number | null;

/** Which row of BEFORE each row of AFTER came from. Inlining and unrolling give several the same origin. */
export class Matching {
  /** By row of AFTER; -1 for new code. */
  readonly origin: Int32Array;
  /** By row of AFTER. */
  readonly proof: Uint8Array;
  /** By row of BEFORE: the best proof that it is still there. */
  readonly survival: Uint8Array;

  constructor(
    readonly before: Side,
    readonly after: Side,
  ) {
    this.origin = new Int32Array(after.code.count).fill(-1);
    this.proof = new Uint8Array(after.code.count);
    this.survival = new Uint8Array(before.code.count);
  }

  pair(old: number, row: number, proof: Proof): void {
    this.origin[row] = old;
    this.proof[row] = proof;
    this.survival[old] = Math.max(this.survival[old], proof);
  }

  /** Whether a paired row has the constants that it had. If not, a pass folded it, and its other operands changed too. */
  isIntact(row: number): boolean {
    return this.before.outline(this.origin[row]) === this.after.outline(row);
  }

  /** Pairs, in order, the rows still unpaired that have equal keys. That is sure only where both sides have as many. */
  pairRest(olds: ArrayLike<number>, news: ArrayLike<number>, key: Key, proof: Proof): void {
    const waiting = rowsWhere(news, (row) => !this.proof[row]);
    if (waiting.length === 0) return;
    // By the number of a key: its first old row's position, and how many more old rows than new ones have it.
    const keys = new PairTable();
    keys.reserve(waiting.length);
    const heads = new Int32Array(waiting.length).fill(-1);
    const surplus = new Int32Array(waiting.length);
    const following = new Int32Array(olds.length);
    const numbers = new Int32Array(waiting.length);
    for (let at = 0; at < waiting.length; at++) {
      const shared = key(this.after, waiting[at]);
      numbers[at] = shared === null ? -1 : keys.add(shared | 0, topOf(shared));
      if (shared !== null) surplus[numbers[at]]--;
    }
    for (let at = olds.length - 1; at >= 0; at--) {
      const shared = this.survival[olds[at]] ? null : key(this.before, olds[at]);
      const number = shared === null ? -1 : keys.find(shared | 0, topOf(shared));
      if (number < 0) continue;
      following[at] = heads[number];
      heads[number] = at;
      surplus[number]++;
    }
    for (let at = 0; at < waiting.length; at++) {
      const number = numbers[at];
      if (number < 0 || heads[number] < 0 || (proof !== Proof.Guess && surplus[number] !== 0)) continue;
      this.pair(olds[heads[number]], waiting[at], proof);
      heads[number] = following[heads[number]];
    }
  }
}

export function groupBy<T, K>(items: T[], key: (item: T) => K | null): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const shared = key(item);
    if (shared !== null) addTo(groups, shared, item);
  }
  return groups;
}
