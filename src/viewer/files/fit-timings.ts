import { isSpirvError, messageOf, SpirvError } from "../../core/base/errors.js";
import type { TimedSets } from "../../jobs/profile/timed-sets.js";
import { timedSets } from "../../jobs/profile/timed-sets.js";
import type { ProfileOptions } from "../../jobs/profile/types.js";
import type { SpirvModule } from "../../model/module.js";

/** One way to read a timings file. */
export interface Fit extends TimedSets {
  module: SpirvModule;
  /** The ids of the graphs that it times. */
  graphs: number[];
}

function fitOf(module: SpirvModule, bytes: Uint8Array, options: ProfileOptions): Fit {
  const timed = timedSets(module, bytes, options);
  const bodies = new Set(timed.sets.flatMap(({ rows }) => rows.map((row) => module.code.bodyAt(row))));
  return { ...timed, module, graphs: [...bodies].flatMap((body) => (body?.kind === "graph" ? body.id : [])) };
}

/** No timings file says what it is for, so this gives every module or graph that it fits. It throws if none does. */
export function fitTimings(modules: SpirvModule[], bytes: Uint8Array, options: ProfileOptions): Fit[] {
  const faults: unknown[] = [];
  const attempt = (module: SpirvModule, graph?: number): Fit[] => {
    try {
      return [fitOf(module, bytes, { ...options, graph })];
    } catch (error) {
      if (graph === undefined && isSpirvError(error) && error.message.includes('the option "graph"'))
        return module.code.bodies.flatMap(({ id }) => attempt(module, id));
      if (!isSpirvError(error, "timings-mismatch")) throw error;
      faults.push(error);
      return [];
    }
  };
  const fits = modules.flatMap((module) => attempt(module));
  if (fits.length > 0) return fits;
  if (modules.length === 1) throw faults[0];
  throw new SpirvError(
    "timings-mismatch",
    `the timings fit none of the ${modules.length} modules. For the first, ${messageOf(faults[0])}`,
  );
}
