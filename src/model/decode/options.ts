import type { Limits } from "../../core/base/limits.js";
import { headersFor } from "../../core/io/headers.js";
import type { HttpOptions } from "../../core/io/http.js";
import type { Bytes, Source } from "../../core/io/input.js";
import type { EngineName } from "../../core/scan/kernel.js";
import type { ModuleHashes } from "../../symbols/sidecar/module-hashes.js";
import type { StoreOptions } from "../../symbols/store/over-http.js";
import type { SymbolStore } from "../../symbols/store/symbol-store.js";
import type { SpirvModule } from "../module.js";

/** How far a decode has got. */
export interface Progress {
  /** How far the source has been read. It reaches `totalBytes` at the end, even where weights were jumped over. */
  bytesRead: number;
  /** The source's size; null if it is not known. */
  totalBytes: number | null;
}

/** Options for `decodeSync`. */
export interface SyncOptions {
  /** The default is Wasm, and JS where Wasm cannot run. Asking for "wasm" there throws. */
  engine?: EngineName;
  /** Copy what is needed from a whole buffer. By default it is borrowed, and must not change afterwards. */
  copy?: boolean;
  /** Give what a cut-short file still holds, marked as partial, instead of failing. */
  partial?: boolean;
  /** Keep composite constants of more than 64 members, which a stream or a file otherwise drops. Disassembly needs them. */
  keepConstants?: boolean;
  /** Find where the weights of a VGF older than 0.4 lie, which takes a small read for each. A newer one has a table. */
  locateWeights?: boolean;
  /** Changes to `DEFAULT_LIMITS`. */
  limits?: Partial<Limits>;
  /** The debug info that `strip` took out of this file, or its twin: the same code with the debug info left in. */
  sidecar?: Bytes;
  /** Work out each module's hashes, for `hashesOf`. */
  hashes?: boolean;
  /** When the file was written, in milliseconds. A source file that is newer gets a warning. `decodeFile` fills it in. */
  modified?: number;
  /** An abort rejects with `signal.reason`, and cancels the source. */
  signal?: AbortSignal;
  /** Called as the source is read. */
  onProgress?: (progress: Progress) => void;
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
