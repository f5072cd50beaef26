// Places a graph. Each layer is one box with its operators stacked inside, and dagre places the boxes.
import { Graph, layout } from "@dagrejs/dagre";
import type { FlowEdge } from "../reports/index.js";

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  width: number;
  height: number;
}

export interface LayoutInput {
  nodes: { key: string; layer: string | null }[];
  edges: FlowEdge[];
}

export interface Layout {
  size: { width: number; height: number };
  layers: (Rectangle & { name: string })[];
  /** In the order of the input's. */
  nodes: Rectangle[];
  edges: { points: Point[]; label: Point }[];
}

interface Box {
  number: number;
  layer: string | null;
  members: number[];
}

const NODE = { width: 270, height: 28 };
const GAP = 26;
const PADDING = 12;
const TITLE = 28;
const CHARACTER_WIDTH = 6.6;

/** An operator joins its layer's box unless it needs a later one, so the boxes never form a cycle. */
function groupIntoBoxes({ nodes, edges }: LayoutInput, positions: Map<string, number>): { boxes: Box[]; boxOf: Box[] } {
  const producers = nodes.map((): number[] => []);
  for (const { from, to } of edges) producers[positions.get(to) ?? 0].push(positions.get(from) ?? 0);
  const boxes: Box[] = [];
  const latest = new Map<string | null, Box>();
  const boxOf: Box[] = [];
  for (const [position, { layer }] of nodes.entries()) {
    let box = layer === null ? undefined : latest.get(layer);
    const number = box?.number ?? -1;
    if (!box || producers[position].some((producer) => boxOf[producer]?.number > number)) {
      box = { number: boxes.length, layer, members: [] };
      boxes.push(box);
      latest.set(layer, box);
    }
    box.members.push(position);
    boxOf.push(box);
  }
  return { boxes, boxOf };
}

const middle = ({ x, width }: Rectangle): number => x + width / 2;

/** From a node's side, out past its box's edge, towards a point. */
function sideExit(node: Rectangle, towards: Point, y: number): Point[] {
  const direction = towards.x < middle(node) - 1 ? -1 : 1;
  const side = middle(node) + (direction * node.width) / 2;
  const lane = side + direction * (PADDING + 10);
  return [
    { x: side, y: node.y + node.height / 2 },
    { x: lane, y: node.y + node.height / 2 },
    { x: lane, y },
  ];
}

function innerEdge(from: Rectangle, to: Rectangle): Layout["edges"][number] {
  const label = { x: middle(from) + 8, y: from.y + from.height + GAP / 2 };
  if (to.y - from.y === NODE.height + GAP)
    return {
      points: [
        { x: middle(from), y: from.y + from.height },
        { x: middle(to), y: to.y },
      ],
      label,
    };
  const right = { x: Infinity, y: 0 };
  const points = [...sideExit(from, right, 0).slice(0, 2), ...sideExit(to, right, 0).slice(0, 2).reverse()];
  return { points, label: { x: points[1].x + 4, y: (points[0].y + points[3].y) / 2 } };
}

export function layOut(input: LayoutInput): Layout {
  const positions = new Map(input.nodes.map(({ key }, position) => [key, position]));
  const { boxes, boxOf } = groupIntoBoxes(input, positions);
  const ends = input.edges.map(({ from, to }) => [positions.get(from) ?? 0, positions.get(to) ?? 0]);

  const graph = new Graph({ multigraph: true }).setGraph({
    ranksep: 26,
    nodesep: 50,
    edgesep: 30,
    marginx: 40,
    marginy: 24,
  });
  for (const { number, layer, members } of boxes) {
    const height = members.length * (NODE.height + GAP) - GAP;
    graph.setNode(
      `${number}`,
      layer === null
        ? { width: NODE.width, height }
        : { width: NODE.width + 2 * PADDING, height: height + TITLE + PADDING },
    );
  }
  for (const [at, [from, to]] of ends.entries()) {
    const [a, b] = [boxOf[from].number, boxOf[to].number];
    // A heavier edge is kept straighter, which keeps the main path in line.
    if (a !== b)
      graph.setEdge(`${a}`, `${b}`, { width: 1, height: 12, labelpos: "c", weight: b === a + 1 ? 4 : 1 }, `${at}`);
  }
  layout(graph);

  const frames = boxes.map(({ number }): Rectangle => {
    const { x, y, width, height } = graph.node(`${number}`);
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
  const nodes = boxOf.map(({ number, layer, members }, position): Rectangle => {
    const frame = frames[number];
    return {
      ...NODE,
      x: middle(frame) - NODE.width / 2,
      y: frame.y + (layer === null ? 0 : TITLE) + members.indexOf(position) * (NODE.height + GAP),
    };
  });

  const edges = ends.map(([from, to], at) => {
    const [source, target] = [boxOf[from], boxOf[to]];
    if (source === target) return innerEdge(nodes[from], nodes[to]);
    const routed = graph.edge(`${source.number}`, `${target.number}`, `${at}`);
    const between: Point[] = routed.points.slice(1, -1);
    const [top, bottom] = [frames[target.number].y, frames[source.number].y + frames[source.number].height];
    // Edges fan out along a box's border, towards where they are going.
    const along = (node: Rectangle, { x }: Point): number =>
      middle(node) + Math.max(Math.min((x - middle(node)) / 2, 110), -110);
    const [first, last] = [between[0], between[between.length - 1]];
    const start =
      source.members.at(-1) === from
        ? [
            { x: along(nodes[from], first), y: nodes[from].y + NODE.height },
            { x: along(nodes[from], first), y: bottom },
          ]
        : sideExit(nodes[from], first, bottom);
    const end =
      target.members[0] === to ? [{ x: along(nodes[to], last), y: top }] : sideExit(nodes[to], last, top).reverse();
    // The label goes on the outer side of the edge: of its lane if it has one, or else of its middle.
    const lane =
      start.length === 3
        ? { x: start[1].x, y: start[1].y + GAP }
        : end.length === 3
          ? { x: end[1].x, y: end[1].y - GAP }
          : undefined;
    const anchor: Point = lane ?? routed;
    const isLeft =
      anchor.x < middle(nodes[end.length === 3 && start.length < 3 ? to : from]) - 1 &&
      (!!lane || between.length === 1);
    const x = anchor.x + (isLeft ? -8 - CHARACTER_WIDTH * input.edges[at].label.length : 8);
    return { points: [...start, ...between, ...end], label: { x, y: anchor.y } };
  });

  const { width = 0, height = 0 } = graph.graph();
  const layers = boxes.flatMap(({ number, layer }) => (layer === null ? [] : [{ ...frames[number], name: layer }]));
  return { size: { width, height }, layers, nodes, edges };
}
