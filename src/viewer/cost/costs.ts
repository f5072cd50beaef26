import { fact, section } from "../ui/details.js";
import { type Child, span } from "../ui/dom.js";
import type { Overlays } from "../view.js";
import { type Amount, Measure } from "./measure.js";

/** A measure, as it applies to the rows of one view. */
export class Costs {
  readonly total: Amount;

  constructor(
    readonly measure: Measure,
    rows: number[],
    /** Whether it is the one that the view is coloured by. */
    readonly isChosen: boolean,
  ) {
    this.total = measure.of(rows) ?? { value: 0, isSplit: false, isPartial: false };
    for (const charge of measure.charges) if (charge.rows.length === 0) this.total.value += charge.value ?? 0;
  }

  /** Empty where the whole is not known. */
  share(amount: Amount | undefined): string {
    if (!amount || this.total.isPartial || this.total.value === 0) return "";
    const percent = (100 * amount.value) / this.total.value;
    return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1).replace("100.0", "100")}%`;
  }

  /** For where there is little room: its share if that is known, and nothing for no cost. */
  brief(amount: Amount | undefined): string {
    if (!amount?.value) return "";
    const share = this.share(amount);
    return (amount.isSplit ? share.replace(/^\d/, "≈$&") : share) || this.measure.text(amount);
  }

  /** The row that costs most; the first, if none costs anything. */
  hottest(rows: number[]): number {
    const values = rows.map((row) => this.measure.of([row])?.value ?? 0);
    return rows[values.indexOf(highest(values))];
  }
}

/** Each measure among the overlays, as it applies to the rows of one view. */
export function costsOf({ lenses, chosen }: Overlays, rows: number[]): Costs[] {
  return lenses.flatMap((lens) => (lens instanceof Measure ? new Costs(lens, rows, lens === chosen) : []));
}

export function highest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** Colours an element by its cost against the highest beside it. */
export function paint(element: HTMLElement | SVGElement, value: number | undefined, most: number): void {
  element.style.setProperty("--heat", `${Math.round((100 * (value ?? 0)) / (most || 1))}%`);
}

/** "Time", unless there are several timings files. */
export function costName({ noun, name }: Measure, all: Costs[]): string {
  return all.filter(({ measure }) => measure.noun === noun).length === 1 ? noun : name;
}

/** What some rows cost by each measure, and what else shares in that by the chosen one. */
export function describeCosts(all: Costs[], rows: number[], linkTo: (row: number) => Child[]): Child[] {
  const amounts = all.map((costs) => ({ costs, amount: costs.measure.of(rows) })).filter(({ amount }) => amount);
  const chosen = amounts.find(({ costs, amount }) => costs.isChosen && amount?.isSplit)?.costs.measure;
  const own = new Set(rows);
  const charges = new Set(chosen && rows.flatMap((row) => chosen.chargesOf(row)));
  const sharers = new Set([...charges].flatMap((charge) => charge.rows.filter((row) => !own.has(row))));
  return [
    section("Cost", amounts, ({ costs, amount }) => {
      const { measure } = costs;
      return fact(costName(measure, all), measure.text(amount), " ", span("faint", costs.share(amount)));
    }),
    section(`${chosen?.noun} split evenly with`, [...sharers], linkTo),
  ];
}
