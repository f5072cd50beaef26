import { go } from "../address.js";
import { highest, paint } from "../cost/costs.js";
import { button, html, setChildren, span } from "../ui/dom.js";
import type { Colouring } from "./colouring.js";
import type { Folds } from "./folds.js";
import { ALL_KINDS, KIND_LABELS, kindOf } from "./kinds.js";
import { type Box, type Layout, type Line, layOut, type Shown } from "./layout.js";
import { Minimap } from "./minimap.js";
import { isRange, neighbourhood } from "./neighbourhood.js";
import { boxShape, fitLabels, labelSides, lineShape } from "./shapes.js";
import { ancestorsOf, type Group, type Item, isGroup, type Span, type Tree } from "./tree.js";
import { Viewport } from "./viewport.js";

/** More nodes than this are too slow to draw all at once, and no help. */
const MOST_UNFOLDED = 1000;

const holds = (outer: Span, inner: Span): boolean => inner.first >= outer.first && inner.end <= outer.end;
const keyOf = ({ item, inside }: Shown): string => `${item.first}-${item.end}${inside ? `(${inside.map(keyOf)})` : ""}`;

/** The picture of a graph. It draws only what is open. */
export class Picture {
  readonly element: HTMLElement;
  private readonly minimap: Minimap = new Minimap((point) => this.viewport.centreOn(point));
  private readonly viewport = new Viewport((visible) => this.minimap.showWindow(visible));
  private readonly heatLegend = span("heat");
  /** For a level that is too large to draw whole: what to draw around. */
  private readonly focus = new Map<Group, Item>();
  private layout?: Layout;
  private layoutKey = "";
  private boxes: { box: Box; shape: SVGGElement; mark: SVGElement }[] = [];
  private lines: { line: Line; shape: SVGGElement }[] = [];
  private selected?: Item;
  private found: Span[] = [];
  private colouring?: Colouring;
  /** What the user is working on in the picture, which must not move. */
  private held?: Box;

  constructor(
    private readonly tree: Tree,
    private readonly folds: Folds,
  ) {
    const { viewport } = this;
    const hasGroups = tree.namesakes.size > 0;
    const ops = new Set(Array.from(tree.byRow.values(), ({ node }) => node.label));
    const kinds = new Set([...ops].map(kindOf));
    const legend = ALL_KINDS.filter((kind) => kinds.has(kind)).map((kind) =>
      html("span", { "data-kind": kind }, KIND_LABELS[kind] ?? kind),
    );
    const tools = [
      hasGroups && button("Fold all", () => this.foldAll(false)),
      hasGroups && tree.leaves.length <= MOST_UNFOLDED && button("Unfold all", () => this.foldAll(true)),
      button("−", () => viewport.zoomBy(0.8), { "aria-label": "Zoom out" }),
      button("+", () => viewport.zoomBy(1.25), { "aria-label": "Zoom in" }),
      button("Fit", () => viewport.fit()),
    ];
    this.element = html(
      "section",
      { class: "pane picture" },
      html("div", { class: "caption" }, span("grow", tree.root.fullName), ...tools),
      html("div", { class: "canvas" }, viewport.element, this.minimap.element),
      html("div", { class: "summary legend", role: "note", "aria-label": "Legend" }, ...legend, this.heatLegend),
    );
    viewport.element.addEventListener("keydown", ({ key }) => {
      const box = key === "Enter" && this.boxOf(this.selected);
      if (box) this.toggle(box);
    });
  }

  select(item: Item | undefined, isAsked = false): void {
    const { held, viewport } = this;
    const isFirst = !this.layout;
    const isNew = isAsked || item !== this.selected;
    this.selected = item;
    this.held = undefined;
    this.folds.reveal(item);
    if (item && !(held && !isRange(held.item)))
      for (const each of [...ancestorsOf(item), item]) this.focus.set(each.parent as Group, each);
    const isRedrawn = this.draw();
    const box = this.boxOf(item);
    const start = box ?? this.boxes[0]?.box;
    if (start && (isFirst || (isRedrawn && !box))) viewport.open(start);
    else if (box && held) viewport.follow(held, box);
    if (box && !isFirst && (isRedrawn || (isNew && !held))) viewport.reveal(box, isRedrawn && !held);
    this.markSelected();
  }

  markFound(found: Span[]): void {
    this.found = found;
    const hits = new Uint32Array(this.tree.leaves.length + 1);
    for (const { first } of found) hits[first + 1]++;
    for (let at = 1; at < hits.length; at++) hits[at] += hits[at - 1];
    for (const { box, shape, mark } of this.boxes) {
      const count = box.inside ? 0 : hits[box.item.end] - hits[box.item.first];
      for (const each of [shape, mark]) each.classList.toggle("found", count > 0);
      shape.lastElementChild?.replaceChildren(count > 0 && !("node" in box.item) ? `${count} found` : "");
    }
  }

  /** Marks the other operators of the table's row that was picked. */
  markRelated(rows: number[]): void {
    const related = new Set(rows);
    for (const { box, shape, mark } of this.boxes) {
      const isRelated = related.size > 1 && !box.inside && this.tree.rowsOf(box.item).some((row) => related.has(row));
      for (const each of [shape, mark]) each.classList.toggle("related", isRelated);
    }
  }

  colour(colouring: Colouring | undefined): void {
    const { tree } = this;
    this.colouring = colouring;
    const heatOf = (item: Span): number => colouring?.heatOf(tree.rowsOf(item)) ?? 0;
    // A range can hold thousands of layers, and its sum would leave the rest no colour, so it has that of its costliest.
    const heats = this.boxes.map(({ box: { item, inside } }) =>
      isRange(item) ? highest(item.items.map(heatOf)) : inside ? 0 : heatOf(item),
    );
    const [most, legend] = colouring?.scale(heats) ?? [0, []];
    for (const [at, { box, shape, mark }] of this.boxes.entries()) {
      const rows = colouring ? tree.rowsOf(box.item) : [];
      for (const each of [shape, mark]) paint(each, heats[at], most);
      shape.classList.toggle("faulty", !box.inside && !!colouring?.hasFault(rows));
      shape.querySelector(".share")?.replaceChildren(colouring?.brief(rows) ?? "");
    }
    setChildren(this.heatLegend, legend);
  }

  /** Looks at what an earlier picture did. The selection stays where it was on screen. */
  lookLike(earlier: Picture): void {
    if (earlier === this) return;
    const [from, to] = [earlier, this].map((picture) => picture.boxOf(picture.selected));
    this.viewport.lookLike(earlier.viewport);
    if (from && to) this.viewport.follow(from, to);
  }

  private boxOf(item: Item | undefined): Box | undefined {
    return this.boxes.find(({ box }) => box.item === item)?.box;
  }

  private shownIn(group: Group): Shown[] {
    const { tree } = this;
    return neighbourhood(tree, group, this.focus.get(group)).map((item) =>
      isGroup(item) && this.folds.isOpen(item, tree.leaves.length) ? { item, inside: this.shownIn(item) } : { item },
    );
  }

  /** False if nothing has opened or closed. */
  private draw(): boolean {
    const shown = this.shownIn(this.tree.root);
    const key = `${shown.map(keyOf)}`;
    if (this.layout && key === this.layoutKey) return false;
    const layout = layOut(this.tree, shown);
    const marks = this.minimap.draw(layout);
    [this.layout, this.layoutKey, this.viewport.size] = [layout, key, layout];
    this.boxes = layout.boxes.map((box, at) => ({ box, shape: this.shapeOf(box), mark: marks[at] }));
    const sides = labelSides(layout);
    this.lines = layout.lines.map((line) => ({ line, shape: lineShape(line, sides.get(line)) }));
    const shapes = (isOpen: boolean): SVGGElement[] =>
      this.boxes.filter(({ box }) => !!box.inside === isOpen).map(({ shape }) => shape);
    setChildren(this.viewport.drawing, [...shapes(true), ...this.lines.map(({ shape }) => shape), ...shapes(false)]);
    fitLabels(this.viewport.drawing);
    this.colour(this.colouring);
    this.markFound(this.found);
    return true;
  }

  private shapeOf(box: Box): SVGGElement {
    const shape = boxShape(box, this.tree);
    shape.addEventListener("click", ({ target, detail }) => {
      const isToggle = !!(target as Element).closest(".toggle");
      // The second click of a double click on the arrow would undo the first.
      if (isToggle ? detail < 2 : detail === 2) this.toggle(box);
      else if (detail < 2) this.pick(box);
    });
    return shape;
  }

  private pick(box: Box): void {
    const { item } = box;
    this.folds.keep();
    this.held = box;
    go({ at: (isRange(item) ? item.items[item.items.length >> 1] : item).place });
  }

  private toggle(box: Box): void {
    if (!isGroup(box.item)) return;
    this.folds.keep();
    this.folds.set(box.item, !box.inside);
    this.folds.reveal(box.item);
    this.pick(box);
  }

  private foldAll(isOpen: boolean): void {
    this.folds.setAll(isOpen);
    if (isOpen) this.select(this.selected);
    else go({ at: undefined });
  }

  private markSelected(): void {
    const { selected } = this;
    const crosses = ({ from, to }: Line["wires"][number]): boolean =>
      !!selected && holds(selected, from) !== holds(selected, to);
    for (const { box, shape, mark } of this.boxes)
      for (const each of [shape, mark]) each.classList.toggle("picked", box.item === selected);
    for (const { line, shape } of this.lines) shape.classList.toggle("picked", line.wires.some(crosses));
  }
}
