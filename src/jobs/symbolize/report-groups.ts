// Gives a probe's reports their locations, and counts those of one line together.

import { cached, sum } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { SpirvModule } from "../../model/module.js";
import { findingKey } from "../probe/shader/findings.js";
import { hasReports } from "../probe/shader/marks.js";
import { originText } from "../probe/shader/origin-text.js";
import { countText, describeLocation, type LineQuoter } from "../text/describe.js";
import { LogTally, OVERFLOW_NOTE, type TaggedReports } from "./log-tally.js";
import { noteOf } from "./notes.js";
import type { Report } from "./report-lines.js";
import type { MentionedLocation } from "./resolve.js";
import type { ShaderSet } from "./shaders.js";
import type { Work } from "./work.js";

const NOT_GIVEN = "this report is from a probe that was not given: give the module that probe wrote";
/** After this many reports of one line, the rest are repeats. */
const MOST_SHOWN = 16;

/** One finding. */
interface Group {
  /** Its place, as a note gives it. */
  lines: string[];
  sites: TaggedReports[];
}

const countOf = ({ sites }: Group): number => sum(sites.map(({ count }) => count));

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
  private readonly tally = new LogTally();
  private readonly sites = new Map<TaggedReports, Site>();
  private readonly groups = new Map<string, Group>();

  constructor(
    private readonly shaders: ShaderSet,
    private readonly quoter: (module: SpirvModule) => LineQuoter,
  ) {}

  *answer(report: Report): Work<ReportAnswer> {
    const counted = this.tally.count(report);
    const site = this.sites.get(counted) ?? (yield* this.locate(counted));
    this.sites.set(counted, site);
    const { shader, locations, group } = site;
    const count = countOf(group);
    return {
      shader,
      locations,
      count,
      notes: count === 1 ? noteOf(...group.lines) : [],
      ...(count > MOST_SHOWN && { isRepeat: true }),
      ...(shader === undefined && { problem: NOT_GIVEN }),
    };
  }

  /** What to say of a line that is no report. */
  noticeOf(text: string): { problem: string; notes: string[] } | undefined {
    const isKnown = this.tally.hasOverflowed;
    return this.tally.notice(text)
      ? { problem: OVERFLOW_NOTE, notes: isKnown ? [] : noteOf(OVERFLOW_NOTE) }
      : undefined;
  }

  get silence(): string | null {
    return this.tally.silence;
  }

  /** If any line was reported more than once: a note for each line, in the order that they first were. */
  get summary(): string[] {
    const { hasOverflowed } = this.tally;
    const groups = [...this.groups.values()];
    if (groups.every((group) => countOf(group) === 1)) return [];
    const notes = groups.flatMap((group) => {
      const [count, [place, ...rest], { subject, first }] = [countOf(group), group.lines, group.sites[0]];
      return noteOf(
        `${hasOverflowed ? "at least " : ""}${countText(count)} report${count === 1 ? "" : "s"} of ${subject}: ${place}`,
        ...rest,
        `first in invocation ${first[0].invocation}: ${clip(first[0].text, 400)}`,
      );
    });
    return hasOverflowed ? [...notes, ...noteOf(OVERFLOW_NOTE)] : notes;
  }

  private *locate(counted: TaggedReports): Work<Site> {
    const { tag, id, subject, first } = counted;
    if (!this.modules.has(tag)) this.modules.set(tag, yield* this.moduleWith(tag));
    const { label, module } = this.modules.get(tag) ?? {};
    const location = module?.lookup(id);
    const place = module && location ? describeLocation(location, this.quoter(module)) : [NOT_GIVEN];
    const origin = module && originText(module, first[0].text);
    const lines = [
      ...(place.length > 0 ? place : [`%${id}, which has no line`]),
      ...(origin ? [origin] : []),
      ...(label && this.shaders.all.length > 1 ? [`in ${label}`] : []),
    ];
    const key = `${tag} ${location ? findingKey(subject, location) : subject}`;
    const group = cached(this.groups, key, () => ({ lines, sites: [] }));
    group.sites.push(counted);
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
