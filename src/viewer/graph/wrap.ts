// A network is mostly one long chain, which would fit a window only as a thread. So it is wrapped, like text.
import { lastAtOrBelow } from "../../core/base/collections.js";
import { moved, type Point } from "./geometry.js";
import type { Placement } from "./place-level.js";

const TALLEST_UNWRAPPED = 800;
const FEWEST_WRAPPED = 14;
const MOST_COLUMNS = 12;
const GUTTER = 40;
const LANE = 5;
const MOST_LANES = 5;

interface Cut {
  y: number;
  /** How many lines cross it. */
  lines: number;
}

const xAt = (from: Point, to: Point, y: number): number => from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);

/** The heights at which no box lies, and few lines pass. */
function possibleCuts({ boxes, routes }: Placement): Cut[] {
  const cuts: Cut[] = [];
  let bottom = 0;
  for (const box of boxes.toSorted((a, b) => a.y - b.y)) {
    const y = box.y - 13;
    if (bottom > 0 && y > bottom)
      cuts.push({ y, lines: routes.filter((route) => route[0].y < y && route[route.length - 1].y > y).length });
    bottom = Math.max(bottom, box.y + box.height);
  }
  return cuts.filter(({ lines }) => lines <= MOST_LANES);
}

/** Where to cut for a number of columns: near an even share of the height, and where few lines cross. */
function chosenCuts(cuts: Cut[], height: number, count: number): Cut[] {
  const chosen = new Set<Cut>();
  for (let column = 1; column < count; column++) {
    const fault = ({ y, lines }: Cut): number => Math.abs(y - (column * height) / count) + 50 * lines;
    chosen.add(cuts.reduce((best, cut) => (fault(cut) < fault(best) ? cut : best)));
  }
  return [...chosen].sort((a, b) => a.y - b.y);
}

/** A line that crosses a cut goes up the gutter to the top of the next column. */
function inColumns(placement: Placement, cuts: Cut[]): Placement {
  const starts = [0, ...cuts.map(({ y }) => y)];
  const columnOf = ({ y }: Point): number => lastAtOrBelow(starts, y);
  const extents = starts.map(() => ({ left: Infinity, right: -Infinity }));
  const corners = placement.boxes.flatMap((box) => [box, { x: box.x + box.width, y: box.y }]);
  for (const point of corners.concat(placement.routes.flat())) {
    const extent = extents[columnOf(point)];
    [extent.left, extent.right] = [Math.min(extent.left, point.x), Math.max(extent.right, point.x)];
  }
  const margin = LANE * Math.max(...cuts.map(({ lines }) => lines)) + 2;
  let width = -GUTTER;
  const shifts = starts.map((start, column) => {
    const shift = { x: width + GUTTER - extents[column].left, y: margin - start };
    width = shift.x + extents[column].right;
    return shift;
  });
  const height =
    Math.max(...starts.map((start, column) => (starts[column + 1] ?? placement.height) - start)) + 2 * margin;

  // Lines keep their order round the bends, so that they do not cross.
  const crossings = cuts.map(({ y }) =>
    placement.routes
      .flatMap((route) =>
        route.slice(1).flatMap((to, at) => (route[at].y < y && to.y >= y ? xAt(route[at], to, y) : [])),
      )
      .sort((a, b) => b - a),
  );
  const crossing = (from: Point, to: Point, column: number): Point[] => {
    const { y, lines } = cuts[column];
    const cut = { x: xAt(from, to, y), y };
    const lane = Math.max(crossings[column].indexOf(cut.x), 0);
    const [out, back] = [moved(cut, shifts[column]), moved(cut, shifts[column + 1])];
    const gutter = shifts[column].x + extents[column].right + GUTTER / 2 + LANE * (lane - (lines - 2) / 2);
    const [below, above] = [out.y + LANE * (lane + 1), back.y - LANE * (lines - lane)];
    return [
      out,
      { x: out.x, y: below },
      { x: gutter, y: below },
      { x: gutter, y: above },
      { x: back.x, y: above },
      back,
    ];
  };
  const routes = placement.routes.map((route) =>
    route.flatMap((point, at) => {
      const points: Point[] = [];
      for (let column = columnOf(route[at - 1] ?? point); column < columnOf(point); column++)
        points.push(...crossing(route[at - 1], point, column));
      const { x, y } = moved(point, shifts[columnOf(point)]);
      return [...points, { x, y: point.y === 0 ? 0 : point.y === placement.height ? height : y }];
    }),
  );
  return { width, height, routes, boxes: placement.boxes.map((box) => moved(box, shifts[columnOf(box)])) };
}

/** Cuts a tall level into as many columns as best fit a window that is `aspect` times as wide as it is high. */
export function wrapped(placement: Placement, aspect: number): Placement {
  const isTall = placement.height > TALLEST_UNWRAPPED && placement.boxes.length >= FEWEST_WRAPPED;
  const cuts = isTall ? possibleCuts(placement) : [];
  const room = ({ width, height }: Placement): number => Math.max(width, height * aspect);
  let best = placement;
  for (let count = 2; count <= Math.min(cuts.length + 1, MOST_COLUMNS); count++) {
    const columns = inColumns(placement, chosenCuts(cuts, placement.height, count));
    if (room(columns) < room(best)) best = columns;
  }
  return best;
}
