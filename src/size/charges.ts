// One measure of `size`, instruction by instruction, for the formats that `profile` has.

import { NO_NAME } from "../export/name-column.js";
import { operatorCosts } from "../model/operators.js";
import type { Charges } from "../profile/costs.js";
import type { Operators } from "../profile/operators.js";
import type { Measure } from "./figures.js";
import { bytesAt } from "./tally.js";

function ofShader(operators: Operators, measure: Measure): Charges {
  const { module } = operators;
  const { code } = module;
  const forEach: Charges["forEach"] = (visit) => {
    for (const { start, end } of measure === "bytes" || measure === "instructions" ? code.bodies : [])
      for (let row = start; row < end; row++)
        if (!code.isDebug(row) && !code.isRestored(row))
          visit(measure === "bytes" ? bytesAt(module, row) : 1, [row], NO_NAME);
  };
  return { operators, forEach };
}

/** `charged` has the keys of the weights that earlier modules use. */
function ofGraphs(operators: Operators, measure: Measure, charged: Set<number>): Charges {
  const { module } = operators;
  const costs = operatorCosts(module);
  const { rows, weights, weightStarts, weightUses } = costs;
  const newWeightBytes = (operator: number): number => {
    let bytes = 0;
    for (const weight of weightUses.subarray(weightStarts[operator], weightStarts[operator + 1])) {
      if (!charged.has(weights.keys[weight])) bytes += weights.bytes[weight];
      charged.add(weights.keys[weight]);
    }
    return bytes;
  };
  const amounts =
    measure === "macs" || measure === "activationBytes"
      ? costs[measure]
      : Float64Array.from(rows, (row, at) =>
          measure === "weightBytes" ? newWeightBytes(at) : measure === "bytes" ? bytesAt(module, row) : 1,
        );
  const forEach: Charges["forEach"] = (visit) => {
    for (let at = 0; at < rows.length; at++)
      if (amounts[at] > 0 && amounts[at] < Infinity) visit(amounts[at], [rows[at]], NO_NAME);
  };
  return { operators, forEach };
}

/** What is unknown or 0 is left out, and so is all of a shader but its functions. A shared weight goes to its first user. */
export function chargesOf(modules: Operators[], measure: Measure): Charges[] {
  const charged = new Set<number>();
  return modules.map((each) => (each.graphs.length > 0 ? ofGraphs(each, measure, charged) : ofShader(each, measure)));
}
