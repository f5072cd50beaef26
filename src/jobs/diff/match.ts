import { rowsWhere } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { hashOf, textHash } from "./fingerprints.js";
import { matchChangedCode } from "./match-changed.js";
import { matchUnchangedBodies } from "./match-unchanged.js";
import { type Key, Matching, Proof } from "./matching.js";
import type { Side } from "./side.js";

/** SpecId, BuiltIn, Location, Component, Index, Binding and DescriptorSet: what tells globals of one type apart. */
const ADDRESS_DECORATIONS = [1, 11, 30, 31, 32, 33, 34];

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
    hashOf(side.globalPrints[row], (side === before ? old : fresh).get(row) ?? 0);
  const named = (side: Side, row: number): number =>
    hashOf(addressed(side, row), textHash(side.code.nameOf(side.code.ids[row]) ?? ""));
  const described: Key = (side, row) => hashOf(named(side, row), side.facts.lists[row]);
  const [olds, news] = [before, after].map(({ code, globals }) => rowsWhere(globals, (row) => code.ids[row] !== 0));
  for (const key of [described, named, addressed]) matching.pairRest(olds, news, key, Proof.Sure);
  const alike: Key = (side, row) => side.globalPrints[row];
  for (const key of [described, alike]) matching.pairRest(olds, news, key, Proof.Guess);
}

/** Works out which instructions survived, from the surest evidence to the weakest. */
export function matchInstructions(before: Side, after: Side): Matching {
  const matching = new Matching(before, after);
  matchGlobals(matching);
  matchUnchangedBodies(matching);
  if (after.bodies.some(([start]) => !matching.proof[start])) matchChangedCode(matching);
  return matching;
}
