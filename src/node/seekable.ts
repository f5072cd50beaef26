import { type Limits, limitExceeded } from "../core/base/limits.js";
import { gunzipSync } from "../core/io/gunzip-sync.js";
import { isGzip } from "../core/io/gzip.js";
import { inMemory } from "../core/io/in-memory.js";
import { openInput } from "../core/io/input.js";
import { Pacer } from "../core/io/pacing.js";
import { readAll } from "../core/io/read-all.js";
import type { FileSource, OpenSource } from "./files.js";

/** A pipe or a gzipped file cannot be read twice or by range, so it is held in memory. */
export async function seekable(
  source: OpenSource,
  limits: Limits,
  { partial = false, signal }: { partial?: boolean; signal?: AbortSignal },
): Promise<FileSource> {
  if ("read" in source && !isGzip(source.read(0, 2))) return source;
  const stored = await readAll(openInput(source), new Pacer(signal), limits);
  if (stored.length > limits.retainedBytes) throw limitExceeded(limits, "retainedBytes", stored.length);
  return inMemory(isGzip(stored) ? gunzipSync(stored, limits, partial).bytes : stored);
}
