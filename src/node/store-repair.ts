// A store lists each entry twice, in its catalog and under its keys, so either can be made again from the other.
import { readdirSync } from "node:fs";
import { isSpirvError, type SpirvError } from "../base/errors.js";
import { decodeSync, type StoreEntry } from "../index.js";
import { catalogPath, parseEntries, serializeEntries } from "../symbols/store/format.js";
import { LONGEST_KEY_FILE, LONGEST_PAGE, MOST_PAGES, merged } from "../symbols/store/store.js";
import { fileError } from "./files.js";
import { openStoreAt, StoreFolder } from "./store-folder.js";
import { StoreWriter, storedFilter } from "./store-writer.js";

/** What `repairStore` found. */
export interface StoreRepair {
  /** How many entries the store has. */
  entries: number;
  /** How many of those the catalog lacked. */
  relisted: number;
  /** One for each entry whose object is damaged or gone. Adding its module again mends it. */
  errors: SpirvError[];
}

function namesIn(folder: StoreFolder, path: string, pattern: RegExp): string[] {
  try {
    return folder.hasFolderFor(`${path}/any`)
      ? readdirSync(folder.pathOf(path)).filter((name) => pattern.test(name))
      : [];
  } catch (cause) {
    throw fileError("read", folder.pathOf(path), cause);
  }
}

/** Null for a file that is missing or damaged. */
function entriesAt(folder: StoreFolder, path: string, mostBytes: number): StoreEntry[] | null {
  const bytes = folder.read(path, mostBytes);
  return bytes && parseEntries(bytes);
}

/** Mends the catalog and keys of a store's folder, and checks every object. No job may be adding to it. */
export async function repairStore(location: string): Promise<StoreRepair> {
  const folder = new StoreFolder(location);
  const keyed = namesIn(folder, "keys", /^[\da-f]{2}$/)
    .flatMap((start) => namesIn(folder, `keys/${start}`, /^[\da-f]{8}\.\d+$/).map((name) => `keys/${start}/${name}`))
    .flatMap((path) => entriesAt(folder, path, LONGEST_KEY_FILE) ?? []);
  const numbers = namesIn(folder, "catalog", /^\d+$/)
    .map(Number)
    .filter((number) => number < MOST_PAGES);
  const pages = Array.from({ length: numbers.reduce((most, number) => Math.max(most, number + 1), 0) }, (_, number) =>
    entriesAt(folder, catalogPath(number), LONGEST_PAGE),
  );
  const listed = new Map(merged(pages.flatMap((page) => page ?? [])).map((entry) => [entry.id, entry]));
  const entries = merged([...listed.values(), ...keyed]);
  const store = openStoreAt(location);
  // With nothing of ours in it, the folder may be anything, and this says so.
  if (entries.length === 0) await store.list();

  const writer = new StoreWriter(location, { mendsMarker: true });
  const repair: StoreRepair = { entries: entries.length, relisted: 0, errors: [] };
  for (const entry of entries) {
    const old = listed.get(entry.id);
    const isListed = old?.names.length === entry.names.length && old.aliases.length === entry.aliases.length;
    let { filter } = entry;
    try {
      const { module } = await store.read(entry);
      filter ??= storedFilter(decodeSync(module).modules[0]);
    } catch (error) {
      if (!isSpirvError(error, "bad-store")) throw error;
      repair.errors.push(error);
    }
    writer.enter({ ...entry, filter }, isListed);
    if (!isListed) repair.relisted++;
    if (writer.isPageFull) writer.commit();
  }
  writer.commit();
  // Last, so that a repair which is killed leaves the damage in sight. A new page may have filled a gap.
  for (const number of pages.keys())
    if (!pages[number] && !entriesAt(folder, catalogPath(number), LONGEST_PAGE))
      writer.replace(catalogPath(number), serializeEntries([]));
  return repair;
}
