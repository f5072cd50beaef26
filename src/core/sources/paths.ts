/** A path's parts, whichever slash it uses, without empty and "." parts. */
export function pathParts(path: string): string[] {
  return path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
}

/** On any system. */
export const isAbsoluteName = (path: string): boolean => /^([a-z]:)?[\\/]/i.test(path);

/** Paths are told apart by their ends, so that a huge one costs no more each time it is mentioned. */
const LONGEST_KEY = 512;

/** One spelling for `a\b`, `./a/b`, `a//b` and `a/c/../b`. */
export function pathKey(path: string): string {
  const end = path.slice(-LONGEST_KEY);
  if (!/[\\/]|^\.$/.test(end)) return end;
  const parts: string[] = [];
  // A leading ".." goes too, since keys are matched by their ends.
  for (const part of pathParts(end)) part === ".." ? parts.pop() : parts.push(part);
  return parts.join("/");
}

/** Whether the file's trailing path parts are the suffix's. Both are keys. */
export function endsWithPath(fileKey: string, suffixKey: string): boolean {
  return fileKey === suffixKey || fileKey.endsWith(`/${suffixKey}`);
}

/** How many trailing parts two paths share. */
export function sharedEnd(a: string, b: string): number {
  const [first, second] = [a, b].map((path) => pathKey(path).split("/").reverse());
  const differing = first.findIndex((part, at) => part !== second[at]);
  return differing < 0 ? first.length : differing;
}
