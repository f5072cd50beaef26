import type { Bytes, Source } from "../io/input.js";
import type { Limits } from "../limits.js";
import type { EngineName } from "../scan/engine.js";

export interface Progress {
  /** How far the source has been read. It reaches `totalBytes` at the end, even where weights were jumped over. */
  bytesRead: number;
  totalBytes: number | null;
}

export interface SyncOptions {
  /** The default is Wasm, and JS where Wasm cannot run. Asking for "wasm" there throws. */
  engine?: EngineName;
  /** Copy what is needed from a whole buffer. By default it is borrowed, and must not change afterwards. */
  copy?: boolean;
  /** Give what a cut-short file still holds, marked as partial, instead of failing. */
  partial?: boolean;
  limits?: Partial<Limits>;
  /** The debug info that `strip` took out of this file. */
  sidecar?: Bytes;
  /** An abort rejects with `signal.reason`, and cancels the source. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface DecodeOptions extends Omit<SyncOptions, "sidecar"> {
  /** The debug info that `strip` took out of this file. */
  sidecar?: Source;
}
