import { relative } from "node:path";
import { clip, SpirvError } from "../base/errors.js";
import { decodeSync, type StoreEntry } from "../index.js";
import { keyOf } from "../symbols/store/format.js";
import { debugInfoIn } from "../symbols/store/lookup.js";
import { statsOf } from "./same-file.js";
import { pairsUnder, readPair, type ShaderFileOptions } from "./shader-files.js";
import { openStoreAt, storedAt } from "./store-folder.js";
import { type NewEntry, StoreWriter, storedName } from "./store-writer.js";
import { commonFolder } from "./walk.js";

/** Options for `addToStore`. */
export interface StoreAddOptions extends ShaderFileOptions {
  /** Further keys, in hex, for hashes that only a vendor's tool can compute. They need a single module. */
  aliases?: string[];
}

function aliasKeys(aliases: string[]): string[] {
  return aliases.map((alias) => {
    const key = keyOf(alias);
    if (key === null)
      throw new SpirvError("cannot-write", `the alias "${clip(alias)}" is not 8 to 128 hex digits, or is all 0`);
    return key;
  });
}

/**
 * Adds shipped modules to a store's folder, with the sidecars and twins that are among `paths`, and gives their entries.
 * To give an entry more aliases, the one path may be its key.
 */
export async function addToStore(store: string, paths: string[], options: StoreAddOptions = {}): Promise<StoreEntry[]> {
  const aliases = aliasKeys(options.aliases ?? []);
  const { engine, limits } = options;
  const entryOf = (shipped: Uint8Array, sidecar?: Uint8Array): NewEntry => {
    const [described] = decodeSync(shipped, { engine, limits, sidecar }).modules;
    return { shipped, debugInfo: sidecar, described, aliases, name: null, madeFrom: null };
  };
  const stored = paths.length === 1 && aliases.length > 0 && (await storedAt(paths[0], { ...options, store }));
  const { pairs, twins, strays } = await pairsUnder(stored ? [] : paths, options);
  const shipped = pairs.filter(({ module }) => !twins.has(module));
  for (const path of strays) {
    const error = new SpirvError("sidecar-mismatch", `the sidecar ${path} was not made from any of the modules`);
    if (!options.onError) throw error;
    options.onError(error, path);
  }
  if (aliases.length > 0 && !stored && shipped.length !== 1)
    throw new SpirvError("which-module", `an alias is for one module, and there are ${shipped.length}`);

  const writer = new StoreWriter(store);
  const root = commonFolder(paths);
  const entries = stored ? [writer.add(entryOf(stored.module, stored.sidecar))] : [];
  for (const pair of shipped) {
    options.signal?.throwIfAborted();
    const { path, name } = pair.module;
    const bytes = await readPair(pair, options);
    // An alias is for the entry that the module has already, if it comes with no debug info.
    if (aliases.length > 0)
      bytes.sidecar ??=
        (await debugInfoIn([openStoreAt(store)], { ...pair.module.hashes, buildIdentifier: null })) ?? undefined;
    const madeFrom = statsOf(typeof pair.debugInfo === "object" ? pair.debugInfo.path : (pair.debugInfo ?? path));
    entries.push(
      writer.add({ ...entryOf(bytes.shipped, bytes.sidecar), name: storedName(relative(root, path), name), madeFrom }),
    );
    if (writer.isPageFull) writer.commit();
  }
  writer.commit();
  return entries;
}
