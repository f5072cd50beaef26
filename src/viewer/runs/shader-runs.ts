import { fromBase64 } from "../../core/base/bytes.js";
import { isSpirvError } from "../../core/base/errors.js";
import { type Finding, findingsOf } from "../../jobs/probe/shader/findings.js";
import { counterFunction, hasReports, isFault, probeIn, Subject } from "../../jobs/probe/shader/marks.js";
import type { SiteReports } from "../../jobs/probe/shader/outlets.js";
import { NOTHING_COUNTED, readCounts } from "../../jobs/profile/counts-buffer.js";
import { OVERFLOW_NOTE } from "../../jobs/symbolize/log-tally.js";
import type { LogReports, ProgramResults } from "../../jobs/view/results.js";
import type { SpirvModule } from "../../model/module.js";
import type { Address } from "../address.js";
import type { InputFile } from "../files/input-file.js";
import type { Part } from "../files/open-model.js";
import { failure, type Message } from "../ui/messages.js";

type Contents = { kind: "counts"; bytes: Uint8Array } | LogReports | ProgramResults;

/** What one file says of one shader. */
interface Share {
  buffer?: Uint8Array;
  reports: SiteReports[];
  hasRun: boolean;
}

interface Entry {
  file: InputFile;
  contents: Contents;
  shares: Map<Part, Share>;
  fault?: unknown;
}

/** What a probed shader did, over all the runs that the page holds. */
export interface ShaderRun {
  part: Part;
  /** The names of the files that it comes from. */
  files: string[];
  buffers: Uint8Array[];
  findings: Finding[];
  hasRun: boolean;
  hasOverflowed: boolean;
  /** Of the programs that it was a shader of, by their folders' names. */
  programs: [name: string, results: ProgramResults][];
  /** Why the figures may mislead. */
  warnings: string[];
}

const NOUNS = { counts: "counts", reports: "reports", program: "a run" };
const NOT_OPEN = "it is from a probe that is not open: run this module again, or drop the one that was run";

/** It throws if counts are damaged, or are another probe's. */
function shareOf(contents: Contents, module: SpirvModule): Share | undefined {
  const { code } = module;
  if (contents.kind === "counts") {
    if (!counterFunction(code)) return undefined;
    const { hasRun } = readCounts({ module, buffers: [contents.bytes] });
    // A buffer that was not bound is zeros too, so it does not show that no line ran.
    return { buffer: hasRun ? contents.bytes : undefined, reports: [], hasRun };
  }
  if (contents.kind === "reports") {
    const tags = [...new Set(contents.sites.map(({ tag }) => tag))].filter((tag) => hasReports(code, tag));
    const reports = contents.sites.filter(({ tag }) => tags.includes(tag));
    return reports.length > 0 ? { reports, hasRun: true } : undefined;
  }
  const own = probeIn(code)?.tag;
  const shader = contents.shaders.find(({ tag }) => tag === own);
  const buffer = shader?.counts ? fromBase64(shader.counts) : undefined;
  if (buffer) readCounts({ module, buffers: [buffer] });
  return shader && { buffer, reports: shader.reports, hasRun: shader.hasRun };
}

function warningsOf({ file, contents }: Entry, { hasRun }: Share): string[] {
  const invocation = contents.kind === "program" && contents.invocation;
  return [
    contents.kind === "counts" && !hasRun && `In ${file.name}, ${NOTHING_COUNTED}.`,
    contents.kind === "reports" && contents.hasOverflowed && `In ${file.name}, ${OVERFLOW_NOTE}.`,
    !!invocation && `${file.name} covers only invocation ${invocation}.`,
  ].filter((warning) => typeof warning === "string");
}

export const faultsOf = ({ findings }: ShaderRun): Finding[] =>
  findings.filter(({ subject, isIgnored }) => isFault(subject) && !isIgnored);

/** Counts, logs and probed programs' folders, and what they say of the open shaders. */
export class ShaderRuns {
  /** In the order of the parts. */
  all: ShaderRun[] = [];
  private entries: Entry[] = [];
  private hasParts = false;

  get files(): InputFile[] {
    return this.entries.map(({ file }) => file);
  }

  take(file: InputFile, contents: Contents): void {
    this.entries.push({ file, contents, shares: new Map() });
  }

  forget(isGone: (file: InputFile) => boolean): void {
    this.entries = this.entries.filter(({ file }) => !isGone(file));
  }

  update(parts: Part[]): void {
    for (const entry of this.entries) {
      [entry.shares, entry.fault] = [new Map(), undefined];
      for (const part of parts) {
        try {
          const share = shareOf(entry.contents, part.module);
          if (share) entry.shares.set(part, share);
        } catch (error) {
          if (!isSpirvError(error)) throw error;
          entry.fault = error;
        }
      }
    }
    this.all = parts.flatMap((part) => this.runOf(part) ?? []);
    this.hasParts = parts.length > 0;
  }

  partsOf(file: InputFile): Part[] {
    return [...(this.entryOf(file)?.shares.keys() ?? [])];
  }

  nounOf(file: InputFile): string {
    return NOUNS[this.entryOf(file)?.contents.kind ?? "counts"];
  }

  messages(isWanted: (file: InputFile) => boolean): Message[] {
    return this.entries.flatMap(({ file, contents, shares, fault }): Message | [] => {
      const isDamaged = contents.kind === "program" && !!fault;
      if (!isWanted(file) || (shares.size > 0 && !isDamaged)) return [];
      if (contents.kind === "reports" && contents.silence) return { text: `In ${file.name}, ${contents.silence}.` };
      if (contents.kind === "program" && contents.shaders.length === 0)
        return failure(file.name, [contents.verdict, ...contents.notes].join(". "));
      return fault || this.hasParts
        ? failure(file.name, fault ?? NOT_OPEN)
        : { text: `${file.name} is kept until its module is opened.` };
    });
  }

  /** The first NaN, or else the first report, or else a shader that ran. */
  openingOf(files: InputFile[]): Address | undefined {
    const parts = new Set(files.flatMap((file) => this.partsOf(file)));
    const runs = this.all.filter(({ part }) => parts.has(part));
    const reported = runs.flatMap(({ part, findings }) =>
      findings.flatMap((finding) => (finding.isIgnored ? [] : { part, finding })),
    );
    const first =
      reported.find(({ finding }) => finding.subject === Subject.Nan) ??
      reported.find(({ finding }) => isFault(finding.subject)) ??
      reported[0];
    const part = first?.part ?? (runs.find(({ hasRun }) => hasRun) ?? runs[0])?.part;
    return part && { ...part.address, at: first && `${first.finding.ids[0]}` };
  }

  private entryOf(file: InputFile): Entry | undefined {
    return this.entries.find((entry) => entry.file === file);
  }

  private runOf(part: Part): ShaderRun | undefined {
    const entries = this.entries.filter(({ shares }) => shares.has(part));
    if (entries.length === 0) return undefined;
    const { label, module } = part;
    const shares = entries.map((entry) => entry.shares.get(part) as Share);
    const programs = entries.flatMap(({ file, contents }): ShaderRun["programs"] =>
      contents.kind === "program" ? [[file.name, contents]] : [],
    );
    const reports = shares.flatMap((share) => share.reports);
    const ignored = programs.flatMap(([, results]) => results.ignored);
    return {
      part,
      files: entries.map(({ file }) => file.name),
      buffers: shares.flatMap(({ buffer }) => (buffer ? [buffer] : [])),
      findings: findingsOf([{ label, module, reports }], ignored, () => () => null),
      hasRun: shares.some(({ hasRun }) => hasRun),
      hasOverflowed: entries.some(({ contents }) => contents.kind === "reports" && contents.hasOverflowed),
      programs,
      warnings: entries.flatMap((entry, at) => warningsOf(entry, shares[at])),
    };
  }
}
