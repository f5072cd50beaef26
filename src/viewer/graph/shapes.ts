// The SVG of the picture's boxes and lines.
import { addTo, cached } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { counted, svg } from "../ui/dom.js";
import { ShortNames } from "../ui/short-names.js";
import { pathThrough } from "./geometry.js";
import { kindOf } from "./kinds.js";
import { type Box, CHARACTER_WIDTH, type Layout, type Line, TITLE_HEIGHT } from "./layout.js";
import { isRange, type Range } from "./neighbourhood.js";
import { type Group, type Item, isGroup, type Leaf, spanFinder, type Tree } from "./tree.js";

/** Left or right. */
type Side = -1 | 1;

/** An item's name, as far as it tells it from the others of its group. */
export function shortName(item: Item, length: number): string {
  const parent = item.parent as Group;
  parent.shortNames ??= new ShortNames(parent.children.map(({ name }) => name));
  return parent.shortNames.of(item.name, length);
}

function label(className: string, x: number, y: number, text: string, room: number): SVGElement {
  return svg("text", { class: className, x, y, "data-room": room }, text);
}

/** Text that is too long even when shortened is squeezed, since what is left is what tells it apart. */
export function fitLabels(drawing: SVGElement): void {
  const labels = [...drawing.querySelectorAll<SVGTextElement>("[data-room]")];
  // All are measured before any is changed, so that the page is laid out once.
  for (const each of labels.filter((text) => text.getComputedTextLength() > Number(text.dataset.room))) {
    each.setAttribute("textLength", `${each.dataset.room}`);
    each.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

function leafShape({ width, height }: Box, leaf: Leaf): SVGElement[] {
  const { node, row } = leaf;
  const isPort = row < 0;
  const detail = isPort ? (node.results[0] ?? leaf.inputs[0]?.edge.label ?? "") : shortName(leaf, 17) || `%${node.id}`;
  return [
    svg("title", {}, clip(`%${node.id} ${node.label}\n${node.layer ?? ""}`, 2000)),
    svg("rect", { class: "body", width, height, rx: isPort ? height / 2 : 5 }),
    ...(isPort
      ? []
      : [
          svg("path", { class: "kind", "data-kind": kindOf(node.label), d: `M7 0H5Q0 0 0 5V${height - 5}q0 5 5 5h2z` }),
        ]),
    label("name", 14, 12, clip(node.label, 28), width - 24),
    label("detail", 14, 28, detail, width - (isPort ? 24 : 70)),
    ...(leaf.weights ? [label("detail weights", 14, 42, `weights ${leaf.weights}`, width - 24)] : []),
  ];
}

/** A bar along the top of a folded group, which shows the kinds of operator in it. */
function kindBar({ item, width }: Box, tree: Tree): SVGElement[] {
  const counts = new Map<string, number>();
  const kinds = new Map<string, string>();
  for (const { node } of tree.leaves.slice(item.first, item.end)) {
    const kind = cached(kinds, node.label, kindOf);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  let x = 6;
  return [...counts].sort().map(([kind, count]) => {
    const share = ((width - 12) * count) / (item.end - item.first);
    x += share;
    return svg("rect", { class: "kind", "data-kind": kind, x: x - share, y: -1, width: share, height: 3 });
  });
}

function groupShape(box: Box, group: Group, tree: Tree): SVGElement[] {
  const { width, height, inside } = box;
  const pieces = tree.namesakes.get(group.fullName) ?? [];
  const piece = pieces.length > 1 ? `, part ${pieces.indexOf(group) + 1}` : "";
  const room = width - (inside ? 76 : 32);
  return [
    svg("title", {}, clip(group.fullName + piece, 2000)),
    svg("rect", { class: "body", width, height, rx: 7 }),
    ...(inside
      ? []
      : [...kindBar(box, tree), label("detail", 24, 29, counted(group.end - group.first, "op") + piece, width - 70)]),
    label("name", 24, 14, shortName(group, room / CHARACTER_WIDTH), room),
    svg(
      "g",
      { class: "toggle" },
      svg("rect", { width: 24, height: inside ? TITLE_HEIGHT : height }),
      svg("path", { d: inside ? "M8 12l4 4 4-4" : "M10 10l4 4-4 4" }),
    ),
  ];
}

function rangeShape({ width, height }: Box, { items, first, end }: Range): SVGElement[] {
  const title = (item: Item): string => shortName(item, 10) || (isGroup(item) ? "" : `%${item.node.id}`);
  return [
    svg("title", {}, "Click to draw these"),
    svg("rect", { class: "body", width, height, rx: 7 }),
    label("name", 10, 12, `${title(items[0])} … ${title(items[items.length - 1])}`, width - 20),
    label("detail", 10, 28, counted(end - first, "op"), width - 70),
  ];
}

/** Its last two children are for its cost and its count of matches. */
export function boxShape(box: Box, tree: Tree): SVGGElement {
  const { item, x, y, width, inside } = box;
  const [className, shapes] = isRange(item)
    ? ["range", rangeShape(box, item)]
    : isGroup(item)
      ? [`layer ${inside ? "open" : "folded"}`, groupShape(box, item, tree)]
      : ["node", leafShape(box, item)];
  return svg(
    "g",
    {
      class: `box ${className}`,
      transform: `translate(${x} ${y})`,
      ...(!isRange(item) && { "data-place": item.place }),
    },
    ...shapes,
    svg("text", { class: "share", x: width - 7, y: inside ? 14 : 28 }),
    svg("text", { class: "hits", x: width, y: -7 }),
  );
}

/** Of the lines that leave an operator or group, one is labelled, on a side where no line is in the way. */
export function labelSides({ boxes, lines }: Layout): Map<Line, Side> {
  const closed = boxes.filter(({ inside }) => !inside).sort((a, b) => a.item.first - b.item.first);
  const boxOf = spanFinder(closed.map(({ item }) => item));
  const leaving = new Map<number, Line[]>();
  for (const line of lines)
    if (line.starts && line.wires[0].from.row >= 0) addTo(leaving, boxOf(line.wires[0].from), line);
  const sides = new Map<Line, Side>();
  for (const each of leaving.values()) {
    each.sort((a, b) => a.points[0].x - b.points[0].x);
    const rightmost = each[each.length - 1];
    const [start, bend, next] = rightmost.points;
    if (next.x > start.x + 4 && next.y > bend.y) sides.set(each[0], -1);
    else sides.set(rightmost, 1);
  }
  return sides;
}

export function lineShape({ points, wires, ends }: Line, side: Side | undefined): SVGGElement {
  const tensors = new Set(wires.map(({ from, edge }) => `${from.first} ${edge.result}`)).size;
  const [start, finish] = [points[0], points[points.length - 1]];
  return svg(
    "g",
    { class: "edge" },
    svg("path", { d: pathThrough(points) }),
    ends && svg("path", { class: "arrow", d: `M${finish.x} ${finish.y}l-3.5-6h7z` }),
    side &&
      svg(
        "text",
        { x: start.x + 5 * side, y: start.y + 9, "text-anchor": side > 0 ? "start" : "end" },
        tensors > 1 ? counted(tensors, "tensor") : wires[0].edge.label,
      ),
  );
}
