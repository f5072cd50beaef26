import { DEFAULT_LIMITS } from "../core/base/limits.js";
import { gunzipSync } from "../core/io/gunzip-sync.js";
import { isGzip } from "../core/io/gzip.js";
import { startsAsCounts } from "../jobs/probe/shader/marks.js";
import { startsAs } from "../node/walk.js";

/** Enough for the start of the counts, even behind gzip's header and tables. */
const START_BYTES = 4096;

const unpacked = (start: Uint8Array): Uint8Array =>
  isGzip(start) ? gunzipSync(start, DEFAULT_LIMITS, true).bytes : start;

export const isCountsFile = (path: string): boolean =>
  startsAs(path, (start) => startsAsCounts(unpacked(start)), START_BYTES);
