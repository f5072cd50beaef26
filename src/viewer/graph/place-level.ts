// Places the boxes of one level with dagre, and routes the lines between them.
import { Graph, layout } from "@dagrejs/dagre";
import { centreOf, clamp, type Point, type Rectangle, type Size } from "./geometry.js";

/** One end of a line: a box, at a fixed distance from its left if the line goes on inside; or a port of the level. */
export type End = { box: number; x?: number } | { port: string };

export interface Placement extends Size {
  boxes: Rectangle[];
  /** In the order of the links. One from or to a port starts at the very top, or ends at the very bottom. */
  routes: Point[][];
}

const RANK_GAP = 28;
/** How far a line runs straight as it leaves or enters a box. */
const STUB = 7;
/** dagre makes a node for each rank that a line crosses. Past this many, the longest lines are drawn straight. */
const MOST_CROSSED = 2500;

const nameOf = (end: End): string => ("box" in end ? `${end.box}` : end.port);

/** The links that there is time to route. The boxes are in an order that the data flows in. */
function routable(count: number, links: [End, End][]): Set<number> {
  const between = links.flatMap(([from, to], at) => ("box" in from && "box" in to ? [[from.box, to.box, at]] : []));
  const ranks = new Array<number>(count).fill(0);
  for (const [from, to] of between.sort((a, b) => a[0] - b[0])) ranks[to] = Math.max(ranks[to], ranks[from] + 1);
  const rankOf = (end: End, otherwise: number): number => ("box" in end ? ranks[end.box] : otherwise);
  const lengths = links.map(([from, to]) => Math.max(rankOf(to, Math.max(...ranks) + 1) - rankOf(from, -1), 1));
  let left = MOST_CROSSED;
  const shortestFirst = [...links.keys()].sort((a, b) => lengths[a] - lengths[b]);
  return new Set(
    shortestFirst.filter((at) => {
      left -= lengths[at];
      return left >= 0;
    }),
  );
}

export function placeLevel(sizes: Size[], links: [End, End][]): Placement {
  const graph = new Graph({ multigraph: true }).setGraph({ ranksep: RANK_GAP, nodesep: 24, edgesep: 16 });
  const routed = routable(sizes.length, links);
  for (const [at, { width, height }] of sizes.entries()) graph.setNode(`${at}`, { width, height });
  for (const at of routed) {
    const [from, to] = links[at].map(nameOf);
    // dagre cannot be told a rank, so heavy edges hold the ports next to a node above all, or below all.
    if ("port" in links[at][0])
      graph
        .setNode(from, { width: 1, height: 1 })
        .setNode("top", { width: 1, height: 1 })
        .setEdge("top", from, { weight: 50 });
    if ("port" in links[at][1])
      graph
        .setNode(to, { width: 1, height: 1 })
        .setNode("bottom", { width: 1, height: 1 })
        .setEdge(to, "bottom", { weight: 50 });
    graph.setEdge(from, to, { weight: Number(to) === Number(from) + 1 ? 4 : 1 }, `${at}`);
  }
  layout(graph);

  const centres = sizes.map((_, at): Point => graph.node(`${at}`));
  // Lines that fan out from a port need room to turn.
  const headroom = links.filter(([from]) => "port" in from).length > 1 ? RANK_GAP - STUB : RANK_GAP / 2;
  const top = Math.min(...centres.map(({ y }, at) => y - sizes[at].height / 2)) - headroom;
  const boxes = sizes.map(({ width, height }, at) => ({
    x: centres[at].x - width / 2,
    y: centres[at].y - height / 2 - top,
    width,
    height,
  }));
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + RANK_GAP / 2 + 4;

  const routes = links.map(([from, to], at) => {
    const points: Point[] = routed.has(at) ? graph.edge(nameOf(from), nameOf(to), `${at}`).points.slice(1, -1) : [];
    const way = points.map(({ x, y }) => ({ x, y: clamp(y - top, STUB, height - STUB) }));
    const anchor = (end: End, near: Point | undefined, isStart: boolean): Point => {
      if ("port" in end) return { x: graph.node(end.port)?.x ?? 0, y: isStart ? 0 : height };
      const box = boxes[end.box];
      const free = clamp(near?.x ?? centreOf(box).x, box.x + 20, box.x + box.width - 20);
      return { x: end.x === undefined ? free : box.x + end.x, y: isStart ? box.y + box.height : box.y };
    };
    const [start, finish] = [anchor(from, way[0], true), anchor(to, way.at(-1), false)];
    const leave = { x: start.x, y: Math.max((way[0]?.y ?? 0) - STUB, start.y) };
    const arrive = { x: finish.x, y: Math.min((way.at(-1)?.y ?? height) + STUB, finish.y) };
    const middle =
      way.length < 2
        ? []
        : way.map(({ x, y }, step) => ({ x, y: y + (step === 0 ? STUB : step === way.length - 1 ? -STUB : 0) }));
    return [start, leave, ...middle, arrive, finish];
  });
  return { width: graph.graph().width ?? 0, height, boxes, routes };
}
