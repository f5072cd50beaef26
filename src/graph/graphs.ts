import { addTo, Column, cached, distinct, NO_WORDS } from "../base/collections.js";
import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { firstLayer, type GraphNames, rawNames } from "./graph-names.js";
import { NamedTensors } from "./named-tensors.js";
import { type Interfaces, producerOfValue } from "./ports.js";
import type { TensorType, TensorTypes } from "./tensor-types.js";
import type { Graph, GraphConstant, Operation, OperationInput } from "./types.js";

const MOST_RESULTS = 64;

/** The rows that a graph's lists are made from. */
export interface GraphRows {
  body: Body;
  constants: Column<Uint32Array>;
  operations: Column<Uint32Array>;
  /** As `NamedTensors` has them. */
  tensors: Column<Uint32Array>;
}

const enum Value {
  Unread,
  Tensors,
  Other,
}

export function constantAt(code: IndexedCode, types: TensorTypes, row: number): GraphConstant {
  const constantId = code.opcode(row) === Op.GraphConstantARM ? code.word(row, 3) : null;
  return { id: code.ids[row], constantId, ...types.of(row) };
}

/** Finds the rows of each graph's parts, and makes any one of them. */
export class GraphReader {
  readonly graphs: GraphRows[];
  readonly tensors: NamedTensors;
  readonly types: TensorTypes;
  /** A `Value` for each row. */
  private readonly values: Uint8Array;
  /** By the row of a constant: 1 + the first graph that uses it, and any others. */
  private readonly firstUsers: Uint32Array;
  private readonly laterUsers = new Map<number, number[]>();
  private readonly resultsByType = new Map<number, TensorType[]>();

  constructor(
    private readonly code: IndexedCode,
    private readonly names: GraphNames,
    private readonly interfaces: Interfaces,
  ) {
    this.types = interfaces.types;
    this.tensors = new NamedTensors(code, this.types);
    this.values = allocate(Uint8Array, code.count);
    this.firstUsers = allocate(Uint32Array, code.count);
    this.graphs = code.bodies.filter(({ kind }) => kind === "graph").map((body, at) => this.rowsOf(body, at));
    const byBody = new Map(this.graphs.map(({ body }, at) => [body as Body | undefined, at]));
    for (const record of this.tensors.firstRecords) {
      const row = this.tensors.rowOf(record);
      const first = byBody.get(code.bodyAt(row)) ?? Math.max(this.firstUsers[row] - 1, 0);
      for (const graph of [first, ...(this.laterUsers.get(row) ?? [])]) this.graphs[graph].tensors.push(record);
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

  private rowsOf(body: Body, graph: number): GraphRows {
    const { code, firstUsers, laterUsers } = this;
    const [constants, operations, tensors] = [0, 1, 2].map(() => new Column(NO_WORDS));
    const noteUse = (value: number): void => {
      const row = code.opcode(value) === Op.CompositeExtract ? code.operandRow(value, 3) : value;
      if (row < 0 || firstUsers[row] === graph + 1 || code.graphAt(row) || laterUsers.get(row)?.at(-1) === graph)
        return;
      if (firstUsers[row] === 0) firstUsers[row] = graph + 1;
      else addTo(laterUsers, row, graph);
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
    const { code, types, values } = this;
    const operands = code.layoutOf(row)?.operands ?? [];
    const start = code.seek(row);
    const { page } = code;
    for (let word = FIRST_OPERAND, length = page[start] >>> 16; word < length; word++) {
      const operand = operands[Math.min(word - FIRST_OPERAND, operands.length - 1)];
      const value = operand?.literal ? -1 : code.rowOf(page[start + word]);
      if (value < 0) continue;
      if (values[value] === Value.Unread) {
        const type = code.typeRow(value);
        values[value] = types.isTensor(type) || types.isCompositeOfTensors(type) ? Value.Tensors : Value.Other;
      }
      if (values[value] === Value.Tensors) visit(value, operand?.name ?? null);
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

export function buildGraphs(code: IndexedCode, names: GraphNames, interfaces: Interfaces): Graph[] {
  const reader = new GraphReader(code, names, interfaces);
  return reader.graphs.map(({ body, constants, operations, tensors }) => {
    const layers = new Map<string, number[]>();
    for (const row of operations.view()) {
      const id = code.ids[row];
      for (const layer of distinct(names.of(id, Tag.DebugOperation).map((name) => name.layer)))
        if (layer !== null) addTo(layers, layer, id);
    }
    return {
      ...reader.head(body),
      constants: Array.from(constants.view(), (row) => constantAt(code, reader.types, row)),
      operations: Array.from(operations.view(), (row) => reader.operation(row)),
      tensors: Array.from(tensors.view(), (record) => reader.tensors.at(record)),
      layers: Array.from(layers, ([name, ids]) => ({ name, ids })),
    };
  });
}
