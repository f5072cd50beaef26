// The paths that the view command has read, so that a served page follows them.

import { resolve } from "node:path";
import { hasScheme, shownPath } from "../core/base/addresses.js";
import { cached } from "../core/base/collections.js";
import { pathsIfReadable } from "../jobs/profile/folders.js";
import { shortestNames } from "../jobs/view/names.js";
import { DISK } from "../node/disk.js";
import { statsOf } from "../node/same-file.js";
import { isFolder } from "../node/walk.js";
import { readTextFile } from "./read-text.js";

const inFull = (path: string): string => (hasScheme(path) ? shownPath(path) : resolve(path));

export class WatchedFiles {
  readonly paths = new Set<string>();
  /** A pipe cannot be read again, so what it gave is kept. */
  private readonly kept = new Map<string, Promise<unknown>>();
  private readonly isOnDisk = new Map<string, boolean>();
  private readonly names: Map<string, string>;

  constructor(given: string[]) {
    this.names = shortestNames(given.map(inFull));
  }

  /** It changes when any of the files does. */
  get version(): string {
    return Array.from(this.paths, (path) => this.versionOf(path)).join();
  }

  /** For one of the paths that were given. */
  nameOf(path: string): string {
    return this.names.get(inFull(path)) ?? path;
  }

  /** A file that is named twice is one file. */
  distinct(paths: string[]): string[] {
    return [...new Map(paths.map((path) => [inFull(path), path])).values()];
  }

  /** A file, or a probe's folder with what is in it. A page that was saved there is no input. */
  watch(path: string): void {
    for (const each of [path, ...pathsIfReadable(DISK, path)]) if (!each.endsWith(".html")) this.paths.add(each);
  }

  /** So that new timings are noticed. They may lie in a folder inside each delegate's probe. */
  watchFolders(path: string, depth = 2): void {
    if (!isFolder(path)) return;
    this.paths.add(path);
    for (const each of depth > 0 ? pathsIfReadable(DISK, path) : []) this.watchFolders(each, depth - 1);
  }

  versionOf(path: string): string {
    const stats = path !== "-" && this.isOnDisk.get(path) !== false && statsOf(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs}` : "";
  }

  canReread(path: string): boolean {
    this.paths.add(path);
    return cached(this.isOnDisk, path, () => path !== "-" && !!statsOf(path)?.isFile());
  }

  read<T>(path: string, read: () => Promise<T>): Promise<T> {
    return this.canReread(path) ? read() : (cached(this.kept, path, read) as Promise<T>);
  }

  readText(path: string): Promise<Uint8Array> {
    return this.read(path, () => readTextFile(path));
  }
}
