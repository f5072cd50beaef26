import { go } from "../address.js";
import { html, setOptions } from "../ui/dom.js";
import type { Overlays } from "../view.js";

/** Chooses the cost or comparison that a view is coloured by. */
export class LensMenu {
  readonly element = html("select", { "aria-label": "Measure" });

  constructor() {
    const { element } = this;
    element.addEventListener("change", () => go({ cost: element.selectedOptions[0].textContent ?? "" }));
  }

  show(overlays: Overlays | undefined): void {
    const { lenses = [], chosen } = overlays ?? {};
    setOptions(
      this.element,
      lenses.map(({ name }) => name),
      chosen ? lenses.indexOf(chosen) : -1,
    );
    this.element.hidden = !chosen;
    this.element.title = chosen?.name ?? "";
  }
}
