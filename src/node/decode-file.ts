import { decode } from "../model/decode/decode.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { withHeadersTied } from "../model/decode/options.js";
import type { Model } from "../model/model.js";
import { addressOf, localPath, throughOneBuffer, withSource } from "./files.js";
import { modifiedAt } from "./same-file.js";

/** Options for `decodeFile`. */
export interface FileOptions extends Omit<DecodeOptions, "sidecar"> {
  /** A path, an address, or any source. */
  sidecar?: string | DecodeOptions["sidecar"];
  /** Told the path of each file of a store's folder that debug info is read from. */
  onStoreFile?: (path: string) => void;
}

/** For a command that shows where weights lie. Over HTTP, an old VGF would take a request for each. */
export function withWeightPlaces(path: string): FileOptions {
  return { locateWeights: !addressOf(path) };
}

/**
 * Decodes a file by path or HTTP(S) address, without reading its weights. It also reads pipes, "-", and modules kept as
 * C arrays or hex words. Here a `store` may be a folder, and with one, `path` may be a key.
 * @example
 * const { modules } = await decodeFile("shipped/blur.spv", { store: "symbols" });
 * @group Start here
 */
export async function decodeFile(file: string | URL, given: FileOptions = {}): Promise<Model> {
  const path = localPath(`${file}`);
  const options = withHeadersTied(given, path);
  const { sidecar } = options;
  if (typeof sidecar === "string")
    return withSource(
      sidecar,
      false,
      (source) => decodeFile(path, { ...options, sidecar: throughOneBuffer(source) }),
      options,
    );
  const stores = options.store ? await import("./store/open.js") : undefined;
  const settings = { modified: modifiedAt(path), ...options, sidecar, store: stores?.storesOf(options) };
  const stored = await stores?.storedAt(path, settings);
  if (stores && stored) {
    const debugInfo = sidecar ?? (await stores.agreedDebugInfo(stored, settings));
    return decode(stored.module, { ...settings, sidecar: debugInfo, store: undefined, hashes: true });
  }
  const url = addressOf(path);
  return url
    ? decode(url, settings)
    : withSource(path, options.partial, (source) => decode(throughOneBuffer(source), settings));
}
