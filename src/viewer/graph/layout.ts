// Lays out what is open, from the inside out. Each open group is a level of its own, which tensors enter and leave by ports.
import { cached } from "../../core/base/collections.js";
import { moved, type Point, type Rectangle, type Size } from "./geometry.js";
import type { Range } from "./neighbourhood.js";
import { type End, placeLevel } from "./place-level.js";
import { type Group, type Item, type Leaf, spanFinder, type Tree, type Wire } from "./tree.js";
import { wrapped } from "./wrap.js";

/** What is to be drawn of an item. Only an open group has `inside`. */
export interface Shown {
  item: Item | Range;
  inside?: Shown[];
}

export interface Box extends Rectangle, Shown {}

export interface Line {
  points: Point[];
  wires: Wire[];
  /** False where it comes from, or goes on to, another level. */
  starts: boolean;
  ends: boolean;
}

export interface Layout extends Size {
  /** An open group comes before what is in it. */
  boxes: Box[];
  lines: Line[];
}

interface Level extends Layout {
  /** How far from the left each tensor crosses the border. */
  ports: Map<string, number>;
}

export const NODE: Size = { width: 176, height: 38 };
const WEIGHTED_NODE: Size = { ...NODE, height: 52 };
export const TITLE_HEIGHT = 24;
export const CHARACTER_WIDTH = 7.4;
const PADDING = 12;

const tensorOf = ({ from, edge }: Wire): string => `${from.first}.${edge.result}`;

function layOutLevel(tree: Tree, group: Group, shown: Shown[]): Level {
  const levels = shown.map(({ item, inside }) => inside && layOutLevel(tree, item as Group, inside));
  const boxOf = spanFinder(shown.map(({ item }) => item));
  const endAt = (box: number, port: string): End => (box < 0 ? { port } : { box, x: levels[box]?.ports.get(port) });

  // Wires with the same ends are one line.
  const links = new Map<string, { ends: [End, End]; wires: Wire[] }>();
  const add = (wire: Wire, from: number, to: number): void => {
    if (from === to) return;
    const tensor = tensorOf(wire);
    const isWhole = from >= 0 && to >= 0 && !levels[from] && !levels[to];
    const ends = (): [End, End] => [
      endAt(from, `${from < 0 ? "in" : "out"} ${tensor}`),
      endAt(to, `${to < 0 ? "out" : "in"} ${tensor}`),
    ];
    cached(links, `${from} ${to} ${isWhole ? "" : tensor}`, () => ({ ends: ends(), wires: [] })).wires.push(wire);
  };
  for (const leaf of tree.leaves.slice(group.first, group.end)) {
    const box = boxOf(leaf);
    for (const wire of leaf.inputs) add(wire, boxOf(wire.from), box);
    for (const wire of leaf.outputs) if (boxOf(wire.to) < 0) add(wire, box, -1);
  }

  const all = [...links.values()];
  const placed = placeLevel(
    levels.map((level, at) => level ?? ((shown[at].item as Leaf).weights ? WEIGHTED_NODE : NODE)),
    all.map(({ ends }) => ends),
  );
  // An inner level has others above and below it, so it had better be wide.
  const placement = wrapped(placed, group.parent ? 1.6 : 1);
  const origin = { x: PADDING, y: group.parent ? TITLE_HEIGHT : 0 };
  const titleEnd = TITLE_HEIGHT + CHARACTER_WIDTH * (group.name.length + 1);
  const ports = new Map<string, number>();
  const lines = all.map(({ ends: [from, to], wires }, at): Line => {
    const points = placement.routes[at].map((point) => moved(point, origin));
    if ("port" in from) ports.set(from.port, points[0].x);
    // It passes behind the title, if that is in the way.
    if ("port" in from && points[0].x > titleEnd) points[0].y = 0;
    if ("port" in to) ports.set(to.port, points[points.length - 1].x);
    const isLeaf = (end: End): boolean => "box" in end && !levels[end.box];
    return { points, wires, starts: isLeaf(from), ends: isLeaf(to) };
  });
  const boxes = shown.map((each, at) => ({ ...each, ...moved(placement.boxes[at], origin) }));
  const inner = (at: number): Layout => levels[at] ?? { ...NODE, boxes: [], lines: [] };
  return {
    width: placement.width + 2 * PADDING,
    height: placement.height + origin.y,
    ports,
    boxes: boxes.flatMap((box, at) => [box, ...inner(at).boxes.map((each) => moved(each, box))]),
    lines: lines.concat(
      boxes.flatMap((box, at) =>
        inner(at).lines.map((line) => ({ ...line, points: line.points.map((point) => moved(point, box)) })),
      ),
    ),
  };
}

export function layOut(tree: Tree, shown: Shown[]): Layout {
  return shown.length > 0 ? layOutLevel(tree, tree.root, shown) : { ...NODE, boxes: [], lines: [] };
}
