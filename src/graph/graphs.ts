import { addTo, cached, distinct } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND, GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { firstLayer, type GraphNames, rawNames } from "./graph-names.js";
import { type Interfaces, producerOfValue } from "./ports.js";
import type { TensorType, TensorTypes } from "./tensor-types.js";
import type { Graph, Operation, OperationInput, Tensor } from "./types.js";

const MOST_RESULTS = 64;

class GraphBuilder {
  private readonly types: TensorTypes;
  /** For each tensor constant, the graphs that use it. */
  private readonly users = new Map<number, Graph[]>();
  private readonly resultsByType = new Map<number, TensorType[]>();

  constructor(
    private readonly code: IndexedCode,
    private readonly names: GraphNames,
    private readonly interfaces: Interfaces,
  ) {
    this.types = interfaces.types;
  }

  build(): Graph[] {
    const { code } = this;
    const byBody = new Map(code.bodies.filter(({ kind }) => kind === "graph").map((body) => [body, this.graph(body)]));
    const graphs = [...byBody.values()];
    for (const [row, tensor] of this.namedTensors()) {
      const body = code.bodyAt(row);
      const home = body && byBody.get(body);
      for (const graph of home ? [home] : (this.users.get(row) ?? [graphs[0]])) graph.tensors.push(tensor);
    }
    return graphs;
  }

  private graph(body: Body): Graph {
    const { code, interfaces } = this;
    const { id, start, end } = body;
    const graph: Graph = {
      id,
      entryPoints: interfaces.entryPointNames(id),
      names: rawNames(this.names.of(id, Tag.DebugGraph)),
      ...interfaces.portsOf(body),
      constants: [],
      operations: [],
      tensors: [],
      layers: [],
    };
    const layers = new Map<string, number[]>();
    for (let row = start + 1; row < end; row++) {
      if (code.isExecutable(row)) graph.operations.push(this.operation(row, graph, layers));
      else if (code.opcode(row) === Op.GraphSetOutputARM) this.producer(code.operandRow(row, 1), graph);
    }
    graph.layers = Array.from(layers, ([name, ids]) => ({ name, ids }));
    return graph;
  }

  private operation(row: number, graph: Graph, layers: Map<string, number[]>): Operation {
    const { code, types } = this;
    const id = code.ids[row];
    const names = this.names.of(id, Tag.DebugOperation);
    for (const layer of distinct(names.map((name) => name.layer))) if (layer !== null) addTo(layers, layer, id);

    const operands = code.layoutOf(row)?.operands ?? [];
    const inputs: OperationInput[] = [];
    for (let word = FIRST_OPERAND, length = code.length(row); word < length; word++) {
      const operand = operands[Math.min(word - FIRST_OPERAND, operands.length - 1)];
      const value = operand?.literal ? -1 : code.operandRow(row, word);
      const type = code.typeRow(value);
      if (types.isTensor(type) || types.isCompositeOfTensors(type)) {
        const { from, index } = this.producer(value, graph);
        inputs.push({ operand: operand?.name ?? null, from, index });
      }
    }
    const op = code.opName(row);
    return {
      id,
      offset: code.offsetOf(row),
      op,
      names: rawNames(names),
      layer: firstLayer(names),
      inputs,
      results: this.results(row),
    };
  }

  private results(row: number): TensorType[] {
    const { code, types } = this;
    return cached(this.resultsByType, code.typeRow(row), (type) => {
      if (!types.isCompositeOfTensors(type)) return types.isTensor(type) ? [types.of(row)] : [];
      const length = Math.min(types.memberCount(type) ?? 0, MOST_RESULTS);
      return Array.from({ length }, (_, index) => types.of(row, index));
    });
  }

  /** Where a value comes from. A constant is noted as used by the graph. */
  private producer(value: number, graph: Graph): Omit<OperationInput, "operand"> {
    const { code } = this;
    this.noteUse(code.opcode(value) === Op.CompositeExtract ? code.operandRow(value, 3) : value, graph);
    return producerOfValue(code, value);
  }

  private noteUse(row: number, graph: Graph): void {
    if (row < 0 || this.code.graphAt(row) || this.users.get(row)?.at(-1) === graph) return;
    addTo(this.users, row, graph);
    const constantId = this.code.opcode(row) === Op.GraphConstantARM ? this.code.word(row, 3) : null;
    graph.constants.push({ id: this.code.ids[row], constantId, ...this.types.of(row) });
  }

  private namedTensors(): [row: number, tensor: Tensor][] {
    const { code } = this;
    const tensors = new Map<string, [number, Tensor]>();
    for (const record of code.rowsTagged(Tag.DebugTensor)) {
      const row = code.operandRow(record, GraphWord.Subject);
      const name = this.names.ofRecord(record);
      if (row < 0 || !name) continue;
      const index = code.integer(code.word(record, GraphWord.Rest));
      const entry = cached(tensors, `${row} ${index}`, (): [number, Tensor] => [
        row,
        { id: code.ids[row], index, names: [], ...this.types.of(row, index) },
      ]);
      entry[1].names.push(name.raw);
    }
    for (const [, tensor] of tensors.values()) tensor.names = distinct(tensor.names);
    return [...tensors.values()];
  }
}

export function buildGraphs(code: IndexedCode, names: GraphNames, interfaces: Interfaces): Graph[] {
  return new GraphBuilder(code, names, interfaces).build();
}
