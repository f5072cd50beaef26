// How the worker reads the page's files.

import { fromBase64 } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { gunzipAll } from "../../core/io/gunzip-all.js";
import type { Source } from "../../core/io/source.js";
import type { DecodeOptions } from "../../model/decode/options.js";
import type { InputFile } from "./input-file.js";

/** A file, with its sidecar or twin if it has one. */
export interface Side {
  file: InputFile;
  sidecar?: InputFile;
}

export async function sourceOf({ data }: InputFile): Promise<Source> {
  if (data instanceof Blob) return data;
  if ("url" in data) return fetch(data.url);
  const ranges = data.ranges.map(({ offset, bytes }) => ({ offset, bytes: fromBase64(bytes) }));
  const read = (at: number): Uint8Array => {
    const range = ranges.find(({ offset, bytes }) => at >= offset && at < offset + bytes.length);
    return range ? range.bytes.subarray(at - range.offset) : new Uint8Array(0);
  };
  return { size: data.size, read };
}

export async function debugInfoOf({ file: { stored }, sidecar }: Side): Promise<DecodeOptions> {
  return {
    sidecar: sidecar && (await sourceOf(sidecar)),
    store: stored && (({ sha256 }) => (stored[sha256] ? fromBase64(stored[sha256]) : null)),
  };
}

/** All of a model, unpacked. */
export async function withWeights({ name, data }: InputFile): Promise<Uint8Array> {
  if ("ranges" in data)
    throw new SpirvError("no-match", `this page holds ${name} without its weights, so drop that file to compare it`);
  return gunzipAll(new Uint8Array(await ("url" in data ? await fetch(data.url) : data).arrayBuffer()));
}
