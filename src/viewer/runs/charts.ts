// The charts of a run: error along the layers, and one layer's values.
import type { Histograms } from "../../jobs/compare/histograms.js";
import { highest } from "../cost/costs.js";
import { html, span, svg } from "../ui/dom.js";
import type { Findings, LayerFinding } from "./findings.js";

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
const rounded = (value: number): string => `${Number(value.toPrecision(3))}`;

/** A bar for each layer, in run order. It is as tall as the layer is close to its reference. */
export function layerChart(
  { layers, first, scale, caption }: Findings,
  onPick: (layer: LayerFinding) => void,
): { element: HTMLElement; bars: Map<LayerFinding, SVGElement> } {
  const top = Number.parseFloat(scale[0]);
  const bars = layers.map((layer, at): [LayerFinding, SVGElement] => {
    const share = Math.max((layer.level ?? 0) / top, 0.02);
    const column = { x: percent(at / layers.length), width: percent(1 / layers.length) };
    const bar = svg(
      "g",
      { class: `bar${layer === first ? " first" : ""}` },
      svg("title", {}, `${layer.name}: ${layer.brief}`),
      svg("rect", { ...column, class: "column", height: "100%" }),
      layer.level !== null && svg("rect", { ...column, class: "level", y: percent(1 - share), height: percent(share) }),
    );
    bar.addEventListener("click", () => onPick(layer));
    return [layer, bar];
  });
  const element = html(
    "figure",
    { class: `chart${layers.length > 60 ? " dense" : ""}`, "aria-label": "Error along the layers" },
    html("div", { class: "axis upright" }, span("", scale[0]), span("", scale[1])),
    svg("svg", {}, ...bars.map(([, bar]) => bar)),
    html("figcaption", {}, `Layers in run order. Taller is closer to ${caption}.`),
  );
  return { element, bars: new Map(bars) };
}

/** Heights are logarithmic, since a ReLU's zeros would flatten the rest. */
export function histogramChart({ low, high, result, reference }: Histograms): HTMLElement {
  const most = Math.log1p(highest([...result, ...reference]));
  const outline = (counts: number[]): string =>
    `M0 1${counts.map((count, at) => `V${(1 - Math.log1p(count) / most).toFixed(3)}H${at + 1}`).join("")}V1`;
  return html(
    "figure",
    { class: "histograms", "aria-label": "Histograms of the result and the reference" },
    svg(
      "svg",
      { viewBox: `0 0 ${result.length} 1`, preserveAspectRatio: "none" },
      svg("path", { class: "reference", d: outline(reference) }),
      svg("path", { class: "result", d: outline(result) }),
    ),
    html("div", { class: "axis" }, span("", rounded(low)), span("", rounded(high))),
    html("figcaption", {}, span("result", "result"), span("reference", "reference"), "counts, on a log scale"),
  );
}
