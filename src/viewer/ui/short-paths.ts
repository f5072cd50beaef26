import { cached } from "../../core/base/collections.js";

const MOST_PARTS = 32;

const fileOf = (place: string): string => place.replace(/:\d+$/, "");

/** A path's ends, from its last part to the whole. */
function endsOf(path: string): string[] {
  const parts = path.split(/(?<=[/\\])/).slice(-MOST_PARTS);
  return parts.map((_, at) => parts.slice(-1 - at).join(""));
}

/** Shortens paths from the left, so that a file's name and line stay, with the folders that tell it from the others. */
export class ShortPaths {
  private readonly holders = new Map<string, Set<string>>();

  constructor(paths: Iterable<string>) {
    for (const path of new Set(paths))
      for (const end of endsOf(fileOf(path))) cached(this.holders, end, () => new Set()).add(fileOf(path));
  }

  /** About `length` characters, and more where it takes more. */
  of(path: string, length: number): string {
    if (path.length <= length) return path;
    const ends = endsOf(path);
    const fewest = ends.findIndex((end) => (this.holders.get(fileOf(end))?.size ?? 0) <= 1);
    if (fewest < 0) return path;
    const end =
      ends[
        Math.max(
          fewest,
          ends.findLastIndex((each) => each.length < length),
        )
      ];
    return end === path ? path : `…${end}`;
  }
}
