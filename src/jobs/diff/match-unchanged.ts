// Pairs the functions and graphs whose code did not change. Where several have the same code, their debug info decides.

import { groupBy } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Hash, hashOf, textHash } from "./fingerprints.js";
import { type Key, type Matching, Proof } from "./matching.js";
import type { Side } from "./side.js";

/** A body's rows, debug instructions aside. */
type Rows = Uint32Array;

/** A hash of each body, by its first row. */
function bodyPrints({ bodies, globalPrints, printer }: Side): Map<number, number> {
  return new Map(bodies.map((rows) => [rows[0], printer.printBody(rows, globalPrints)]));
}

/** By the id of a function or graph. */
function entryPointNames({ code }: Side): Map<number, string> {
  return new Map(
    code.rowsWith(Op.EntryPoint, Op.GraphEntryPointARM).map((row) => {
      const word = code.opcode(row) === Op.EntryPoint ? 2 : 1;
      return [code.word(row, word), code.literalString(row, word + 1)];
    }),
  );
}

/** For each of `news` that has lines, layers or names of just one of `olds`: the one that it has most of. */
function homesOf({ before, after }: Matching, olds: Rows[], news: Rows[]): Map<Rows, Rows> {
  const factAt = ({ facts }: Side, row: number): number => facts.at(row)[0] ?? -1;
  const owners = new Map<number, Rows | null>([[-1, null]]);
  for (const rows of olds) {
    for (const row of rows) {
      const owner = owners.get(factAt(before, row));
      if (owner !== rows) owners.set(factAt(before, row), owner === undefined ? rows : null);
    }
  }
  const homes = new Map<Rows, Rows>();
  for (const rows of olds.length > 0 ? news : []) {
    const votes = new Map<Rows, number>();
    let most = 0;
    for (const row of rows) {
      const owner = owners.get(factAt(after, row));
      if (!owner) continue;
      const count = (votes.get(owner) ?? 0) + 1;
      votes.set(owner, count);
      if (count > most) homes.set(rows, owner);
      most = Math.max(most, count);
    }
  }
  return homes;
}

export function matchUnchangedBodies(matching: Matching): void {
  const { before, after } = matching;
  const prints = new Map([before, after].map((side) => [side, bodyPrints(side)]));
  const same = (side: Side, rows: Rows): number => prints.get(side)?.get(rows[0]) ?? 0;
  const olds = (): Rows[] => before.bodies.filter(([start]) => !matching.survival[start]);
  const news = (): Rows[] => after.bodies.filter(([start]) => !matching.proof[start]);
  const pair = (old: Rows | undefined, rows: Rows): void => {
    if (old) for (let at = 0; at < rows.length; at++) matching.pair(old[at], rows[at], Proof.Unchanged);
  };
  const pairBy = (key: Key<Rows>, candidates: Rows[] = olds()): void => {
    const groups = groupBy(candidates.reverse(), (rows) => key(before, rows));
    for (const rows of news()) pair(groups.get(key(after, rows) ?? Number.NaN)?.pop(), rows);
  };

  pairBy((side, rows) => {
    const hash = new Hash().add(same(side, rows));
    for (let at = 0; at < rows.length; at++) hash.add(side.facts.lists[rows[at]]);
    return hash.value;
  });
  if (news().length === 0) return;

  const entryPoints = new Map([before, after].map((side) => [side, entryPointNames(side)]));
  pairBy((side, rows) => {
    const id = side.code.ids[rows[0]];
    const name = side.code.nameOf(id) ?? entryPoints.get(side)?.get(id);
    return name ? hashOf(same(side, rows), textHash(name)) : null;
  });

  const twins = [...groupBy(olds(), (rows) => same(before, rows)).values()].filter((group) => group.length > 1);
  const homes = homesOf(matching, twins.flat(), news());
  for (const [rows, home] of homes)
    if (!matching.survival[home[0]] && same(before, home) === same(after, rows)) pair(home, rows);

  // One whose debug info is in changed code became that code, so it is the last choice.
  const changed = new Set(homes.values());
  pairBy(
    same,
    olds().sort((a, b) => Number(changed.has(a)) - Number(changed.has(b))),
  );
}
