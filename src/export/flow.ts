import { Column, cached, NO_WORDS } from "../base/collections.js";
import { LazyList } from "../base/lazy-list.js";
import type { TensorType } from "../graph/tensor-types.js";
import type { Graph, Operation, Port } from "../graph/types.js";
import type { ListedGraph } from "../model/lists.js";
import { nameText, tensorText } from "../text/describe.js";
import { PairTable } from "./pair-table.js";
import { LONG_TEXT } from "./text-table.js";

const OUTPUT = "output ";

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

/** Positions in a list, by an id and a member of it. The last that is set counts. */
class Positions {
  private readonly keys = new PairTable();
  private readonly positions = new Column(NO_WORDS);

  constructor(expected: number) {
    this.keys.reserve(expected);
    this.positions.reserve(expected);
  }

  set(id: number, member: number, position: number): void {
    const key = this.keys.add(id | 0, member | 0);
    if (key === this.positions.length) this.positions.push(position);
    else this.positions.data[key] = position;
  }

  /** -1 if none was set. */
  of(id: number, member: number): number {
    const key = this.keys.find(id | 0, member | 0);
    return key < 0 ? -1 : this.positions.data[key];
  }
}

/** `flowOf`, with each node and edge made as it is read. */
export class Flow {
  readonly nodes: LazyList<FlowNode>;
  private readonly tensors: Positions;
  private readonly sources: Positions;
  /** By node: its results as text. Nodes with equal results share a list. */
  private readonly results: string[][] = [];
  private readonly resultLists = new Map<string, string[]>();
  /** The tensor name of each port, by its id, and those of them that do not just repeat another name. */
  private readonly portNames = new Map<number, string>();
  private readonly ownNames: Set<string>;

  constructor(private readonly graph: Graph | ListedGraph) {
    const { inputs, operations, outputs, tensors } = graph;
    this.tensors = new Positions(tensors.length);
    this.sources = new Positions(inputs.length + operations.length);
    let position = 0;
    for (const { id, index } of tensors) this.tensors.set(id, index ?? 0, position++);
    for (const { id } of [...inputs, ...outputs]) cached(this.portNames, id, () => this.tensorName(id, 0) ?? "");
    this.ownNames = new Set([...this.portNames.values()].filter(Boolean));

    // The converter gives an input its graph's name, and an output its operator's. Neither says which port it is.
    const longNames = new Set<string>();
    const ruleOut = (name: string): void => {
      if (this.ownNames.size === 0 || longNames.has(name)) return;
      if (name.length > LONG_TEXT) longNames.add(name);
      this.ownNames.delete(nameText(name));
    };
    graph.names.forEach(ruleOut);
    for (const input of inputs) this.addSource(input.id, [input]);
    for (const { id, results, names } of operations) {
      this.addSource(id, results);
      names.forEach(ruleOut);
    }
    this.nodes = new LazyList(this.results.length + outputs.length, (at) => this.nodeAt(at));
  }

  /** Of an input or an operator. */
  positionOf(id: number): number {
    return this.sources.of(id, 0);
  }

  edgesInto({ key, kind, operation }: FlowNode): FlowEdge[] {
    const { inputs, outputs } = this.graph;
    const taken = kind === "output" ? [outputs[Number(key.slice(OUTPUT.length))]] : (operation?.inputs ?? []);
    const edges: FlowEdge[] = [];
    for (const [input, { from, index }] of taken.entries()) {
      const source = this.positionOf(from);
      const result = source < inputs.length ? 0 : (index ?? 0);
      if (source >= 0)
        edges.push({ from: `${from}`, to: key, result, input, label: this.results[source][result] ?? "" });
    }
    return edges;
  }

  private addSource(id: number, results: TensorType[]): void {
    const texts = results.map(tensorText);
    this.sources.set(id, 0, this.results.length);
    this.results.push(cached(this.resultLists, texts.join(), () => texts));
  }

  private tensorName(id: number, member: number): string | null {
    const position = this.tensors.of(id, member);
    return position < 0 ? null : nameText(this.graph.tensors.at(position)?.names[0] ?? "");
  }

  private portLabel(kind: string, { id, name, position }: Port): string {
    const own = this.portNames.get(id) ?? "";
    return (this.ownNames.has(own) && own) || name || `${kind} ${position ?? ""}`;
  }

  private nodeAt(at: number): FlowNode {
    const { inputs, operations, outputs } = this.graph;
    if (at >= this.results.length) {
      const output = at - this.results.length;
      return this.node("output", OUTPUT + output, outputs[output].id, this.portLabel("output", outputs[output]), []);
    }
    const results = this.results[at].slice();
    if (at < inputs.length)
      return this.node("input", `${inputs[at].id}`, inputs[at].id, this.portLabel("input", inputs[at]), results);
    const operation = operations.at(at - inputs.length) as Operation;
    return this.node("operation", `${operation.id}`, operation.id, operation.op, results, operation);
  }

  private node(
    kind: FlowNode["kind"],
    key: string,
    id: number,
    label: string,
    results: string[],
    operation: Operation | null = null,
  ): FlowNode {
    const tensorNames = results.map((_, member) => this.tensorName(id, member));
    return { key, kind, id, label, operation, layer: operation?.layer ?? null, results, tensorNames };
  }
}

/** A graph's data flow as nodes and edges, for drawing. Constants are left out, as they would bury the picture. */
export function flowOf(graph: Graph): {
  /** Inputs, then operators, then outputs. */
  nodes: FlowNode[];
  /** In the order of the nodes that take them. */
  edges: FlowEdge[];
} {
  const flow = new Flow(graph);
  const nodes = [...flow.nodes];
  return { nodes, edges: nodes.flatMap((node) => flow.edgesInto(node)) };
}
