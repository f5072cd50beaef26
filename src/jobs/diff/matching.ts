import { groupBy, rowsWhere } from "../../core/base/collections.js";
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
    const lost = rowsWhere(olds, (row) => !this.survival[row]);
    const candidates = groupBy(lost, (row) => key(this.before, row));
    for (const [shared, rows] of groupBy(waiting, (row) => key(this.after, row))) {
      const sources = candidates.get(shared) ?? [];
      if (proof !== Proof.Guess && sources.length !== rows.length) continue;
      for (const [at, row] of rows.slice(0, sources.length).entries()) this.pair(sources[at], row, proof);
    }
  }
}
