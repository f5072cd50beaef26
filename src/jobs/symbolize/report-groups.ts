// Gives a probe's reports their locations, and counts those of one line together.
import { cached } from "../../core/base/collections.js";
import type { SpirvModule } from "../../model/module.js";
import { hasReports } from "../probe/shader/marks.js";
import { originText } from "../probe/shader/origin-text.js";
import { countText, describeLocation, type LineQuoter } from "../text/describe.js";
import { noteOf } from "./notes.js";
import { OVERFLOW, PRINTF_OFF, type Report, saidBy, subjectOf } from "./report-lines.js";
import type { MentionedLocation } from "./resolve.js";
import type { ShaderSet } from "./shaders.js";
import type { Work } from "./work.js";

const OVERFLOW_NOTE =
  "the layer's buffer overflowed, so some reports were lost: set VK_LAYER_PRINTF_BUFFER_SIZE=1000000, or probe with --invocation";
const NOT_GIVEN = "this report is from a probe that was not given: give the module that probe wrote";
/** After this many reports of one line, the rest are repeats. */
const MOST_SHOWN = 16;

interface Group {
  /** "NaN", "infinity", or the name of a variable. */
  subject: string;
  /** Its place, as a note gives it. */
  lines: string[];
  count: number;
  /** The invocation and text of its first report. */
  first: string;
}

interface Site {
  shader?: string;
  locations: MentionedLocation[];
  group: Group;
}

export interface ReportAnswer extends Pick<Site, "shader" | "locations"> {
  count: number;
  isRepeat?: true;
  problem?: string;
  notes: string[];
}

export class ReportGroups {
  private readonly modules = new Map<string, { label: string; module: SpirvModule } | undefined>();
  private readonly sites = new Map<string, Site>();
  private readonly groups = new Map<string, Group>();
  private hasOverflowed = false;
  private isPrintfOff = false;

  constructor(
    private readonly shaders: ShaderSet,
    private readonly quoter: (module: SpirvModule) => LineQuoter,
  ) {}

  *answer(report: Report): Work<ReportAnswer> {
    const subject = subjectOf(report);
    const key = `${report.tag} ${report.id} ${subject}`;
    const site = this.sites.get(key) ?? (yield* this.locate(report, subject));
    this.sites.set(key, site);
    const { shader, locations, group } = site;
    const notes = ++group.count === 1 ? noteOf(...group.lines) : [];
    return {
      shader,
      locations,
      count: group.count,
      notes,
      ...(group.count > MOST_SHOWN && { isRepeat: true }),
      ...(shader === undefined && { problem: NOT_GIVEN }),
    };
  }

  /** What to say of a line that is no report. */
  noticeOf(text: string): { problem: string; notes: string[] } | undefined {
    if (PRINTF_OFF.test(text)) this.isPrintfOff = true;
    if (this.groups.size === 0 || !OVERFLOW.test(text)) return undefined;
    const notes = this.hasOverflowed ? [] : noteOf(OVERFLOW_NOTE);
    this.hasOverflowed = true;
    return { problem: OVERFLOW_NOTE, notes };
  }

  /** For the end of a log that should have held reports, and did not. */
  get silence(): string | null {
    if (this.groups.size > 0) return null;
    const cause = this.isPrintfOff
      ? "the log says that debug printf was turned off, as it is for a program of Vulkan 1.0"
      : "either there was nothing to report, or the probed shader did not run with debug printf on";
    return `no report arrived: ${cause}. probe FLAGS -- PROGRAM needs no printf, and says which shaders ran`;
  }

  /** If any line was reported more than once: a note for each line, in the order that they first were. */
  get summary(): string[] {
    const groups = [...this.groups.values()];
    const notes = (groups.some(({ count }) => count > 1) ? groups : []).flatMap(
      ({ subject, lines: [place, ...rest], count, first }) =>
        noteOf(
          `${this.hasOverflowed ? "at least " : ""}${countText(count)} report${count === 1 ? "" : "s"} of ${subject}: ${place}`,
          ...rest,
          `first in invocation ${first}`,
        ),
    );
    return notes.length > 0 && this.hasOverflowed ? [...notes, ...noteOf(OVERFLOW_NOTE)] : notes;
  }

  private *locate(report: Report, subject: string): Work<Site> {
    const { tag, id } = report;
    if (!this.modules.has(tag)) this.modules.set(tag, yield* this.moduleWith(tag));
    const { label, module } = this.modules.get(tag) ?? {};
    const location = module?.lookup(id);
    const place = module && location ? describeLocation(location, this.quoter(module)) : [NOT_GIVEN];
    const origin = module && originText(module, report.text);
    const lines = [
      ...(place.length > 0 ? place : [`%${id}, which has no line`]),
      ...(origin ? [origin] : []),
      ...(label && this.shaders.all.length > 1 ? [`in ${label}`] : []),
    ];
    const at = location?.line ? JSON.stringify([location.file, location.line, location.callers]) : location && id;
    const group = cached(this.groups, `${tag} ${at} ${subject}`, () => ({
      subject,
      lines,
      count: 0,
      first: saidBy(report),
    }));
    return { shader: location && label, locations: location ? [{ ...location, access: null }] : [], group };
  }

  private *moduleWith(tag: string): Work<{ label: string; module: SpirvModule } | undefined> {
    for (const listed of this.shaders.all) {
      for (const shader of yield* this.shaders.buildsOf(listed)) {
        const { module } = yield* this.shaders.open(shader);
        if (hasReports(module.code, tag)) return { label: shader.label, module };
      }
    }
    return undefined;
  }
}
