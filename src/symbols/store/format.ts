// The files of a store of version 2, which docs/store.md describes. Those written by any release must keep opening.
import { bytesToHex } from "@noble/hashes/utils.js";
import { decodeUtf8 } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { hashOf } from "../sidecar/hash.js";
import { asEntry, isKey, isTextList, type StoreEntry } from "./entry.js";

const FORMAT = "spirv-debuginfo-store";
const VERSION = 2;
export const MARKER = "store.json";
export const INDEX = "index.json";
/** Of a key, an index or a page. */
export const LONGEST_LIST = 2 ** 27;
/** So many of a key's digits name its files. No two keys share them by chance. */
export const KEY_DIGITS = 16;

/** Null for what was added with no build's name. */
export type BuildName = string | null;

/** Says that an entry has a key. In a key's index, it also says who added the entry. */
export interface KeyClaim {
  key: string;
  id: string;
  names?: string[];
  builds?: BuildName[];
}

export const sha256Of = (bytes: Uint8Array): string => bytesToHex(hashOf(bytes));
export const jsonBytes = (value: unknown): Uint8Array => new TextEncoder().encode(`${JSON.stringify(value)}\n`);

/** Only a repair can say that the indexes are complete. Any later upload replaces the marker, and so takes that back. */
export const markerBytes = (complete?: true): Uint8Array => jsonBytes({ format: FORMAT, version: VERSION, complete });
export const saysComplete = (marker: Uint8Array | null): boolean => Object(marker && parsed(marker)).complete === true;

export const isHash = (value: unknown): value is string => isKey(value) && value.length === 64;
export const hashPath = (kind: "objects" | "texts" | "pages", hash: string): string => `${kind}/${hash[0]}/${hash}`;

export const keyFolder = (key: string): string => `keys/${key[0]}`;
/** For a key that only one entry can have. */
export const ownKeyPath = (key: string): string => `${keyFolder(key)}/${key.slice(0, KEY_DIGITS)}`;
export const keyIndexPath = (key: string): string => `${ownKeyPath(key)}.index`;
/** For a key that several entries may claim. */
export const claimPath = ({ key, id }: KeyClaim): string =>
  `${ownKeyPath(key)}.${sha256Of(jsonBytes([key, id])).slice(0, KEY_DIGITS)}`;
export const CLAIM_FILE = /^[\da-f]{8,16}(\.[\da-f]{16})?$/;

/** A name can hold anything, so its hash names the folder. */
export const buildFolder = (name: BuildName): string => `builds/${sha256Of(jsonBytes(name)).slice(0, KEY_DIGITS)}`;
export const buildIndexPath = (name: BuildName): string => `${buildFolder(name)}/${INDEX}`;

export function damaged(store: string, path: string, fault: string): SpirvError {
  const remedy = /^(objects|texts)\//.test(path) ? "; add its module again" : "; run store repair";
  return new SpirvError("bad-store", `the store ${store} is damaged: ${path} ${fault}${remedy}`);
}

/** Undefined if it is not JSON. */
export function parsed(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeUtf8(bytes));
  } catch {
    return undefined;
  }
}

/** The version that a store's marker gives. Files of both versions may lie beside either marker, after a merge. */
export function versionIn(store: string, marker: Uint8Array | null): number {
  const { format, version } = Object(marker && parsed(marker));
  const fault = marker ? `its ${MARKER} is not ours` : `it has no ${MARKER}`;
  if (format !== FORMAT) throw new SpirvError("bad-store", `${store} is not a symbol store: ${fault}`);
  if (version === 1 || version === VERSION) return version;
  const known = `this release knows versions 1 to ${VERSION}`;
  throw new SpirvError("bad-store", `the store ${store} has version ${Number(version)}, and ${known}`);
}

/** Each of the parsers below gives undefined for a damaged file. */
function listOf<T>(bytes: Uint8Array, isItem: (value: unknown) => value is T): T[] | undefined {
  const list = parsed(bytes);
  return Array.isArray(list) && list.every(isItem) ? list : undefined;
}

const isBuildName = (value: unknown): value is BuildName => value === null || typeof value === "string";

export function parseClaims(bytes: Uint8Array, path: string): KeyClaim[] | undefined {
  return listOf(bytes, (value): value is KeyClaim => {
    const { key, id, names = [], builds = [] } = Object(value);
    const isWhole = isKey(key) && isHash(id) && isTextList(names) && Array.isArray(builds) && builds.every(isBuildName);
    return isWhole && path.split(".")[0] === ownKeyPath(key);
  });
}

export const parseIndex = (bytes: Uint8Array): BuildName[] | undefined => listOf(bytes, isBuildName);
export const parseBuildIndex = (bytes: Uint8Array): string[] | undefined => listOf(bytes, isHash);

/** Each file that ties a page to a build holds the build's name. */
export function parseBuildName(bytes: Uint8Array, path: string): BuildName | undefined {
  const name = parsed(bytes);
  return isBuildName(name) && path.startsWith(`${buildFolder(name)}/`) ? name : undefined;
}

export function parseEntries(bytes: Uint8Array): StoreEntry[] | undefined {
  const list = parsed(bytes);
  const entries = Array.isArray(list) ? list.map(asEntry) : [null];
  return entries.every((entry) => entry !== null) ? entries : undefined;
}

/** `bytes` have been unpacked. */
export function parsePage(bytes: Uint8Array, path: string): StoreEntry[] | undefined {
  return path.endsWith(sha256Of(bytes)) ? parseEntries(bytes) : undefined;
}

export function pageBytes(entries: StoreEntry[]): Uint8Array {
  return jsonBytes(entries.map(({ builds: _, ...entry }) => entry));
}
