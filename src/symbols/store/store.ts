import { distinct } from "../../base/collections.js";
import { clip, SpirvError } from "../../base/errors.js";
import { DEFAULT_LIMITS } from "../../base/limits.js";
import {
  catalogPath,
  damaged,
  expectMarker,
  keyOf,
  keyPath,
  keysOf,
  MARKER,
  objectPath,
  parseEntries,
  type StoreEntry,
  sha256Of,
} from "./format.js";

/** Where a store's files are. */
export interface StoreFiles {
  /** What messages call the store. */
  location: string;
  /** The file at a path such as `keys/0d/0d9b1258.0`; null if there is none. It may stop reading after `mostBytes`. */
  read(path: string, mostBytes: number, signal?: AbortSignal): Promise<Uint8Array | null>;
}

/** What an entry holds. */
export interface StoredModule {
  /** The module as it was shipped. */
  module: Uint8Array;
  /** Its sidecar or twin, for the option `sidecar`; undefined if it has neither. */
  sidecar: Uint8Array | undefined;
}

export const MOST_SLOTS = 1024;
export const LONGEST_KEY_FILE = 2 ** 20;
export const MOST_PAGES = 100_000;
export const LONGEST_PAGE = 2 ** 27;
/** A small server keeps as few as five connections waiting. */
const PAGES_AT_ONCE = 4;
const LONGEST_CATALOG = 2 ** 30;

/** Each once, with every name and alias that it was added under. */
export function merged(entries: StoreEntry[]): StoreEntry[] {
  const byId = new Map<string, StoreEntry>();
  for (const entry of entries) {
    const first = byId.get(entry.id);
    if (!first) byId.set(entry.id, { ...entry, names: [...entry.names], aliases: [...entry.aliases] });
    for (const list of first ? (["names", "aliases"] as const) : []) first?.[list].push(...entry[list]);
  }
  return Array.from(byId.values(), (entry) => ({
    ...entry,
    names: distinct(entry.names),
    aliases: distinct(entry.aliases),
  }));
}

/** An entry with no debug info is no rival to one that has some for the same module. */
export function withoutBareRepeats(entries: StoreEntry[]): StoreEntry[] {
  const described = new Set(entries.filter(({ debugBytes }) => debugBytes > 0).map(({ hashes }) => hashes.sha256));
  return entries.filter(({ debugBytes, hashes }) => debugBytes > 0 || !described.has(hashes.sha256));
}

/** Reads a symbol store. Whatever it gives has been checked against its hash. */
export class SymbolStore {
  /** Its folder or address. */
  readonly location: string;
  readonly #files: StoreFiles;
  #isChecked = false;

  /** `openStore` and `openStoreAt` give the usual ones. */
  constructor(files: StoreFiles) {
    this.#files = files;
    this.location = files.location;
  }

  /** The entries that have a hash, build identifier, alias or id, or one that starts with these 8 digits or more. */
  async find(text: string, signal?: AbortSignal): Promise<StoreEntry[]> {
    const key = keyOf(text);
    if (key === null)
      throw new SpirvError("not-in-store", `"${clip(text)}" is not a key: give 8 hex digits or more, not all 0`);
    await this.#check(signal);
    const entries: StoreEntry[] = [];
    for (let slot = 0; slot < MOST_SLOTS; slot++) {
      const path = keyPath(key, slot);
      const bytes = await this.#files.read(path, LONGEST_KEY_FILE, signal);
      if (!bytes) return merged(entries.filter((entry) => keysOf(entry).some((each) => each.startsWith(key))));
      const [entry] = this.#parse(path, bytes);
      if (!entry || !keysOf(entry).some((each) => keyPath(each, slot) === path))
        throw damaged(this.location, path, "is of another key");
      entries.push(entry);
    }
    throw new SpirvError(
      "limit-exceeded",
      `${MOST_SLOTS} entries or more of the store ${this.location} have the key ${key}`,
    );
  }

  /** Every entry, in the order that they were added. */
  async list(signal?: AbortSignal): Promise<StoreEntry[]> {
    await this.#check(signal);
    const pages: StoreEntry[][] = [];
    const read = (page: number): Promise<Uint8Array | null> =>
      this.#files.read(catalogPath(page), LONGEST_PAGE, signal);
    let ahead: (Uint8Array | null)[] = [];
    for (let room = LONGEST_CATALOG; pages.length < MOST_PAGES && room > 0; ) {
      const page = pages.length;
      if (ahead.length === 0)
        ahead = await Promise.all(Array.from({ length: PAGES_AT_ONCE }, (_, at) => read(page + at)));
      let bytes = ahead.shift();
      if (!bytes) {
        if (ahead.length > 0 ? !ahead.some(Boolean) : !(await read(page + 1))) return merged(pages.flat());
        // A job may have added both pages since this one was asked for.
        bytes = await read(page);
        if (!bytes) throw damaged(this.location, catalogPath(page), "is missing, and a later page is there");
      }
      pages.push(this.#parse(catalogPath(page), bytes));
      room -= bytes.length;
    }
    throw new SpirvError(
      "limit-exceeded",
      `the catalog of the store ${this.location} is over ${MOST_PAGES} pages or 1 GiB`,
    );
  }

  /** The module of an entry, and its debug info. */
  async read({ id, moduleBytes, debugBytes }: StoreEntry, signal?: AbortSignal): Promise<StoredModule> {
    const path = objectPath(id);
    const length = moduleBytes + debugBytes;
    if (length > DEFAULT_LIMITS.retainedBytes)
      throw new SpirvError("limit-exceeded", `${path} of the store ${this.location} is over 2 GiB`);
    const bytes = await this.#files.read(path, length, signal);
    if (!bytes) throw damaged(this.location, path, "is listed, but is not there");
    if (bytes.length !== length || sha256Of(bytes) !== id) throw damaged(this.location, path, "does not have its hash");
    return {
      module: bytes.subarray(0, moduleBytes),
      sidecar: debugBytes > 0 ? bytes.subarray(moduleBytes) : undefined,
    };
  }

  async #check(signal?: AbortSignal): Promise<void> {
    if (!this.#isChecked) expectMarker(this.location, await this.#files.read(MARKER, LONGEST_KEY_FILE, signal));
    this.#isChecked = true;
  }

  #parse(path: string, bytes: Uint8Array): StoreEntry[] {
    const entries = parseEntries(bytes);
    if (!entries) throw damaged(this.location, path, "does not have its checksum");
    return entries;
  }
}
