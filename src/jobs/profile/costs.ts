import { cached } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { SpirvModule } from "../../model/module.js";
import type { Charge, Charges } from "./charges.js";
import { Operators } from "./operators.js";
import { STATISTICS, type Statistic, statisticOf } from "./statistics.js";
import { type Target, Targets } from "./targets.js";
import { readTimings, type Timings } from "./timings.js";
import type { ProfileOptions } from "./types.js";
import { warmUpsIn } from "./warm-up.js";

/** What each thing that was timed costs, as the mean, or another statistic, of the runs that are not skipped. */
export class Costs implements Charges {
  readonly operators: Operators;
  readonly unit: Timings["unit"];
  readonly stat: Statistic;
  /** Whether its rows are keyed by ids or offsets, which hold only for the build that was timed. */
  readonly isByNumber: boolean;
  runTotals: number[] = [];
  skippedTotals: number[] = [];
  /** In order of first mention. */
  charges: Charge[] = [];
  private readonly totals = new Map<number, number>();
  private readonly timesByRun = new Map<Target, Map<number, number>>();

  constructor(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions) {
    this.stat = options.stat ?? "mean";
    if (!STATISTICS.includes(this.stat))
      throw new SpirvError("bad-timings", `runs are combined by ${STATISTICS.join(", ")}, not by ${this.stat}`);
    this.operators = new Operators(module);
    const targets = new Targets(this.operators);
    const timings = readTimings(input, options, (label) => targets.rowsCalled(label).length > 0);
    const { kept, samples } = timings;
    const add = (byRun: Map<number, number>, sample: number): unknown =>
      byRun.set(samples.runs[sample], (byRun.get(samples.runs[sample]) ?? 0) + samples.times[sample]);
    for (const sample of kept) add(this.totals, sample);
    const skip = options.skip ?? warmUpsIn([...this.totals.values()]);
    if (skip >= this.totals.size)
      throw new SpirvError("bad-timings", `skipping ${skip} of ${this.totals.size} runs leaves none`);
    this.unit = timings.unit;
    this.isByNumber = timings.keyedBy === "id" || timings.keyedBy === "offset";
    for (const [at, target] of targets.attribute(timings, options.graph).entries())
      add(
        cached(this.timesByRun, target, () => new Map()),
        kept[at],
      );
    this.leaveOut(skip);
  }

  /** Charges all but the first `count` runs. */
  leaveOut(count: number): void {
    const skipped = new Set([...this.totals.keys()].slice(0, count));
    const totals = [...this.totals.values()];
    [this.skippedTotals, this.runTotals] = [totals.slice(0, count), totals.slice(count)];
    this.charges = [...this.timesByRun].flatMap(([target, byRun]) => {
      const times = [...byRun].flatMap(([run, time]) => (skipped.has(run) ? [] : time));
      return times.length === 0 ? [] : { ...target, amount: statisticOf(this.stat, times, this.runTotals.length) };
    });
  }
}
