import { cached } from "../../base/collections.js";
import { Op } from "../../grammar/op.generated.js";
import type { SpirvModule } from "../../index.js";
import { type Matching, matchInstructions } from "./match.js";
import { type Fact, type FactKind, FactTable, Side } from "./side.js";
import { variableChanges } from "./variables.js";

/** One piece of debug info that is gone. */
export interface Change {
  /** What it was. */
  kind: FactKind | "variable" | "member";
  /** Its source identity: a layer name, `file:line`, or a path such as `foo.b`. */
  name: string;
  /** More about it, for people. */
  detail: string | null;
  /** For a loss of code's debug info: the first instruction of AFTER that lacks it. */
  offset: number | null;
}

/** The debug info that one module has and a later one lacks. */
export interface Diff {
  /** Debug info whose code or value is still in AFTER. */
  lost: Change[];
  /** Debug info that went with its code. */
  removed: Change[];
}

interface Tally {
  /** Rows of AFTER that have no fact of this kind at all. */
  bare: number[];
  /** Rows of AFTER that have another in its place. */
  displaced: number[];
  gone: number;
}

/** spirv-opt always takes the scope off a merge instruction and its branch, and a phi takes none. */
function mayLoseScope({ code }: Side, row: number): boolean {
  return code.isTerminator(row) || [Op.LoopMerge, Op.SelectionMerge, Op.Phi].includes(code.opcode(row));
}

function tallyFacts(before: Side, after: Side, { partner, certain }: Matching): Map<Fact, Tally> {
  const tallies = new Map<Fact, Tally>();
  const uninlined = new Map<Fact, Fact>();
  const tallyOf = (fact: Fact): Tally => cached(tallies, fact, () => ({ bare: [], displaced: [], gone: 0 }));
  for (const row of [...before.globals, ...before.bodies.flat()]) {
    const old = before.facts(row);
    const other = partner[row];
    const now = other < 0 ? undefined : after.facts(other);
    if (now?.key === old.key && now.inlined === old.inlined) continue;
    const kept = new Set(now?.list);
    const kinds = new Set(now?.list.map(({ kind }) => kind));
    for (const fact of old.list) {
      if (fact.kind === "scope" && mayLoseScope(before, row)) continue;
      if (!now) tallyOf(fact).gone++;
      else if (!kinds.has(fact.kind)) tallyOf(fact).bare.push(other);
      else if (!kept.has(fact)) tallyOf(fact).displaced.push(other);
      else if (fact.kind === "scope" && certain[row] && old.inlined && !now.inlined) {
        tallyOf(cached(uninlined, fact, () => ({ ...fact, name: `the inlined call of ${fact.name}` }))).bare.push(
          other,
        );
      }
    }
  }
  return tallies;
}

/**
 * What debug info AFTER lacks that BEFORE had. Passes renumber ids, so instructions are matched by what they compute,
 * and debug info by its source identity.
 */
export function diff(beforeModule: SpirvModule, afterModule: SpirvModule): Diff {
  const table = new FactTable();
  const before = new Side(beforeModule, table);
  const after = new Side(afterModule, table);
  const matching = matchInstructions(before, after);
  const result: Diff = { lost: [], removed: [] };

  for (const [fact, { bare, displaced, gone }] of tallyFacts(before, after, matching)) {
    const { kind, name } = fact;
    const vanished = !after.present.has(fact);
    // A few look-alikes elsewhere may be new code, so a takeover counts only if most of the code was taken over.
    const survivors = vanished && displaced.length > gone ? bare.concat(displaced) : bare;
    if (survivors.length > 0) {
      const detail =
        survivors.length === 1
          ? "1 instruction survives without it"
          : `${survivors.length} instructions survive without it`;
      result.lost.push({ kind, name, detail, offset: after.code.offsetOf(survivors[0]) });
    } else if (vanished) result.removed.push({ kind, name, detail: null, offset: null });
  }
  for (const { change, lost } of variableChanges(before, after, matching))
    result[lost ? "lost" : "removed"].push(change);
  return result;
}
