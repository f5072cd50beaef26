import { pathParts } from "../../core/sources/paths.js";

/** For each of some paths, the shortest end that tells it from the others: "a/run" and "b/run", but "log". */
export function shortestNames(paths: string[]): Map<string, string> {
  const all = [...new Set(paths)];
  const endOf = (path: string, length: number): string => pathParts(path).slice(-length).join("/");
  const nameOf = (path: string): string => {
    let length = 1;
    const isShared = (other: string): boolean => other !== path && endOf(other, length) === endOf(path, length);
    while (length < pathParts(path).length && all.some(isShared)) length++;
    return endOf(path, length);
  };
  return new Map(all.map((path) => [path, nameOf(path)]));
}
