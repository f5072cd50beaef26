// The summary of a probed program. It always says what was covered, so that silence is not taken for a clean run.

import { groupBy, sum } from "../../core/base/collections.js";
import type { Location } from "../../core/lookup/location.js";
import type { SpirvModule } from "../../model/module.js";
import type { ShaderProbeOptions } from "../probe/shader/add-probes.js";
import type { Finding } from "../probe/shader/findings.js";
import { isFault } from "../probe/shader/marks.js";
import { runningLoops } from "../profile/running-loops.js";
import { countText, describeLocation, type LineQuoter } from "../text/describe.js";
import { plural } from "../text/plural.js";
import type { ProgramRun } from "./program-probes.js";

interface Loop extends Pick<Location, "file" | "line" | "function" | "callers"> {
  shader: string;
  invocations: number;
  passes: number;
  place: string[];
}

export interface Summary {
  run: ProgramRun;
  probes: ShaderProbeOptions;
  findings: Finding[];
  loops: Loop[];
  folder: string | undefined;
}

const MOST_LABELS = 5;

export function loopsIn({ shaders }: ProgramRun, quoter: (module: SpirvModule) => LineQuoter): Loop[] {
  return shaders.flatMap(({ label, module, counts }) =>
    (counts ? runningLoops({ module, buffers: [counts] }) : []).map(({ row, invocations, passes }) => {
      const location = { ...(module.lookupRow(row) as Location), column: null };
      const { file, line, callers } = location;
      return {
        shader: label,
        file,
        line,
        function: location.function,
        callers,
        invocations,
        passes,
        place: describeLocation(location, quoter(module)),
      };
    }),
  );
}

function listOf(labels: string[]): string {
  const more = labels.length - MOST_LABELS;
  return labels.slice(0, MOST_LABELS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const times = (count: number): string => (count === 1 ? "once" : `${countText(count)} times`);
const under = (heading: string, lines: string[]): string[] => [heading, ...lines.map((line) => `  ${line}`)];

function findingLines(
  { subject, count, place: [place, ...rest], first, origin, shaders, line }: Finding,
  namesShaders: boolean,
): string[] {
  const said = first.map(
    ({ invocation, text }) => `invocation ${invocation}: ${text.replace(`${subject}: `, "").replace(/;.*/, "")}`,
  );
  return under(`${subject}, ${times(count)}: ${place}`, [
    ...rest,
    ...said,
    ...(!isFault(subject) && count > first.length
      ? [`and ${countText(count - first.length)} more: --invocation picks one`]
      : []),
    ...(origin ? [origin] : []),
    ...(namesShaders && line !== null ? [`in ${listOf(shaders)}`] : []),
  ]);
}

export function verdictOf({ run: { shaders, unprobed, devices }, probes, findings }: Summary): string {
  if (devices === 0) return "nothing was probed: the program made no Vulkan device, or did not load the layer";
  if (shaders.length === 0) return `nothing was probed${unprobed.length === 0 ? ": the program made no shader" : ""}`;
  const { nan, inf, print, invocation, file, function: name } = probes;
  const asked = Array.from(
    groupBy(
      shaders.flatMap(({ probedFor }) => probedFor),
      (what) => what,
    ),
    ([what, { length }]) => (length < shaders.length ? `${what} in ${length}` : what),
  ).join(", ");
  const only = [name, ...(file ?? []), invocation && `invocation ${invocation}`].filter(Boolean).join(", ");
  const total = new Set([...shaders, ...unprobed].map(({ label }) => label)).size;
  const ran = shaders.filter(({ hasRun }) => hasRun);
  const faults = findings.filter(({ subject }) => isFault(subject));
  const ignored = faults.filter(({ isIgnored }) => isIgnored).length;
  const found = `${plural(faults.length - ignored, "finding")} in the ${plural(sum(ran.map(({ places }) => places)), "place")} that they test`;
  return [
    `probed ${shaders.length} of ${plural(total, "shader")} for ${asked}${only && `, only in ${only}`}`,
    `${ran.length} ran${(nan || inf) && ran.length > 0 ? `, with ${found}` : ""}${ignored > 0 ? `, and ${ignored} more that --ignore leaves out` : ""}`,
    ...(print?.length && findings.length === faults.length ? ["nothing was printed"] : []),
  ].join("; ");
}

export const loopLines = ({ place: [place, ...rest], invocations, passes, shader }: Loop): string[] =>
  under(`a loop was still running: ${place}`, [
    ...rest,
    `${plural(invocations, "invocation")} in it, after ${countText(passes)} passes in all, in ${shader}`,
  ]);

/** What was left out, and how the program ended. */
export function notesOn({ run, probes }: Summary): string[] {
  const { shaders, unprobed, signal, isDeviceLost } = run;
  const byReason = (heading: string, items: { label: string; reason: string }[]): string[] =>
    Array.from(
      groupBy(items, ({ reason }) => reason),
      ([reason, alike]) => `${heading}: ${listOf(alike.map(({ label }) => label))}: ${reason}`,
    );
  const idle = shaders.filter(({ hasRun }) => !hasRun).map(({ label }) => label);
  const ending = isDeviceLost ? "a device was lost" : signal && `the program was ended by ${signal}`;
  return [
    ...byReason("not probed", unprobed),
    ...byReason(
      "note",
      shaders.flatMap(({ label, warnings }) => warnings.map((reason) => ({ label, reason }))),
    ),
    ...(idle.length > 0 ? [`never ran${probes.invocation ? " in that invocation" : ""}: ${listOf(idle)}`] : []),
    ...(ending ? [`${ending}, so these are the results up to then`] : []),
  ];
}

export function summaryLines(summary: Summary): string[] {
  const {
    run: { shaders },
    findings,
    folder,
  } = summary;
  const advice =
    folder === undefined
      ? "add -o DIR to keep the counts, and read them with profile DIR"
      : `profile ${folder} shows the counts`;
  return [
    ...findings.flatMap((finding) => (finding.isIgnored ? [] : findingLines(finding, shaders.length > 1))),
    ...summary.loops.flatMap(loopLines),
    ...notesOn(summary),
    `spirv-debuginfo: ${verdictOf(summary)}`,
    ...(shaders.some(({ counts }) => counts) ? [`spirv-debuginfo: ${advice}`] : []),
  ];
}

export function summaryJson({ run, findings, loops }: Summary): unknown {
  const withoutPlace = <T extends { place: string[] }>({ place: _, ...rest }: T): Omit<T, "place"> => rest;
  const shaders = run.shaders.map(({ label, places, hasRun, warnings }) => ({ label, places, hasRun, warnings }));
  return {
    ...run,
    shaders,
    findings: findings.map(({ ids: _, ...rest }) => withoutPlace(rest)),
    loops: loops.map(withoutPlace),
  };
}
