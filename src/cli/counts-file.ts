import { startsAsCounts } from "../jobs/probe/shader/marks.js";
import { startsAs } from "../node/walk.js";

export const isCountsFile = (path: string): boolean => startsAs(path, startsAsCounts);
