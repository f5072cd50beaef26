// Adds to a store with no lock among writers. A path fixes its file's contents, so it does not matter which of two jobs writes it.
// Only the indexes are replaced, and each is made from what the folder holds.
import { concat } from "../../core/base/bytes.js";
import { addTo, cached, distinct } from "../../core/base/collections.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { hashOf } from "../sidecar/hash.js";
import { keysOf, merged, type StoreEntry } from "./entry.js";
import type { Parser } from "./files.js";
import {
  type BuildName,
  buildFolder,
  buildIndexPath,
  CLAIM_FILE,
  claimPath,
  hashPath,
  INDEX,
  isHash,
  jsonBytes,
  type KeyClaim,
  keyFolder,
  keyIndexPath,
  ownKeyPath,
  pageBytes,
  parseBuildName,
  parseClaims,
  sha256Of,
} from "./format.js";
import { joinObject, parseObject, type StoredModule, splitObject } from "./objects.js";

/** A store's folder. `Privacy` says who may read a new file. */
export interface WritableStore<Privacy = unknown> {
  readonly location: string;
  /** Undefined for a file that is missing or damaged. */
  get<T>(path: string, parse: Parser<T>): T | undefined;
  /** Writes a file whole, packed if its kind is. False if it held these bytes already. */
  put(path: string, bytes: Uint8Array, privacy?: Privacy): boolean;
  /** That of the first of these files that not everyone can read. */
  privacyOf(paths: string[]): Privacy;
  names(folder: string): string[];
  remove(path: string): void;
  /** Makes all that has been put outlast a power cut. */
  flush(): void;
}

/** What is known of a module before it is stored. */
export type NewEntry = Omit<StoreEntry, "id" | "moduleBytes" | "debugBytes" | "builds">;

/** A page ends after a name whose hash starts below this, so a changed shader changes one page of about 32. */
const PAGE_END = 8;
const LONGEST_PAGE = 256;
const MOST_INDEX_PASSES = 16;

/** The keys that no other entry can have. A debug id stands for one sidecar, so it makes the module's hashes unique. */
function ownKeysOf(entry: StoreEntry, hasSidecar: boolean): string[] {
  // The id of an entry with no debug info is its module's SHA-256, which other entries may have.
  if (entry.debugBytes === 0) return [];
  return entry.debugId && hasSidecar ? [...Object.values(entry.hashes), entry.debugId, entry.id] : [entry.id];
}

/** Each file by which an entry is found, and the claim in it. */
export function keyFilesOf(entry: StoreEntry, hasSidecar: boolean): Map<string, KeyClaim> {
  const own = ownKeysOf(entry, hasSidecar);
  const claims = keysOf(entry).map((key): KeyClaim => ({ key, id: entry.id }));
  return new Map(claims.map((claim) => [own.includes(claim.key) ? ownKeyPath(claim.key) : claimPath(claim), claim]));
}

/** Stores a module and its debug info, which can be found by its keys from then on. */
export function addEntry<Privacy>(
  store: WritableStore<Privacy>,
  { module, sidecar }: StoredModule,
  facts: NewEntry,
  privacy: Privacy,
): StoreEntry {
  const whole = concat(sidecar ? [module, sidecar] : [module]);
  const { hashes, debugId, buildIdentifier, aliases, names, sources, filter } = facts;
  const sizes = { moduleBytes: module.length, debugBytes: sidecar?.length ?? 0 };
  const id = sha256Of(whole);
  const entry = { id, hashes, debugId, buildIdentifier, aliases, names, builds: [], sources, ...sizes, filter };
  const { object, texts } = splitObject(entry, whole);
  for (const [hash, text] of texts) store.put(hashPath("texts", hash), text, privacy);
  store.put(hashPath("objects", id), object, privacy);
  for (const [path, claim] of keyFilesOf(entry, !!sidecar && isSidecar(sidecar))) store.put(path, jsonBytes([claim]));
  return entry;
}

/** Undefined if its object or a text is missing or damaged. */
export function storedModule(store: WritableStore, id: string): StoredModule | undefined {
  const object = store.get(hashPath("objects", id), parseObject);
  const texts = object?.cuts.map(([, hash]) => store.get(hashPath("texts", hash), (bytes) => bytes));
  return object && texts?.every((text) => text !== undefined) ? joinObject(object, texts) : undefined;
}

/** The sidecar that a store has for a module with a debug id. */
export function ownSidecar(store: WritableStore, sha256: string): Uint8Array | undefined {
  const claim = store.get(ownKeyPath(sha256), parseClaims)?.find(({ key }) => key === sha256);
  return claim && storedModule(store, claim.id)?.sidecar;
}

export const endsPage = ({ names, id }: StoreEntry): boolean => hashOf(jsonBytes(names[0] ?? id))[0] < PAGE_END;

/** Writes the pages that list some entries, and gives them by their hashes. */
export function writePages(store: WritableStore, entries: StoreEntry[]): Map<string, Uint8Array> {
  const sorted = merged(entries)
    .map((entry) => ({ ...entry, names: entry.names.toSorted(), aliases: entry.aliases.toSorted() }))
    .sort((a, b) => (`${a.names[0]} ${a.id}` < `${b.names[0]} ${b.id}` ? -1 : 1));
  const pages: StoreEntry[][] = [[]];
  for (const entry of sorted) {
    const length = pages[pages.length - 1].push(entry);
    if (length === LONGEST_PAGE || endsPage(entry)) pages.push([]);
  }
  const written = new Map<string, Uint8Array>();
  for (const page of pages.filter(({ length }) => length > 0)) {
    const bytes = pageBytes(page);
    const hash = sha256Of(bytes);
    // A page names its entries' source files, so it is as private as their objects.
    store.put(hashPath("pages", hash), bytes, store.privacyOf(page.map(({ id }) => hashPath("objects", id))));
    written.set(hash, bytes);
  }
  return written;
}

/** By the path of each key's index: who has added the entries that claim a key which others may share. */
export function sharedClaims(
  listings: Map<StoreEntry[], BuildName[]>,
  isShared: (claim: KeyClaim) => boolean,
): Map<string, KeyClaim[]> {
  const claims = new Map<string, KeyClaim[]>();
  const known = new Map<string, boolean>();
  for (const [entries, builds] of listings)
    for (const entry of entries)
      for (const key of keysOf(entry)) {
        const claim = { key, id: entry.id, names: entry.names, builds: entry.isBorrowed ? [] : builds };
        if (cached(known, key + entry.id, () => isShared(claim))) addTo(claims, keyIndexPath(key), claim);
      }
  return claims;
}

/** The same claims give the same bytes, in whatever order they come. */
export function keyIndexBytes(claims: KeyClaim[]): Uint8Array {
  const alike = new Map<string, KeyClaim[]>();
  for (const claim of claims) addTo(alike, `${claim.key} ${claim.id}`, claim);
  const joined = [...alike.keys()].sort().map((name) => {
    const each = alike.get(name) ?? [];
    const names = distinct(each.flatMap((claim) => claim.names ?? [])).sort();
    return {
      key: each[0].key,
      id: each[0].id,
      names,
      builds: distinct(each.flatMap((claim) => claim.builds ?? [])).sort(),
    };
  });
  return jsonBytes(joined);
}

export function buildNamesIn(store: WritableStore): BuildName[] {
  const nameIn = (folder: string): BuildName[] => {
    for (const page of store.names(folder).filter(isHash)) {
      const name = store.get(`${folder}/${page}`, parseBuildName);
      if (name !== undefined) return [name];
    }
    return [];
  };
  return store
    .names("builds")
    .flatMap((folder) => (/^[\da-f]{16}$/.test(folder) ? nameIn(`builds/${folder}`) : []))
    .sort();
}

/** Writes each index that a build's entries are in. False if none had to change. */
function writeIndexes(store: WritableStore, build: BuildName, entries: StoreEntry[]): boolean {
  const listings = new Map<string, Map<string, string[]>>();
  const claimFilesOf = (key: string): string[] => {
    const byKey = cached(listings, keyFolder(key), (folder) => {
      const paths = new Map<string, string[]>();
      for (const name of store.names(folder))
        if (name.includes(".") && CLAIM_FILE.test(name))
          addTo(paths, `${folder}/${name.split(".")[0]}`, `${folder}/${name}`);
      return paths;
    });
    return byKey.get(ownKeyPath(key)) ?? [];
  };
  const isShared = (claim: KeyClaim): boolean => {
    const paths = claimFilesOf(claim.key);
    return paths.length > 0 && paths.includes(claimPath(claim));
  };
  const files = new Map([
    [buildIndexPath(build), jsonBytes(store.names(buildFolder(build)).filter(isHash).sort())],
    [INDEX, jsonBytes(buildNamesIn(store))],
  ]);
  for (const [path, ours] of sharedClaims(new Map([[entries, [build]]]), isShared)) {
    const indexed = [...(store.get(path, parseClaims) ?? []), ...ours];
    const known = new Set(indexed.map(claimPath));
    const others = claimFilesOf(ours[0].key).flatMap((file) =>
      known.has(file) ? [] : (store.get(file, parseClaims) ?? []),
    );
    files.set(path, keyIndexBytes([...indexed, ...others]));
  }
  return [...files].filter(([path, bytes]) => store.put(path, bytes)).length > 0;
}

/** Lists entries that have been added as what a build shipped. */
export function addToBuild(store: WritableStore, build: BuildName, entries: StoreEntry[]): void {
  if (entries.length === 0) return;
  for (const hash of writePages(store, entries).keys()) store.put(`${buildFolder(build)}/${hash}`, jsonBytes(build));
  // Another job may have added to the folder since it was listed. Whoever writes last looks again.
  for (let pass = 0; pass < MOST_INDEX_PASSES && writeIndexes(store, build, entries); pass++);
}
