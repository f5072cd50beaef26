// Probes' reports, gathered by source line.
import { distinct, groupBy, sum } from "../../../core/base/collections.js";
import type { Frame } from "../../../core/base/frames.js";
import type { Location } from "../../../core/lookup/location.js";
import { endsWithPath, pathKey } from "../../../core/sources/paths.js";
import type { LineQuery } from "../../../model/find/query.js";
import type { SpirvModule } from "../../../model/module.js";
import { describeLocation, type LineQuoter } from "../../text/describe.js";
import { isFault } from "./marks.js";
import { originText } from "./origin-text.js";
import type { SiteReports } from "./outlets.js";

export interface Finding {
  /** "NaN", "infinity", "NaN operand", "unset value", or the name of a variable. */
  subject: string;
  count: number;
  file: string | null;
  line: number | null;
  function: string | null;
  callers: readonly Frame[];
  shaders: string[];
  first: SiteReports["first"];
  /** For a NaN operand: where it may have come from. */
  origin: string | null;
  isIgnored: boolean;
  /** Its place, as the summary prints it. */
  place: string[];
  /** The instructions that reported it, in the first of its shaders. */
  ids: number[];
}

/** The reports of one subject are one finding if they have the same line and callers. Without a line, each instruction is its own. */
export const findingKey = (subject: string, { id, file, line, callers }: Location): string =>
  JSON.stringify(
    line === null ? [subject, id] : [subject, file, line, callers.map((caller) => [caller.file, caller.line])],
  );

const MOST_FAULTS_SHOWN = 2;

export const isAt = ({ file, line }: Pick<Finding, "file" | "line">, query: LineQuery): boolean =>
  line === query.line && file !== null && endsWithPath(pathKey(file), pathKey(query.file));

/** The variants of a source share their findings. Faults come first, each kind in the order of its shaders and their code. */
export function findingsOf(
  shaders: { label: string; module: SpirvModule; reports: SiteReports[] }[],
  ignored: LineQuery[],
  quoter: (module: SpirvModule) => LineQuoter,
): Finding[] {
  const sites = shaders.flatMap(({ label, module, reports }) =>
    reports.flatMap((site) => {
      const location = module.lookup(site.id);
      if (!location) return [];
      const described = describeLocation({ ...location, column: null }, quoter(module));
      const place = location.line === null ? [...described, `%${site.id}, which has no line, in ${label}`] : described;
      return { ...site, label, module, location, place };
    }),
  );
  const findings = Array.from(
    groupBy(sites, ({ subject, location, place }) => [findingKey(subject, location), ...place].join("\n")).values(),
    (alike): Finding => {
      const [{ subject, location, place, module }] = alike;
      const { file, line, callers } = location;
      const first = alike.flatMap((site) => site.first).slice(0, isFault(subject) ? MOST_FAULTS_SHOWN : undefined);
      return {
        subject,
        count: sum(alike.map(({ count }) => count)),
        ...{ file, line, function: location.function, callers },
        shaders: distinct(alike.map(({ label }) => label)),
        first,
        origin: originText(module, alike[0].first[0]?.text ?? ""),
        isIgnored: isFault(subject) && ignored.some((query) => isAt(location, query)),
        place,
        ids: distinct(alike.filter((site) => site.module === module).map(({ id }) => id)),
      };
    },
  );
  return findings.sort((a, b) => Number(isFault(b.subject)) - Number(isFault(a.subject)));
}
