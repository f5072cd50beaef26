import { parseName } from "../index.js";
import type { FlowEdge, FlowNode } from "../reports/index.js";
import { button, html, svg, tail } from "./dom.js";
import type { Layout, Point } from "./layout.js";
import { PanZoom } from "./pan-zoom.js";
import type { Costs } from "./view.js";

/** Straight runs with rounded corners. */
function pathThrough(points: Point[]): string {
  const towards = (from: Point, to: Point): string => {
    const share = Math.min(14 / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.5);
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, at) => {
    if (at === 0 || at === points.length - 1) return `${at === 0 ? "M" : "L"}${point.x} ${point.y}`;
    return `L${towards(point, points[at - 1])} Q${point.x} ${point.y} ${towards(point, points[at + 1])}`;
  });
  return steps.join(" ");
}

/** A fused name is shown by its first part. All of it is in the tooltip and the details. */
export function layerTitle(name: string, length: number): string {
  const { parts } = parseName(name);
  const [first = name, ...rest] = parts
    .filter(({ kind }, at) => kind !== "location" || at === 0)
    .map(({ text }) => text);
  return rest.length > 0 ? `${tail(first, length - 3)} +${rest.length}` : tail(first, length);
}

/** The picture of a graph. Nodes are known by their position in `nodes`. */
export class GraphDrawing {
  private readonly nodeElements: SVGGElement[];
  private readonly edgeElements: SVGGElement[];
  private readonly panZoom: PanZoom;

  constructor(
    container: HTMLElement,
    private readonly nodes: FlowNode[],
    private readonly edges: FlowEdge[],
    private readonly layout: Layout,
    onPick: (position: number) => void,
  ) {
    const layers = layout.layers.map(({ name, x, y, width, height }) =>
      svg(
        "g",
        { class: "layer" },
        svg("title", {}, name.slice(0, 2000)),
        svg("rect", { x, y, width, height, rx: 9 }),
        svg("text", { x: x + 12, y: y + 15 }, layerTitle(name, 35)),
      ),
    );
    this.edgeElements = layout.edges.map(({ points, label }, at) =>
      svg(
        "g",
        { class: "edge" },
        svg("path", { d: pathThrough(points), "marker-end": "url(#arrow)" }),
        svg("text", { ...label }, edges[at].label),
      ),
    );
    this.nodeElements = layout.nodes.map(({ x, y, width, height }, position) => {
      const { kind, label, id } = nodes[position];
      const shape = svg("rect", { x, y, width, height, rx: kind === "operation" ? 5 : height / 2 });
      const texts = [
        svg("text", { x: x + 12, y: y + height / 2 }, tail(label, 26)),
        svg("text", { class: "aside", x: x + width - 10, y: y + height / 2 }, `%${id}`),
      ];
      const element = svg(
        "g",
        { class: "node", "data-id": id },
        svg("title", {}, label.slice(0, 2000)),
        shape,
        ...texts,
      );
      element.addEventListener("click", () => onPick(position));
      return element;
    });

    const arrow = svg(
      "marker",
      { id: "arrow", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
      svg("path", { d: "M0 0 8 4 0 8z" }),
    );
    const drawing = svg("g", { class: "drawing" }, ...layers, ...this.edgeElements, ...this.nodeElements);
    const frame = svg(
      "svg",
      { tabindex: 0, role: "application", "aria-label": "Data flow. Arrow keys pan, plus and minus zoom, and 0 fits." },
      arrow,
      drawing,
    );
    const panZoom = new PanZoom(frame, drawing, layout.size);
    const controls = [
      button("+", () => panZoom.zoom(1.25), { "aria-label": "Zoom in" }),
      button("−", () => panZoom.zoom(0.8), { "aria-label": "Zoom out" }),
      button("Fit", () => panZoom.fit()),
    ];
    container.replaceChildren(frame, html("div", { class: "zoom" }, ...controls));
    this.panZoom = panZoom;
    if (layout.nodes.length > 0) panZoom.show(layout.nodes[0], 0.05, true);
  }

  select(position: number): void {
    const { key } = this.nodes[position];
    for (const [at, element] of this.nodeElements.entries()) element.classList.toggle("picked", at === position);
    for (const [at, element] of this.edgeElements.entries())
      element.classList.toggle("picked", this.edges[at].from === key || this.edges[at].to === key);
    this.panZoom.show(this.layout.nodes[position]);
  }

  markFound(positions: number[]): void {
    const found = new Set(positions);
    for (const [at, element] of this.nodeElements.entries()) element.classList.toggle("found", found.has(at));
  }

  showCosts(costs: Costs): void {
    for (const [at, element] of this.nodeElements.entries()) {
      const { id, operation } = this.nodes[at];
      const time = costs.at(operation?.offset);
      costs.paint(element, time);
      element.lastElementChild?.replaceChildren(time === undefined ? `%${id}` : `${costs.share(time)} · %${id}`);
    }
  }
}
