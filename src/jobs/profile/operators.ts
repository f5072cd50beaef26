import { memoized } from "../../core/base/collections.js";
import type { Body } from "../../core/code/table.js";
import { Tag } from "../../core/grammar/tags.js";
import { rawNames } from "../../core/graph/graph-names.js";
import { layerOfParts, parseName } from "../../core/graph/names.js";
import type { SpirvModule } from "../../model/module.js";
import { type LayerPath, layerPaths } from "../text/layer-path.js";
import { costLabel } from "../text/python-frames.js";

/** A module's graphs, and the names that their operators' costs go by. */
export class Operators {
  readonly graphs: Body[];
  /** The row of each operator of every graph. */
  readonly rows: number[] = [];
  private readonly pathIn: (names: string[]) => LayerPath;
  private readonly layerIn = memoized((name: string) =>
    layerOfParts(parseName(name).parts, (part) => costLabel(part, this.module.index)),
  );

  constructor(readonly module: SpirvModule) {
    const { code } = module;
    this.graphs = code.bodies.filter(({ kind }) => kind === "graph");
    this.pathIn = layerPaths(module.index);
    for (const { start, end } of this.graphs)
      for (let row = start + 1; row < end; row++) if (code.isExecutable(row)) this.rows.push(code.rowOf(code.ids[row]));
  }

  /** A row's raw names. A `label` stands for them all, here and below. */
  namesOf(row: number, label?: string): string[] {
    const { code, names } = this.module.resolver;
    return label === undefined ? rawNames(names.of(code.ids[row], Tag.DebugOperation)) : [label];
  }

  pathOf(row: number, label?: string): LayerPath {
    return this.pathIn(this.namesOf(row, label));
  }

  layerOf(row: number, label?: string): string | null {
    return (
      this.namesOf(row, label)
        .map(this.layerIn)
        .find((layer) => layer !== null) ?? null
    );
  }
}
