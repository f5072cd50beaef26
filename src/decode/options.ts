import type { Limits } from "../base/limits.js";
import type { HttpOptions } from "../io/http.js";
import type { Bytes, Source } from "../io/input.js";
import type { EngineName } from "../kernels/kernel.js";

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
  /** The debug info that `strip` took out of this file. */
  sidecar?: Bytes;
  /** An abort rejects with `signal.reason`, and cancels the source. */
  signal?: AbortSignal;
  /** Called as the source is read. */
  onProgress?: (progress: Progress) => void;
}

/** Options for `decode` and `streamModules`. */
export interface DecodeOptions extends Omit<SyncOptions, "sidecar">, Omit<HttpOptions, "signal"> {
  /** The debug info that `strip` took out of this file. */
  sidecar?: Source;
}
