import { NO_BYTES } from "../base/collections.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import { gunzip, isGzip } from "./gzip.js";
import { openInput } from "./input.js";
import { Pacer } from "./pacing.js";
import { readAll } from "./read-all.js";
import { expectTextSize } from "./text-input.js";

/** What is not gzip is given back as it is. `expectSize` is told how much there is so far, and may throw. */
export async function gunzipAll(
  bytes: Uint8Array,
  limits = DEFAULT_LIMITS,
  expectSize?: (size: number) => void,
): Promise<Uint8Array> {
  if (!isGzip(bytes)) return bytes;
  return readAll(gunzip(openInput(NO_BYTES), [bytes], limits), new Pacer(), limits, (all) => expectSize?.(all.length));
}

/** It stops as soon as the text is past its limit. */
export const gunzipText = (bytes: Uint8Array): Promise<Uint8Array> => gunzipAll(bytes, DEFAULT_LIMITS, expectTextSize);
