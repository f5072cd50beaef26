// What a file of results says of one shader.
import { distinct } from "../../core/base/collections.js";
import type { SpirvModule } from "../../model/module.js";
import { counterFunction, hasReports } from "../probe/shader/marks.js";
import type { SiteReports } from "../probe/shader/outlets.js";
import { NOTHING_COUNTED, readCounts } from "../profile/counts-buffer.js";
import type { ExecutionRow } from "../profile/executions.js";
import { OVERFLOW_NOTE } from "../symbolize/log-tally.js";
import type { LogReports, ProgramResults } from "./results.js";

export type ShaderResults = { kind: "counts"; bytes: Uint8Array } | LogReports | ProgramResults;

export interface Share {
  buffer?: Uint8Array;
  lines?: ExecutionRow[];
  reports: SiteReports[];
  hasRun: boolean;
  /** Why its figures may mislead. */
  warning?: string;
}

export const NOT_OPEN = "it is from a probe that is not open: run this module again, or give the one that was run";

/** `label` is the module's in a program's run. It throws if counts are damaged, or are another probe's. */
export function shareOf(results: ShaderResults, module: SpirvModule, label?: string): Share | undefined {
  const { code } = module;
  if (results.kind === "counts") {
    if (!counterFunction(code)) return undefined;
    const { hasRun } = readCounts({ module, buffers: [results.bytes] });
    // A buffer that was not bound is zeros too, so it does not show that no line ran.
    return { reports: [], hasRun, ...(hasRun ? { buffer: results.bytes } : { warning: NOTHING_COUNTED }) };
  }
  if (results.kind === "reports") {
    const tags = distinct(results.sites.map(({ tag }) => tag)).filter((tag) => hasReports(code, tag));
    const reports = results.sites.filter(({ tag }) => tags.includes(tag));
    return tags.length > 0
      ? { reports, hasRun: true, warning: results.hasOverflowed ? OVERFLOW_NOTE : undefined }
      : undefined;
  }
  const shader = results.shaders.find((each) => each.label === label);
  return shader && { ...shader, warning: results.invocation && `only invocation ${results.invocation} was probed` };
}
