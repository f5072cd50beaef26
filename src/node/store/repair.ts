// Jobs on a whole store. No other job may be adding to it meanwhile.
import { clip, SpirvError } from "../../base/errors.js";
import { buildsText } from "../../store/entry.js";
import { damaged, hashPath } from "../../store/format.js";
import { type Inventory, inventoryOf, listedIds, tidy, unlistedEntries } from "../../store/tidy.js";
import { storedModule } from "../../store/writer.js";
import { migrate } from "./migrate.js";
import { factsOfStored } from "./new-entries.js";
import { WritableFolder } from "./writable-folder.js";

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

function lostPageErrors(folder: WritableFolder, { lostPages }: Inventory): SpirvError[] {
  return Array.from(lostPages, ([build, [hash]]) => {
    const fault = `the store ${folder.location} is damaged: ${hashPath("pages", hash)} of build ${clip(build ?? "")} cannot be read`;
    return new SpirvError("bad-store", `${fault}; copy it in again, add the build again, or remove the build`);
  });
}

/** Gives how many there were. */
function listUnlisted(folder: WritableFolder, inventory: Inventory): number {
  // Any entry may have been on a lost page, and what has no build's name is never removed.
  const pinned = inventory.lostPages.delete(null) ? [...inventory.builds.values()].flat() : [];
  const found = unlistedEntries(folder, inventory).map((entry) => {
    const stored = storedModule(folder, entry.id);
    return { ...entry, filter: stored && factsOfStored(stored).filter };
  });
  inventory.builds.set(null, [...(inventory.builds.get(null) ?? []), ...pinned, ...found]);
  return found.length;
}

/** Makes the keys and indexes of a store's folder afresh, checks every object, and brings version 1 up to date. */
export async function repairStore(location: string): Promise<StoreRepair> {
  const folder = new WritableFolder(location, { creates: false, mendsMarker: true });
  const old = migrate(folder);
  const inventory = inventoryOf(folder);
  const relisted = old.relisted + listUnlisted(folder, inventory);
  tidy(folder, inventory);
  const ids = new Set([...listedIds(inventory), ...inventory.objects.keys()]);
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

/** Deletes a named build from a store's folder, with the entries and texts that no other build uses. */
export async function removeBuild(location: string, build: string): Promise<BuildRemoval> {
  const folder = new WritableFolder(location, { creates: false });
  const inventory = inventoryOf(folder);
  const own = new Map(inventory.builds.get(build)?.map((entry) => [entry.id, entry]));
  if (!inventory.builds.has(build)) {
    const others = [...inventory.builds.keys()].filter((name) => name !== null);
    const known = others.length > 0 ? `; it lists ${buildsText(others)}` : "";
    throw new SpirvError("not-in-store", `the store ${folder.location} has no build called "${clip(build)}"${known}`);
  }
  listUnlisted(folder, inventory);
  inventory.builds.delete(build);
  inventory.lostPages.delete(build);
  // What another build's lost page listed may be just what this would delete.
  const [lost] = lostPageErrors(folder, inventory);
  if (lost) throw lost;

  // A build that shipped a module which was stripped already relies on the debug info of an earlier one.
  const described = new Map(
    [...own.values()].filter(({ debugBytes }) => debugBytes > 0).map((entry) => [entry.id, entry]),
  );
  for (const entries of inventory.builds.values()) {
    const bare = new Set(entries.filter(({ debugBytes }) => debugBytes === 0).map(({ hashes }) => hashes.sha256));
    for (const entry of described.values()) if (bare.has(entry.hashes.sha256)) entries.push(entry);
  }
  const used = listedIds(inventory);
  const unused = [...own.keys()].filter((id) => !used.has(id));
  // The objects go first. If this is killed, the build is still there to be removed again.
  for (const id of unused) {
    folder.remove(hashPath("objects", id));
    inventory.objects.delete(id);
  }
  tidy(folder, inventory);
  return { build, removed: unused.length, kept: own.size - unused.length };
}
