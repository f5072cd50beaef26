import { memoized } from "../../core/base/collections.js";
import type { TensorType } from "../../core/graph/tensor-types.js";
import type { Graph, Operation, Port } from "../../core/graph/types.js";
import { nameText, tensorText } from "../text/describe.js";

/** An input, operator or output of a graph. */
export interface FlowNode {
  /** The id, or `output N` for an output, which has none of its own. */
  key: string;
  /** Which of those it is. */
  kind: "input" | "operation" | "output";
  /** The id of its value. */
  id: number;
  /** An operator's type, or a port's name. */
  label: string;
  /** An operator's layer. */
  layer: string | null;
  /** Null for an input or an output. */
  operation: Operation | null;
  /** The shape and element type of each result, as text. */
  results: string[];
  /** The name of each result. */
  tensorNames: (string | null)[];
}

/** A tensor that flows from one node to another. */
export interface FlowEdge {
  /** The key of the node that gives it. */
  from: string;
  /** The key of the node that takes it. */
  to: string;
  /** Which result of `from`, and which input of `to`. */
  result: number;
  /** Which input of `to`. */
  input: number;
  /** Its shape and element type, as text. */
  label: string;
}

/** A graph's data flow as nodes and edges, for drawing. Constants are left out, as they would bury the picture. */
export function flowOf(graph: Graph): {
  /** Inputs, then operators, then outputs. */
  nodes: FlowNode[];
  /** In the order of the nodes that take them. */
  edges: FlowEdge[];
} {
  const { inputs, operations, outputs } = graph;
  const textOf = memoized(nameText);
  const tensors = new Map(graph.tensors.map(({ id, index, names }) => [`${id} ${index ?? 0}`, textOf(names[0] ?? "")]));
  // The converter gives an input its graph's name, and an output its operator's. Neither says which port it is.
  const otherNames = new Set([graph, ...operations].flatMap(({ names }) => names.map(textOf)));
  const portLabel = (kind: string, { id, name, position }: Port): string => {
    const own = tensors.get(`${id} 0`) ?? "";
    return (!otherNames.has(own) && own) || name || `${kind} ${position ?? ""}`;
  };
  const node = (
    kind: FlowNode["kind"],
    id: number,
    label: string,
    types: TensorType[],
    operation: Operation | null = null,
  ): FlowNode => ({
    ...{ key: `${id}`, kind, id, label, operation, layer: operation?.layer ?? null },
    results: types.map(tensorText),
    tensorNames: types.map((_, member) => tensors.get(`${id} ${member}`) ?? null),
  });
  const sources = [
    ...inputs.map((port) => node("input", port.id, portLabel("input", port), [port])),
    ...operations.map((each) => node("operation", each.id, each.op, each.results, each)),
  ];
  const sinks = outputs.map((port, at) => ({
    ...node("output", port.id, portLabel("output", port), []),
    key: `output ${at}`,
  }));
  const byId = new Map(sources.map((source) => [source.id, source]));
  const edgesInto = ({ key }: FlowNode, taken: { from: number; index: number | null }[]): FlowEdge[] =>
    taken.flatMap(({ from, index }, input) => {
      const source = byId.get(from);
      const result = source?.kind === "input" ? 0 : (index ?? 0);
      return source ? { from: source.key, to: key, result, input, label: source.results[result] ?? "" } : [];
    });
  const edges = [
    ...sources.flatMap((source) => edgesInto(source, source.operation?.inputs ?? [])),
    ...sinks.flatMap((sink, at) => edgesInto(sink, [outputs[at]])),
  ];
  return { nodes: [...sources, ...sinks], edges };
}
