import { go, link } from "../address.js";
import { paint } from "../cost/costs.js";
import { LensMenu } from "../cost/lens-menu.js";
import { type Child, html, setChildren, span } from "../ui/dom.js";
import { NameColumn } from "../ui/name-column.js";
import { VirtualList } from "../ui/virtual-list.js";
import type { Overlays } from "../view.js";
import { layerChart } from "./charts.js";
import { badgeOf, type Findings, type LayerFinding, oneOfEach, openingAt } from "./findings.js";

/** What each column after the name takes. */
const BRIEF_WIDTH = 90;

/** One run's all-clear must not hide another's fault. */
function verdictOf(findings: Findings, all: Findings[]): Child[] {
  const others = oneOfEach(all).filter(
    ({ results }) => results !== findings.results && results.kind === "errors" && results.verdict === "wrong",
  );
  const [first, ...rest] = findings.verdict.map((sentence) => html("p", {}, sentence));
  const warnings = others.map((other) =>
    html("p", { class: "other-run" }, "Another run goes wrong: ", link(other.name, openingAt(other))),
  );
  return [badgeOf(findings), first, ...warnings, ...rest];
}

/** A comparison's layers, of every module, under a chart of their error. It takes the place of the cost table. */
export class FindingsPane {
  readonly element: HTMLElement;
  readonly list = new VirtualList("Findings", {
    fill: (element, position) => this.fill(element, this.layers[position]),
    mark: () => {},
    pick: (position, clicked) => this.pick(this.layers[position], !clicked),
  });
  private readonly menu = new LensMenu();
  private readonly chart = html("div");
  private readonly heading = span("name");
  private readonly noun = span("cost");
  private readonly otherNoun = span("cost other");
  private readonly verdict = html("div", { class: "summary verdict", role: "status" });
  private findings?: Findings;
  private names = new NameColumn(() => []);
  private bars = new Map<LayerFinding, SVGElement>();

  /** `showDetails` is for a layer that has no place in the picture. */
  constructor(private readonly showDetails: (details: Child[]) => void) {
    this.element = html(
      "section",
      { class: "pane findings", "aria-label": "Comparison" },
      html("div", { class: "caption" }, this.menu.element),
      this.verdict,
      this.chart,
      html("div", { class: "columns" }, this.heading, this.noun, this.otherNoun),
      this.list.element,
    );
    new ResizeObserver(() => this.refill()).observe(this.element);
  }

  show(overlays: Overlays, findings: Findings | undefined): void {
    this.findings = findings;
    this.menu.show(findings && overlays);
    const chart = findings?.results.kind === "errors" ? layerChart(findings, (layer) => this.pick(layer)) : undefined;
    this.bars = chart?.bars ?? new Map();
    this.names = new NameColumn(() => this.layers.map(({ name }) => name));
    this.noun.textContent = findings?.noun ?? "";
    setChildren(this.chart, [chart?.element]);
    this.otherNoun.textContent = findings?.otherNoun ?? "";
    setChildren(this.verdict, findings ? verdictOf(findings, overlays.comparisons) : []);
    this.list.reset(this.layers.length);
    this.refill();
  }

  select(layer: LayerFinding | undefined): void {
    const position = this.layers.indexOf(layer as LayerFinding);
    this.list.select(position);
    this.list.reveal(position);
    for (const [each, bar] of this.bars) bar.classList.toggle("picked", each === layer);
  }

  private get layers(): LayerFinding[] {
    return this.findings?.layers ?? [];
  }

  private refill(): void {
    this.names.resize(this.element.clientWidth - BRIEF_WIDTH * (this.findings?.otherNoun ? 2 : 1));
    setChildren(this.heading, this.names.heading("Layer"));
    this.list.refill();
  }

  private fill(element: HTMLElement, layer: LayerFinding): void {
    element.title = layer.name;
    element.classList.toggle("first", layer === this.findings?.first && this.bars.size > 0);
    element.append(
      span("name", this.names.of([layer.name])),
      span("cost", layer.brief),
      span("cost other", layer.other),
    );
    paint(element, layer.heat, 1);
  }

  private pick(layer: LayerFinding, isSmallStep = false): void {
    go(layer.address ?? { at: undefined }, isSmallStep);
    if (layer.address) return;
    this.select(layer);
    this.showDetails(layer.describe());
  }
}
