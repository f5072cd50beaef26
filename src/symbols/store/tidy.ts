// Makes a whole store's files match its inventory. No job may be adding meanwhile.
import { distinct } from "../../core/base/collections.js";
import { merged } from "./entry.js";
import {
  buildFolder,
  buildIndexPath,
  CLAIM_FILE,
  claimPath,
  hashPath,
  INDEX,
  isHash,
  jsonBytes,
  type KeyClaim,
} from "./format.js";
import { buildFolders, filesOf, type Inventory, pathsUnder } from "./inventory.js";
import { keyFilesOf, keyIndexBytes, sharedClaims, type WritableStore } from "./writer.js";

type Files = Map<string, Uint8Array>;

function keyFiles(inventory: Inventory): Files {
  const files: Files = new Map();
  for (const entry of merged(inventory.listedEntries())) {
    const hasSidecar = inventory.objects.get(entry.id)?.hasSidecar ?? entry.debugBytes > 0;
    for (const [path, claim] of keyFilesOf(entry, hasSidecar)) files.set(path, jsonBytes([claim]));
  }
  const isShared = (claim: KeyClaim): boolean => files.has(claimPath(claim));
  for (const [path, claims] of sharedClaims(inventory.listings(), isShared)) files.set(path, keyIndexBytes(claims));
  return files;
}

/** The files that tie each page to its builds. */
export function pageLinks({ builds }: Inventory): Files {
  const files: Files = new Map();
  for (const [build, pages] of builds) {
    const [folder, name] = [buildFolder(build), jsonBytes(build)];
    for (const hash of pages) files.set(`${folder}/${hash}`, name);
  }
  return files;
}

function buildIndexes({ builds }: Inventory): Files {
  const listed = [...builds].filter(([, pages]) => pages.length > 0);
  const files: Files = new Map(
    listed.map(([build, pages]) => [buildIndexPath(build), jsonBytes(distinct(pages).sort())]),
  );
  return files.set(INDEX, jsonBytes(listed.map(([build]) => build).sort()));
}

/**
 * Writes every key and index that the builds call for, and removes all that they do not use.
 * Wherever this is killed, no key leads to a deleted object, and a build that was being removed can be removed again.
 */
export function tidy(store: WritableStore, inventory: Inventory): void {
  const removeAllBut = (wanted: { has(path: string): boolean }, paths: string[]): void => {
    for (const path of paths) if (!wanted.has(path)) store.remove(path);
  };
  const [keys, links, indexes] = [keyFiles(inventory), pageLinks(inventory), buildIndexes(inventory)];
  // This comes first also because it makes room on a full disk.
  removeAllBut(
    keys,
    filesOf(store, "keys", (name) => CLAIM_FILE.test(name.replace(/\.index$/, ""))),
  );
  const oldLinks = new Set(pathsUnder(store, buildFolders(store), (name) => isHash(name) || name === INDEX));
  for (const [path, name] of links) if (!oldLinks.has(path)) store.put(path, name);
  // The new pages must outlast a power cut before the old ones go.
  store.flush();
  for (const [path, bytes] of [...keys, ...indexes]) store.put(path, bytes);

  const objects = [...inventory.objects.values()];
  const used = new Set([
    ...[...inventory.objects.keys()].map((id) => hashPath("objects", id)),
    ...objects.flatMap((facts) => facts?.texts ?? []).map((hash) => hashPath("texts", hash)),
    ...distinct([...inventory.builds.values()].flat()).map((hash) => hashPath("pages", hash)),
  ]);
  removeAllBut(used, filesOf(store, "objects"));
  // A damaged object may yet be restored from a copy, and which texts it needs cannot be told.
  if (!objects.includes(undefined)) removeAllBut(used, filesOf(store, "texts"));
  removeAllBut({ has: (path) => links.has(path) || indexes.has(path) }, [...oldLinks]);
  removeAllBut(used, filesOf(store, "pages"));
}
