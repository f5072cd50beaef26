import { LazyList } from "../base/lazy-list.js";
import type {
  Attributes,
  Graph,
  Model,
  ModelJson,
  ModuleJson,
  Operation,
  Segment,
  SpirvModule,
  Weight,
} from "../index.js";
import { attributesOf, segmentsOf, weightsOf } from "../index.js";

/** An operator with its settings. */
export interface DumpedOperation extends Operation {
  /** By the grammar's operand names. */
  attributes: Attributes;
}

/** What `dump --json` prints: a model's own JSON, with its segments, attributes and weights. */
export interface Dump<Operations = DumpedOperation[]> extends Omit<ModelJson, "modules"> {
  /** In run order. */
  segments: Segment[];
  /** In table order. */
  modules: (Omit<ModuleJson, "graphs"> & {
    /** Its ML graphs. */
    graphs: (Omit<Graph, "operations"> & {
      /** In module order. */
      operations: Operations;
    })[];
    /** Of those graphs. */
    weights: Weight[];
  })[];
}

/** `listOf` may leave the operators to be made as they are read. */
export function dumpWith<Operations>(
  model: Model,
  modules: SpirvModule[],
  listOf: (operations: LazyList<DumpedOperation>) => Operations,
): Dump<Operations> {
  return {
    container: model.container,
    partial: model.partial,
    segments: segmentsOf(model),
    modules: modules.map((module) => ({
      ...module.toJSON(),
      graphs: module.graphs.map((graph) => ({
        ...graph,
        operations: listOf(
          LazyList.from(graph.operations, (each) => ({ ...each, attributes: attributesOf(module, each.id) })),
        ),
      })),
      weights: weightsOf(module),
    })),
  };
}

/** All that is known of a model, or of some of its modules, as plain data. */
export function dump(model: Model, modules: SpirvModule[] = model.modules): Dump {
  return dumpWith(model, modules, (operations) => [...operations]);
}
