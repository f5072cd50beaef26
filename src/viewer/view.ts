import type { Measure } from "./cost/measure.js";
import type { Child } from "./ui/dom.js";

/** What the page asks of each kind of view. A place is a selection, as the address spells it. */
export interface View {
  readonly element: HTMLElement;
  /** What cost can be shown by, besides timings. */
  readonly ownMeasures: Measure[];
  /** The places that match, in order, which it also marks. The empty text clears the marks. */
  search(text: string): string[];
  /** With no place, it shows `instead`, or else an overview. */
  select(place: string | undefined, instead?: Child[]): void;
  showCost(measures: Measure[], chosen: Measure | undefined): void;
}
