export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Point, Size {}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function centreOf({ x, y, width, height }: Rectangle): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function moved<T extends Point>(point: T, by: Point): T {
  return { ...point, x: point.x + by.x, y: point.y + by.y };
}

/** SVG path data: straight runs with rounded corners. */
export function pathThrough(points: Point[]): string {
  const towards = (from: Point, to: Point): string => {
    const share = Math.min(8 / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.5);
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, at) => {
    if (at === 0 || at === points.length - 1) return `${at === 0 ? "M" : "L"}${point.x} ${point.y}`;
    return `L${towards(point, points[at - 1])}Q${point.x} ${point.y} ${towards(point, points[at + 1])}`;
  });
  return steps.join("");
}
