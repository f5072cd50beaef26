import type { SourceLine } from "./source-index.js";

/** A line and its instructions share a colour. */
export function band(element: HTMLElement, line: SourceLine | undefined): void {
  if (!line || line.own.length + line.calls.length === 0) return;
  element.classList.add(line.own.length > 0 ? "banded" : "calling");
  element.style.setProperty("--hue", `${((line.number ?? 0) * 137 + line.page.file.length * 41) % 360}`);
}
