import { isSpirvError } from "../../core/base/errors.js";
import { type Finding, findingsOf } from "../../jobs/probe/shader/findings.js";
import { isFault, Subject } from "../../jobs/probe/shader/marks.js";
import type { SiteReports } from "../../jobs/probe/shader/outlets.js";
import { type ExecutionRow, executions } from "../../jobs/profile/executions.js";
import type { ProgramResults } from "../../jobs/view/results.js";
import { NOT_OPEN, type ShaderResults, type Share, shareOf } from "../../jobs/view/shares.js";
import type { LineQuery } from "../../model/find/query.js";
import type { Address } from "../address.js";
import type { InputFile } from "../files/input-file.js";
import type { Part } from "../files/open-model.js";
import { failure, keptForModule, type Message } from "../ui/messages.js";

interface Entry {
  file: InputFile;
  contents: ShaderResults;
  shares: Map<Part, Share>;
  fault?: unknown;
}

/** What a probed shader did, over all the runs that the page holds. */
export interface ShaderRun {
  part: Part;
  /** The names of the files that it comes from. */
  files: string[];
  /** A line has a row for each program that ran it, and one for all the buffers. */
  lines: ExecutionRow[];
  findings: Finding[];
  hasRun: boolean;
  hasOverflowed: boolean;
  /** Of the programs that it was a shader of, by their folders' names. */
  programs: [name: string, results: ProgramResults][];
  /** Why the figures may mislead. */
  warnings: string[];
}

const NOUNS = { counts: "counts", reports: "reports", program: "a run" };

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

  take(file: InputFile, contents: ShaderResults): void {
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
          const share = shareOf(entry.contents, part.module, part.owner.file.shader);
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
      if (!isWanted(file) || shares.size > 0) return [];
      if (contents.kind === "reports" && contents.silence) return { text: `In ${file.name}, ${contents.silence}.` };
      if (contents.kind === "program" && contents.shaders.length === 0)
        return failure(file.name, [contents.verdict, ...contents.notes].join(". "));
      return fault || this.hasParts ? failure(file.name, fault ?? NOT_OPEN) : keptForModule(file.name);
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
    const buffers = shares.flatMap(({ buffer }) => (buffer ? [buffer] : []));
    const findingsIn = (reports: SiteReports[], ignored: LineQuery[] = []): Finding[] =>
      findingsOf([{ label, module, reports }], ignored, () => () => null);
    // A place that one run ignores still counts in another.
    const ignored = entries.map(({ contents }, at) =>
      findingsIn(shares[at].reports, contents.kind === "program" ? contents.ignored : []).filter(
        ({ isIgnored }) => isIgnored,
      ),
    );
    const heeded = shares.flatMap(({ reports }, at) =>
      reports.filter(
        ({ id, subject }) => !ignored[at].some((each) => each.subject === subject && each.ids.includes(id)),
      ),
    );
    return {
      part,
      files: entries.map(({ file }) => file.name),
      lines: [
        ...(buffers.length > 0 ? executions([{ module, buffers }]).rows : []),
        ...shares.flatMap(({ lines }) => lines ?? []),
      ],
      findings: [...findingsIn(heeded), ...ignored.flat()],
      hasRun: shares.some(({ hasRun }) => hasRun),
      hasOverflowed: entries.some(({ contents }) => contents.kind === "reports" && contents.hasOverflowed),
      programs,
      warnings: shares.flatMap(({ warning }, at) => (warning ? `In ${entries[at].file.name}, ${warning}.` : [])),
    };
  }
}
