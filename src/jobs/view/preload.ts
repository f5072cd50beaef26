// What the view command gives the page.

import type { Timings } from "../profile/readings.js";
import type { ProfileOptions } from "../profile/types.js";

/** The parts of a file that are read, in base64, so that a saved page carries no weights. */
export interface Excerpts {
  size: number;
  ranges: { offset: number; bytes: string }[];
}

export type Role = "model" | "sidecar" | "timings" | "source" | "counts" | "results";

export interface PreloadedFile {
  /** As much of its path as tells it from the others. */
  name: string;
  role: Role;
  data: Excerpts | { url: string };
  /** For timings, in place of `data`. */
  timings?: Timings<Excerpts>;
  /** For a model that has results: its SHA-256. */
  hash?: string;
  /** For a model: when it was written, in milliseconds. */
  modified?: number;
  /** For a shader of a probed program: its label there. */
  shader?: string;
  /** From a symbol store: the sidecar or twin of each module, in base64, by its SHA-256. */
  stored?: Record<string, string>;
  /** For a source: why it may not be the text that was compiled. */
  warning?: string;
}

export interface Preload {
  files: PreloadedFile[];
  /** The module to open at, and to give timings that fit several. */
  module?: number;
  partial?: boolean;
  /** How the timings are read. */
  reading?: Pick<ProfileOptions, "skip" | "column" | "decimal">;
  /** From a server: it changes when any of the files does. */
  version?: string;
  /** From a server: why the files cannot be read as they now are. */
  error?: string;
}

/** What the server gives, besides the page. */
export const ROUTES = { file: "/file", preload: "/preload", version: "/version" } as const;
