// A module's long lists, with no object for an item until it is read. Functions, so that a bundler can leave them out.
import type { Column } from "../base/collections.js";
import { LazyList, type WithLazy } from "../base/lazy-list.js";
import { isDebugTag, Tag } from "../grammar/tags.js";
import { constantAt, GraphReader } from "../graph/graphs.js";
import { layerLister } from "../graph/layer-lists.js";
import { Interfaces } from "../graph/ports.js";
import type { Graph } from "../graph/types.js";
import type { Variable } from "../shader/variable.js";
import { forgetful } from "./forgetful.js";
import type { Location } from "./location.js";
import type { SpirvModule } from "./module.js";

/** A graph whose long lists are made as they are read. */
export type ListedGraph = WithLazy<Graph, "constants" | "operations" | "tensors" | "layers">;

/** `module.graphs`, with their long lists made as they are read. */
export function listGraphs(module: SpirvModule): ListedGraph[] {
  const { resolver } = module;
  const { code, names } = resolver;
  if (!code.has(Tag.Graph)) return [];
  const reader = new GraphReader(code, names, new Interfaces(code, module.parts.found.bindingNames));
  const layersOf = layerLister(code);
  const list = <T>(rows: Column<Uint32Array>, read: (row: number) => T): LazyList<T> =>
    LazyList.from(rows.view(), forgetful(resolver, read));
  return reader.graphs.map(({ body, constants, operations, tensors }) => ({
    ...reader.head(body),
    constants: list(constants, (row) => constantAt(code, reader.types, row)),
    operations: list(operations, (row) => reader.operation(row)),
    tensors: list(tensors, (record) => reader.tensors.at(record)),
    layers: layersOf(operations.view()),
  }));
}

/** `module.locations`, made as they are read. */
export function listLocations(module: SpirvModule): LazyList<Location> {
  const { resolver } = module;
  const { code, hasGraphRecords, hasShaderCode } = resolver;
  const { tags, ids, links, count } = code;
  const hasLine = forgetful(resolver, (row) => resolver.hasStatedLine(row));
  const rows = new Uint32Array(count);
  let length = 0;
  for (let row = 0; row < count; row++) {
    if (isDebugTag(tags[row]) || (!hasShaderCode && links.first(ids[row]) < 0) || !hasLine(row)) continue;
    const end = hasGraphRecords ? row + 1 : resolver.shader.placeEnd(row, count);
    for (; row < end; row++) if (!isDebugTag(tags[row])) rows[length++] = row;
    row--;
  }
  return LazyList.from(
    rows.subarray(0, length),
    forgetful(resolver, (row) => resolver.locate(row)),
  );
}

/** `module.variables`, made as they are read. */
export function listVariables(module: SpirvModule): LazyList<Variable> {
  const { shader, hasShaderCode } = module.resolver;
  return LazyList.from(hasShaderCode ? shader.variables.rows : [], (row) => shader.variables.at(row));
}
