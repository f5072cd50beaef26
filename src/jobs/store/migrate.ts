// Moves the entries of version 1 into files of version 2. The old files go only once the new ones are on the disk.
import { hasAscii, SPIRV_MAGIC, swapWord, u32At } from "../../core/base/bytes.js";
import type { SpirvError } from "../../core/base/errors.js";
import { SIDECAR_MAGIC } from "../../core/containers/mix-ups.js";
import type { StoreEntry } from "../../symbols/store/entry.js";
import { merged } from "../../symbols/store/entry.js";
import { longestAt } from "../../symbols/store/files.js";
import { damaged, isHash, MARKER, markerBytes, sha256Of } from "../../symbols/store/format.js";
import { oldObjectPath, parseOldList } from "../../symbols/store/version-1.js";
import { addEntry, addToBuild, storedModule, type WritableStore } from "../../symbols/store/writer.js";
import { factsOfStored } from "./new-entries.js";

/** A store whose files can also be read as they lie, with what tells who may read them. */
export interface MigratingStore<Privacy> extends WritableStore<Privacy> {
  read(path: string, mostBytes: number): { bytes: Uint8Array; stats: Privacy } | null;
}

function oldFiles(folder: WritableStore, kind: string, isOurs: (name: string) => boolean): string[] {
  const folders =
    kind === "catalog"
      ? [kind]
      : folder.names(kind).flatMap((name) => (/^[\da-f]{2}$/.test(name) ? `${kind}/${name}` : []));
  return folders.flatMap((each) =>
    folder
      .names(each)
      .filter(isOurs)
      .map((name) => `${each}/${name}`),
  );
}

/** For an object whose entry was overwritten when two stores were merged: its module ends where another file starts. */
function moduleBytesIn(object: Uint8Array): number {
  const inOrder = u32At(object, 0) === SPIRV_MAGIC ? (word: number): number => word : swapWord;
  const startsFile = (at: number): boolean =>
    hasAscii(object, at, SIDECAR_MAGIC) || [SPIRV_MAGIC, swapWord(SPIRV_MAGIC)].includes(u32At(object, at));
  let at = 20;
  while (at < object.length && !startsFile(at)) at += 4 * (inOrder(u32At(object, at)) >>> 16 || 1);
  return Math.min(at, object.length);
}

/** Gives how many entries the old catalog lacked, and an error for each whose object is damaged or gone. */
export function migrate<Privacy>(folder: MigratingStore<Privacy>): { relisted: number; errors: SpirvError[] } {
  const pages = oldFiles(folder, "catalog", (name) => /^\d+$/.test(name));
  const keys = oldFiles(folder, "keys", (name) => /^[\da-f]{8}\.\d+$/.test(name));
  const entriesAt = (paths: string[]): StoreEntry[] => paths.flatMap((path) => folder.get(path, parseOldList) ?? []);
  const listed = entriesAt(pages);
  const known = new Map(merged([...listed, ...entriesAt(keys)]).map((entry) => [entry.id, entry]));
  const ids = new Set([...known.keys(), ...oldFiles(folder, "objects", isHash).map((path) => path.slice(-64))]);
  const moved: StoreEntry[] = [];
  const errors: SpirvError[] = [];
  const replaced = [...pages, ...keys];
  for (const id of ids) {
    const path = oldObjectPath(id);
    const file = folder.read(path, longestAt(path));
    const isSound = !!file && sha256Of(file.bytes) === id;
    if (isSound) {
      const { names = [], aliases = [], moduleBytes = moduleBytesIn(file.bytes) } = known.get(id) ?? {};
      const sidecar = moduleBytes < file.bytes.length ? file.bytes.subarray(moduleBytes) : undefined;
      const stored = { module: file.bytes.subarray(0, moduleBytes), sidecar };
      moved.push(addEntry(folder, stored, { ...factsOfStored(stored), names, aliases }, file.stats));
    }
    if (isSound || storedModule(folder, id)) replaced.push(path);
    else errors.push(damaged(folder.location, path, file ? "does not have its hash" : "is listed, but is not there"));
  }
  addToBuild(folder, null, moved);
  folder.put(MARKER, markerBytes());
  folder.flush();
  for (const path of replaced) folder.remove(path);
  const inCatalog = new Set(listed.map(({ id }) => id));
  return { relisted: moved.filter(({ id }) => !inCatalog.has(id)).length, errors };
}
