import type { Limits } from "../base/limits.js";
import type { EngineName } from "../scan/kernel.js";

/** How far a decode has got. */
export interface Progress {
  /** How far the source has been read. It reaches `totalBytes` at the end, even where weights were jumped over. */
  bytesRead: number;
  /** The source's size; null if it is not known. */
  totalBytes: number | null;
}

/** The options that every decode takes. */
export interface ReadOptions {
  /** The default is Wasm, and JS where Wasm cannot run. Asking for "wasm" there throws. */
  engine?: EngineName;
  /** Copy what is needed from a whole buffer. By default it is borrowed, and must not change afterwards. */
  copy?: boolean;
  /** Give what a cut-short file or a broken download still holds, marked as partial, instead of failing. */
  partial?: boolean;
  /** Changes to the limits on a file's size. */
  limits?: { [Name in keyof Limits]?: Limits[Name] | undefined };
  /** An abort rejects with `signal.reason`, and cancels the source. */
  signal?: AbortSignal;
  /** Called as the source is read. */
  onProgress?: (progress: Progress) => void;
}

/** What a decode can keep besides the debug info. */
export interface KeepOptions {
  /** Keep composite constants of more than 64 members, which a stream or a file otherwise drops. Disassembly needs them. */
  keepConstants?: boolean;
  /** Find where the weights of a VGF older than 0.4 lie, which takes a small read for each. A newer one has a table. */
  locateWeights?: boolean;
}
