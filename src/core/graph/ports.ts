import { addTo } from "../base/collections.js";
import { Decorated } from "../code/decorations.js";
import { interfaceOf } from "../code/entry-points.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import type { BindingName } from "../containers/found.js";
import { Op } from "../grammar/op.generated.js";
import { Tag } from "../grammar/tags.js";
import { TensorTypes } from "./tensor-types.js";
import type { Graph, OperationInput, Port } from "./types.js";

interface EntryPoints {
  names: string[];
  /** The first entry point's variables: inputs, then outputs. */
  variables: Uint32Array;
}

/** The instruction that a value comes from, and which of its results it is. */
export function producerOfValue(code: IndexedCode, value: number): Omit<OperationInput, "operand"> {
  return code.opcode(value) === Op.CompositeExtract
    ? { from: code.word(value, 3), index: code.word(value, 4) }
    : { from: code.ids[value] ?? 0, index: null };
}

/** Follows a graph's inputs and outputs through its entry point to their bindings, and to the VGF's names. */
export class Interfaces {
  readonly types: TensorTypes;
  private readonly entryPoints = new Map<number, EntryPoints>();
  private readonly names = new Map<string, BindingName[]>();

  constructor(
    private readonly code: IndexedCode,
    bindingNames: BindingName[],
  ) {
    this.types = new TensorTypes(code);
    for (const row of code.rowsTagged(Tag.GraphEntryPoint)) {
      const variables = interfaceOf(code, row);
      const entry = this.entryPoints.get(code.word(row, 1)) ?? { names: [], variables };
      entry.names.push(code.literalString(row, 2));
      this.entryPoints.set(code.word(row, 1), entry);
    }
    for (const name of bindingNames) {
      addTo(this.names, `${name.output} ${name.binding}`, name);
      addTo(this.names, `${name.output} ${name.binding} ${name.set}`, name);
    }
  }

  entryPointNames(graph: number): string[] {
    return this.entryPoints.get(graph)?.names ?? [];
  }

  portsOf({ id, start, end }: Body): Pick<Graph, "inputs" | "outputs"> {
    const { code } = this;
    const ports: Pick<Graph, "inputs" | "outputs"> = { inputs: [], outputs: [] };
    const inputCount = code.word(code.operandRow(start, 1), 2);
    for (let row = start + 1; row < end; row++) {
      const opcode = code.tags[row] === Tag.Other ? code.opcode(row) : Op.Nop;
      if (opcode !== Op.GraphInputARM && opcode !== Op.GraphSetOutputARM) continue;
      const output = opcode === Op.GraphSetOutputARM;
      const value = output ? code.word(row, 1) : code.ids[row];
      const position = code.integer(code.word(row, output ? 2 : 3));
      const port = {
        id: value,
        position,
        element: code.integer(code.word(row, output ? 3 : 4)),
        ...this.describe(id, position === null ? null : position + (output ? inputCount : 0), output),
        ...this.types.of(code.rowOf(value)),
      };
      if (output) ports.outputs.push({ ...port, ...producerOfValue(code, code.rowOf(value)) });
      else ports.inputs.push(port);
    }
    return ports;
  }

  /** `slot` counts the graph's inputs, then its outputs. */
  private describe(graph: number, slot: number | null, output: boolean): Pick<Port, "set" | "binding" | "name"> {
    const variable = slot === null ? 0 : (this.entryPoints.get(graph)?.variables[slot] ?? 0);
    const set = this.code.decorations.value(variable, Decorated.DescriptorSet);
    const binding = this.code.decorations.value(variable, Decorated.Binding);
    const anySet = this.names.get(`${output} ${binding}`);
    const names = this.names.get(`${output} ${binding} ${set}`) ?? (anySet?.[0].set === null ? anySet : undefined);
    return { set, binding, name: names?.[0].name ?? null };
  }
}

/** The inputs and outputs of every graph. */
export function allPorts(code: IndexedCode, bindingNames: BindingName[]): Port[] {
  const interfaces = new Interfaces(code, bindingNames);
  const graphs = code.bodies.filter(({ kind }) => kind === "graph");
  return graphs.map((body) => interfaces.portsOf(body)).flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
}
