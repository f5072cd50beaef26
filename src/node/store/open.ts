// Stores as the file functions are given them: by folder or by address.
import { existsSync } from "node:fs";
import { hasScheme, shownPath } from "../../core/base/addresses.js";
import { SpirvError } from "../../core/base/errors.js";
import { agreedModule } from "../../model/decode/agreement.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { DebugInfoFinder, DecodeOptions } from "../../model/decode/options.js";
import type { SpirvModule } from "../../model/module.js";
import { keyOf } from "../../symbols/store/entry.js";
import { openStore, type StoreOptions } from "../../symbols/store/over-http.js";
import { type Candidate, StoreSearch } from "../../symbols/store/search.js";
import { SymbolStore } from "../../symbols/store/symbol-store.js";
import { addressOf, localPath } from "../files.js";
import { StoreFolder } from "./folder.js";

export interface StoreChoice extends StoreOptions, Pick<DecodeOptions, "store" | "build"> {
  /** Told of each file of a folder that debug info is read from, so that what is made of it can be as private. */
  onStoreFile?: (path: string) => void;
}

/** A store by its folder or its HTTP(S) address. */
export function openStoreAt(location: string | URL, options: StoreOptions = {}): SymbolStore {
  const path = localPath(`${location}`);
  if (addressOf(path)) return openStore(location, options);
  if (hasScheme(path))
    throw new SpirvError(
      "bad-store",
      `a store is read from a folder or over HTTP(S), and ${shownPath(path)} is neither`,
    );
  const folder = new StoreFolder(path);
  return new SymbolStore({
    location: path,
    onWarning: options.onWarning,
    async read(file, mostBytes) {
      const found = folder.read(file, mostBytes);
      if (found && file.startsWith("objects/")) (options as StoreChoice).onStoreFile?.(folder.pathOf(file));
      return found?.bytes ?? null;
    },
    list: async (name) => folder.names(name),
  });
}

/** The option `store` as a list, with each folder and address opened, and narrowed to the option `build`. */
export function storesOf(options: StoreChoice): (SymbolStore | DebugInfoFinder)[] {
  return [options.store ?? []].flat().map((each) => {
    const store = typeof each === "string" || each instanceof URL ? openStoreAt(each, options) : each;
    return typeof store === "function" || options.build === undefined ? store : store.ofBuild(options.build);
  });
}

/** Functions among the stores are left out. */
export function searchOf(options: StoreChoice): StoreSearch {
  return new StoreSearch(
    storesOf(options).filter((each) => typeof each !== "function"),
    options,
  );
}

/** What a store has under `path`, if that is a key and not a file. */
export async function storedAt(
  path: string,
  options: StoreChoice,
): Promise<{ module: Uint8Array; candidates: Candidate[] } | undefined> {
  // Drivers name their dumps like 0x0d9b….comp.
  const key = keyOf(path.replace(/(?<=[\da-f]{16})\.\w+$/i, ""));
  const hasStore = [options.store ?? []].flat().some((each) => typeof each !== "function");
  return hasStore && key !== null && !existsSync(path) ? searchOf(options).moduleWith(key) : undefined;
}

/** The sidecar or twin of a module that was found by its key. */
export async function agreedDebugInfo(
  { module, candidates }: { module: Uint8Array; candidates: Candidate[] },
  options: StoreChoice & Pick<DecodeOptions, "question" | "engine" | "limits">,
): Promise<Uint8Array | undefined> {
  const { engine, limits, question } = options;
  const open = (sidecar: Uint8Array): SpirvModule => decodeSync(module, { engine, limits, sidecar }).modules[0];
  if (candidates.length > 1) await agreedModule(searchOf(options), candidates, open, question);
  return candidates[0]?.read();
}
