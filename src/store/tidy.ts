// Works on a whole store, to which no job may be adding: makes its keys and indexes afresh, and frees what is unused.
import { addTo, cached } from "../base/collections.js";
import { isSidecar } from "../containers/mix-ups.js";
import { merged, type StoreEntry } from "./entry.js";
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
  parseClaims,
  parsePage,
} from "./format.js";
import { parseObject, type StoredObject } from "./objects.js";
import { buildNamesIn, keyFilesOf, keyIndexBytes, pagesFor, sharedClaims, type WritableStore } from "./writer.js";

/** What is kept in mind of an object. */
export interface ObjectFacts {
  entry: StoreEntry;
  texts: string[];
  hasSidecar: boolean;
}

export interface Inventory {
  builds: Map<BuildName, StoreEntry[]>;
  /** The hashes of the pages that each build lists, and that cannot be read. */
  lostPages: Map<BuildName, string[]>;
  /** By id. Undefined for one that is damaged. */
  objects: Map<string, ObjectFacts | undefined>;
}

const DIGITS = [..."0123456789abcdef"];

function pathsUnder(store: WritableStore, folders: string[], isOurs: (name: string) => boolean): string[] {
  return folders.flatMap((folder) =>
    store
      .names(folder)
      .filter(isOurs)
      .map((name) => `${folder}/${name}`),
  );
}

const filesOf = (store: WritableStore, kind: string, isOurs: (name: string) => boolean = isHash): string[] =>
  pathsUnder(
    store,
    DIGITS.map((digit) => `${kind}/${digit}`),
    isOurs,
  );

const buildFolders = (store: WritableStore): string[] =>
  pathsUnder(store, ["builds"], (name) => /^[\da-f]{16}$/.test(name));

function factsOf({ entry, cuts, rest }: StoredObject): ObjectFacts {
  // A module that has a sidecar has been stripped, so none of the texts is its own.
  const hasSidecar = entry.debugBytes > 0 && isSidecar(rest.subarray(entry.moduleBytes));
  return { entry, texts: cuts.map(([, hash]) => hash), hasSidecar };
}

export function inventoryOf(store: WritableStore): Inventory {
  const inventory: Inventory = { builds: new Map(), lostPages: new Map(), objects: new Map() };
  const pages = new Map<string, StoreEntry[] | null>();
  const names = new Map(buildNamesIn(store).map((name) => [buildFolder(name), name]));
  for (const folder of buildFolders(store)) {
    // What a build whose name cannot be read has is kept as if it had been added with none.
    const build = names.get(folder) ?? null;
    for (const hash of store.names(folder).filter(isHash)) {
      const page = cached(pages, hash, () => store.get(hashPath("pages", hash), parsePage) ?? null);
      cached(inventory.builds, build, () => []).push(...(page ?? []));
      if (!page) addTo(inventory.lostPages, build, hash);
    }
  }
  for (const path of filesOf(store, "objects")) {
    const object = store.get(path, parseObject);
    inventory.objects.set(path.slice(-64), object && factsOf(object));
  }
  return inventory;
}

export const listedIds = ({ builds }: Inventory): Set<string> =>
  new Set([...builds.values()].flat().map(({ id }) => id));

/** The objects that no build lists, as a killed job leaves them, with the aliases that their keys give. */
export function unlistedEntries(store: WritableStore, inventory: Inventory): StoreEntry[] {
  const listed = listedIds(inventory);
  const unlisted = [...inventory.objects.values()].filter(
    (facts) => facts && !listed.has(facts.entry.id),
  ) as ObjectFacts[];
  const keys = new Map<string, string[]>();
  for (const path of unlisted.length > 0 ? filesOf(store, "keys", (name) => CLAIM_FILE.test(name)) : [])
    for (const { key, id } of store.get(path, parseClaims) ?? []) addTo(keys, id, key);
  return unlisted.map(({ entry }) => {
    const known = [...keyFilesOf(entry, false).values()].map(({ key }) => key);
    return { ...entry, aliases: (keys.get(entry.id) ?? []).filter((key) => !known.includes(key)) };
  });
}

/** Writes every page, key and index that the builds call for, and then removes all others, and the texts that no object has. */
export function tidy(store: WritableStore, { builds, lostPages, objects }: Inventory): void {
  const wanted = new Set<string>();
  const put = (path: string, bytes: Uint8Array): void => {
    if (!wanted.has(path)) store.put(path, bytes);
    wanted.add(path);
  };
  for (const [build, entries] of builds) {
    const pages = pagesFor(entries);
    for (const [hash, bytes] of pages) {
      put(hashPath("pages", hash), bytes);
      put(`${buildFolder(build)}/${hash}`, jsonBytes(build));
    }
    // A lost page stays listed, or the build would seem not to need what was on it.
    const lost = lostPages.get(build) ?? [];
    for (const hash of lost) put(`${buildFolder(build)}/${hash}`, jsonBytes(build));
    if (pages.size + lost.length > 0) put(buildIndexPath(build), jsonBytes([...pages.keys(), ...lost].sort()));
  }
  put(INDEX, jsonBytes([...builds.keys()].filter((build) => wanted.has(buildIndexPath(build))).sort()));
  for (const entry of merged([...builds.values()].flat())) {
    const hasSidecar = objects.get(entry.id)?.hasSidecar ?? entry.debugBytes > 0;
    for (const [path, claim] of keyFilesOf(entry, hasSidecar)) put(path, jsonBytes([claim]));
  }
  const isShared = (claim: KeyClaim): boolean => wanted.has(claimPath(claim));
  for (const [path, claims] of sharedClaims(builds, isShared)) put(path, keyIndexBytes(claims));
  for (const facts of objects.values()) for (const hash of facts?.texts ?? []) wanted.add(hashPath("texts", hash));

  // The new pages must outlast a power cut before the old ones go.
  store.flush();
  const present = [
    pathsUnder(store, buildFolders(store), (name) => isHash(name) || name === INDEX),
    filesOf(store, "keys", (name) => CLAIM_FILE.test(name.replace(/\.index$/, ""))),
    filesOf(store, "pages"),
    // A damaged object may yet be restored from a copy, and which texts it needs cannot be told.
    [...objects.values()].includes(undefined) ? [] : filesOf(store, "texts"),
  ];
  for (const path of present.flat()) if (!wanted.has(path)) store.remove(path);
}
