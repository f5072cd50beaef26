import { cached } from "../../base/collections.js";
import { Op } from "../../grammar/op.generated.js";
import type { Finding } from "./change.js";
import { type Matching, Proof } from "./matching.js";
import type { Fact, Side } from "./side.js";

/** The rows of AFTER that came from a fact's code, and lack it. */
interface Tally {
  sure: number[];
  guessed: number[];
}

const MERGES = [Op.LoopMerge, Op.SelectionMerge];

/** Whether a row is a merge instruction or its branch. */
function isMerge({ code }: Side, row: number): boolean {
  if (!code.isTerminator(row)) return MERGES.includes(code.opcode(row));
  let previous = row - 1;
  while (code.isDebug(previous)) previous--;
  return MERGES.includes(code.opcode(previous));
}

function tallyFacts({ before, after, origin, proof }: Matching): Map<Fact, Tally> {
  const tallies = new Map<Fact, Tally>();
  const calls = new Map<Fact, Fact>();
  // spirv-opt takes the scope off every merge, and a phi takes none.
  const unscopesMerges = after.code.rowsWith(...MERGES).every((row) => !after.module.scopeOf(row));
  const mayLoseScope = (row: number): boolean =>
    after.code.opcode(row) === Op.Phi || (unscopesMerges && isMerge(after, row));
  for (const [row, source] of origin.entries()) {
    if (source < 0) continue;
    const [old, now] = [before.facts(source), after.facts(row)];
    if (now.key === old.key && now.inlined === old.inlined) continue;
    const count = (fact: Fact): void => {
      const tally = cached(tallies, fact, () => ({ sure: [], guessed: [] }));
      tally[proof[row] === Proof.Guess && !after.isStripped ? "guessed" : "sure"].push(row);
    };
    const kept = new Set(now.list);
    const kinds = new Set(now.list.map(({ kind }) => kind));
    for (const fact of old.list) {
      if (fact.kind === "scope" && mayLoseScope(row)) continue;
      if (!kept.has(fact)) {
        // A look-alike with another line is most likely new code, unless this line is nowhere to be found.
        if (proof[row] !== Proof.Guess || !kinds.has(fact.kind) || !after.present.has(fact)) count(fact);
      } else if (fact.kind === "scope" && proof[row] === Proof.Unchanged && old.inlined && !now.inlined)
        count(cached(calls, fact, () => ({ ...fact, name: `the inlined call of ${fact.name}` })));
    }
  }
  return tallies;
}

/** What became of each layer, name, line and scope that some of its code no longer has. */
export function factChanges(matching: Matching): Finding[] {
  const { before, after } = matching;
  const tallies = tallyFacts(matching);
  return [...new Set([...before.present, ...tallies.keys()])].flatMap((fact): Finding[] => {
    const { kind, name } = fact;
    const tally = tallies.get(fact);
    if (!tally) return after.present.has(fact) ? [] : [{ verdict: "removed", kind, name, detail: null, offset: null }];
    const isSure = tally.sure.length > 0;
    const rows = isSure ? tally.sure : tally.guessed;
    const verb = isSure ? (rows.length === 1 ? "survives" : "survive") : "may survive";
    const detail = `${rows.length} instruction${rows.length === 1 ? "" : "s"} ${verb} without it`;
    return [{ verdict: isSure ? "lost" : "uncertain", kind, name, detail, offset: after.code.offsetOf(rows[0]) }];
  });
}
