import { COUNTS_START_BYTES, startsAsCounts } from "../jobs/probe/shader/marks.js";
import { startsAs } from "../node/walk.js";

export const isCountsFile = (path: string): boolean => startsAs(path, startsAsCounts, COUNTS_START_BYTES);
