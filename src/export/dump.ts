import type { Attributes } from "../graph/attributes.js";
import type { Graph, Operation } from "../graph/types.js";
import { listGraphs, listLocations, listVariables } from "../model/lists.js";
import type { Model, ModelJson } from "../model/model.js";
import type { ModuleJson, SpirvModule } from "../model/module.js";
import { attributesOf } from "../model/operators.js";
import type { Segment } from "../model/segments.js";
import { segmentsOf } from "../model/segments.js";
import type { Weight } from "../model/weights.js";
import { listWeights, weightsOf } from "../model/weights.js";

/** An operator with its settings. */
export interface DumpedOperation extends Operation {
  /** By the grammar's operand names. */
  attributes: Attributes;
}

/** What `dump --json` prints: a model's own JSON, with its segments, attributes and weights. */
export interface Dump extends Omit<ModelJson, "modules"> {
  /** In run order. */
  segments: Segment[];
  /** Only for a `.pte`: its CPU operators and delegates, in run order. */
  steps?: Model["steps"];
  /** In table order. */
  modules: (Omit<ModuleJson, "graphs"> & {
    /** Its ML graphs. */
    graphs: (Omit<Graph, "operations"> & {
      /** In module order. */
      operations: DumpedOperation[];
    })[];
    /** Of those graphs. */
    weights: Weight[];
  })[];
}

function dumpOf<Module>(
  model: Model,
  modules: SpirvModule[],
  dumpModule: (module: SpirvModule) => Module,
): Omit<Dump, "modules"> & { modules: Module[] } {
  const { container, partial } = model;
  return {
    container,
    partial,
    segments: segmentsOf(model),
    ...(container === "pte" && { steps: model.steps }),
    modules: modules.map(dumpModule),
  };
}

function dumper(module: SpirvModule): (operation: Operation) => DumpedOperation {
  return ({ id, offset, op, names, layer, inputs, results }) => {
    const attributes = attributesOf(module, id);
    return { id, offset, op, names, layer, inputs, results, attributes };
  };
}

/** A `Dump` whose long lists are made as they are read. */
export function lazyDump(model: Model, modules: SpirvModule[]): object {
  return dumpOf(model, modules, (module) => {
    const { index, name, offset, byteLength, bound, version, generator, partial } = module;
    const { debugSets, buildIdentifier, storagePath, units, sources } = module;
    return {
      ...{ index, name, offset, byteLength, bound, version, generator, partial },
      ...{ debugSets, buildIdentifier, storagePath },
      graphs: listGraphs(module).map((graph) => ({ ...graph, operations: graph.operations.map(dumper(module)) })),
      ...{ units, sources },
      locations: listLocations(module),
      variables: listVariables(module),
      weights: listWeights(module),
    } satisfies Record<keyof Dump["modules"][number], unknown>;
  });
}

/** All that is known of a model, or of some of its modules, as plain data. */
export function dump(model: Model, modules: SpirvModule[] = model.modules): Dump {
  return dumpOf(model, modules, (module) => ({
    ...module.toJSON(),
    graphs: module.graphs.map((graph) => ({ ...graph, operations: graph.operations.map(dumper(module)) })),
    weights: weightsOf(module),
  }));
}
