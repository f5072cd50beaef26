import { Op } from "../../grammar/op.generated.js";
import { OperandSpans } from "../../instructions.js";
import { Hash, hashOf, printOf } from "./fingerprints.js";
import { matchChangedCode } from "./match-changed.js";
import { groupBy, type Key, Matching, Proof } from "./matching.js";
import type { Side } from "./side.js";

/** SpecId, BuiltIn, Location, Component, Index, Binding and DescriptorSet: what tells globals of one type apart. */
const ADDRESS_DECORATIONS = [1, 11, 30, 31, 32, 33, 34];

function nameHash({ code }: Side, row: number): number {
  const hash = new Hash();
  for (const character of code.nameOf(code.ids[row]) ?? "") hash.add(character.charCodeAt(0));
  return hash.value;
}

function addressesOf({ code }: Side): Map<number, number> {
  const addresses = new Map<number, number>();
  for (const row of code.rowsWith(Op.Decorate)) {
    if (!ADDRESS_DECORATIONS.includes(code.word(row, 2))) continue;
    const target = code.operandRow(row, 1);
    // Their order means nothing.
    addresses.set(target, (addresses.get(target) ?? 0) ^ hashOf(code.word(row, 2), code.word(row, 3)));
  }
  return addresses;
}

function matchGlobals(matching: Matching): void {
  const { before, after } = matching;
  const [old, fresh] = [before, after].map(addressesOf);
  const addressed = (side: Side, row: number): number =>
    hashOf(side.prints[row], (side === before ? old : fresh).get(row) ?? 0);
  const named = (side: Side, row: number): number => hashOf(addressed(side, row), nameHash(side, row));
  const described: Key = (side, row) => hashOf(named(side, row), side.facts(row).key);
  const [olds, news] = [before, after].map(({ code, globals }) => globals.filter((row) => code.ids[row] !== 0));
  for (const key of [described, named, addressed]) matching.pairRest(olds, news, key, Proof.Sure);
  const alike: Key = (side, row) => side.prints[row];
  for (const key of [described, alike]) matching.pairRest(olds, news, key, Proof.Guess);
}

/** A hash of each body, by its first row. Locals count by position, since those of one type have one fingerprint. */
function bodyPrints({ code, bodies, prints }: Side): Map<number, number> {
  const spans = new OperandSpans(code);
  const positions = new Int32Array(code.count);
  const operand = (row: number): number => positions[row] || (prints[row] ?? 0);
  for (const rows of bodies) for (let at = 1; at < rows.length; at++) positions[rows[at]] = at;
  return new Map(
    bodies.map((rows) => [
      rows[0],
      rows.reduce((hash, row) => hash.add(printOf(code, spans, row, operand)), new Hash()).value,
    ]),
  );
}

function matchUnchangedBodies(matching: Matching): void {
  const { before, after } = matching;
  const [old, fresh] = [before, after].map(bodyPrints);
  const same = (side: Side, [start]: number[]): number => (side === before ? old : fresh).get(start) ?? 0;
  const named: Key<number[]> = (side, rows) => hashOf(same(side, rows), nameHash(side, rows[0]));
  const described: Key<number[]> = (side, rows) =>
    rows.reduce((hash, row) => hash.add(side.facts(row).key), new Hash().add(same(side, rows))).value;
  for (const key of [described, named, same]) {
    const candidates = groupBy(before.bodies.filter(([start]) => !matching.survival[start]).reverse(), (rows) =>
      key(before, rows),
    );
    for (const rows of after.bodies.filter(([start]) => !matching.proof[start])) {
      const olds = candidates.get(key(after, rows) ?? 0)?.pop();
      if (olds) for (const [at, row] of rows.entries()) matching.pair(olds[at], row, Proof.Unchanged);
    }
  }
}

/** Works out which instructions survived, from the surest evidence to the weakest. */
export function matchInstructions(before: Side, after: Side): Matching {
  const matching = new Matching(before, after);
  matchGlobals(matching);
  matchUnchangedBodies(matching);
  if (after.bodies.some(([start]) => !matching.proof[start])) matchChangedCode(matching);
  return matching;
}
