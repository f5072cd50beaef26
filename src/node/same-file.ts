// Whether two paths name one file, whatever links lie on the way and whether or not it exists yet.
import { type BigIntStats, fstatSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { SpirvError } from "../core/base/errors.js";

const MOST_LINKS = 40;
const IGNORES_CASE = process.platform === "win32" || process.platform === "darwin";

/** Null if there is nothing there that can be examined. */
export function statsOf(file: string | number): BigIntStats | null {
  try {
    if (typeof file === "number") return fstatSync(file, { bigint: true });
    return statSync(file, { bigint: true, throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** The path with no links in its folder. */
export function inRealFolder(path: string): string {
  try {
    return join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    // The folder is not there yet, but one above it may be a link.
    const [whole, folder] = [resolve(path), dirname(resolve(path))];
    return folder === whole ? whole : join(inRealFolder(folder), basename(whole));
  }
}

/** Where a write to the path lands, even through a link to a file that does not exist yet. */
export function behindLinks(path: string): string {
  let target = inRealFolder(path);
  for (let hops = 0; hops < MOST_LINKS; hops++) {
    try {
      // A failed readlink costs far more than this.
      if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) break;
      target = inRealFolder(resolve(dirname(target), readlinkSync(target)));
    } catch {
      break;
    }
  }
  return target;
}

/** Equal for two names of one file. `dash` is the descriptor that "-" stands for. */
export function identityOf(path: string, dash: number): string {
  const stats = statsOf(path === "-" ? dash : path);
  // Some network drives give every file the number 0.
  if (stats?.ino) return `${stats.dev}:${stats.ino}`;
  return IGNORES_CASE ? behindLinks(path).toLowerCase() : behindLinks(path);
}

export function isSameFile(a: string, b: string): boolean {
  return identityOf(a, 1) === identityOf(b, 1);
}

/** True for "-", /dev/stdout and their like. A file that is named outright stays a file, wherever output is sent. */
export function isStandardOutput(path: string): boolean {
  return (
    path === "-" || path === "/dev/fd/1" || (!!statsOf(path) && !lstatSync(path).isFile() && isSameFile(path, "-"))
  );
}

/** Refuses outputs of which one would replace an input, or another. */
export function expectApart(outputs: string[], inputs: (string | undefined)[]): void {
  const taken = new Map<string, string>();
  for (const path of inputs) {
    // A terminal or a socket can be read and written at once.
    if (path !== undefined && statsOf(path === "-" ? 0 : path)?.isFile())
      taken.set(identityOf(path, 0), `the input ${path}`);
  }
  for (const path of outputs) {
    if (statsOf(path)?.isCharacterDevice()) continue;
    const key = identityOf(path, 1);
    const other = taken.get(key);
    if (other) throw new SpirvError("cannot-write", `${path} would replace ${other}, so it needs a name of its own`);
    taken.set(key, `the output ${path}`);
  }
}

/** In milliseconds; undefined for what is no regular file. */
export function modifiedAt(path: string): number | undefined {
  const stats = statsOf(path);
  return stats?.isFile() ? Number(stats.mtimeNs) / 1e6 : undefined;
}
