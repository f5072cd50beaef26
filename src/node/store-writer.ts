// Adds to a store with no lock. Every file is written whole under another name, and then linked or renamed into place.

import { randomUUID } from "node:crypto";
import { type BigIntStats, linkSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, unlinkSync } from "node:fs";
import { posix } from "node:path";
import { concat } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import { pathParts } from "../base/paths.js";
import { sameBytes } from "../base/same-bytes.js";
import type { SpirvModule, StoreEntry } from "../index.js";
import { filterOf } from "../symbolize/fingerprints.js";
import { hashesOfBytes } from "../symbols/module-hashes.js";
import {
  catalogPath,
  expectMarker,
  keyPath,
  keysOf,
  MARKER,
  MARKER_TEXT,
  objectPath,
  parseEntries,
  serializeEntries,
  sha256Of,
} from "../symbols/store/format.js";
import { LONGEST_KEY_FILE, MOST_SLOTS } from "../symbols/store/store.js";
import { bareSidecar } from "../write/debug-info.js";
import type { OpenFile } from "../write/pieces.js";
import type { StripPlan } from "../write/plans.js";
import { writeNewFile } from "./atomic-write.js";
import { type Access, accessFor } from "./file-access.js";
import { addressOf, fileError } from "./files.js";
import { codeOf, StoreFolder } from "./store-folder.js";

export interface NewEntry {
  shipped: Uint8Array;
  /** A sidecar of this module alone, or its twin. */
  debugInfo: Uint8Array | undefined;
  /** The module with that debug info. */
  described: SpirvModule;
  name: string | null;
  aliases?: string[];
  /** The object is as private as this file. */
  madeFrom: BigIntStats | null;
}

const MOST_SOURCES = 8;
const LONGEST_NAME = 1000;
const FULL_PAGE_ENTRIES = 256;
const FULL_PAGE_BYTES = 2 ** 22;

/** With `/` on every system. A container's module goes under its file, so that its own name is the last part. */
export function storedName(path: string, module: string | null): string {
  return [...pathParts(path), ...(module === null ? [] : [module])].join("/");
}

export function sourceNamesOf({ units }: SpirvModule): string[] {
  return [...new Set(units.flatMap(({ file }) => file?.slice(-LONGEST_NAME) ?? []))].slice(0, MOST_SOURCES);
}

export const storedFilter = ({ code }: SpirvModule): string => Buffer.from(filterOf(code)).toString("base64");

export class StoreWriter {
  private readonly folder: StoreFolder;
  private readonly temporary = `tmp/${randomUUID()}`;
  private readonly isDurable: boolean;
  private waiting: { entry: StoreEntry; isListed?: boolean }[] = [];
  private waitingBytes = 0;

  /** With `isDurable`, files are flushed to the disk, as they must be before the only other copy is replaced. */
  constructor(location: string, { isDurable = false, mendsMarker = false } = {}) {
    this.isDurable = isDurable;
    if (addressOf(location))
      throw new SpirvError(
        "cannot-write",
        `a store is written as a folder, not at ${location}: upload that afterwards`,
      );
    this.folder = new StoreFolder(location);
    this.writing(() => {
      mkdirSync(location, { recursive: true });
      // The marker is the first thing that any writer puts outside tmp/, so it is looked for after the listing.
      const isEmpty = readdirSync(location).every(
        (name) => name === "tmp" || name === "lost+found" || name.startsWith("."),
      );
      if (isEmpty) this.withFile(MARKER_TEXT, () => this.link(MARKER));
      else if (mendsMarker && !this.folder.read(MARKER, LONGEST_KEY_FILE)?.length) this.replace(MARKER, MARKER_TEXT);
      expectMarker(location, this.folder.read(MARKER, LONGEST_KEY_FILE));
    });
  }

  get isPageFull(): boolean {
    return this.waiting.length >= FULL_PAGE_ENTRIES || this.waitingBytes >= FULL_PAGE_BYTES;
  }

  /** Stores an object. It can be found only after `commit`. */
  add({ shipped, debugInfo, described, name, aliases = [], madeFrom }: NewEntry): StoreEntry {
    const object = debugInfo ? concat([shipped, debugInfo]) : shipped;
    const entry: StoreEntry = {
      id: sha256Of(object),
      hashes: hashesOfBytes(shipped, described.code.engine),
      buildIdentifier: described.buildIdentifier?.slice(0, LONGEST_NAME) ?? null,
      aliases,
      names: name === null ? [] : [name.slice(-LONGEST_NAME)],
      sources: sourceNamesOf(described),
      moduleBytes: shipped.length,
      debugBytes: debugInfo?.length ?? 0,
    };
    this.writing(() => {
      const path = objectPath(entry.id);
      const held = this.exists(path) && this.folder.read(path, object.length);
      if (!held || !sameBytes(held, object)) this.replace(path, object, accessFor(null, madeFrom));
    });
    this.enter({ ...entry, filter: storedFilter(described) });
    return entry;
  }

  /** Has the next `commit` list an entry, unless it `isListed`, and claim its keys. By default, its keys say whether it is. */
  enter(entry: StoreEntry, isListed?: boolean): void {
    this.waiting.push({ entry, isListed });
    this.waitingBytes += entry.filter?.length ?? 0;
  }

  replace(path: string, content: Uint8Array | string, access: Access | null = null): void {
    this.writing(() => {
      writeNewFile(this.placeFor(this.temporary), content, access, this.isDurable);
      renameSync(this.folder.pathOf(this.temporary), this.placeFor(path));
    });
  }

  /** The catalog comes before the keys, so an entry that has its last key is known to be listed. */
  commit(): void {
    const { waiting } = this;
    this.waiting = [];
    this.waitingBytes = 0;
    this.writing(() => {
      const unlisted = waiting.flatMap(({ entry, isListed = this.isListed(entry) }) => (isListed ? [] : entry));
      if (unlisted.length > 0) {
        this.withFile(serializeEntries(unlisted), () => {
          for (let page = this.pageCount(); !this.link(catalogPath(page)); ) page++;
        });
      }
      for (const { filter: _, ...entry } of waiting.map((each) => each.entry)) {
        this.withFile(serializeEntries([entry]), () => {
          for (const key of keysOf(entry)) this.claim(key, entry);
        });
      }
    });
  }

  private isListed({ id, names, aliases }: StoreEntry): boolean {
    const path = keyPath(id, 0);
    const held = this.exists(path) ? this.entryAt(path) : undefined;
    return (
      held?.id === id &&
      this.exists(catalogPath(0)) &&
      names.every((name) => held.names.includes(name)) &&
      aliases.every((alias) => held.aliases.includes(alias))
    );
  }

  private claim(key: string, { id }: StoreEntry): void {
    for (let slot = 0; slot < MOST_SLOTS - 1; slot++) {
      const path = keyPath(key, slot);
      if (this.link(path)) return;
      const held = this.entryAt(path);
      if (held?.id === id && keysOf(held).includes(key)) return;
      // So adding a module again mends its damaged keys.
      if (!held) {
        rmSync(this.folder.pathOf(path), { force: true });
        if (this.link(path)) return;
      }
    }
    throw new SpirvError(
      "limit-exceeded",
      `${MOST_SLOTS - 1} entries of the store ${this.folder.location} have the key ${key} already`,
    );
  }

  /** Pages are numbered without gaps, so the end is found in a few steps. */
  private pageCount(): number {
    let count = 0;
    for (let step = 2 ** 16; step >= 1; step /= 2) if (this.exists(catalogPath(count + step - 1))) count += step;
    return count;
  }

  private entryAt(path: string): StoreEntry | undefined {
    const bytes = this.folder.read(path, LONGEST_KEY_FILE);
    return (bytes && parseEntries(bytes)?.[0]) || undefined;
  }

  private exists(path: string): boolean {
    return this.folder.hasFolderFor(path) && !!lstatSync(this.folder.pathOf(path), { throwIfNoEntry: false });
  }

  /** The full path, once its folder is there. */
  private placeFor(path: string): string {
    if (!this.folder.hasFolderFor(path)) mkdirSync(this.folder.pathOf(posix.dirname(path)), { recursive: true });
    return this.folder.pathOf(path);
  }

  /** Writes the temporary file, for `use` to link. */
  private withFile(text: string, use: () => void): void {
    const path = this.placeFor(this.temporary);
    writeNewFile(path, text, null, this.isDurable);
    try {
      use();
    } finally {
      unlinkSync(path);
    }
  }

  /** False if the name is taken. Unlike a rename, a link never replaces what another job has just put there. */
  private link(path: string): boolean {
    try {
      linkSync(this.folder.pathOf(this.temporary), this.placeFor(path));
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  }

  private writing(work: () => void): void {
    try {
      work();
    } catch (cause) {
      throw fileError("write", this.folder.location, cause);
    }
  }
}

/** Adds each module of a file as a plan strips it. */
export function addStripped(
  writer: StoreWriter,
  { model }: OpenFile,
  plan: StripPlan,
  path: string,
  madeFrom: BigIntStats | null,
): void {
  for (const [at, entry] of plan.entries().entries()) {
    const described = model.modules[at];
    const name = storedName(path, described.name);
    writer.add({ shipped: plan.modules[at], debugInfo: bareSidecar(entry), described, name, madeFrom });
  }
}
