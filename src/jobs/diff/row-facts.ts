import { Tag } from "../../core/grammar/tags.js";
import type { SpirvModule } from "../../model/module.js";
import type { Fact, FactTable } from "./fact-table.js";

/** What debug info says of each instruction of one module. */
export class RowFacts {
  /** By row, a list: its line, its names, its tensors' names and its scope, in that order. */
  readonly lists: Int32Array;
  /** By row: its line or first layer; -1 if it has neither. */
  readonly places: Int32Array;
  /** By row: 1 in inlined code. */
  readonly inlined: Uint8Array;
  readonly present = new Set<Fact>();
  /** Every module has rows with no place. */
  private readonly presentPlaces = new Set([-1]);

  constructor(
    module: SpirvModule,
    readonly table: FactTable,
  ) {
    const { code, names } = module.resolver;
    this.lists = new Int32Array(code.count).fill(table.listOf([]));
    this.places = new Int32Array(code.count).fill(-1);
    this.inlined = new Uint8Array(code.count);
    for (const [row, id] of code.ids.entries()) {
      if (code.isDebug(row)) continue;
      const [line, scope] = code.isExecutable(row) ? [module.lineOf(row), module.scopeOf(row)] : [];
      const isGraph = code.tags[row] === Tag.Graph;
      const own = table.named(isGraph ? "graph" : "layer", names.of(id, isGraph ? Tag.DebugGraph : Tag.DebugOperation));
      const placed = line ? [table.line(line), ...own] : own;
      const facts = [
        ...placed,
        ...table.named("tensor", names.of(id, Tag.DebugTensor)),
        ...(scope ? [table.scope(scope)] : []),
      ];
      this.lists[row] = table.listOf(facts);
      this.places[row] = (isGraph ? undefined : placed[0]) ?? -1;
      this.inlined[row] = scope?.inlinedAt ? 1 : 0;
      this.presentPlaces.add(this.places[row]);
      for (const fact of facts) this.present.add(fact);
    }
  }

  at(row: number): Fact[] {
    return this.table.lists[this.lists[row]];
  }

  /** Whether any row has this place. */
  hasPlace(place: number): boolean {
    return this.presentPlaces.has(place);
  }
}
