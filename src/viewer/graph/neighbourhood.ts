import { type Group, type Item, type Span, spanFinder, type Tree } from "./tree.js";

/** Children of one group that are too far from the focus to be drawn one by one. */
export interface Range extends Span {
  items: Item[];
}

const MOST_CHILDREN = 250;
const NEAR = 7;
const MOST_NEIGHBOURS = 12;
const RANGES = 10;

export const isRange = (span: Span): span is Range => "items" in span;

/**
 * What to draw of a group: its children or, where they are too many, those around the focus and those wired to it,
 * with the rest in ranges. Children are in an order that the data flows in, so ranges of them form no cycle.
 */
export function neighbourhood(tree: Tree, { children }: Group, focus: Span | undefined): (Item | Range)[] {
  if (children.length <= MOST_CHILDREN) return children;
  const positionOf = spanFinder(children);
  const centre = Math.max(focus ? positionOf(focus) : 0, 0);
  const wired = tree.leaves
    .slice(children[centre].first, children[centre].end)
    .flatMap(({ inputs, outputs }) => [...inputs.map(({ from }) => from), ...outputs.map(({ to }) => to)]);
  const neighbours = new Set([...new Set(wired.map(positionOf))].slice(0, MOST_NEIGHBOURS));
  const start = Math.max(centre - NEAR, 0);
  const isShown = (at: number): boolean =>
    (at >= start && at <= start + 2 * NEAR) || neighbours.has(at) || at === 0 || at === children.length - 1;

  const longest = Math.ceil(children.length / RANGES);
  const runs: Item[][] = [];
  for (const [at, child] of children.entries()) {
    if (at === 0 || isShown(at) || isShown(at - 1) || at % longest === 0) runs.push([]);
    runs[runs.length - 1].push(child);
  }
  return runs.map((items) =>
    items.length === 1 ? items[0] : { items, first: items[0].first, end: items[items.length - 1].end },
  );
}
