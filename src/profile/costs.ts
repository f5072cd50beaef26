import { Column } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { SpirvModule } from "../index.js";
import { Operators } from "./operators.js";
import type { ProfileOptions } from "./profile.js";
import { Targets } from "./targets.js";
import { readTimings, type Timings } from "./timings.js";

/** Amounts that are charged to a module's instructions. */
export interface Charges {
  readonly operators: Operators;
  /** `rows` is empty for what belongs to no instruction. `label` is as `Targets.labelOf` gives it. */
  forEach(visit: (amount: number, rows: ArrayLike<number> & Iterable<number>, label: number) => void): void;
}

/** What each thing that was timed costs, as the mean of the runs that are not skipped. */
export class Costs implements Charges {
  readonly operators: Operators;
  readonly unit: Timings["unit"];
  readonly runTotals: number[];
  private readonly targets: Targets;
  /** By target: the sum over those runs. */
  private readonly sums: Float64Array;
  /** The targets that those runs time, in order of first mention. */
  private readonly timed = new Column(new Uint32Array(0));

  constructor(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions) {
    this.operators = new Operators(module);
    this.targets = new Targets(this.operators);
    const timings = readTimings(input, options, (label) => this.targets.isLabel(label));
    const { kept } = timings;
    const { runs, times } = timings.samples;
    const totals = new Map<number, number>();
    for (const sample of kept) totals.set(runs[sample], (totals.get(runs[sample]) ?? 0) + times[sample]);
    const skipped = new Set([...totals.keys()].slice(0, options.skip ?? 0));
    if (skipped.size === totals.size)
      throw new SpirvError("bad-timings", `skipping ${options.skip} of ${totals.size} runs leaves none`);
    this.unit = timings.unit;
    this.runTotals = [...totals.values()].slice(skipped.size);

    const targets = this.targets.attribute(timings, options.graph);
    const isTimed = new Uint8Array(this.targets.count);
    this.sums = new Float64Array(this.targets.count);
    for (let at = 0; at < kept.length; at++) {
      if (skipped.has(runs[kept[at]])) continue;
      if (!isTimed[targets[at]]) this.timed.push(targets[at]);
      isTimed[targets[at]] = 1;
      this.sums[targets[at]] += times[kept[at]];
    }
  }

  get count(): number {
    return this.timed.length;
  }

  forEach(visit: (time: number, rows: ArrayLike<number> & Iterable<number>, label: number) => void): void {
    const { targets, sums, runTotals } = this;
    for (const target of this.timed.view())
      visit(sums[target] / runTotals.length, targets.rowsOf(target), targets.labelOf(target));
  }
}
