import { type Graph, parseName, parseQuery, type SpirvModule, search } from "../index.js";
import { type FlowEdge, type FlowNode, flowOf, modelFrames, nameText, nodeTexts, placeText } from "../reports/index.js";
import { button, type Child, html, section, setChildren, span } from "./dom.js";
import { GraphDrawing, layerTitle } from "./graph-drawing.js";
import type { Costs, View } from "./view.js";
import { VirtualList } from "./virtual-list.js";
import { inWorker } from "./worker-client.js";

/** Beyond these, a picture takes too long to make and is no help. */
const MOST_DRAWN_NODES = 1500;
const LAYOUT_MS = 8000;

/** A searchable list of operators, their picture where there can be one, and the details of the one that is picked. */
export class GraphView implements View {
  readonly panes: HTMLElement[];
  private readonly nodes: FlowNode[];
  private readonly edges: FlowEdge[];
  private readonly positions: Map<string, number>;
  private readonly list = new VirtualList(
    "Operators",
    (row, at) => this.fillRow(row, this.nodes[this.shown[at]]),
    (at) => this.select(this.shown[at]),
  );
  private readonly caption = html("div", { class: "caption", role: "status" });
  private readonly listPane = html("div", { class: "pane narrow" }, this.caption, this.list.element);
  private readonly canvas = html("div", { class: "canvas" });
  private readonly details = html("aside", { class: "details", "aria-label": "Details" });
  /** The positions of the nodes that are listed. */
  private shown: number[] = [];
  private query = "";
  private selected = -1;
  private drawing?: GraphDrawing;
  private costs?: Costs;

  constructor(
    private readonly module: SpirvModule,
    private readonly graph: Graph,
    signal: AbortSignal,
  ) {
    ({ nodes: this.nodes, edges: this.edges } = flowOf(graph));
    this.positions = new Map(this.nodes.map(({ key }, position) => [key, position]));
    this.panes = [this.listPane, this.canvas, this.details];
    if (this.nodes.length > MOST_DRAWN_NODES) this.showListOnly();
    else this.draw(signal).catch(() => this.showListOnly());
    this.search("");
    this.describeGraph();
  }

  search(text: string): void {
    this.query = text.trim();
    const lower = this.query.toLowerCase();
    const found = new Set(lower === "" ? [] : search(this.module, this.query).map((location) => location.id));
    const isText = ["name", "line"].includes(parseQuery(lower).kind);
    const mentions = (name: string | null): boolean => isText && !!name?.toLowerCase().includes(lower);
    const matches = (node: FlowNode): boolean =>
      found.has(node.id) || mentions(node.label) || mentions(node.layer) || node.tensorNames.some(mentions);
    // A weight has no node, so it is found as the operators that use it.
    const usesFound = ({ operation }: FlowNode): boolean =>
      !!operation?.inputs.some(({ from }) => found.has(from) && !this.positions.has(`${from}`));
    this.shown = this.nodes.flatMap((node, position) =>
      lower === "" || matches(node) || usesFound(node) ? [position] : [],
    );
    this.list.reset(this.shown.length);
    this.drawing?.markFound(lower === "" ? [] : this.shown);
    this.updateCaption();
    if (lower !== "") this.list.pick(0);
    else this.list.select(this.selected);
  }

  next(): void {
    this.list.pick((this.list.selected + 1) % this.shown.length);
  }

  showCosts(costs: Costs): void {
    this.costs = costs;
    this.drawing?.showCosts(costs);
    this.list.render();
    this.updateCaption();
    this.describeGraph();
  }

  private async draw(signal: AbortSignal): Promise<void> {
    this.canvas.append(html("p", { class: "caption" }, "Laying out…"));
    const input = { nodes: this.nodes.map(({ key, layer }) => ({ key, layer })), edges: this.edges };
    const { layout } = await inWorker({ layout: input }, AbortSignal.any([signal, AbortSignal.timeout(LAYOUT_MS)]));
    if (!layout) return;
    this.drawing = new GraphDrawing(this.canvas, this.nodes, this.edges, layout, (position) => this.select(position));
    if (this.costs) this.drawing.showCosts(this.costs);
    if (this.query !== "") this.drawing.markFound(this.shown);
    if (this.selected >= 0) this.drawing.select(this.selected);
  }

  private showListOnly(): void {
    this.canvas.hidden = true;
    this.listPane.classList.remove("narrow");
    this.updateCaption();
  }

  private updateCaption(): void {
    const count = this.query === "" ? `${this.graph.operations.length} operators` : `${this.shown.length} found`;
    const total = this.costs && `${this.costs.text(this.costs.profile.total)} in all`;
    this.caption.textContent = [count, total, this.canvas.hidden && "too large to lay out, so shown as a list"]
      .filter(Boolean)
      .join(" · ");
  }

  private fillRow(row: HTMLElement, { id, kind, label, layer, operation, results }: FlowNode): void {
    const wide = this.canvas.hidden;
    const name = kind === "operation" ? layerTitle(layer ?? "", wide ? 200 : 36 - label.length) : kind;
    row.append(span("gutter", `%${id}`), span("", layerTitle(label, 30)), span("grow faint", name));
    if (wide) row.append(span("faint", results.join(", ")));
    this.costs?.paint(row, this.costs.at(operation?.offset));
  }

  private select(position: number): void {
    this.selected = position;
    this.list.select(this.shown.indexOf(position));
    this.drawing?.select(position);
    this.describeNode(this.nodes[position]);
  }

  private link(key: string): Child {
    const position = this.positions.get(key);
    if (position === undefined)
      return `%${key} ${nameText(this.module.lookup(Number(key))?.tensorNames[0] || "constant")}`;
    return button(`%${this.nodes[position].id} ${this.nodes[position].label}`, () => this.select(position), {
      class: "link",
    });
  }

  private describeGraph(): void {
    const { graph, costs } = this;
    const firstOf = new Map(graph.layers.map(({ name, ids }) => [name, this.positions.get(`${ids[0]}`) ?? 0]));
    setChildren(
      this.details,
      html("h2", {}, graph.names[0] || graph.entryPoints[0] || `Graph %${graph.id}`),
      html(
        "p",
        { class: "faint" },
        `${graph.operations.length} operators in ${graph.layers.length} named layers. Pick one to see where it came from.`,
      ),
      !!costs &&
        section("Costliest layers", costs.profile.rows.slice(0, 15), ({ name, time }) => {
          const position = firstOf.get(name ?? "");
          const title = layerTitle(name ?? "(no location)", 28);
          return [
            `${costs.share(time)} `,
            position === undefined ? title : button(title, () => this.select(position), { class: "link" }),
          ];
        }),
    );
  }

  private describeNode({ key, id, label, operation, results }: FlowNode): void {
    const { costs } = this;
    const location = this.module.lookup(id);
    const time = costs?.at(operation?.offset);
    const names = operation?.names.map(parseName) ?? [];
    const text = (item: string): Child[] => [item.slice(0, 4000)];
    setChildren(
      this.details,
      html("h2", {}, `%${id} ${label}`),
      section("Layer", parseName(operation?.layer ?? "").parts, (part) => text(part.text)),
      section(
        "Debug names",
        names.filter((name) => name.layer !== operation?.layer),
        ({ raw }) => text(nameText(raw)),
      ),
      section("Node", names.flatMap(nodeTexts), text),
      section("Tensor names", location?.tensorNames.filter(Boolean).map(nameText) ?? [], text),
      section("Source", location?.line ? modelFrames(location) : [], (frame) => [
        placeText(frame),
        frame.function && span("faint", ` in ${frame.function}`),
      ]),
      section("Time", costs && time !== undefined ? [`${costs.text(time)}, ${costs.share(time)}`] : [], text),
      section("Result", results, text),
      section("Inputs", operation?.inputs ?? [], ({ operand, from }) => [
        span("faint", `${operand ?? "?"} `),
        this.link(`${from}`),
      ]),
      section(
        "Used by",
        this.edges.filter(({ from }) => from === key),
        ({ to }) => [this.link(to)],
      ),
      section("Byte in the module", location ? [`0x${location.offset.toString(16)}`] : [], text),
    );
  }
}
