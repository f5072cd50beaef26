// Which operator of a graph gives each recorded layer's result.
import { groupBy } from "../../../core/base/collections.js";
import { parseName } from "../../../core/graph/names.js";
import type { Graph, Operation } from "../../../core/graph/types.js";
import { type Layer, MOVES } from "./layers.js";
import type { RecordedLayer, Recording } from "./recording.js";

/** An operator's name traces it back through each graph that it was in. An id may have been an earlier graph's too, so the latest counts. */
function tracedLayer({ names }: Operation, { graph, byNode }: Recording): RecordedLayer | undefined {
  const part = parseName(names.find(Boolean) ?? "").parts.find(({ kind }) => kind === "executorch");
  const trace: unknown = part && JSON.parse(part.text).torch_info?.node_trace;
  return Array.isArray(trace) ? byNode.get(trace.find((node) => node?.graph_id === graph)?.name) : undefined;
}

/** By operator id. A lookup table has no trace, and is the one user of its input that has no operator yet. */
function layersByOperator({ operations }: Graph, recording: Recording): Map<number, RecordedLayer | undefined> {
  const layers = new Map(operations.map((operation) => [operation.id, tracedLayer(operation, recording)]));
  const traced = new Set(layers.values());
  for (const { id, op, inputs } of operations.filter((each) => !layers.get(each.id))) {
    const source = layers.get(inputs[0]?.from);
    const users = recording.layers.filter((layer) => source && !traced.has(layer) && layer.inputs.includes(source));
    // What follows a table of 16 bits, with no trace, brings its result back to scale.
    if (op !== "TABLE") layers.set(id, op === "RESCALE" && !traced.has(source) ? source : undefined);
    else if (users.length === 1) layers.set(id, users[0]);
  }
  return layers;
}

/** Passes move transposes and reshapes about, so those count only as a graph's outputs, whose order is known. */
export function recordedLayersOf(graph: Graph, recording: Recording): Layer[] {
  const layers = layersByOperator(graph, recording);
  const outputs = new Set(graph.outputs.map(({ id }) => id));
  return [...groupBy(graph.operations, ({ id }) => layers.get(id) ?? null)].flatMap(
    ([{ layer, key, quantization }, own]) => {
      const results = own.filter(({ id, op }) => outputs.has(id) || !MOVES.includes(op));
      const result = results.findLast(({ results: [type] }) => !quantization || type?.elementType !== "int32");
      return result ? { name: layer, key, modules: [], isUnnamed: false, operations: [result] } : [];
    },
  );
}
