import { cached } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { SpirvModule } from "../model/module.js";
import { Operators } from "./operators.js";
import type { ProfileOptions } from "./profile.js";
import { STATISTICS, type Statistic, statisticOf } from "./statistics.js";
import { type Target, Targets } from "./targets.js";
import { readTimings, type Timings } from "./timings.js";

export interface Charge extends Target {
  amount: number;
}

/** Amounts that are charged to a module's instructions. */
export interface Charges {
  readonly operators: Operators;
  readonly charges: Charge[];
}

/** What each thing that was timed costs, as the mean, or another statistic, of the runs that are not skipped. */
export class Costs implements Charges {
  readonly operators: Operators;
  readonly unit: Timings["unit"];
  readonly runTotals: number[];
  readonly stat: Statistic;
  /** In order of first mention. */
  readonly charges: Charge[];

  constructor(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions) {
    this.stat = options.stat ?? "mean";
    if (!STATISTICS.includes(this.stat))
      throw new SpirvError("bad-timings", `runs are combined by ${STATISTICS.join(", ")}, not by ${this.stat}`);
    this.operators = new Operators(module);
    const targets = new Targets(this.operators);
    const timings = readTimings(input, options, (label) => targets.rowsCalled(label).length > 0);
    const { kept } = timings;
    const { runs, times } = timings.samples;
    const totals = new Map<number, number>();
    for (const sample of kept) totals.set(runs[sample], (totals.get(runs[sample]) ?? 0) + times[sample]);
    const skipped = new Set([...totals.keys()].slice(0, options.skip ?? 0));
    if (skipped.size === totals.size)
      throw new SpirvError("bad-timings", `skipping ${options.skip} of ${totals.size} runs leaves none`);
    this.unit = timings.unit;
    this.runTotals = [...totals.values()].slice(skipped.size);

    const timesByRun = new Map<Target, Map<number, number>>();
    for (const [at, target] of targets.attribute(timings, options.graph).entries()) {
      const run = runs[kept[at]];
      if (skipped.has(run)) continue;
      const byRun = cached(timesByRun, target, () => new Map());
      byRun.set(run, (byRun.get(run) ?? 0) + times[kept[at]]);
    }
    this.charges = Array.from(timesByRun, ([target, byRun]) => ({
      ...target,
      amount: statisticOf(this.stat, [...byRun.values()], this.runTotals.length),
    }));
  }
}
