// Files as the page is given them: whole, or only the parts that a decode read.

import { toBase64 } from "@exodus/bytes/base64.js";
import { Column, NO_BYTES } from "../core/base/collections.js";
import { SpirvError } from "../core/base/errors.js";
import { DEFAULT_LIMITS } from "../core/base/limits.js";
import { isGzip } from "../core/io/gzip.js";
import type { HttpOptions } from "../core/io/http.js";
import { type Input, openInput, type RandomAccessSource } from "../core/io/input.js";
import { Pacer } from "../core/io/pacing.js";
import { readAll } from "../core/io/read-all.js";
import { openUrl } from "../core/io/remote.js";
import type { Excerpts } from "../jobs/view/preload.js";
import { seekable } from "../node/seekable.js";

const LARGEST_SAVED = 2 ** 28;

export const NO_DATA: Excerpts = { size: 0, ranges: [] };

export function allOf(bytes: Uint8Array): Excerpts {
  return { size: bytes.length, ranges: [{ offset: 0, bytes: toBase64(bytes) }] };
}

/** An input that keeps what a decode needs of a file. It keeps none of the read-ahead, which runs on into the weights. */
export function recorded(file: RandomAccessSource): { input: Input; saved(): Excerpts } {
  const source = openInput(file);
  const ranges: { offset: number; bytes: Column<Uint8Array> }[] = [];
  let [start, chunk, savedBytes] = [0, NO_BYTES, 0];
  const read: Input["read"] = async (offset, length, needed = length) => {
    if (offset < start || offset >= start + chunk.length)
      [start, chunk] = [offset, (await source.read(offset, length)) ?? NO_BYTES];
    const bytes = chunk.subarray(offset - start, offset - start + Math.min(length, needed));
    savedBytes += bytes.length;
    if (savedBytes > LARGEST_SAVED)
      throw new SpirvError("limit-exceeded", "a page holds at most 256 MiB of modules", offset);
    const last = ranges.at(-1);
    if (!last || last.offset + last.bytes.length !== offset) ranges.push({ offset, bytes: new Column(NO_BYTES) });
    ranges[ranges.length - 1].bytes.append(bytes);
    return bytes.length > 0 ? bytes : null;
  };
  const saved = (): Excerpts => ({
    size: file.size,
    ranges: ranges.map(({ offset, bytes }) => ({ offset, bytes: toBase64(bytes.view()) })),
  });
  return { input: { ...source, read }, saved };
}

/** By range where the server allows that and the file is not gzipped, and else unpacked in memory. */
export async function withAddress<T>(
  url: URL,
  options: HttpOptions,
  use: (file: RandomAccessSource) => Promise<T>,
): Promise<T> {
  const input = await openUrl(url, options);
  try {
    if (input.size === Infinity || isGzip((await input.read(0, 2)) ?? NO_BYTES))
      return await use(await seekable(await readAll(input, new Pacer(), DEFAULT_LIMITS), DEFAULT_LIMITS, {}));
    return await use({
      size: input.size,
      read: async (offset, length) => (await input.read(offset, length)) ?? NO_BYTES,
    });
  } finally {
    await input.close();
  }
}
