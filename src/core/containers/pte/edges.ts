// What lies between a delegate and its method's inputs and outputs.
import type { Quantization, StepTensor } from "../found.js";
import type { Value } from "./values.js";

export interface Call {
  /** Null for a delegate. */
  op: string | null;
  /** Values: what it takes, then what it gives. */
  args: number[];
}

const QUANTIZE = "quantized_decomposed::quantize_per_tensor";
const DEQUANTIZE = "quantized_decomposed::dequantize_per_tensor";
/** They change a tensor's type or its order in memory, and not its values. */
const COPIES = ["dim_order_ops::_to_dim_order_copy", "dim_order_ops::_clone_dim_order", "aten::_to_copy"];

/** Follows the tensors of one method through the CPU operators that only convert them. */
export class Edges {
  /** By the value that it gives, and by the value that it takes. */
  private readonly into = new Map<number, Call>();
  private readonly outOf = new Map<number, Call>();
  private readonly inputs: number[];
  private readonly outputs: number[];

  constructor(
    private readonly values: Value[],
    calls: Call[],
    ports: { inputs: number[]; outputs: number[] },
  ) {
    [this.inputs, this.outputs] = [ports.inputs, ports.outputs].map((each) => each.filter((at) => values[at]?.tensor));
    for (const call of calls) {
      const isCopy = COPIES.includes(call.op ?? "");
      if (isCopy || call.op === QUANTIZE) this.into.set(call.args[call.args.length - 1], call);
      if (isCopy || call.op === DEQUANTIZE) this.outOf.set(call.args[0], call);
    }
  }

  describe(value: number, isOutput: boolean): StepTensor[] {
    const tensor = this.values[value]?.tensor;
    const [links, ports] = isOutput ? [this.outOf, this.outputs] : [this.into, this.inputs];
    let quantization: Quantization | null = null;
    let position = -1;
    const chain = new Set([value]);
    for (const at of chain) {
      position = ports.indexOf(at);
      const call = position < 0 && links.get(at);
      if (!call) break;
      if (!COPIES.includes(call.op ?? "")) {
        const [scale, zeroPoint, min, max] = [1, 2, 3, 4].map(
          (arg) => this.values[call.args[arg]]?.number ?? Number.NaN,
        );
        if (quantization || !(scale > 0) || Number.isNaN(zeroPoint + min + max)) break;
        quantization = { scale, zeroPoint, min, max };
      }
      chain.add(call.args[isOutput ? call.args.length - 1 : 0]);
    }
    return tensor ? [{ ...tensor, quantization, position: position < 0 ? null : position }] : [];
  }
}
