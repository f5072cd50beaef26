import { addTo, cached } from "../../base/collections.js";
import { clip } from "../../base/errors.js";
import { pathKey } from "../../base/paths.js";
import { Op } from "../../grammar/op.generated.js";
import { FIRST_OPERAND } from "../../grammar/sets.js";
import type { Piece, SpirvModule, Variable } from "../../index.js";
import { PairTable } from "../pair-table.js";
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

/** By source identity. OpName gives none to match by. */
export function describedVariables({ code, variables }: SpirvModule): Map<string, Variable[]> {
  const paths = new Map<string, string>();
  const identity = ({ name, function: owner, file, line }: Variable): string =>
    JSON.stringify([clip(name, 512), owner && clip(owner, 512), cached(paths, file ?? "", pathKey), line]);
  return groupBy(variables, (variable) => (code.isDebug(code.rowOf(variable.id)) ? identity(variable) : null));
}

/** Where each DebugDeclare and DebugValue stands, by the ids of its variable and its holder. */
function sitesOf({ code }: Side): (variable: number, holder: number) => number[] | undefined {
  const pairs = new PairTable();
  const sites = new Map<number, number[]>();
  for (const name of ["DebugDeclare", "DebugValue"]) {
    let site = -1;
    for (const row of code.recordRows("shader", name)) {
      site = Math.max(site, row);
      while (site < code.count && code.isDebug(site)) site++;
      const subject = code.word(row, FIRST_OPERAND);
      const inlined = code.rowOf(subject);
      const variable = code.opName(inlined) === "DebugInlinedVariable" ? code.word(inlined, FIRST_OPERAND) : subject;
      addTo(sites, pairs.add(variable | 0, code.word(row, FIRST_OPERAND + 1) | 0), site);
    }
  }
  return (variable, holder) => sites.get(pairs.find(variable | 0, holder | 0));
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
  const addBindings = (bindings: Binding[], variable: number, pieces: Piece[]): void => {
    const holder = code.rowOf(pieces[0].id);
    if (code.opcode(holder) === Op.Undef) return;
    const places = sites(variable, pieces[0].id) ?? [-1];
    // Which record gave which member is not known, so a value that many members share stands at its first alone.
    const count = pieces.length > MOST_PATHS ? 1 : places.length;
    for (const { path } of pieces) for (let at = 0; at < count; at++) bindings.push({ path, holder, site: places[at] });
  };
  const described = new Map<string, Described>();
  describedVariables(side.module).forEach((variables, key) => {
    const bindings: Binding[] = [];
    for (const { id, pieces } of variables) {
      if (pieces.length === 1) addBindings(bindings, id, pieces);
      else for (const held of groupBy(pieces, (piece) => piece.id).values()) addBindings(bindings, id, held);
    }
    const isOptimizedOut = variables.some(({ pieces }) => pieces.some((piece) => piece.optimizedOut));
    described.set(key, { variable: variables[0], bindings, isOptimizedOut });
  });
  return described;
}
