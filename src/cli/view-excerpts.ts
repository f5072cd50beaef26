// Files as the page is given them: whole, or only the parts that a decode read.

import { NO_BYTES } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import type { HttpOptions } from "../io/http.js";
import type { RandomAccessSource } from "../io/input.js";
import { Pacer } from "../io/pacing.js";
import { readAll } from "../io/read-all.js";
import { openUrl } from "../io/remote.js";
import { inMemory } from "../node/seekable.js";
import type { Excerpts } from "../viewer/preload.js";

const LARGEST_SAVED = 2 ** 28;

export const base64 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");

export function allOf(bytes: Uint8Array): Excerpts {
  return { size: bytes.length, ranges: [{ offset: 0, bytes: base64(bytes) }] };
}

/** A file that keeps the ranges that are read of it. */
export function recorded(file: RandomAccessSource): RandomAccessSource & Excerpts {
  const ranges: Excerpts["ranges"] = [];
  let saved = 0;
  const read = async (offset: number, length: number): Promise<Uint8Array> => {
    const bytes = await file.read(offset, length);
    saved += bytes.length;
    if (saved > LARGEST_SAVED)
      throw new SpirvError("limit-exceeded", "a page holds at most 256 MiB of modules", offset);
    ranges.push({ offset, bytes: base64(bytes) });
    return bytes;
  };
  return { size: file.size, read, ranges };
}

/** By range where the server allows that, and else in memory. */
export async function withAddress<T>(
  url: URL,
  options: HttpOptions,
  use: (file: RandomAccessSource) => Promise<T>,
): Promise<T> {
  const input = await openUrl(url, options);
  try {
    if (input.size === Infinity) return await use(inMemory(await readAll(input, new Pacer(), DEFAULT_LIMITS)));
    return await use({
      size: input.size,
      read: async (offset, length) => (await input.read(offset, length)) ?? NO_BYTES,
    });
  } finally {
    await input.close();
  }
}
