import { distinct, groupBy } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { Finding } from "../../jobs/probe/shader/findings.js";
import { isFault, Subject } from "../../jobs/probe/shader/marks.js";
import { placeText } from "../../jobs/text/describe.js";
import { link } from "../address.js";
import { highest } from "../cost/costs.js";
import { countText } from "../cost/measure.js";
import { faultsOf, type ShaderRun } from "../runs/shader-runs.js";
import { fact, section, textSection } from "../ui/details.js";
import { type Child, counted, html, span } from "../ui/dom.js";
import { pageText } from "../ui/messages.js";
import { placeOfLine, type SourceIndex, type SourceLine } from "./source-index.js";

type Flag = [mark: string, meaning: string];

/** A line shows the first of these that it has. */
const FLAGS = new Map<string, Flag>([
  [Subject.Nan, ["NaN", "a NaN began here"]],
  [Subject.Infinity, ["Inf", "an infinity began here"]],
  [Subject.Unset, ["unset", "an unset value was read"]],
  [Subject.NanOperand, ["→NaN", "a NaN came in"]],
]);
const PRINTED: Flag = ["=", "printed"];
const MOST_BUSY_LINES = 5;

const flagOf = (findings: Finding[]): Flag =>
  [...FLAGS].find(([subject]) => findings.some((each) => each.subject === subject))?.[1] ?? PRINTED;
const flagSpan = (flag: Flag | undefined): HTMLElement => span(flag === PRINTED ? "flag printed" : "flag", flag?.[0]);

function findingItem({ part, hasOverflowed }: ShaderRun, finding: Finding): Child[] {
  const { ids, subject, count, first, line, callers, origin, isIgnored } = finding;
  const place = line === null ? `%${ids[0]}` : placeText({ ...finding, column: null });
  const sites = callers.map((caller) => placeText({ ...caller, column: null })).join(", ");
  const values = first.map(
    ({ invocation, text }) => `invocation ${invocation}: ${clip(text.replace(`${subject}: `, ""), 400)}`,
  );
  const said = [
    values[0] && `First in ${values[0]}`,
    ...(isFault(subject) ? [] : values.slice(1).map((text) => `then in ${text}`)),
    origin,
    sites && `inlined at ${sites}`,
  ];
  return [
    link(`${subject} at ${place}`, { ...part.address, at: `${ids[0]}`, q: undefined }),
    `, ${hasOverflowed ? "at least " : ""}${counted(count, "time")}${isIgnored ? ", ignored" : ""}. `,
    span("faint", said.filter(Boolean).join("; ")),
  ];
}

const sentences = (title: string, texts: string[]): Child =>
  section(title, texts, (text) => [span("sentence", pageText(text))]);

function shaderItem(run: ShaderRun): Child[] {
  const { part, hasRun } = run;
  const { length } = faultsOf(run);
  const state = length > 0 ? span("wrong", counted(length, "finding")) : span("faint", hasRun ? "ran" : "did not run");
  return [link(part.label, { ...part.address, at: undefined, q: undefined }), " ", state];
}

/** What a shader's run says of each line. */
export class LineRuns {
  readonly executions = new Map<SourceLine, number>();
  readonly most: number;
  private readonly flags = new Map<SourceLine, Flag>();

  constructor(
    private readonly run: ShaderRun,
    /** Of all the open shaders. */
    private readonly all: ShaderRun[],
    private readonly index: SourceIndex,
  ) {
    const { lines, findings } = run;
    for (const row of lines) {
      const line = index.lineAt(row);
      if (line) this.executions.set(line, (this.executions.get(line) ?? 0) + row.executions);
    }
    this.most = highest([...this.executions.values()]);
    const heeded = findings.filter(({ isIgnored }) => !isIgnored);
    for (const [line, own] of groupBy(heeded, (finding) => index.lineAt(finding) ?? null))
      this.flags.set(line, flagOf(own));
  }

  /** The cells that follow a line's number. */
  gutterOf(line: SourceLine): Child[] {
    const count = this.executions.get(line);
    return [
      this.executions.size > 0 && span("executions", count === undefined ? "" : `${countText(count)}×`),
      this.flags.size > 0 && flagSpan(this.flags.get(line)),
    ];
  }

  legend(): Child[] {
    const hasUnrun = [...this.executions.values()].includes(0);
    return [
      this.most > 0 && span("", "times run: 0 ", html("i"), `${countText(this.most)}×`),
      hasUnrun && span("unrun", span("executions", "0×"), " never ran"),
      ...distinct([...this.flags.values()]).map((flag) => span("", flagSpan(flag), ` ${flag[1]}`)),
    ];
  }

  overview(): Child[] {
    const { run, all, executions } = this;
    const unrun = this.index.pages.flatMap(({ lines }) => lines.filter((line) => executions.get(line) === 0));
    const lineLink = (line: SourceLine): Child => link(placeOfLine(line), { at: placeOfLine(line) });
    const others = all.filter((each) => each !== run);
    const elsewhere = others.flatMap((other) => faultsOf(other).map((finding) => ({ other, finding })));
    const loops = distinct(run.programs.flatMap(([, results]) => results.loops));
    const notes = distinct(run.programs.flatMap(([, results]) => results.notes));
    const faults = run.findings.filter(({ subject }) => isFault(subject));
    const prints = run.findings.filter(({ subject }) => !isFault(subject));
    const busiest = [...executions]
      .filter(([, count]) => count > 0)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_BUSY_LINES);
    return [
      ...run.programs.map(([name, { verdict }]) => sentences(`Program: ${name}`, [verdict])),
      section("Findings", faults, (finding) => findingItem(run, finding)),
      section("Findings in other shaders", elsewhere, ({ other, finding }) => [
        ...findingItem(other, finding).slice(0, 2),
        span("faint", other.part.label),
      ]),
      sentences("Still running", loops),
      section("Printed", prints, (finding) => findingItem(run, finding)),
      section("Busiest lines", busiest, ([line, count]) => fact(`${count.toLocaleString("en")}×`, lineLink(line))),
      textSection("Executions", [
        executions.size > 0 && `${executions.size - unrun.length} of ${counted(executions.size, "line")} ran`,
        run.programs.length > 0 && !run.hasRun && "This shader did not run",
        run.files.length > 1 && `From ${run.files.join(", ")}`,
      ]),
      section("Never ran", run.hasRun ? unrun : [], (line) => [lineLink(line)]),
      section("Shaders", others.length > 0 ? all : [], shaderItem),
      sentences("Notes", notes),
    ];
  }

  /** With `id`, only the findings of that instruction. */
  describe(line: SourceLine | undefined, id?: number | null): Child[] {
    const count = line && this.executions.get(line);
    const findings = this.run.findings.filter((finding) =>
      id === undefined ? this.index.lineAt(finding) === line : finding.ids.includes(id ?? 0),
    );
    return [
      section("Reports", findings, (finding) => findingItem(this.run, finding)),
      textSection("Executions", [
        count !== undefined && (count === 0 ? "The line never ran" : `The line ran ${counted(count, "time")}`),
      ]),
    ];
  }
}
