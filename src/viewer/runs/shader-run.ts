import { isSpirvError } from "../../core/base/errors.js";
import { counterFunction, hasReports, isFault } from "../../jobs/probe/shader/marks.js";
import { type ExecutionRow, executions } from "../../jobs/profile/executions.js";
import type { SpirvModule } from "../../model/module.js";
import type { Reports, Tally } from "./results.js";

/** What a probed shader did, over all the runs that the page holds. */
export interface ShaderRun {
  /** Undefined where nothing was counted. */
  lines?: ExecutionRow[];
  tallies: Tally[];
  hasOverflowed: boolean;
  /** The place of its first NaN, or else of its first report. */
  opening?: string;
}

export const isNonFinite = ({ subject }: Tally): boolean => isFault(subject);

export function fitsCounts(module: SpirvModule, buffer: Uint8Array, onFault: (fault: unknown) => void): boolean {
  try {
    return !!counterFunction(module.code) && !!executions([{ module, buffers: [buffer] }]);
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    onFault(error);
    return false;
  }
}

function talliesOf({ code }: SpirvModule, { tallies }: Reports): Tally[] {
  const tags = [...new Set(tallies.map(({ tag }) => tag))].filter((tag) => hasReports(code, tag));
  return tallies.filter(({ tag }) => tags.includes(tag));
}

export const fitsReports = (module: SpirvModule, log: Reports): boolean => talliesOf(module, log).length > 0;

export function shaderRun(module: SpirvModule, buffers: Uint8Array[], logs: Reports[]): ShaderRun {
  const tallies = logs.flatMap((log) => talliesOf(module, log));
  return {
    lines: buffers.length > 0 ? executions([{ module, buffers }]).rows : undefined,
    tallies,
    hasOverflowed: logs.some(({ hasOverflowed }) => hasOverflowed),
    opening: (tallies.find(({ subject }) => subject === "NaN") ?? tallies[0])?.id.toString(),
  };
}
