import { Column } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { SpirvModule } from "../model/module.js";
import { Operators } from "./operators.js";
import type { ProfileOptions } from "./profile.js";
import { STATISTICS, type Statistic, statisticOf } from "./statistics.js";
import { Targets } from "./targets.js";
import { readTimings, type Timings } from "./timings.js";

/** Amounts that are charged to a module's instructions. */
export interface Charges {
  readonly operators: Operators;
  /** `rows` is empty for what belongs to no instruction. `label` is as `Targets.labelOf` gives it. */
  forEach(visit: (amount: number, rows: ArrayLike<number> & Iterable<number>, label: number) => void): void;
}

/** What each thing that was timed costs, as the mean, or another statistic, of the runs that are not skipped. */
export class Costs implements Charges {
  readonly operators: Operators;
  readonly unit: Timings["unit"];
  readonly runTotals: number[];
  readonly stat: Statistic;
  private readonly targets: Targets;
  /** The targets that those runs time, in order of first mention, and the cost of each. */
  private readonly timed = new Column(new Uint32Array(0));
  private readonly costs: Float64Array;

  constructor(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions) {
    this.stat = options.stat ?? "mean";
    if (!STATISTICS.includes(this.stat))
      throw new SpirvError("bad-timings", `runs are combined by ${STATISTICS.join(", ")}, not by ${this.stat}`);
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
    // By target: 1 + its place in `timed`. By place: 1 + its last sample. By sample: 1 + the one before it there.
    const places = new Uint32Array(this.targets.count);
    const last = new Uint32Array(kept.length);
    const before = new Uint32Array(kept.length);
    this.costs = new Float64Array(kept.length);
    const { stat, costs, runTotals, timed } = this;
    for (let at = 0; at < kept.length; at++) {
      if (skipped.has(runs[kept[at]])) continue;
      if (places[targets[at]] === 0) timed.push(targets[at]);
      places[targets[at]] ||= timed.length;
      const place = places[targets[at]] - 1;
      before[at] = last[place];
      last[place] = at + 1;
      costs[place] += times[kept[at]];
    }
    for (let place = 0; place < timed.length; place++) {
      if (stat === "mean") {
        costs[place] /= runTotals.length;
        continue;
      }
      const byRun = new Map<number, number>();
      for (let at = last[place] - 1; at >= 0; at = before[at] - 1)
        byRun.set(runs[kept[at]], (byRun.get(runs[kept[at]]) ?? 0) + times[kept[at]]);
      costs[place] = statisticOf(stat, [...byRun.values()], runTotals.length);
    }
  }

  get count(): number {
    return this.timed.length;
  }

  forEach(visit: (time: number, rows: ArrayLike<number> & Iterable<number>, label: number) => void): void {
    const { targets, costs } = this;
    for (const [place, target] of this.timed.view().entries())
      visit(costs[place], targets.rowsOf(target), targets.labelOf(target));
  }
}
