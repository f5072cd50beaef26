import { cached } from "../../core/base/collections.js";
import type { SpirvModule } from "../../model/module.js";
import { operatorCosts } from "../../model/operators.js";
import { type Charge, countText, Measure, scaled } from "./measure.js";

const bytesText = (bytes: number): string => scaled(bytes, [" B", " KiB", " MiB", " GiB", " TiB"], 1024);
const known = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** What `size` counts, for the operators at some rows. Those that are unknown come last, and those that are 0 are left out. */
export function sizeMeasures(module: SpirvModule, isWanted: (row: number) => boolean): Measure[] {
  const { rows, macs, activationBytes, weightStarts, weightUses, weights } = operatorCosts(module);
  const operators = [...rows.keys()].filter((at) => isWanted(rows[at]));
  const charges = (amountOf: (at: number) => number): Charge[] =>
    operators.filter((at) => amountOf(at) !== 0).map((at) => ({ value: known(amountOf(at)), rows: [rows[at]] }));
  const byWeight = new Map<number, Charge>();
  for (const at of operators)
    for (const weight of weightUses.subarray(weightStarts[at], weightStarts[at + 1]))
      cached(byWeight, weights.keys[weight], () => ({ value: known(weights.bytes[weight]), rows: [] })).rows.push(
        rows[at],
      );

  const measures = [
    new Measure(
      "Multiply-accumulates",
      "MACs",
      charges((at) => macs[at]),
      countText,
    ),
    new Measure("Weight bytes", "Weights", [...byWeight.values()], bytesText),
    new Measure(
      "Activation bytes",
      "Activations",
      charges((at) => activationBytes[at]),
      bytesText,
    ),
  ];
  const tells = (measure: Measure): boolean => measure.charges.some(({ value }) => value);
  return [...measures.filter(tells), ...measures.filter((each) => !tells(each) && each.charges.length > 0)];
}
