import type { KeepOptions, ReadOptions } from "../../core/driver/options.js";
import { headersFor } from "../../core/io/headers.js";
import type { HttpOptions } from "../../core/io/http.js";
import type { Bytes } from "../../core/io/input.js";
import type { Source } from "../../core/io/source.js";
import type { ModuleHashes } from "../../symbols/sidecar/module-hashes.js";
import type { StoreOptions } from "../../symbols/store/over-http.js";
import type { SymbolStore } from "../../symbols/store/symbol-store.js";
import type { SpirvModule } from "../module.js";

/** Options for `decodeSync`. */
export interface SyncOptions extends ReadOptions, KeepOptions {
  /** The debug info that `strip` took out of this file, or its twin: the same code with the debug info left in. */
  sidecar?: Bytes;
  /** Work out each module's hashes, for `hashesOf`. */
  hashes?: boolean;
  /** When the file was written, in milliseconds. A source file that is newer gets a warning. `decodeFile` fills it in. */
  modified?: number;
}

/** Gives the sidecar or twin of a module that is named by its hashes; nothing if it has none. */
export type DebugInfoFinder = (
  module: ModuleHashes & Pick<SpirvModule, "debugId" | "buildIdentifier">,
  signal?: AbortSignal,
) => Source | null | undefined | Promise<Source | null | undefined>;

/** A symbol store, its address, or a function that does a store's job. */
export type Store = SymbolStore | URL | string | DebugInfoFinder;

/** Options for `decode` and `streamModules`. */
export interface DecodeOptions extends Omit<SyncOptions, "sidecar">, Omit<StoreOptions, "signal"> {
  /** The debug info that `strip` took out of this file, or its twin: the same code with the debug info left in. */
  sidecar?: Source;
  /**
   * Where to find each module's debug info, if no `sidecar` is given. A module that has none of its own and is in no
   * store is an error, unless there is a function in the list.
   */
  store?: Store | Store[];
  /** Search only what this named build of the stores shipped. */
  build?: string;
  /**
   * A module with no debug id may fit several builds, and is then read only if they agree on every location and variable.
   * To ask less, give a function: builds agree if it gives the same JSON for each.
   */
  question?: (module: SpirvModule) => unknown;
}

/** The same options, with plain headers tied to the first address among the files, the sidecar and the stores. */
export function withHeadersTied<T extends HttpOptions & { sidecar?: unknown; store?: unknown }>(
  options: T,
  files?: unknown,
): T {
  return options.headers
    ? { ...options, headers: headersFor(options.headers, [files, options.sidecar, options.store]) }
    : options;
}
