import type { Graph, Operation, TensorType } from "../index.js";
import { nameText, tensorText } from "./describe.js";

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
  const tensorNames = new Map(graph.tensors.map(({ id, index, names }) => [`${id} ${index ?? 0}`, nameText(names[0])]));
  // The converter gives an input its graph's name, and an output its operator's. Neither says which port it is.
  const inherited = new Set([...graph.names, ...graph.operations.flatMap(({ names }) => names)].map(nameText));
  const node = (
    kind: FlowNode["kind"],
    key: string,
    id: number,
    label: string,
    results: TensorType[],
    operation: Operation | null = null,
  ): FlowNode => ({
    key,
    kind,
    id,
    label,
    operation,
    layer: operation?.layer ?? null,
    results: results.map(tensorText),
    tensorNames: results.map((_, at) => tensorNames.get(`${id} ${at}`) ?? null),
  });
  const portLabel = (kind: string, { id, name, position }: Graph["inputs"][number]): string => {
    const own = tensorNames.get(`${id} 0`) ?? "";
    return (!inherited.has(own) && own) || name || `${kind} ${position ?? ""}`;
  };
  const nodes = [
    ...graph.inputs.map((input) => node("input", `${input.id}`, input.id, portLabel("input", input), [input])),
    ...graph.operations.map((each) => node("operation", `${each.id}`, each.id, each.op, each.results, each)),
    ...graph.outputs.map((output, at) => node("output", `output ${at}`, output.id, portLabel("output", output), [])),
  ];

  const byKey = new Map(nodes.map((each) => [each.key, each]));
  const edges: FlowEdge[] = [];
  const connect = ({ from, index }: { from: number; index: number | null }, to: string, input: number): void => {
    const source = byKey.get(`${from}`);
    const result = source?.kind === "input" ? 0 : (index ?? 0);
    if (source) edges.push({ from: source.key, to, result, input, label: source.results[result] ?? "" });
  };
  for (const { id, inputs } of graph.operations)
    for (const [at, input] of inputs.entries()) connect(input, `${id}`, at);
  for (const [at, output] of graph.outputs.entries()) connect(output, `output ${at}`, 0);
  return { nodes, edges };
}
