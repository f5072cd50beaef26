import { cached } from "../base/collections.js";
import type { Body } from "../code/table.js";
import { NameColumn, NO_NAME } from "../export/name-column.js";
import { TextTable } from "../export/text-table.js";
import { layerOfParts, parseName } from "../graph/names.js";
import type { SpirvModule } from "../model/module.js";
import { type LayerPath, LayerPaths } from "../text/layer-path.js";
import { costLabel } from "../text/python-frames.js";

/** A module's graphs and the names in them, without the object for each operator that `module.graphs` makes. */
export class Operators {
  readonly graphs: Body[];
  readonly texts: TextTable;
  private readonly paths: LayerPaths;
  private readonly layers = new Map<number, number>();
  private column?: NameColumn;

  constructor(readonly module: SpirvModule) {
    this.graphs = module.code.bodies.filter(({ kind }) => kind === "graph");
    this.paths = new LayerPaths(module.index);
    this.texts = new TextTable([module.code]);
  }

  get names(): NameColumn {
    this.column ??= new NameColumn(this.module.code, this.texts, "names");
    return this.column;
  }

  /** Whether any operator is in a named layer. */
  get hasLayers(): boolean {
    const { code } = this.module;
    for (const { start, end } of this.names.isEmpty ? [] : this.graphs)
      for (let row = start + 1; row < end; row++)
        if (code.isExecutable(row) && this.layerOf(row, NO_NAME) !== NO_NAME) return true;
    return false;
  }

  /** Visits the row of each operator of every graph. */
  forEach(visit: (row: number) => void): void {
    const { code } = this.module;
    for (const { start, end } of this.graphs)
      for (let row = start + 1; row < end; row++) if (code.isExecutable(row)) visit(code.rowOf(code.ids[row]));
  }

  /** A row's names as text. `label`, unless it is NO_NAME, stands for them all, here and below. */
  namesOf(row: number, label: number = NO_NAME): string[] {
    return (label === NO_NAME ? this.names.all(row) : [label]).map((name) => this.texts.text(name));
  }

  pathOf(row: number, label: number): LayerPath {
    return this.paths.first(this.namesOf(row, label));
  }

  /** The text of a row's layer; NO_NAME if it has none. */
  layerOf(row: number, label: number): number {
    const only = label === NO_NAME ? this.names.only(row) : label;
    if (only >= 0) return this.layerIn(only);
    for (const name of this.names.all(row)) if (this.layerIn(name) !== NO_NAME) return this.layerIn(name);
    return NO_NAME;
  }

  private layerIn(name: number): number {
    const { texts } = this;
    if (texts.isOwnLayer(name)) return name;
    return cached(this.layers, name, () => {
      const layer = layerOfParts(parseName(texts.text(name)).parts, (part) => costLabel(part, this.module.index));
      return layer === null ? NO_NAME : texts.add(layer);
    });
  }
}
