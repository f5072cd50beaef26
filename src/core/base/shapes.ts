// Arithmetic on the shapes of arrays.

export const elementCount = (shape: readonly number[]): number => shape.reduce((total, size) => total * size, 1);

/** Whether one shape is the other with some neighbouring axes merged. */
export function isMergeOf(a: number[], b: number[]): boolean {
  const [few, many] = [a, b]
    .map((shape) => new Set(shape.map((_, axis) => elementCount(shape.slice(axis)))).add(1))
    .sort((x, y) => x.size - y.size);
  return [...few].every((count) => many.has(count));
}

/** For an array with its axes in a new order: where each of its elements lies in the old one. */
export function transposedIndex(shape: readonly number[], order: readonly number[]): (index: number) => number {
  const axes = order.map((axis) => ({ size: shape[axis], stride: elementCount(shape.slice(axis + 1)) })).reverse();
  return (index) => {
    let [rest, old] = [index, 0];
    for (const { size, stride } of axes) {
      old += (rest % size) * stride;
      rest = Math.floor(rest / size);
    }
    return old;
  };
}
