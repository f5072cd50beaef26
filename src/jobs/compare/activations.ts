// A reference does not say what kind each module is, but its values show the kind that is never fused.

const SAMPLE = 2048;
const FEWEST = 16;
/** Of its range. It is more than half precision rounds by. */
const LEAST_BEND = 0.002;
/** A curve goes up and down by little more than its range. Values that are no one function of their input go far further. */
const MOST_TRAVEL = 2.5;

/** Whether `after` is one curve of `before` everywhere, as after a sigmoid or a GELU, and not a line or a clamp. */
export function isCurveOf(before: ArrayLike<number>, after: ArrayLike<number>): boolean {
  if (before.length !== after.length || before.length < FEWEST) return false;
  const count = Math.min(before.length, SAMPLE);
  const points = Array.from({ length: count }, (_, at) => Math.floor((at * before.length) / count))
    .map((at) => [before[at], after[at]])
    .sort(([a], [b]) => a - b);
  const heights = points.map(([, y]) => y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const travel = heights.reduce((total, y, at) => total + Math.abs(y - (heights[at - 1] ?? y)), 0);
  const between = points.filter(([, y]) => y > low && y < high);
  if (travel > MOST_TRAVEL * (high - low) || between.length < 3) return false;
  const [[x0, y0], [x1, y1]] = [between[0], between[between.length - 1]];
  return between.some(([x, y]) => Math.abs(y0 + ((y1 - y0) * (x - x0)) / (x1 - x0) - y) > LEAST_BEND * (high - low));
}
