/** A path's parts, whichever slash it uses, without empty and "." parts. */
export function pathParts(path: string): string[] {
  return path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
}

/** One spelling for `a\b`, `./a/b` and `a//b`. */
export function pathKey(path: string): string {
  return /[\\/]|^\.$/.test(path) ? pathParts(path).join("/") : path;
}

/** Whether the file's trailing path parts are the suffix's. Both are keys. */
export function endsWithPath(fileKey: string, suffixKey: string): boolean {
  return fileKey === suffixKey || fileKey.endsWith(`/${suffixKey}`);
}
