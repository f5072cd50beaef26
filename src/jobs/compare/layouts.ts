// A graph may hold a tensor with its axes in another order than PyTorch's, and merged or split.
import { elementCount, isMergeOf, transposedIndex } from "../../core/base/shapes.js";

const MOST_AXES = 5;
const CHANNELS_LAST = [0, 2, 3, 1];

/** One way to pair the elements of a result with those of a reference. */
export interface Layout {
  /** For people; null if the elements are in the same order. */
  text: string | null;
  inResult(pair: number): number;
  inReference(pair: number): number;
}

const same = (index: number): number => index;

export const SAME_ORDER: Layout = { text: null, inResult: same, inReference: same };

function ordersOf(axes: number[]): number[][] {
  if (axes.length <= 1) return [axes];
  return axes.flatMap((first) => ordersOf(axes.filter((axis) => axis !== first)).map((rest) => [first, ...rest]));
}

const longAxes = (shape: number[]): number[] => [...shape.keys()].filter((axis) => shape[axis] > 1);

/** The orders of `shape`'s long axes, other than its own, in which it fits `other`. */
function reorderings(shape: number[], other: number[]): number[][] {
  const axes = longAxes(shape);
  const orders = axes.length > MOST_AXES ? [] : ordersOf(axes).slice(1);
  return orders.filter((order) =>
    isMergeOf(
      order.map((axis) => shape[axis]),
      other,
    ),
  );
}

/** The likeliest comes first: channels last for four axes, and otherwise the same order. */
export function layoutsOf(result: number[], reference: number[]): Layout[] {
  if (elementCount(result) !== elementCount(reference)) return [];
  const nhwc = reference.length === 4 && CHANNELS_LAST.filter((axis) => reference[axis] > 1).join();
  const ofReference = reorderings(reference, result).map((order) => ({
    text: order.join() === nhwc ? "NHWC" : `the reference's axes in the order ${order.join(", ")}`,
    inResult: same,
    inReference: transposedIndex(reference, order),
  }));
  const ofResult = (longAxes(result).length > longAxes(reference).length ? reorderings(result, reference) : []).map(
    (order) => ({
      text: `the result's axes in the order ${order.join(", ")}`,
      inResult: transposedIndex(result, order),
      inReference: same,
    }),
  );
  const isUsual = ({ text }: Layout): boolean => text === "NHWC" && result.length === 4;
  return [...ofReference.filter(isUsual), SAME_ORDER, ...ofReference.filter((each) => !isUsual(each)), ...ofResult];
}
