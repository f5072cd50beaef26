import { clip } from "../../base/errors.js";
import { pathKey } from "../../base/paths.js";
import { Op } from "../../grammar/op.generated.js";
import { FIRST_OPERAND } from "../../grammar/sets.js";
import type { SpirvModule, Variable } from "../../index.js";
import { groupBy } from "./matching.js";
import type { Side } from "./side.js";

/** A record's word that an id holds a variable, or a part of it. */
export interface Binding {
  path: string;
  /** The row of the memory or value. */
  holder: number;
  /** The row of the instruction that the record comes before; -1 for a global's, which holds everywhere. */
  site: number;
}

const MOST_PATHS = 64;

const identity = ({ name, function: owner, file, line }: Variable): string =>
  JSON.stringify([clip(name, 512), owner && clip(owner, 512), pathKey(file ?? ""), line]);

/** By source identity. OpName gives none to match by. */
export function describedVariables({ code, variables }: SpirvModule): Map<string, Variable[]> {
  return groupBy(variables, (variable) => (code.isDebug(code.rowOf(variable.id)) ? identity(variable) : null));
}

/** Where each DebugDeclare and DebugValue stands, by the ids of its variable and its holder. */
function sitesOf({ code }: Side): Map<string, { site: number }[]> {
  const records: { key: string; site: number }[] = [];
  for (const name of ["DebugDeclare", "DebugValue"]) {
    let site = -1;
    for (const row of code.recordRows("shader", name)) {
      site = Math.max(site, row);
      while (site < code.count && code.isDebug(site)) site++;
      const subject = code.word(row, FIRST_OPERAND);
      const inlined = code.rowOf(subject);
      const variable = code.opName(inlined) === "DebugInlinedVariable" ? code.word(inlined, FIRST_OPERAND) : subject;
      records.push({ key: `${variable} ${code.word(row, FIRST_OPERAND + 1)}`, site });
    }
  }
  return groupBy(records, ({ key }) => key);
}

/** The variables of one source identity, with all that holds them. */
export interface Described {
  variable: Variable;
  bindings: Binding[];
  /** Whether a record says that a value of it is gone. */
  isOptimizedOut: boolean;
}

export function bindingsOf(side: Side): Map<string, Described> {
  const { code } = side;
  const sites = sitesOf(side);
  const bindings = (variable: Variable): Binding[] =>
    [...groupBy(variable.pieces, ({ id }) => id)].flatMap(([id, pieces]) => {
      const holder = code.rowOf(id);
      if (code.opcode(holder) === Op.Undef) return [];
      // Which record gave which member is not known, so a value that many members share stands at its first alone.
      const places = sites.get(`${variable.id} ${id}`)?.slice(0, pieces.length > MOST_PATHS ? 1 : undefined);
      return pieces.flatMap(({ path }) => (places ?? [{ site: -1 }]).map(({ site }) => ({ path, holder, site })));
    });
  return new Map(
    Array.from(describedVariables(side.module), ([key, variables]) => [
      key,
      {
        variable: variables[0],
        bindings: variables.flatMap(bindings),
        isOptimizedOut: variables.some(({ pieces }) => pieces.some((piece) => piece.optimizedOut)),
      },
    ]),
  );
}
