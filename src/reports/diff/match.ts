import { addTo } from "../../base/collections.js";
import { Op } from "../../grammar/op.generated.js";
import { Hash } from "./fingerprints.js";
import type { Side } from "./side.js";

/** Passes make and drop these freely, so one that has no line proves nothing. */
const SCAFFOLDING = [Op.Phi, Op.Branch, Op.LoopMerge, Op.SelectionMerge, Op.Return, Op.Unreachable, Op.Undef];

export interface Matching {
  /** For each row of BEFORE, the row of AFTER that it became; -1 if it is gone. */
  partner: Int32Array;
  /** 1 where the whole function or graph is unchanged, so the partner is beyond doubt. */
  certain: Uint8Array;
}

type Key = (side: Side, row: number) => number | null;

const both = (a: number, b: number): number => new Hash().add(a).add(b).value;

/** Works out which instructions survived, from the surest evidence to the weakest. */
export function matchInstructions(before: Side, after: Side): Matching {
  const partner = new Int32Array(before.code.count).fill(-1);
  const certain = new Uint8Array(before.code.count);
  const taken = new Uint8Array(after.code.count);
  const pair = (row: number, other: number): void => {
    partner[row] = other;
    taken[other] = 1;
  };

  /** Pairs items that have equal keys, in order. */
  function pairUp<T>(
    olds: T[],
    news: T[],
    key: (side: Side, item: T) => number | null,
    join: (old: T, fresh: T) => void,
  ): void {
    const waiting = new Map<number | null, T[]>();
    for (const item of news.toReversed()) addTo(waiting, key(after, item), item);
    waiting.delete(null);
    for (const item of olds) {
      const other = waiting.get(key(before, item))?.pop();
      if (other !== undefined) join(item, other);
    }
  }

  for (const withFacts of [true, false]) {
    pairUp(
      before.bodies.filter((rows) => partner[rows[0]] < 0),
      after.bodies.filter((rows) => !taken[rows[0]]),
      (side, rows) =>
        rows.reduce((hash, row) => hash.add(side.prints[row]).add(withFacts ? side.facts(row).key : 0), new Hash())
          .value,
      (rows, others) => {
        for (const [at, row] of rows.entries()) {
          pair(row, others[at]);
          certain[row] = 1;
        }
      },
    );
  }

  const exactly: Key = (side, row) => both(side.prints[row], side.facts(row).key);
  const sameCode: Key = (side, row) => side.prints[row];
  const samePlace: Key = (side, row) =>
    side.facts(row).place < 0 ? null : both(side.shape(row), side.facts(row).place);
  // With other operands too, only a place that vanished and an instruction that has none are taken to belong together.
  const orphaned: Key = (side, row) => {
    const { place } = side.facts(row);
    return (side === before ? after.places.has(place) || place < 0 : place >= 0) ? null : side.shape(row);
  };
  const code = (side: Side): number[] =>
    side.bodies.flat().filter((row) => side.code.isExecutable(row) && !SCAFFOLDING.includes(side.code.opcode(row)));
  const rounds = (olds: number[], news: number[], keys: Key[]): void => {
    for (const key of keys)
      pairUp(
        olds.filter((row) => partner[row] < 0),
        news.filter((row) => !taken[row]),
        key,
        pair,
      );
  };
  rounds(code(before), code(after), [exactly, samePlace, sameCode, orphaned]);
  rounds(before.globals, after.globals, [exactly, sameCode]);
  return { partner, certain };
}
