import type { Attributes } from "../../core/graph/attributes.js";
import type { Graph, Operation } from "../../core/graph/types.js";
import type { Model, ModelJson } from "../../model/model.js";
import type { ModuleJson, SpirvModule } from "../../model/module.js";
import { attributesOf } from "../../model/operators.js";
import type { Segment } from "../../model/segments.js";
import { segmentsOf } from "../../model/segments.js";
import type { Weight } from "../../model/weights.js";
import { weightsOf } from "../../model/weights.js";
import { type PlacedStep, placedSteps } from "./steps.js";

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
  steps?: PlacedStep[] | null;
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

/** All that is known of a model, or of some of its modules, as plain data. */
export function dump(model: Model, modules: SpirvModule[] = model.modules): Dump {
  const { container, partial } = model;
  return {
    ...{ container, partial, segments: segmentsOf(model) },
    ...(container === "pte" && { steps: placedSteps(model) }),
    modules: modules.map((module) => ({
      ...module.toJSON(),
      graphs: module.graphs.map((graph) => ({
        ...graph,
        operations: graph.operations.map((each) => ({ ...each, attributes: attributesOf(module, each.id) })),
      })),
      weights: weightsOf(module),
    })),
  };
}
