import { sum } from "../core/base/collections.js";
import { TensorTypes, type TensorValue } from "../core/graph/tensor-types.js";
import type { GraphOutline } from "../core/graph/types.js";
import { hashesIn, type ModuleHashes } from "../symbols/sidecar/module-hashes.js";
import { listGraphs } from "./lists.js";
import type { SpirvModule } from "./module.js";

/** A module's graphs in brief: ports and counts. */
export function graphOutlines(module: SpirvModule): GraphOutline[] {
  return listGraphs(module).map(({ id, entryPoints, names, inputs, outputs, operations, layers }) => ({
    ...{ id, entryPoints, names, inputs, outputs },
    operations: operations.length,
    layers: layers.length,
    namedOperations: new Set([...layers].flatMap(({ ids }) => ids)).size,
  }));
}

/** The operators of a module's graphs, counted. */
export interface OperatorCounts {
  /** How many there are. */
  total: number;
  /** Those that are in a layer. */
  named: number;
}

/** How many operators a module's graphs have, and how many of them are in a layer. */
export function countOperators(module: SpirvModule): OperatorCounts {
  const graphs = graphOutlines(module);
  return { total: sum(graphs.map((each) => each.operations)), named: sum(graphs.map((each) => each.namedOperations)) };
}

/** A module's variables, counted. */
export interface VariableCounts {
  /** How many there are. */
  total: number;
  /** Those with a piece that is not optimised out. */
  held: number;
}

/** How many `variables` a module has, and how many of them some id holds. */
export function countVariables(module: SpirvModule): VariableCounts {
  const { variables } = module.resolver;
  const held = variables.filter(({ pieces }) => pieces.some((piece) => !piece.optimizedOut));
  return { total: variables.length, held: held.length };
}

/** The instructions of a module's functions that do work, counted. */
export interface LineCounts {
  /** How many there are. */
  total: number;
  /** Those that have a line. */
  withLine: number;
}

/** How many instructions of a module's functions do work, and how many of those have a line. */
export function countLines(module: SpirvModule): LineCounts {
  const { code } = module;
  const counts = { total: 0, withLine: 0 };
  for (const { kind, start, end } of code.bodies) {
    for (let row = start; kind === "function" && row < end; row++) {
      if (!code.isExecutable(row)) continue;
      counts.total++;
      if (module.lineOf(row)) counts.withLine++;
    }
  }
  return counts;
}

/** Whether any of a module's `sources` has text. */
export function hasSourceText(module: SpirvModule): boolean {
  return module.resolver.shader.sources.hasText();
}

/** The tensor or tensors that an id's value is; undefined if it is neither. */
export function tensorValue(module: SpirvModule, id: number): TensorValue | undefined {
  const { code } = module.resolver;
  const types = new TensorTypes(code);
  const type = code.typeRow(code.rowOf(id));
  if (types.isTensor(type)) return { kind: "tensor", ...types.of(code.rowOf(id)) };
  return types.isCompositeOfTensors(type) ? { kind: "composite", count: types.memberCount(type) } : undefined;
}

/** Null unless the module is whole, and was decoded with the option `hashes` or `store`. */
export function hashesOf(module: SpirvModule): ModuleHashes | null {
  return module.partial ? null : hashesIn(module.parts.found.hash);
}
