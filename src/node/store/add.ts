import { basename, relative } from "node:path";
import { hasScheme, shownPath } from "../../core/base/addresses.js";
import { addTo } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { buildNameOf, factsOfStored, storedName } from "../../jobs/store/new-entries.js";
import { withHeadersTied } from "../../model/decode/options.js";
import type { StoreEntry } from "../../symbols/store/entry.js";
import { keyOf } from "../../symbols/store/entry.js";
import type { BuildName } from "../../symbols/store/format.js";
import { addEntry, addToBuild, ownSidecar } from "../../symbols/store/writer.js";
import { statsOf } from "../same-file.js";
import { pairsUnder, readPair, type ShaderFileOptions } from "../shader-files.js";
import { commonFolder } from "../walk.js";
import { searchOf, storedAt } from "./open.js";
import { WritableFolder } from "./writable-folder.js";

/** Options for `addToStore`. */
export interface StoreAddOptions extends ShaderFileOptions {
  /** Further keys, in hex, for hashes that only a vendor's tool can compute. They need a single module. */
  aliases?: string[];
  /** The name of the build that shipped the modules. */
  build?: string;
}

function aliasKeys(aliases: string[]): string[] {
  return aliases.map((alias) => {
    const key = keyOf(alias);
    if (key === null)
      throw new SpirvError("cannot-write", `the alias "${clip(alias)}" is not 8 to 128 hex digits, or is all 0`);
    return key;
  });
}

/** An alias joins the builds that have its module, so that it does not keep the module once they are removed. */
async function listAliased(folder: WritableFolder, entries: StoreEntry[]): Promise<void> {
  const byBuild = new Map<BuildName, StoreEntry[]>();
  for (const entry of entries) {
    const claims = await searchOf({ store: folder.location }).named(entry.hashes.sha256);
    const builds = claims.flatMap((claim) =>
      entry.debugBytes === 0 || claim.entry.id === entry.id ? claim.entry.builds : [],
    );
    for (const build of builds.length > 0 ? builds : [null]) addTo(byBuild, build, entry);
  }
  for (const [build, each] of byBuild) addToBuild(folder, build, each);
}

/**
 * Adds shipped modules to a store's folder, with the sidecars and twins that are among `paths`, and gives their entries.
 * To give an entry more aliases, the one path may be its key.
 */
export async function addToStore(store: string, paths: string[], given: StoreAddOptions = {}): Promise<StoreEntry[]> {
  const options = withHeadersTied(given, paths);
  const aliases = aliasKeys(options.aliases ?? []);
  const build = buildNameOf(options.build);
  const read: string[] = [];
  const choice = { ...options, store, build: undefined, onStoreFile: (path: string) => read.push(path) };
  const stored = paths.length === 1 && aliases.length > 0 && (await storedAt(paths[0], choice));
  const { pairs, twins, strays } = await pairsUnder(stored ? [] : paths, options);
  const shipped = pairs.filter(({ module }) => !twins.has(module));
  for (const path of strays) {
    const error = new SpirvError("sidecar-mismatch", `the sidecar ${path} was not made from any of the modules`);
    if (!options.onError) throw error;
    options.onError(error, path);
  }
  if (aliases.length > 0 && !stored && shipped.length !== 1)
    throw new SpirvError("which-module", `an alias is for one module, and there are ${shipped.length}`);

  return WritableFolder.inTurn(store, { ...options, purpose: "adding" }, async (folder) => {
    const entries: StoreEntry[] = [];
    const add = (module: Uint8Array, sidecar: Uint8Array | undefined, names: string[], source: string): void => {
      const facts = { ...factsOfStored({ module, sidecar }, options), aliases, names };
      entries.push(addEntry(folder, { module, sidecar }, facts, statsOf(source)));
    };
    // Where several builds shipped the module, the alias is the module's, and leads to them all.
    if (stored)
      add(stored.module, stored.candidates.length === 1 ? await stored.candidates[0].read() : undefined, [], read[0]);
    const root = commonFolder(paths.every(hasScheme) ? ["."] : paths.filter((path) => !hasScheme(path)));
    for (const pair of shipped) {
      options.signal?.throwIfAborted();
      const { path, name, hashes, debugId } = pair.module;
      const { shipped: module, sidecar } = await readPair(pair, options);
      const source = typeof pair.debugInfo === "object" ? pair.debugInfo.path : (pair.debugInfo ?? path);
      add(
        module,
        (debugId && ownSidecar(folder, hashes.sha256)) || sidecar,
        [storedName(hasScheme(path) ? basename(shownPath(path)) : relative(root, path), name)],
        source,
      );
    }
    folder.turn?.confirm();
    if (aliases.length > 0 && build === null) await listAliased(folder, entries);
    else addToBuild(folder, build, entries);
    return entries.map(({ filter: _, ...entry }) => ({ ...entry, builds: build === null ? [] : [build] }));
  });
}
