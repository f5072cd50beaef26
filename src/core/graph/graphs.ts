import { addTo, cached, distinct } from "../base/collections.js";
import { LazyList, type WithLazy } from "../base/lazy-list.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import type { BindingName } from "../containers/found.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { firstLayer, type GraphNames, rawNames } from "./graph-names.js";
import { NamedTensors } from "./named-tensors.js";
import { Interfaces, producerOfValue } from "./ports.js";
import type { TensorType, TensorTypes } from "./tensor-types.js";
import type { Graph, GraphConstant, Operation, OperationInput } from "./types.js";

const MOST_RESULTS = 64;

/** The rows that a graph's lists are made from. */
interface GraphRows {
  body: Body;
  constants: number[];
  operations: number[];
  /** As `NamedTensors` has them. */
  tensors: number[];
}

export function constantAt(code: IndexedCode, types: TensorTypes, row: number): GraphConstant {
  const constantId = code.opcode(row) === Op.GraphConstantARM ? code.word(row, 3) : null;
  return { id: code.ids[row], constantId, ...types.of(row) };
}

/** Finds the rows of each graph's parts, and makes any one of them. */
class GraphReader {
  readonly graphs: GraphRows[];
  readonly tensors: NamedTensors;
  readonly types: TensorTypes;
  /** By the row of a constant: the positions of the graphs that use it. */
  private readonly users = new Map<number, number[]>();
  private readonly resultsByType = new Map<number, TensorType[]>();

  constructor(
    private readonly code: IndexedCode,
    private readonly names: GraphNames,
    private readonly interfaces: Interfaces,
  ) {
    this.types = interfaces.types;
    this.tensors = new NamedTensors(code, this.types);
    this.graphs = code.bodies.filter(({ kind }) => kind === "graph").map((body, at) => this.rowsOf(body, at));
    const byBody = new Map(this.graphs.map(({ body }, at) => [body as Body | undefined, at]));
    for (const record of this.tensors.firstRecords) {
      const row = this.tensors.rowOf(record);
      const home = byBody.get(code.bodyAt(row));
      for (const graph of home === undefined ? (this.users.get(row) ?? [0]) : [home])
        this.graphs[graph].tensors.push(record);
    }
  }

  head(body: Body): Pick<Graph, "id" | "entryPoints" | "names" | "inputs" | "outputs"> {
    const { id } = body;
    const names = rawNames(this.names.of(id, Tag.DebugGraph));
    return { id, entryPoints: this.interfaces.entryPointNames(id), names, ...this.interfaces.portsOf(body) };
  }

  operation(row: number): Operation {
    const { code } = this;
    const id = code.ids[row];
    const names = this.names.of(id, Tag.DebugOperation);
    const inputs: OperationInput[] = [];
    this.forEachInput(row, (value, operand) => {
      const { from, index } = producerOfValue(code, value);
      inputs.push({ operand, from, index });
    });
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

  layers(operations: number[]): [name: string, ids: number[]][] {
    const layers = new Map<string, number[]>();
    for (const id of operations.map((row) => this.code.ids[row]))
      for (const layer of distinct(this.names.of(id, Tag.DebugOperation).map((name) => name.layer)))
        if (layer !== null) addTo(layers, layer, id);
    return [...layers];
  }

  private rowsOf(body: Body, graph: number): GraphRows {
    const { code, users } = this;
    const [constants, operations, tensors] = [[], [], []] as number[][];
    const noteUse = (value: number): void => {
      const row = code.opcode(value) === Op.CompositeExtract ? code.operandRow(value, 3) : value;
      if (row < 0 || code.graphAt(row) || users.get(row)?.at(-1) === graph) return;
      addTo(users, row, graph);
      constants.push(row);
    };
    for (let row = body.start + 1; row < body.end; row++) {
      if (code.isExecutable(row)) {
        operations.push(row);
        this.forEachInput(row, noteUse);
      } else if (code.opcode(row) === Op.GraphSetOutputARM) noteUse(code.operandRow(row, 1));
    }
    return { body, constants, operations, tensors };
  }

  /** Visits the row of each operand that is a tensor, or several. */
  private forEachInput(row: number, visit: (value: number, operand: string | null) => void): void {
    const { code, types } = this;
    const operands = code.layoutOf(row)?.operands ?? [];
    for (const [at, id] of code.words(row, FIRST_OPERAND).entries()) {
      const operand = operands[Math.min(at, operands.length - 1)];
      const value = operand?.literal ? -1 : code.rowOf(id);
      const type = code.typeRow(value);
      if (types.isTensor(type) || types.isCompositeOfTensors(type)) visit(value, operand?.name ?? null);
    }
  }

  private results(row: number): TensorType[] {
    const { code, types } = this;
    return cached(this.resultsByType, code.typeRow(row), (type) => {
      if (!types.isCompositeOfTensors(type)) return types.isTensor(type) ? [types.of(row)] : [];
      const length = Math.min(types.memberCount(type) ?? 0, MOST_RESULTS);
      return Array.from({ length }, (_, index) => types.of(row, index));
    });
  }
}

/** A graph whose long lists are made as they are read. */
export type ListedGraph = WithLazy<Graph, "constants" | "operations" | "tensors" | "layers">;

export function readGraphs(code: IndexedCode, names: GraphNames, bindingNames: BindingName[]): ListedGraph[] {
  if (!code.has(Tag.Graph)) return [];
  const reader = new GraphReader(code, names, new Interfaces(code, bindingNames));
  return reader.graphs.map(({ body, constants, operations, tensors }) => ({
    ...reader.head(body),
    constants: LazyList.from(constants, (row) => constantAt(code, reader.types, row)),
    operations: LazyList.from(operations, (row) => reader.operation(row)),
    tensors: LazyList.from(tensors, (record) => reader.tensors.at(record)),
    layers: LazyList.from(reader.layers(operations), ([name, ids]) => ({ name, ids: [...ids] })),
  }));
}
