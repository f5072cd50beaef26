// A graph does not say which integer stands for 0 in a tensor, but the operators on either side of it do.
import type { Graph, Operation } from "../../../core/graph/types.js";
import type { SpirvModule } from "../../../model/module.js";
import { attributesOf } from "../../../model/operators.js";
import { usersByProducer } from "./layers.js";

/** Their results are some of their first input's values. */
const KEEP_VALUES = new Set(
  "RESHAPE TRANSPOSE SLICE REVERSE TILE CONCAT PAD CLAMP MAX_POOL2D REDUCE_MAX REDUCE_MIN GATHER RESIZE".split(" "),
);

const KEPT_OPERAND = /^(input1?|values)$/;

export interface Encoding {
  /** Null if no operator says. */
  zeroPoint: number | null;
  /** TOSA's types have no sign, so results are saved as signed. */
  isUnsigned: boolean;
}

const UNKNOWN: Encoding = { zeroPoint: null, isUnsigned: false };

/** A pool with one zero point for both sides gives the same values whatever that is, and ExecuTorch may write a wrong one. */
function keepsEncoding(module: SpirvModule, { id, op, inputs }: Operation): boolean {
  // So does the division after a bilinear resize.
  const isAfterResize = op === "RESCALE" && module.code.opName(module.code.rowOf(inputs[0]?.from ?? 0)) === "RESIZE";
  if (op !== "AVG_POOL2D" && !isAfterResize) return KEEP_VALUES.has(op);
  const { input_zp: input, output_zp: output } = attributesOf(module, id);
  return `${input}` === `${output}`;
}

/** By operator id. */
export function encodingsOf(module: SpirvModule, graph: Graph): Map<number, Encoding> {
  const stated = ({ id }: Operation, side: string): Encoding | undefined => {
    const attributes = attributesOf(module, id);
    const [zeroPoint] = [attributes[`${side}_zp`]].flat();
    return typeof zeroPoint === "number"
      ? { zeroPoint, isUnsigned: attributes[`${side}_unsigned`] === true }
      : undefined;
  };
  const known = new Map<number, Encoding | undefined>();
  for (const operation of graph.operations) {
    const { id, inputs } = operation;
    known.set(
      id,
      keepsEncoding(module, operation)
        ? known.get(inputs.find(({ operand }) => KEPT_OPERAND.test(operand ?? ""))?.from ?? 0)
        : stated(operation, "output"),
    );
  }
  const users = usersByProducer(graph);
  for (const { id } of graph.operations.toReversed()) {
    for (const user of users.get(id) ?? []) {
      const side = user.inputs.find(({ from }) => from === id)?.operand ?? "";
      known.set(
        id,
        known.get(id) ??
          (keepsEncoding(module, user) && KEPT_OPERAND.test(side) ? known.get(user.id) : stated(user, side)),
      );
    }
  }
  return new Map(Array.from(known, ([id, encoding]) => [id, encoding ?? UNKNOWN]));
}
