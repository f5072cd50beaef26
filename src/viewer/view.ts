import type { Profile } from "../reports/index.js";

/** What the page asks of a graph's or a shader's view. */
export interface View {
  readonly panes: HTMLElement[];
  search(text: string): void;
  /** Goes to the next match. */
  next(): void;
  showCosts(costs: Costs): void;
}

/** A profile, by instruction offset. */
export class Costs {
  private readonly times: Map<number, number>;
  private readonly highest: number;

  constructor(readonly profile: Profile) {
    this.times = new Map(profile.instructions.map(({ offset, time }) => [offset, time]));
    this.highest = profile.instructions.reduce((most, { time }) => Math.max(most, time), 0);
  }

  at(offset: number | undefined): number | undefined {
    return this.times.get(offset ?? -1);
  }

  text(time: number): string {
    return `${this.profile.unit === "cycles" ? Math.round(time) : time.toFixed(3)} ${this.profile.unit}`;
  }

  share(time: number): string {
    return `${((100 * time) / (this.profile.total || 1)).toFixed(1)}%`;
  }

  /** Colours an element by its time against the costliest. */
  paint(element: HTMLElement | SVGElement, time: number | undefined, highest = this.highest): void {
    element.classList.toggle("costed", time !== undefined);
    element.style.setProperty("--heat", `${Math.round((100 * (time ?? 0)) / (highest || 1))}%`);
  }
}
