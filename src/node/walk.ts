// Finds files by what they hold, since a driver's dumps have names such as 0x0d9b….comp.
import { closeSync, openSync, readdirSync, readSync, realpathSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { formatOf } from "../core/containers/formats.js";
import { isStandardOutput, statsOf } from "./same-file.js";

/** Such a file counts whatever it holds, so that a damaged one is reported. */
const MODEL_FILE = /\.(spv|vgf|b?pte)(\.gz)?$/i;
/** What a write that was killed leaves. */
const TEMPORARY_FILE = /^\..*\.tmp$/;

export function isFolder(path: string): boolean {
  return !!statsOf(path)?.isDirectory();
}

/** The first bytes of a regular file; none if it is empty, or anything else. */
export function startOf(path: string, length = 16): Uint8Array {
  const start = new Uint8Array(length);
  if (isStandardOutput(path) || !statsOf(path)?.isFile()) return start.subarray(0, 0);
  const descriptor = openSync(path, "r");
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

/** False for a file that cannot be read. */
export function startsAs(path: string, isWanted: (start: Uint8Array) => boolean, length?: number): boolean {
  try {
    return isWanted(startOf(path, length));
  } catch {
    return false;
  }
}

export interface WalkOptions {
  /** Tells by its start whether a file with another name is wanted. By default, modules and containers are. */
  isWanted?: (start: Uint8Array) => boolean;
  onWarning?: (message: string) => void;
}

/** The modules and containers under a folder. Stores are passed over. `above` has the real paths of the folders on the way. */
export function filesUnder(folder: string, options: WalkOptions = {}, above: string[] = []): string[] {
  const { isWanted = (start: Uint8Array): boolean => !!formatOf(start) } = options;
  try {
    const real = realpathSync.native(folder);
    // A link back up would go round for ever, and one above the start would take in what was not asked for.
    if (above.some((each) => isInside(each, real))) {
      if (!above.includes(real) && !isInside(real, above[0]))
        options.onWarning?.(`${folder} was passed over, since it links to a folder that holds it`);
      return [];
    }
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const isStore = ["store.json", "objects"].every((name) => entries.some((entry) => entry.name === name));
    return (isStore ? [] : entries).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path)))
        return filesUnder(path, options, [...above, real]);
      if (!(entry.isFile() || entry.isSymbolicLink()) || TEMPORARY_FILE.test(entry.name)) return [];
      return MODEL_FILE.test(entry.name) || startsAs(path, isWanted) ? [path] : [];
    });
  } catch {
    // Opening it as a file fails in the same way, and that is reported as any file's failure is.
    return [folder];
  }
}

/** The deepest folder that holds all of some files and folders. A folder holds itself. */
export function commonFolder(paths: string[]): string {
  return paths
    .map((path) => (isFolder(path) ? resolve(path) : dirname(resolve(path))))
    .reduce((common, folder) => {
      let shared = common;
      while (!isInside(folder, shared) && dirname(shared) !== shared) shared = dirname(shared);
      return shared;
    });
}

/** Both are absolute. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
