import { addTo, sum } from "../../core/base/collections.js";
import type { Costs } from "../../jobs/profile/costs.js";
import type { Target } from "../../jobs/profile/targets.js";

/** A cost, and the rows of the module that share it. Its value is null where it cannot be known. */
export interface Charge extends Target {
  value: number | null;
}

export interface Amount {
  value: number;
  /** It has an even share of a cost that was measured together with something else. */
  isSplit: boolean;
  /** It lacks a cost that cannot be known. */
  isPartial: boolean;
}

const TIME_UNITS = [" ns", " µs", " ms", " s"];

/** Three digits, in the largest unit that leaves a whole one. Each unit is `step` times the last. */
export function scaled(value: number, units: string[], step = 1000): string {
  const rounded = (power: number): number => Number((value / step ** power).toPrecision(3));
  const power = Math.max(
    units.findLastIndex((_, at) => Math.abs(rounded(at)) >= 1),
    0,
  );
  return `${rounded(power)}${units[power]}`;
}

export const countText = (count: number): string => scaled(count, ["", " k", " M", " G", " T"]);

/** One kind of cost: a file's timings, or a size. */
export class Measure {
  private readonly byRow = new Map<number, Charge[]>();

  constructor(
    readonly name: string,
    /** What its column is headed. */
    readonly noun: string,
    readonly charges: Charge[],
    readonly format: (value: number) => string,
    /** What has no location, where that leaves it unknown which of several graphs it belongs to. */
    readonly unplaced = 0,
  ) {
    for (const charge of charges) for (const row of charge.rows) addTo(this.byRow, row, charge);
  }

  get whole(): Amount {
    const values = this.charges.map(({ value }) => value);
    return { value: sum(values.map(Number)), isSplit: false, isPartial: values.includes(null) };
  }

  chargesOf(row: number): Charge[] {
    return this.byRow.get(row) ?? [];
  }

  /** Undefined if none of the rows has a cost. */
  of(rows: Iterable<number>): Amount | undefined {
    let amount: Amount | undefined;
    let shared: Map<Charge, number> | undefined;
    for (const row of rows) {
      for (const charge of this.chargesOf(row)) {
        amount ??= { value: 0, isSplit: false, isPartial: false };
        amount.value += (charge.value ?? 0) / charge.rows.length;
        amount.isPartial ||= charge.value === null;
        if (charge.rows.length === 1) continue;
        shared ??= new Map();
        shared.set(charge, (shared.get(charge) ?? 0) + 1);
      }
    }
    if (amount && shared) amount.isSplit = [...shared].some(([charge, count]) => count < charge.rows.length);
    return amount;
  }

  text(amount: Amount | undefined): string {
    if (!amount) return "";
    if (amount.isPartial && amount.value === 0) return "unknown";
    return `${amount.isPartial ? "≥" : amount.isSplit ? "≈" : ""}${this.format(amount.value)}`;
  }
}

export function timeMeasure(name: string, { unit, charges: sets }: Costs, isOfSeveralGraphs: boolean): Measure {
  const isPlaced = ({ rows }: Target): boolean => rows.length > 0 || !isOfSeveralGraphs;
  const charges = sets.filter(isPlaced).map(({ amount, rows, label }) => ({ value: amount, rows, label }));
  const unplaced = sum(sets.map((set) => (isPlaced(set) ? 0 : set.amount)));
  const timeText = (ms: number): string => (ms === 0 ? "0" : scaled(ms * 1e6, TIME_UNITS));
  const noun = unit === "ms" ? "Time" : unit === "cycles" ? "Cycles" : "Samples";
  return new Measure(name, noun, charges, unit === "ms" ? timeText : countText, unplaced);
}
