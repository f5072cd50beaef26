// Counts a probe's reports in a log, and knows what the log says of those that were lost.

import { cached } from "../../core/base/collections.js";
import { splitLines } from "../../core/sources/source-lines.js";
import { REPORT } from "../probe/shader/marks.js";
import type { SiteReports } from "../probe/shader/outlets.js";
import { type Report, reportIn, saidBy, subjectOf } from "./report-lines.js";

const OVERFLOW = /Debug Printf message was truncated/i;
const PRINTF_OFF = /Debug ?Printf is being disabled/i;

export const OVERFLOW_NOTE =
  "the layer's buffer overflowed, so some reports were lost: set VK_LAYER_PRINTF_BUFFER_SIZE=1000000, or probe with --invocation";

export const isProbesLog = (text: string): boolean => REPORT.test(text) || PRINTF_OFF.test(text);

export interface TaggedReports extends SiteReports {
  tag: string;
}

export class LogTally {
  /** In the order of the log. */
  readonly sites = new Map<string, TaggedReports>();
  hasOverflowed = false;
  isPrintfOff = false;

  static of(log: string): LogTally {
    const tally = new LogTally();
    for (const line of splitLines(log)) {
      const report = reportIn(line);
      if (report) tally.count(report);
      else tally.notice(line);
    }
    return tally;
  }

  /** Gives the same object for all the reports of one subject from one instruction. */
  count(report: Report): TaggedReports {
    const { tag, id } = report;
    const subject = subjectOf(report);
    const site = cached(this.sites, `${tag} ${id} ${subject}`, () => ({
      tag,
      id,
      subject,
      count: 0,
      first: [saidBy(report)],
    }));
    site.count++;
    return site;
  }

  /** Takes a line that is no report. True if it says that some were lost. */
  notice(line: string): boolean {
    this.isPrintfOff ||= PRINTF_OFF.test(line);
    const isLoss = this.sites.size > 0 && OVERFLOW.test(line);
    this.hasOverflowed ||= isLoss;
    return isLoss;
  }

  /** For the end of a log that should have held reports, and did not. */
  get silence(): string | null {
    if (this.sites.size > 0) return null;
    const cause = this.isPrintfOff
      ? "the log says that debug printf was turned off, as it is for a program of Vulkan 1.0"
      : "either there was nothing to report, or the probed shader did not run with debug printf on";
    return `no report arrived: ${cause}. probe FLAGS -- PROGRAM needs no printf, and says which shaders ran`;
  }
}
