// Jobs on a whole store's folder. Each waits until it has the store to itself.
import { type BuildRemoval, remove, repair, type StoreRepair } from "../../jobs/store/repair.js";
import type { WaitOptions } from "./turns.js";
import { WritableFolder } from "./writable-folder.js";

/** Makes the keys and indexes of a store's folder afresh, checks every object, and brings version 1 up to date. */
export function repairStore(location: string, options: WaitOptions = {}): Promise<StoreRepair> {
  return WritableFolder.inTurn(location, { ...options, purpose: "tidying", mendsMarker: true }, repair);
}

/** Deletes a named build from a store's folder, with the entries and texts that no other build uses. */
export function removeBuild(location: string, build: string, options: WaitOptions = {}): Promise<BuildRemoval> {
  return WritableFolder.inTurn(location, { ...options, purpose: "tidying" }, (folder) => remove(folder, build));
}
