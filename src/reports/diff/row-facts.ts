import { Op } from "../../grammar/op.generated.js";
import { setNamed } from "../../grammar/sets.js";
import type { LexicalScope, Line, SpirvModule } from "../../index.js";
import { NameColumn, NO_NAME } from "../name-column.js";
import { type Fact, type FactList, FactSet, type FactTable, factOf, Kind, kindOf, NO_FACTS } from "./fact-table.js";

/** What debug info says of each instruction of one module. */
export class RowFacts {
  /** By row: its line, its names, its tensors' names and its scope, in that order. */
  readonly lists: Int32Array;
  /** By row: its line or first layer; -1 if it has neither. */
  readonly places: Int32Array;
  /** By row: 1 in inlined code. */
  readonly inlined: Uint8Array;
  readonly present = new FactSet();
  private readonly presentPlaces = new FactSet();
  private readonly scopes = new Map<number, Fact>();
  private readonly hasLines: boolean;
  private readonly named?: { names: NameColumn; tensors: NameColumn };
  // Neighbours mostly share their line and scope.
  private line: Line | null = null;
  private lineFact = NO_FACTS;
  private scope: LexicalScope | null = null;
  private scopeFact = NO_FACTS;
  /** The row that has the line and scope of the last, as nothing lies between them; -1 if none does. */
  private sequel = -1;

  /** `rows` are all but the debug instructions. */
  constructor(
    private readonly module: SpirvModule,
    readonly table: FactTable,
    rows: Uint32Array,
  ) {
    const { code } = module;
    this.lists = new Int32Array(code.count).fill(NO_FACTS);
    this.places = new Int32Array(code.count).fill(-1);
    this.inlined = new Uint8Array(code.count);
    const sets = module.debugSets.map((name) => setNamed(name).kind);
    this.hasLines = sets.includes("shader") || code.rowsWith(Op.Line).length > 0;
    if (sets.includes("graph")) {
      const { texts } = table;
      this.named = { names: new NameColumn(code, texts, "names"), tensors: new NameColumn(code, texts, "tensorNames") };
    }
    for (let at = 0; at < rows.length; at++) this.gather(rows[at]);
  }

  /** Whether any row has this place. Every module has rows with none. */
  hasPlace(place: number): boolean {
    return place < 0 || this.presentPlaces.has(place);
  }

  private gather(row: number): void {
    const { module, named } = this;
    const { code } = module;
    const isExecutable = this.hasLines && code.isExecutable(row);
    if (isExecutable && row === this.sequel) this.repeat(row);
    else this.describe(row, isExecutable);
    this.sequel = isExecutable && !named && !code.isTerminator(row) ? row + 1 : -1;
  }

  private repeat(row: number): void {
    this.lists[row] = this.lists[row - 1];
    this.places[row] = this.places[row - 1];
    this.inlined[row] = this.inlined[row - 1];
  }

  private describe(row: number, isExecutable: boolean): void {
    const { module, named } = this;
    const { code } = module;
    const line = isExecutable ? module.lineOf(row) : null;
    const scope = isExecutable ? module.scopeOf(row) : null;
    if (line) {
      if (line !== this.line) this.lineFact = this.table.line(line);
      this.line = line;
      this.add(row, this.lineFact);
    }
    if (named) {
      this.addNames(row, named.names, code.opcode(row) === Op.GraphARM ? Kind.Graph : Kind.Layer);
      this.addNames(row, named.tensors, Kind.Tensor);
    }
    if (scope) {
      if (scope !== this.scope) this.enter(scope);
      this.add(row, this.scopeFact);
      if (scope.inlinedAt !== null) this.inlined[row] = 1;
    }
  }

  private enter(scope: LexicalScope): void {
    this.scope = scope;
    this.scopeFact = this.scopes.get(scope.id) ?? this.table.scope(scope);
    this.scopes.set(scope.id, this.scopeFact);
  }

  private addNames(row: number, column: NameColumn, kind: Kind): void {
    const { table } = this;
    const only = column.only(row);
    if (only >= 0 && table.texts.isPlain(only)) this.add(row, factOf(kind, only));
    else if (only !== NO_NAME)
      for (const name of column.all(row)) for (const part of table.partsOf(name)) this.add(row, factOf(kind, part));
  }

  private add(row: number, fact: Fact): void {
    const list: FactList = this.lists[row];
    if (list === NO_FACTS && (kindOf(fact) === Kind.Line || kindOf(fact) === Kind.Layer)) {
      this.places[row] = fact;
      this.presentPlaces.add(fact);
    }
    this.lists[row] = this.table.append(list, fact);
    this.present.add(fact);
  }
}
