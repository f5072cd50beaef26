import type { Measure } from "./cost/measure.js";
import type { Findings } from "./runs/findings.js";
import type { ShaderRun } from "./runs/shader-runs.js";
import type { Child } from "./ui/dom.js";

/** What is shown on top of a module. */
export interface Overlays {
  /** What it can be coloured by. */
  lenses: (Measure | Findings)[];
  chosen?: Measure | Findings;
  /** What the table groups by. */
  by?: string;
  /** Of all the parts of its model. */
  comparisons: Findings[];
  run?: ShaderRun;
  /** Of all the open shaders. */
  shaderRuns: ShaderRun[];
}

/** What the page asks of each kind of view. A place is a selection, as the address spells it. */
export interface View {
  readonly element: HTMLElement;
  /** What cost can be shown by, besides timings. */
  readonly ownMeasures: Measure[];
  /** The places that match, in order, which it also marks. The empty text clears the marks. */
  search(text: string): string[];
  /** The place that a text can only mean, if there is one. */
  placeFor(text: string): string | undefined;
  /** Where a place of an earlier build's view is now; undefined if it is gone. */
  follow(place: string, earlier: View): string | undefined;
  /** With no place, it shows `instead`, or else an overview. One that `isAsked` for is brought into view, even if it is not new. */
  select(place: string | undefined, instead: Child[] | undefined, isAsked: boolean): void;
  show(overlays: Overlays): void;
  /** Notes how it is scrolled, while it is still on the page. */
  noteScroll(): void;
  /** Scrolls as this view, or that of an earlier build, was. */
  scrollLike(earlier: View): void;
}
