import { addTo, distinct } from "../../core/base/collections.js";
import { decodeText } from "../../core/io/text-input.js";
import type { Address } from "../address.js";
import { bytesOf, type InputFile } from "../files/input-file.js";
import type { Part } from "../files/open-model.js";
import { compareInWorker } from "../files/worker-client.js";
import { failure, type Message } from "../ui/messages.js";
import { changeFindings } from "./change-findings.js";
import { errorFindings } from "./error-findings.js";
import type { Findings } from "./findings.js";
import { ANOTHER_BUILD, type Results, reportsIn } from "./results.js";
import { fitsCounts, fitsReports, type ShaderRun, shaderRun } from "./shader-run.js";

interface Entry {
  file: InputFile;
  /** What it is about; none while that is not known. */
  parts: Part[];
  results?: Results;
  counts?: Uint8Array;
  /** The two files that its results come from. For the command's, only its model. */
  compared?: InputFile[];
  /** For a comparison of two models that the user asked for: their names, the later first. */
  names?: string[];
  fault?: unknown;
}

const NOUNS = { errors: "a run", changes: "the changes", reports: "reports", fault: "results" };

/** The files of probes' runs, and what they say of the open models and shaders. */
export class Runs {
  private entries: Entry[] = [];
  private findings = new Map<Part, Findings[]>();
  private shaderRuns = new Map<Part, ShaderRun>();
  private hasParts = false;

  findingsOf(part: Part): Findings[] {
    return this.findings.get(part) ?? [];
  }

  shaderRunOf(part: Part): ShaderRun | undefined {
    return this.shaderRuns.get(part);
  }

  async take(file: InputFile, batch: InputFile[]): Promise<void> {
    if (file.role === "counts") return this.keep({ file, counts: await bytesOf(file) });
    if (file.role !== "results") return this.keep({ file });
    const results = JSON.parse(decodeText(await bytesOf(file)).text);
    this.keep({ file, results, compared: batch.filter(({ role }) => role === "model") });
  }

  takeLog(file: InputFile, text: string): void {
    this.keep({ file, results: reportsIn(text) });
  }

  compare(file: InputFile, later: string, earlier: string): void {
    this.keep({ file, names: [later, earlier] });
  }

  forget(isGone: (file: InputFile) => boolean): void {
    this.entries = this.entries.filter(({ file }) => !isGone(file));
  }

  /** Finds what each is about, among what is open. Gives the files that have now come into use. */
  async update(parts: Part[]): Promise<InputFile[]> {
    const idle = this.entries.filter((entry) => entry.parts.length === 0);
    [this.findings, this.shaderRuns, this.hasParts] = [new Map(), new Map(), parts.length > 0];
    for (const entry of this.entries) {
      await this.refresh(entry, parts);
      entry.parts = await this.partsOf(entry, parts);
    }
    for (const part of parts) {
      const own = this.entries.filter((entry) => entry.parts.includes(part));
      const reports = own.flatMap(({ results }) => (results?.kind === "reports" ? results : []));
      const buffers = own.flatMap(({ counts }) => (counts ? [counts] : []));
      if (reports.length + buffers.length > 0) this.shaderRuns.set(part, shaderRun(part.module, buffers, reports));
    }
    for (const entry of this.entries.toReversed()) this.addFindings(entry);
    return idle.flatMap((entry) => (entry.parts.length > 0 ? entry.file : []));
  }

  list(): [file: InputFile, status: string][] {
    return this.entries.map((entry) => {
      const { file, parts, results } = entry;
      const noun = results ? NOUNS[results.kind] : file.role;
      const owners = distinct(parts.map(({ owner }) => owner.file.name)).join(" and ");
      return [file, owners ? `${noun} of ${owners}` : this.isReference(entry) ? "reference" : `${noun}, not in use`];
    });
  }

  /** Why each of some files is not in use. */
  messages(isWanted: (file: InputFile) => boolean): Message[] {
    const idle = this.entries.filter((entry) => entry.parts.length === 0 && !this.isReference(entry));
    const isAnyNew = this.entries.some(({ file }) => isWanted(file));
    return idle.filter(({ file, fault }) => isWanted(file) || (isAnyNew && fault)).map((entry) => this.whyIdle(entry));
  }

  /** The first layer to go wrong, or the first NaN, of the last of some files that is in use. */
  openingOf(files: InputFile[]): Address | undefined {
    const isNew = ({ file, compared = [] }: Entry): boolean =>
      files.includes(file) || (file.role === "run" && files.includes(compared[1]));
    const used = this.entries.filter((entry) => isNew(entry) && entry.parts.length > 0);
    const entry = used.findLast(({ results }) => results?.kind === "errors") ?? used.at(-1);
    if (!entry) return undefined;
    const [part] = entry.parts;
    const findings = this.findingsOf(part).find(({ results }) => results === entry.results);
    if (!findings) return { ...part.address, at: this.shaderRunOf(part)?.opening };
    return { ...part.address, at: undefined, ...findings.first?.address, cost: findings.name };
  }

  /** It takes the place of an earlier one of its name. */
  private keep(entry: Omit<Entry, "parts">): void {
    this.entries = this.entries.filter(({ file }) => file.name !== entry.file.name);
    this.entries.push({ ...entry, parts: [] });
  }

  private isReference({ file }: Entry): boolean {
    return this.entries.some(({ compared }) => compared?.[1] === file);
  }

  /** A run is held to the latest .npz, or else to the latest other run. */
  private pairOf({ file, names }: Entry, parts: Part[]): (InputFile | undefined)[] {
    if (names) return names.map((name) => parts.find(({ owner }) => owner.file.name === name)?.owner.file);
    const others = this.entries.map((each) => each.file).filter((other) => other !== file);
    return [file, others.findLast(({ role }) => role === "reference") ?? others.findLast(({ role }) => role === "run")];
  }

  private async refresh(entry: Entry, parts: Part[]): Promise<void> {
    if (!entry.names && entry.file.role !== "run") return;
    const [subject, against] = this.pairOf(entry, parts);
    if (entry.compared && entry.compared[0] === subject && entry.compared[1] === against) return;
    Object.assign(entry, { results: undefined, fault: undefined, compared: subject && against && [subject, against] });
    try {
      if (subject && against) entry.results = await compareInWorker(subject, against);
    } catch (error) {
      entry.fault = error;
    }
  }

  private async partsOf(entry: Entry, parts: Part[]): Promise<Part[]> {
    const { results, counts, compared } = entry;
    if (counts) {
      entry.fault = undefined;
      return parts.filter(({ module }) => fitsCounts(module, counts, (fault) => Object.assign(entry, { fault })));
    }
    if (results?.kind === "reports") return parts.filter(({ module }) => fitsReports(module, results));
    const graphs = parts.filter(({ graph }) => graph);
    if (!results || results.kind === "fault") return [];
    if (results.kind === "changes" || entry.file.role === "results")
      return graphs.filter(({ owner }) => owner.file === compared?.[0]);
    const fitting: Part[] = [];
    entry.fault = undefined;
    for (const part of graphs) {
      try {
        if ((await part.owner.hash()) === results.model) fitting.push(part);
      } catch (error) {
        entry.fault = error;
      }
    }
    return fitting;
  }

  private addFindings({ file, parts, results }: Entry): void {
    if (results?.kind !== "errors" && results?.kind !== "changes") return;
    for (const owner of distinct(parts.map((part) => part.owner))) {
      const findings =
        results.kind === "errors" ? errorFindings(file.name, results, owner) : changeFindings(results, owner);
      for (const part of parts) if (part.owner === owner) addTo(this.findings, part, findings);
    }
  }

  private whyIdle({ file: { name, role }, results, fault, names }: Entry): Message {
    if (fault || results?.kind === "fault") return failure(name, results?.kind === "fault" ? results.message : fault);
    if (role === "reference") return { text: `${name} is kept until the folder of a probe's run is dropped.` };
    if (role === "run" && !results)
      return { text: `${name} is kept until there is a reference: drop an .npz of activations, or another run.` };
    if (results?.kind === "reports" && results.tallies.length === 0)
      return { text: `${name} has no reports: either nothing was found, or the layer's printf was off.` };
    if (!this.hasParts || names || results?.kind === "changes")
      return { text: `${name} is kept until its module is opened.` };
    return failure(
      name,
      results?.kind === "errors"
        ? ANOTHER_BUILD
        : "it is from a probe that is not open: run this module again, or drop the one that was run",
    );
  }
}
