// What the view command puts into the page, and how the page's worker is asked for things.
import type { Progress } from "../index.js";
import type { PackedModel } from "../worker/index.js";
import type { Layout, LayoutInput } from "./layout.js";

/** The parts of a file that a decode reads, in base64, so that a saved page carries no weights. */
export interface Excerpts {
  size: number;
  ranges: { offset: number; bytes: string }[];
}

export interface Preload {
  name: string;
  file: Excerpts | { url: string };
  module?: number;
  partial: boolean;
  /** In base64. */
  sidecar?: string;
  timings?: string;
  /** Warm-up runs of the timings. */
  skip?: number;
}

export interface DecodeRequest {
  file: Blob | Preload["file"];
  sidecar?: Blob;
  partial: boolean;
}

export type Request = { decode: DecodeRequest } | { layout: LayoutInput };

export interface Reply {
  progress?: Progress;
  model?: PackedModel;
  layout?: Layout;
  error?: string;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
