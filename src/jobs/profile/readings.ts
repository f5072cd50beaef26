// What timings are of: the one answer, or every way to read them for a user to choose from.
import { isSpirvError } from "../../core/base/errors.js";
import { chosenModules } from "../../model/choose-module.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { type Match, matchFile, matchRun, type TimingsFile } from "./matching.js";
import type { ProfileOptions } from "./types.js";

export interface Timings<Data = TimingsFile["data"]> {
  files: (Omit<TimingsFile, "data"> & { data: Data })[];
  /** Whether they are all of a run, as a folder has them, and not one file. */
  isRun: boolean;
  /** When the oldest was written, in milliseconds, if that is known. */
  modified?: number;
}

type Options = ProfileOptions & { module?: number };

export function matchTimings(
  model: Model,
  modules: SpirvModule[],
  { files, isRun }: Timings,
  options: ProfileOptions,
): Match[] {
  return isRun ? matchRun(model, modules, files, options) : [matchFile(model, modules, files[0], options)];
}

/** Where `profile` would ask for a module or a graph, this tries each. It throws if there is no reading. */
export function readingsOf(model: Model, timings: Timings, options: Options): Match[][] {
  try {
    return [matchTimings(model, chosenModules(model, options.module), timings, options)];
  } catch (error) {
    const { option, values = [] } = (isSpirvError(error) && error.choices) || {};
    if ((option !== "module" && option !== "graph") || options[option] !== undefined) throw error;
    const readings = values.flatMap((value) => {
      try {
        return readingsOf(model, timings, { ...options, [option]: value });
      } catch (inner) {
        if (isSpirvError(inner, "timings-mismatch")) return [];
        throw inner;
      }
    });
    if (readings.length === 0) throw error;
    return readings;
  }
}
