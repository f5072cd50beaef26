import { cached } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { plural } from "../text/plural.js";
import type { FactKind, Finding } from "./change.js";
import type { Fact } from "./fact-table.js";
import { type Matching, Proof } from "./matching.js";
import type { Side } from "./side.js";

/** The rows of AFTER that came from a fact's code, and lack it. */
interface Tally {
  sure: Rows;
  guessed: Rows;
}

interface Rows {
  count: number;
  first: number;
}

const MERGES = [Op.LoopMerge, Op.SelectionMerge];

/** Whether a row is a merge instruction or its branch. */
function isMerge({ code }: Side, row: number): boolean {
  if (!code.isTerminator(row)) return MERGES.includes(code.opcode(row));
  let previous = row - 1;
  while (code.isDebug(previous)) previous--;
  return MERGES.includes(code.opcode(previous));
}

/** Whether no DebugScope covers a merge. `scopeOf` may still give one, which it infers from the instruction before. */
function isUnscoped({ code, module }: Side, merge: number): boolean {
  for (let row = merge - 1; code.isDebug(row) && code.opName(row) !== "DebugScope"; row--)
    if (code.opName(row) === "DebugNoScope") return true;
  return !module.scopeOf(merge);
}

/** By fact. The call that a scope was inlined at counts under the complement of that scope's fact. */
function tallyFacts({ before, after, origin, proof }: Matching): Map<number, Tally> {
  const tallies = new Map<number, Tally>();
  const [old, now] = [before.facts, after.facts];
  let unscopesMerges: boolean | undefined;
  // spirv-opt takes the scope off every merge, and a phi takes none.
  const mayLoseScope = (row: number): boolean => {
    unscopesMerges ??= after.code.rowsWith(...MERGES).every((merge) => isUnscoped(after, merge));
    return after.code.opcode(row) === Op.Phi || (unscopesMerges && isMerge(after, row));
  };
  const count = (key: number, row: number): void => {
    const tally = cached(tallies, key, () => ({ sure: { count: 0, first: 0 }, guessed: { count: 0, first: 0 } }));
    const rows = proof[row] === Proof.Guess && !after.isStripped ? tally.guessed : tally.sure;
    if (rows.count++ === 0) rows.first = row;
  };
  const compare = (source: number, row: number): void => {
    const kindOf = (fact: Fact): FactKind => now.table.facts[fact].kind;
    const kept = new Set(now.at(row));
    const kinds = new Set(now.at(row).map(kindOf));
    for (const fact of old.at(source)) {
      const isScope = kindOf(fact) === "scope";
      if (isScope && mayLoseScope(row)) continue;
      if (!kept.has(fact)) {
        // A look-alike with another line is most likely new code, unless this line is nowhere to be found.
        if (proof[row] !== Proof.Guess || !kinds.has(kindOf(fact)) || !now.present.has(fact)) count(fact, row);
      } else if (isScope && proof[row] === Proof.Unchanged && old.inlined[source] && !now.inlined[row])
        count(~fact, row);
    }
  };
  for (let row = 0; row < origin.length; row++) {
    const source = origin[row];
    if (source >= 0 && (now.lists[row] !== old.lists[source] || now.inlined[row] !== old.inlined[source]))
      compare(source, row);
  }
  return tallies;
}

/** What became of each layer, name, line and scope that some of its code no longer has. */
export function factChanges(matching: Matching): Finding[] {
  const { before, after } = matching;
  const { table, present } = before.facts;
  const tallies = tallyFacts(matching);
  const finding = (fact: Fact, name: string, tally?: Tally): Finding => {
    const about = { ...table.facts[fact], name };
    if (!tally) return { verdict: "removed", ...about, detail: null, offset: null };
    const isSure = tally.sure.count > 0;
    const { count, first } = isSure ? tally.sure : tally.guessed;
    const verb = isSure ? (count === 1 ? "survives" : "survive") : "may survive";
    const detail = `${plural(count, "instruction")} ${verb} without it`;
    return { verdict: isSure ? "lost" : "uncertain", ...about, detail, offset: after.code.offsetOf(first) };
  };
  const findings: Finding[] = [];
  for (const fact of present)
    if (tallies.has(fact) || !after.facts.present.has(fact))
      findings.push(finding(fact, table.facts[fact].name, tallies.get(fact)));
  for (const [key, tally] of tallies)
    if (key < 0) findings.push(finding(~key, `the inlined call of ${table.facts[~key].name}`, tally));
  return findings;
}
