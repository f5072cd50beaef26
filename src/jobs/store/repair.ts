// Jobs on a whole store. No other job may be at work on it meanwhile.
import { addTo } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { buildsText, keyOf, merged, type StoreEntry } from "../../symbols/store/entry.js";
import { type BuildName, damaged, hashPath, MARKER, markerBytes } from "../../symbols/store/format.js";
import { Inventory } from "../../symbols/store/inventory.js";
import { pageLinks, tidy } from "../../symbols/store/tidy.js";
import { endsPage, storedModule, type WritableStore } from "../../symbols/store/writer.js";
import { type MigratingStore, migrate } from "./migrate.js";
import { factsOfStored } from "./new-entries.js";

/** What `repairStore` found. */
export interface StoreRepair {
  /** How many entries the store has. */
  entries: number;
  /** How many of those no build listed. They are now listed with no build's name. */
  relisted: number;
  /** One for each entry whose object is damaged or gone, and for each build that has lost a page. */
  errors: SpirvError[];
}

/** What `removeBuild` did. */
export interface BuildRemoval {
  /** The build's name. */
  build: string;
  /** How many entries were deleted, because only this build had them. */
  removed: number;
  /** How many of its entries stay, because other builds have them. */
  kept: number;
}

function lostPageErrors(folder: WritableStore, inventory: Inventory, except: BuildName[] = []): SpirvError[] {
  return [...inventory.builds.keys()].flatMap((build) => {
    const [hash] = inventory.lostPagesOf(build);
    if (hash === undefined || except.includes(build)) return [];
    const fault = `the store ${folder.location} is damaged: ${hashPath("pages", hash)} of build ${clip(build ?? "")} cannot be read`;
    return new SpirvError("bad-store", `${fault}; copy it in again, add the build again, or remove the build`);
  });
}

/** Gives how many there were. */
function listUnlisted(folder: WritableStore, inventory: Inventory): number {
  const lost = inventory.lostPagesOf(null);
  // Any entry may have been on a lost page, and what has no build's name is never removed.
  const pinned = lost.length > 0 ? inventory.listedEntries() : [];
  const found = inventory.unlistedEntries().map((entry) => {
    const stored = storedModule(folder, entry.id);
    return { ...entry, filter: stored && factsOfStored(stored).filter };
  });
  inventory.builds.set(null, inventory.builds.get(null)?.filter((hash) => !lost.includes(hash)) ?? []);
  if (pinned.length + found.length > 0) inventory.relist(null, [...pinned, ...found]);
  return found.length;
}

/** Each job that adds to a build leaves a last page that ends where its entries did. */
function joinJobsPages(inventory: Inventory): void {
  for (const build of inventory.builds.keys()) {
    const lastPages = inventory.pagesOf(build).filter((page) => page.slice(-1).some((entry) => !endsPage(entry)));
    if (lastPages.length > 1) inventory.relist(build, []);
  }
}

export function repair<Privacy>(folder: MigratingStore<Privacy>): StoreRepair {
  const old = migrate(folder);
  const inventory = new Inventory(folder);
  const relisted = old.relisted + listUnlisted(folder, inventory);
  joinJobsPages(inventory);
  tidy(folder, inventory);
  for (const [path, name] of pageLinks(inventory)) folder.put(path, name);
  folder.put(MARKER, markerBytes(true));
  const ids = new Set([...inventory.listedEntries().map(({ id }) => id), ...inventory.objects.keys()]);
  const errors = [...ids]
    .filter((id) => !storedModule(folder, id))
    .map((id) => {
      const fault = inventory.objects.has(id)
        ? "or one of its texts does not have its hash"
        : "is listed, but is not there";
      return damaged(folder.location, hashPath("objects", id), fault);
    });
  return {
    entries: ids.size + old.errors.length,
    relisted,
    errors: [...old.errors, ...errors, ...lostPageErrors(folder, inventory)],
  };
}

/** What a module that was added with no debug info is matched to an entry by, as in `StoreSearch.candidatesFor`. */
function tiesOf({ debugId, hashes, buildIdentifier }: StoreEntry): string[] {
  return debugId === null ? [hashes.sha256, keyOf(buildIdentifier ?? "") ?? []].flat() : [debugId];
}

/** A build that shipped a module which was stripped already relies on the debug info of another. That stays for as long as the build does. */
function keepBorrowed(inventory: Inventory, leaving: StoreEntry[]): void {
  const lenders = new Map<string, StoreEntry[]>();
  for (const entry of leaving) for (const tie of tiesOf(entry)) addTo(lenders, tie, entry);
  const kept = new Map<BuildName, StoreEntry[]>();
  for (const [page, builds] of inventory.listings())
    for (const bare of page.filter(({ debugBytes }) => debugBytes === 0))
      for (const lender of tiesOf(bare).flatMap((tie) => lenders.get(tie) ?? [])) {
        // A whole module is a twin to those with its build identifier.
        if (lender.debugBytes === 0 && lender.sources.length === 0) continue;
        for (const build of builds) addTo(kept, build, { ...lender, isBorrowed: true });
      }
  for (const [build, entries] of kept) inventory.relist(build, entries);
}

export function remove(folder: WritableStore, build: string): BuildRemoval {
  const inventory = new Inventory(folder);
  if (!inventory.builds.has(build)) {
    const others = [...inventory.builds.keys()].filter((name) => name !== null);
    const known = others.length > 0 ? `; it lists ${buildsText(others.sort())}` : "";
    throw new SpirvError("not-in-store", `the store ${folder.location} has no build called "${clip(build)}"${known}`);
  }
  const own = merged(inventory.pagesOf(build).flat());
  // What another build's lost page listed may be just what this would delete.
  const [lost] = lostPageErrors(folder, inventory, [build, null]);
  if (lost) throw lost;
  listUnlisted(folder, inventory);
  inventory.builds.delete(build);
  const unlisted = (): StoreEntry[] => {
    const listed = new Set(inventory.listedEntries().map(({ id }) => id));
    return own.filter(({ id }) => !listed.has(id));
  };
  keepBorrowed(inventory, unlisted());
  const unused = unlisted();
  for (const { id } of unused) inventory.objects.delete(id);
  tidy(folder, inventory);
  return { build, removed: unused.length, kept: own.length - unused.length };
}
