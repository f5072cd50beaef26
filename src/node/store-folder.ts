// A symbol store on disk. A link inside one is never followed, so nothing in it leads outside.

import { closeSync, constants, existsSync, fstatSync, lstatSync, openSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import type { DebugInfoFinder, DecodeOptions, HttpOptions } from "../index.js";
import { damaged, keyOf } from "../symbols/store/format.js";
import { storedModule } from "../symbols/store/lookup.js";
import { openStore } from "../symbols/store/over-http.js";
import { type StoredModule, SymbolStore } from "../symbols/store/store.js";
import { addressOf, fileError } from "./files.js";

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export class StoreFolder {
  private readonly folders = new Set(["."]);

  constructor(readonly location: string) {}

  pathOf(path: string): string {
    return `${this.location}/${path}`;
  }

  /** Whether the folder that a path lies in is there. */
  hasFolderFor(path: string): boolean {
    const folder = posix.dirname(path);
    if (this.folders.has(folder)) return true;
    const stats = this.hasFolderFor(folder) && lstatSync(this.pathOf(folder), { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) throw damaged(this.location, folder, "is not a plain folder");
    if (stats) this.folders.add(folder);
    return !!stats;
  }

  /** Null if there is no such file; empty if it is longer than `mostBytes`. */
  read(path: string, mostBytes: number): Uint8Array | null {
    let descriptor: number | undefined;
    try {
      if (!this.hasFolderFor(path)) return null;
      // Opening a pipe would wait for a writer.
      descriptor = openSync(this.pathOf(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw damaged(this.location, path, "is not a plain file");
      return stats.size > mostBytes ? new Uint8Array(0) : readFileSync(descriptor);
    } catch (cause) {
      if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") return null;
      throw codeOf(cause) === "ELOOP"
        ? damaged(this.location, path, "is a link")
        : fileError("read", this.pathOf(path), cause);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

/** A store by its folder or its HTTP(S) address. */
export function openStoreAt(location: string | URL, options: HttpOptions = {}): SymbolStore {
  if (typeof location !== "string" || addressOf(location)) return openStore(location, options);
  const folder = new StoreFolder(location);
  return new SymbolStore({ location, read: async (path, mostBytes) => folder.read(path, mostBytes) });
}

/** The option `store` as a list, with each folder and address opened. */
export function storesOf(options: HttpOptions & Pick<DecodeOptions, "store">): (SymbolStore | DebugInfoFinder)[] {
  return [options.store ?? []]
    .flat()
    .map((each) => (typeof each === "string" || each instanceof URL ? openStoreAt(each, options) : each));
}

export function withoutFinders(stores: (SymbolStore | DebugInfoFinder)[]): SymbolStore[] {
  return stores.filter((each) => typeof each !== "function");
}

/** What a store has under `path`, if that is a key and not a file. */
export async function storedAt(
  path: string,
  options: HttpOptions & Pick<DecodeOptions, "store">,
): Promise<StoredModule | undefined> {
  const stores = withoutFinders(storesOf(options));
  // Drivers name their dumps like 0x0d9b….comp.
  const key = path.replace(/(?<=[\da-f]{16})\.\w+$/i, "");
  return stores.length > 0 && keyOf(key) !== null && !existsSync(path)
    ? storedModule(stores, key, options.signal)
    : undefined;
}
