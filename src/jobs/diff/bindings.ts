import { addTo, cached, groupBy, memoized } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND } from "../../core/grammar/sets.js";
import type { Variable } from "../../core/shader/variable.js";
import { pathKey } from "../../core/sources/paths.js";
import type { SpirvModule } from "../../model/module.js";

/** A record's word that an id holds a variable, or a part of it. */
export interface Binding {
  path: string;
  /** The row of the memory or value. */
  holder: number;
  /** The row of the instruction that the record comes before; -1 for a global's, which holds everywhere. */
  site: number;
}

const MOST_PATHS = 64;
const LONGEST_TEXT = 512;

/** The variables of one source identity, with all that holds them. */
export interface Described {
  variable: Variable;
  bindings: Binding[];
  /** Whether a record says that a value of it is gone. */
  isOptimizedOut: boolean;
}

/** Where each DebugDeclare and DebugValue stands, by the ids of its variable and its holder. */
function sitesIn(code: InstructionTable): Map<string, number[]> {
  const sites = new Map<string, number[]>();
  const inlined = new Set(code.recordRows("shader", "DebugInlinedVariable"));
  for (const name of ["DebugDeclare", "DebugValue"]) {
    let site = -1;
    for (const row of code.recordRows("shader", name)) {
      site = Math.max(site, row);
      while (site < code.count && code.isDebug(site)) site++;
      const subject = code.word(row, FIRST_OPERAND);
      const variable = inlined.has(code.rowOf(subject)) ? code.word(code.rowOf(subject), FIRST_OPERAND) : subject;
      addTo(sites, `${variable} ${code.word(row, FIRST_OPERAND + 1)}`, site);
    }
  }
  return sites;
}

/** A module's variables by their name, function, file and line. OpName gives no identity to match by. */
export function describedVariables({ code, variables }: SpirvModule): Map<string, Described> {
  const sites = sitesIn(code);
  const pathOf = memoized((file: string | null) => clip(pathKey(file ?? ""), LONGEST_TEXT));
  const described = new Map<string, Described>();
  for (const variable of variables.filter(({ id }) => code.isDebug(code.rowOf(id)))) {
    const { id, name, function: owner, file, line, pieces } = variable;
    const identity = JSON.stringify([clip(name, LONGEST_TEXT), owner && clip(owner, LONGEST_TEXT), pathOf(file), line]);
    const entry = cached(described, identity, () => ({ variable, bindings: [], isOptimizedOut: false }));
    entry.isOptimizedOut ||= pieces.some((piece) => piece.optimizedOut);
    for (const [holderId, held] of groupBy(pieces, (piece) => piece.id)) {
      const holder = code.rowOf(holderId);
      if (code.opcode(holder) === Op.Undef) continue;
      // Which record gave which member is not known, so a value that many members share stands at its first alone.
      const places = sites.get(`${id} ${holderId}`)?.slice(0, held.length > MOST_PATHS ? 1 : undefined) ?? [-1];
      for (const { path } of held) for (const site of places) entry.bindings.push({ path, holder, site });
    }
  }
  return described;
}
