import type { InstructionTable } from "../code/table.js";
import { NameColumn, NO_NAME } from "../export/name-column.js";
import { Op } from "../grammar/op.generated.js";
import { setNamed } from "../grammar/sets.js";
import type { SpirvModule } from "../model/module.js";
import { forEachPlace } from "../model/places.js";
import type { Line } from "../shader/lines.js";
import type { LexicalScope } from "../shader/scopes.js";
import { type Fact, FactSet, type FactTable, factOf, Kind, kindOf, NO_FACTS } from "./fact-table.js";

/** What debug info says of each instruction of one module. */
export class RowFacts {
  /** By row: its line, its names, its tensors' names and its scope, in that order. */
  readonly lists: Int32Array;
  /** By row: 1 in inlined code. */
  readonly inlined: Uint8Array;
  readonly present = new FactSet();
  private readonly code: InstructionTable;
  private readonly named?: { names: NameColumn; tensors: NameColumn };
  private readonly scopes = new Map<number, Fact>();
  private placed?: { places: Int32Array; present: FactSet };
  /** The rows before this have their names. */
  private namedUpTo = 0;

  constructor(
    module: SpirvModule,
    readonly table: FactTable,
  ) {
    const { code } = module;
    this.code = code;
    this.lists = new Int32Array(code.count).fill(NO_FACTS);
    this.inlined = new Uint8Array(code.count);
    const sets = module.debugSets.map((name) => setNamed(name).kind);
    if (sets.includes("graph")) {
      const { texts } = table;
      this.named = { names: new NameColumn(code, texts, "names"), tensors: new NameColumn(code, texts, "tensorNames") };
    }
    if (sets.includes("shader") || code.rowsWith(Op.Line).length > 0)
      forEachPlace(module, (start, end, line, scope) => this.addRun(start, end, line, scope));
    this.addNamesUpTo(code.count);
  }

  /** By row: its line or first layer; -1 if it has neither. Only changed code needs them. */
  get places(): Int32Array {
    return (this.placed ?? this.findPlaces()).places;
  }

  /** Whether any row has this place. Every module has rows with none. */
  hasPlace(place: number): boolean {
    return place < 0 || (this.placed ?? this.findPlaces()).present.has(place);
  }

  private findPlaces(): { places: Int32Array; present: FactSet } {
    const present = new FactSet();
    const places = this.lists.map((list) => {
      const first = this.table.firstIn(list);
      if (first === NO_FACTS || (kindOf(first) !== Kind.Line && kindOf(first) !== Kind.Layer)) return -1;
      present.add(first);
      return first;
    });
    this.placed = { places, present };
    return this.placed;
  }

  private addRun(start: number, end: number, line: Line | null, scope: LexicalScope | null): void {
    const { code, lists, inlined, named } = this;
    const isInlined = scope !== null && scope.inlinedAt !== null;
    for (let row = start, first = -1; row < end; row++) {
      if (!code.isExecutable(row)) continue;
      if (isInlined) inlined[row] = 1;
      if (first >= 0) lists[row] = lists[first];
      else {
        this.addNamesUpTo(row);
        if (line) this.add(row, this.table.line(line));
        this.addNamesUpTo(row + 1);
        if (scope) this.add(row, this.scopes.get(scope.id) ?? this.enter(scope));
        if (!named) first = row;
      }
    }
  }

  private enter(scope: LexicalScope): Fact {
    const fact = this.table.scope(scope);
    this.scopes.set(scope.id, fact);
    return fact;
  }

  private addNamesUpTo(end: number): void {
    const { code, named } = this;
    for (; named && this.namedUpTo < end; this.namedUpTo++) {
      const row = this.namedUpTo;
      if (code.isDebug(row)) continue;
      this.addNames(row, named.names, code.opcode(row) === Op.GraphARM ? Kind.Graph : Kind.Layer);
      this.addNames(row, named.tensors, Kind.Tensor);
    }
  }

  private addNames(row: number, column: NameColumn, kind: Kind): void {
    const { table } = this;
    const only = column.only(row);
    if (only >= 0 && table.texts.isPlain(only)) this.add(row, factOf(kind, only));
    else if (only !== NO_NAME)
      for (const name of column.all(row)) for (const part of table.partsOf(name)) this.add(row, factOf(kind, part));
  }

  private add(row: number, fact: Fact): void {
    this.lists[row] = this.table.append(this.lists[row], fact);
    this.present.add(fact);
  }
}
