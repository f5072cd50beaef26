import { Column, cached } from "../base/collections.js";
import { clip } from "../base/errors.js";
import type { LazyList } from "../base/lazy-list.js";
import type { InstructionTable } from "../code/table.js";
import { PairTable } from "../export/pair-table.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { listVariables } from "../model/lists.js";
import type { SpirvModule } from "../model/module.js";
import type { Piece, Variable } from "../shader/variable.js";
import { pathKey } from "../sources/paths.js";
import { groupBy } from "./matching.js";

/** A record's word that an id holds a variable, or a part of it. */
export interface Binding {
  path: string;
  /** The row of the memory or value. */
  holder: number;
  /** The row of the instruction that the record comes before; -1 for a global's, which holds everywhere. */
  site: number;
}

const MOST_PATHS = 64;

/** The variables of one source identity, with all that holds them. */
export interface Described {
  variable: Variable;
  bindings: Binding[];
  /** Whether a record says that a value of it is gone. */
  isOptimizedOut: boolean;
}

const column = (): Column<Uint32Array> => new Column(new Uint32Array(0));

/** Numbers variables by their name, function, file and line, alike for both sides. */
export class Identities {
  private readonly texts = new Map<string | null, number>();
  private readonly files = new Map<string | null, number>();
  private readonly halves = new PairTable();
  private readonly wholes = new PairTable();

  of({ name, function: owner, file, line }: Variable): number {
    const { halves, files } = this;
    const path = files.get(file) ?? cached(files, file, () => this.numberOf(pathKey(file ?? "")));
    return this.wholes.add(halves.add(this.numberOf(name), this.numberOf(owner)), halves.add(path, line | 0));
  }

  private numberOf(whole: string | null): number {
    const { texts } = this;
    const text = whole && clip(whole, 512);
    return texts.get(text) ?? cached(texts, text, () => texts.size);
  }
}

/** Where each DebugDeclare and DebugValue stands, by the ids of its variable and its holder. */
class Sites {
  private readonly pairs = new PairTable();
  /** By pair: 1 + its last record. By record: its site, and 1 + the record of that pair before it. */
  private readonly lasts = column();
  private readonly sites = column();
  private readonly earlier = column();

  constructor(code: InstructionTable) {
    const { lasts, sites } = this;
    const inlined = new Set(code.recordRows("shader", "DebugInlinedVariable"));
    for (const name of ["DebugDeclare", "DebugValue"]) {
      let site = -1;
      for (const row of code.recordRows("shader", name)) {
        site = Math.max(site, row);
        while (site < code.count && code.isDebug(site)) site++;
        const subject = code.word(row, FIRST_OPERAND);
        const variable = inlined.has(code.rowOf(subject)) ? code.word(code.rowOf(subject), FIRST_OPERAND) : subject;
        const pair = this.pairs.add(variable | 0, code.word(row, FIRST_OPERAND + 1) | 0);
        if (pair === lasts.length) lasts.push(0);
        sites.push(site);
        this.earlier.push(lasts.data[pair]);
        lasts.data[pair] = sites.length;
      }
    }
  }

  /** [-1] where no such record says so, as for a global. */
  of(variable: number, holder: number): number[] {
    const pair = this.pairs.find(variable | 0, holder | 0);
    if (pair < 0) return [-1];
    const sites: number[] = [];
    for (let at = this.lasts.data[pair]; at > 0; at = this.earlier.data[at - 1]) sites.push(this.sites.data[at - 1]);
    return sites.reverse();
  }
}

/** One module's variables by source identity, as numbers. OpName gives no identity to match by. */
export class DescribedVariables {
  /** The row of everything that holds one. */
  readonly holders = column();
  private readonly code: InstructionTable;
  private readonly variables: LazyList<Variable>;
  private readonly sites: Sites;
  /** By identity: 1 + its last variable's position, and 1 + the row that `soleHolder` gives. */
  private readonly lasts = column();
  private readonly soleHolders = column();
  /** By position: 1 + that of the variable before it with its identity. */
  private readonly earlier: Uint32Array;

  constructor(module: SpirvModule, identities: Identities) {
    const { code } = module;
    const { lasts, soleHolders } = this;
    this.code = code;
    this.variables = listVariables(module);
    this.sites = new Sites(code);
    this.earlier = new Uint32Array(this.variables.length);
    for (let at = 0; at < this.variables.length; at++) {
      const variable = this.variables.at(at);
      const { id, name, pieces } = variable;
      if (!code.isDebug(code.rowOf(id))) continue;
      const identity = identities.of(variable);
      while (lasts.length <= identity) for (const each of [lasts, soleHolders]) each.push(0);
      for (const piece of pieces) if (!piece.optimizedOut) this.holders.push(code.rowOf(piece.id));
      const isWhole = pieces.length === 1 && pieces[0].path === name && !pieces[0].optimizedOut;
      const isSole = isWhole && lasts.data[identity] === 0 && this.sites.of(id, pieces[0].id).length === 1;
      soleHolders.data[identity] = isSole ? code.rowOf(pieces[0].id) + 1 : 0;
      this.earlier[at] = lasts.data[identity];
      lasts.data[identity] = at + 1;
    }
  }

  /** No identity of its variables reaches this. */
  get bound(): number {
    return this.lasts.length;
  }

  /** The holder's row, where one record gives all of the variable one holder. Most are like that. Else -1. */
  soleHolder(identity: number): number {
    return identity < this.bound ? this.soleHolders.data[identity] - 1 : -1;
  }

  describe(identity: number): Described | undefined {
    const variables: Variable[] = [];
    for (let at = identity < this.bound ? this.lasts.data[identity] : 0; at > 0; at = this.earlier[at - 1])
      variables.push(this.variables.at(at - 1));
    if (variables.length === 0) return undefined;
    const bindings: Binding[] = [];
    for (const { id, pieces } of variables.reverse())
      for (const held of groupBy(pieces, (piece) => piece.id).values()) this.addBindings(bindings, id, held);
    const isOptimizedOut = variables.some(({ pieces }) => pieces.some((piece) => piece.optimizedOut));
    return { variable: variables[0], bindings, isOptimizedOut };
  }

  private addBindings(bindings: Binding[], variable: number, pieces: Piece[]): void {
    const holder = this.code.rowOf(pieces[0].id);
    if (this.code.opcode(holder) === Op.Undef) return;
    const places = this.sites.of(variable, pieces[0].id);
    // Which record gave which member is not known, so a value that many members share stands at its first alone.
    const count = pieces.length > MOST_PATHS ? 1 : places.length;
    for (const { path } of pieces) for (let at = 0; at < count; at++) bindings.push({ path, holder, site: places[at] });
  }
}
