import { addTo, cached } from "../../core/base/collections.js";
import { endsWithPath, pathKey } from "../../core/sources/paths.js";

/** Rows that are found together. Keys share groups, so a name with many parts and many operators stays small. */
export type Group = number[];

/** By path key, then by line. */
export type LineGroups = Map<string, Map<number, Group[]>>;

/** Gives a function that files groups in `lines`, working out each file's key once. */
export function lineFiler(lines: LineGroups): (file: string | null, line: number, group: Group) => void {
  const byFile = new Map<string | null, Map<number, Group[]>>();
  const linesOf = (file: string | null): Map<number, Group[]> => cached(lines, pathKey(file ?? ""), () => new Map());
  return (file, line, group) => addTo(cached(byFile, file, linesOf), line, group);
}

/** The file is matched by its trailing path parts. */
export function groupsAtLine(lines: LineGroups, fileKey: string, line: number): Group[] {
  return [...lines].flatMap(([file, groups]) => (endsWithPath(file, fileKey) && groups.get(line)) || []);
}
