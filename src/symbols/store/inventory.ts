// All that a store's folder holds. Builds share most of their pages, so it is kept by page, and never spelled out by build.
import { addTo, cached } from "../../core/base/collections.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import type { StoreEntry } from "./entry.js";
import {
  type BuildName,
  buildFolder,
  CLAIM_FILE,
  hashPath,
  isHash,
  parseClaims,
  parseEntries,
  parsePage,
} from "./format.js";
import { parseObject, type StoredObject } from "./objects.js";
import { buildNamesIn, keyFilesOf, type WritableStore, writePages } from "./writer.js";

/** What is kept in mind of an object. */
export interface ObjectFacts {
  entry: StoreEntry;
  texts: string[];
  hasSidecar: boolean;
}

const DIGITS = [..."0123456789abcdef"];

export function pathsUnder(store: WritableStore, folders: string[], isOurs: (name: string) => boolean): string[] {
  return folders.flatMap((folder) =>
    store
      .names(folder)
      .filter(isOurs)
      .map((name) => `${folder}/${name}`),
  );
}

export const filesOf = (store: WritableStore, kind: string, isOurs: (name: string) => boolean = isHash): string[] =>
  pathsUnder(
    store,
    DIGITS.map((digit) => `${kind}/${digit}`),
    isOurs,
  );

export const buildFolders = (store: WritableStore): string[] =>
  pathsUnder(store, ["builds"], (name) => /^[\da-f]{16}$/.test(name));

function factsOf({ entry, cuts, rest }: StoredObject): ObjectFacts {
  // A module that has a sidecar has been stripped, so none of the texts is its own.
  const hasSidecar = entry.debugBytes > 0 && isSidecar(rest.subarray(entry.moduleBytes));
  return { entry, texts: cuts.map(([, hash]) => hash), hasSidecar };
}

export class Inventory {
  /** The hashes of each build's pages. A lost page stays listed, or the build would seem not to need what was on it. */
  readonly builds = new Map<BuildName, string[]>();
  /** By id. Undefined for one that is damaged. */
  readonly objects = new Map<string, ObjectFacts | undefined>();
  /** Null for one that is lost. */
  private readonly pages = new Map<string, StoreEntry[] | null>();

  constructor(private readonly store: WritableStore) {
    const names = new Map(buildNamesIn(store).map((name) => [buildFolder(name), name]));
    // What a build whose name cannot be read has is kept as if it had been added with none.
    for (const folder of buildFolders(store))
      for (const hash of store.names(folder).filter(isHash)) addTo(this.builds, names.get(folder) ?? null, hash);
    for (const path of filesOf(store, "objects")) {
      const object = store.get(path, parseObject);
      this.objects.set(path.slice(-64), object && factsOf(object));
    }
  }

  pagesOf(build: BuildName): StoreEntry[][] {
    return (this.builds.get(build) ?? []).map((hash) => this.page(hash) ?? []);
  }

  lostPagesOf(build: BuildName): string[] {
    return (this.builds.get(build) ?? []).filter((hash) => !this.page(hash));
  }

  /** The entries of each page that a build has, with the builds that have it. */
  listings(): Map<StoreEntry[], BuildName[]> {
    const listings = new Map<StoreEntry[], BuildName[]>();
    for (const build of this.builds.keys()) for (const page of this.pagesOf(build)) addTo(listings, page, build);
    return listings;
  }

  /** One that is on several pages repeats. */
  listedEntries(): StoreEntry[] {
    return [...this.listings().keys()].flat();
  }

  /** The objects that no build lists, as a killed job leaves them, with the aliases that their keys give. */
  unlistedEntries(): StoreEntry[] {
    const { store } = this;
    const listed = new Set(this.listedEntries().map(({ id }) => id));
    const unlisted = [...this.objects].flatMap(([id, facts]) => (facts && !listed.has(id) ? facts.entry : []));
    const keys = new Map<string, string[]>();
    for (const path of unlisted.length > 0 ? filesOf(store, "keys", (name) => CLAIM_FILE.test(name)) : [])
      for (const { key, id } of store.get(path, parseClaims) ?? []) addTo(keys, id, key);
    return unlisted.map((entry) => {
      const known = [...keyFilesOf(entry, false).values()].map(({ key }) => key);
      return { ...entry, aliases: (keys.get(entry.id) ?? []).filter((key) => !known.includes(key)) };
    });
  }

  /** Writes a build's pages afresh, with some more entries. `tidy` then ties them to the build. */
  relist(build: BuildName, more: StoreEntry[]): void {
    const pages = writePages(this.store, [...this.pagesOf(build).flat(), ...more]);
    for (const [hash, bytes] of pages) if (!this.pages.get(hash)) this.pages.set(hash, parseEntries(bytes) ?? null);
    this.builds.set(build, [...pages.keys(), ...this.lostPagesOf(build)]);
  }

  private page(hash: string): StoreEntry[] | null {
    return cached(this.pages, hash, () => this.store.get(hashPath("pages", hash), parsePage) ?? null);
  }
}
