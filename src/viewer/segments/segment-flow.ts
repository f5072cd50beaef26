import type { Port } from "../../core/graph/types.js";
import type { Segment, SegmentPort } from "../../model/segments.js";
import { segmentsOf } from "../../model/segments.js";
import type { Address } from "../address.js";
import type { Part } from "../files/open-model.js";
import { runOrder, type Slot } from "./run-order.js";

/** A tensor that one segment writes and a later one reads. They are positions in the run. */
export interface Handover {
  from: number;
  to: number;
  output: SegmentPort;
  input: SegmentPort;
}

const isAt = (port: Port, { set, binding }: SegmentPort): boolean =>
  port.binding === binding && (set === null || (port.set ?? 0) === set);

/** A model's segments in run order, and how they connect. */
export class SegmentFlow {
  readonly segments: Segment[];
  readonly slots: Slot[];
  readonly handovers: Handover[] = [];

  /** `here` is the part that is shown. */
  constructor(private readonly here: Part) {
    this.segments = segmentsOf(here.owner.model);
    this.slots = runOrder(this.segments, here.owner.model.steps ?? []);
    const writers = new Map<string, { from: number; output: SegmentPort }>();
    for (const [to, { vgf, method, delegate, inputs, outputs }] of this.segments.entries()) {
      const keyOf = ({ storage }: SegmentPort): string => `${vgf} ${delegate} ${storage} ${method}`;
      for (const input of inputs) {
        const writer = writers.get(keyOf(input));
        if (writer) this.handovers.push({ ...writer, to, input });
      }
      for (const output of outputs) writers.set(keyOf(output), { from: to, output });
    }
  }

  isHere(position: number): boolean {
    return this.segments[position].module === this.here.module.index;
  }

  nameOf(position: number): string {
    const { name, moduleName } = this.segments[position];
    return moduleName ?? name ?? `segment ${position}`;
  }

  /** Undefined for a segment that has no SPIR-V. */
  partOf(position: number): Part | undefined {
    const { module, entryPoint } = this.segments[position];
    const parts = this.here.owner.parts.filter((part) => part.module.index === module);
    return parts.find(({ graph }) => graph?.entryPoints.includes(entryPoint ?? "")) ?? parts[0];
  }

  /** Where a segment is shown, with one of its tensors selected. */
  addressOf(position: number, tensor?: SegmentPort): Address | undefined {
    const { inputs } = this.segments[position];
    const part = this.partOf(position);
    const graph = part?.graph;
    const input = tensor && inputs.includes(tensor) && graph?.inputs.find((port) => isAt(port, tensor));
    const output = tensor && !input ? (graph?.outputs.findIndex((port) => isAt(port, tensor)) ?? -1) : -1;
    const at = input ? `${input.id}` : output >= 0 ? `output:${output}` : undefined;
    return part && { ...part.address, at, q: undefined, cost: undefined };
  }

  /** The segments that write an input of the graph that is shown, or that read an output, and their side of it. */
  across(port: Port, isInput: boolean): [position: number, tensor: SegmentPort][] {
    return this.handovers.flatMap(({ from, to, output, input }): [number, SegmentPort][] => {
      if (isInput) return this.isHere(to) && isAt(port, input) ? [[from, output]] : [];
      return this.isHere(from) && isAt(port, output) ? [[to, input]] : [];
    });
  }
}
