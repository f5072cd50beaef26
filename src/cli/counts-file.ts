import { startsAs } from "../node/walk.js";
import { startsAsCounts } from "../probe/shader/marks.js";

export const isCountsFile = (path: string): boolean => startsAs(path, startsAsCounts);
