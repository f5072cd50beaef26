// The store's files, which docs/store.md describes. Those written by any release must keep opening.
import { bytesToHex } from "@noble/hashes/utils.js";
import { decodeUtf8 } from "../../base/bytes.js";
import { SpirvError } from "../../base/errors.js";
import { hashOf } from "../hash.js";
import type { ModuleHashes } from "../module-hashes.js";

export const MARKER = "store.json";
const FORMAT = "spirv-debuginfo-store";
const VERSION = 1;
export const MARKER_TEXT = `${JSON.stringify({ format: FORMAT, version: VERSION })}\n`;
/** A key's first digits name its files, so a prefix must have as many. */
const SHORTEST_KEY = 8;
const CHECKSUM_BYTES = 65;

/** One shipped module in a store, with its debug info. */
export interface StoreEntry {
  /** The SHA-256 of the module and its debug info together. It is a key too, and only this entry has it. */
  id: string;
  /** Of the shipped module. */
  hashes: ModuleHashes;
  /** As the module gives it. */
  buildIdentifier: string | null;
  /** Further keys, for hashes that only a vendor's tool can compute. */
  aliases: string[];
  /** The paths that it was added under. */
  names: string[];
  /** The files of its compilation units. */
  sources: string[];
  /** The shipped module's length. */
  moduleBytes: number;
  /** The length of its sidecar or twin; 0 if it has neither. */
  debugBytes: number;
  /** Only from `list`: a Bloom filter of its instructions, in base64. */
  filter?: string;
}

/** A hash as people paste it, in the store's spelling; null for any other text, and for a placeholder of zeros. */
export function keyOf(text: string): string | null {
  const key = text.trim().toLowerCase().replace(/^0x/, "").replaceAll("-", "");
  return /^[\da-f]{8,128}$/.test(key) && /[^0]/.test(key) ? key : null;
}

/** The id comes last, since a writer takes it to show that the others are in place. */
export function keysOf({ hashes, buildIdentifier, aliases, id }: StoreEntry): string[] {
  const keys = [hashes.sha256, hashes.blake3, hashes.fossilize, keyOf(buildIdentifier ?? "") ?? [], aliases, id];
  return [...new Set(keys.flat())];
}

export const objectPath = (id: string): string => `objects/${id.slice(0, 2)}/${id}`;
export const keyPath = (key: string, slot: number): string =>
  `keys/${key.slice(0, 2)}/${key.slice(0, SHORTEST_KEY)}.${slot}`;
export const catalogPath = (page: number): string => `catalog/${page}`;

export const sha256Of = (bytes: Uint8Array): string => bytesToHex(hashOf(bytes));

export function damaged(store: string, path: string, fault: string): SpirvError {
  const remedy = path.startsWith("catalog/") ? "; store repair mends that" : "";
  return new SpirvError("bad-store", `the store ${store} is damaged: ${path} ${fault}${remedy}`);
}

function parsed(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeUtf8(bytes));
  } catch {
    return null;
  }
}

export function expectMarker(store: string, bytes: Uint8Array | null): void {
  const { format, version } = Object(bytes && parsed(bytes));
  if (format !== FORMAT)
    throw new SpirvError(
      "bad-store",
      `${store} is not a symbol store: ${bytes ? `its ${MARKER} is not ours` : `it has no ${MARKER}`}`,
    );
  if (version !== VERSION)
    throw new SpirvError(
      "bad-store",
      `the store ${store} has version ${Number(version)}, and this release knows version ${VERSION}`,
    );
}

/** A line of JSON, then a line with its SHA-256. */
export function serializeEntries(entries: StoreEntry[]): string {
  const line = `${JSON.stringify(entries)}\n`;
  return `${line}${sha256Of(new TextEncoder().encode(line))}\n`;
}

function isEntry(value: unknown): value is StoreEntry {
  const { id, hashes, buildIdentifier, aliases, names, sources, moduleBytes, debugBytes, filter = "" } = Object(value);
  const isText = (each: unknown): each is string => typeof each === "string";
  const isKey = (each: unknown): boolean => isText(each) && /^[\da-f]{8,128}$/.test(each);
  return (
    [id, hashes?.sha256, hashes?.blake3, hashes?.fossilize].every(isKey) &&
    [aliases, names, sources].every((list) => Array.isArray(list) && list.every(list === aliases ? isKey : isText)) &&
    [moduleBytes, debugBytes].every((length) => Number.isSafeInteger(length) && length >= 0) &&
    isText(buildIdentifier ?? "") &&
    isText(filter) &&
    !/[^\w+/=]/.test(filter)
  );
}

/** Null if the file is damaged. */
export function parseEntries(bytes: Uint8Array): StoreEntry[] | null {
  const line = bytes.subarray(0, -CHECKSUM_BYTES);
  const entries = decodeUtf8(bytes.subarray(-CHECKSUM_BYTES)) === `${sha256Of(line)}\n` && parsed(line);
  return Array.isArray(entries) && entries.every(isEntry) ? entries : null;
}
