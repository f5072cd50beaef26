import { sameBytes } from "../../core/base/bytes.js";
import { isSpirvError } from "../../core/base/errors.js";
import { doubtAboutAge } from "../../jobs/profile/age.js";
import { probeOfAnother } from "../../jobs/profile/folders.js";
import type { Match } from "../../jobs/profile/matching.js";
import { readingsOf, type Timings } from "../../jobs/profile/readings.js";
import type { ProfileOptions } from "../../jobs/profile/types.js";
import { firstRunNotes } from "../../jobs/profile/warm-up.js";
import { omissionFrom, profileOfRun } from "../../jobs/profile/whole-run.js";
import { type Measure, timeMeasure } from "../cost/measure.js";
import { sameItems } from "../same-items.js";
import { counted } from "../ui/dom.js";
import { failure, keptForModule, type Message } from "../ui/messages.js";
import { type InputFile, modifiedOf } from "./input-file.js";
import { type OpenModel, type Part, samePart } from "./open-model.js";

/** One way to take the timings. */
interface Reading {
  owner: OpenModel;
  matches: Match[];
  parts: Part[];
}

function partsOf({ parts }: OpenModel, { costs: { operators, charges } }: Match): Part[] {
  const { module } = operators;
  const graphs = new Set(
    charges.flatMap(({ rows }) => rows.flatMap((row) => module.resolver.code.graphAt(row)?.id ?? [])),
  );
  return parts.filter((part) => part.module === module && (graphs.size === 0 || graphs.has(part.graph?.id ?? 0)));
}

const hasSameFiles = ({ files }: Timings<Uint8Array>, other: Timings<Uint8Array>): boolean =>
  files.length === other.files.length && files.every(({ data }, at) => sameBytes(data, other.files[at].data));

/** The instructions that ids or offsets picked. In another build, the same numbers may pick others. */
function pickedBy({ matches }: Reading): string {
  return matches
    .flatMap(({ costs: { isByNumber, charges, operators } }) =>
      isByNumber ? charges.flatMap(({ rows }) => rows.map((row) => operators.module.code.words(row).join())) : [],
    )
    .join(";");
}

/** A timings file or a run's folder of them, and what it is taken to be the timings of. */
export class TimingsFile {
  /** What it times; none while that is not known. */
  parts: Part[];
  readonly measures = new Map<Part, Measure>();
  private readonly options: ProfileOptions;
  private offered: Part[] = [];
  /** Why it cannot be of a model, for each that is open; undefined where it can. */
  private owners = new Map<OpenModel, unknown>();
  private readings: Reading[] = [];
  private chosen?: Reading;
  private faults: unknown[] = [];
  /** What it picked in the model that it was last shown on. */
  private shown?: { path: string; picked: string };
  /** The reading that a rebuild has made doubtful. */
  private outdated?: Reading;

  constructor(
    readonly file: InputFile,
    private readonly timings: Timings<Uint8Array>,
    /** Called when the user has answered one of its questions. */
    private readonly onChange: () => void,
    /** The same file before it was rewritten, whose answers still hold. */
    earlier?: TimingsFile,
  ) {
    this.options = earlier?.options ?? { ...file.reading };
    this.parts = earlier?.parts ?? [];
    if (earlier && hasSameFiles(timings, earlier.timings)) this.shown = earlier.shown;
  }

  get status(): string {
    const runs = this.chosen?.matches[0].costs.runTotals.length ?? 0;
    if (runs === 0) return "timings, not in use";
    return `timings of ${this.parts.map(({ label }) => label).join(" and ")}${runs > 1 ? `, mean of ${counted(runs, "run")}` : ""}`;
  }

  /** Finds what it fits among what is open. It stays with what it timed before, if it can. */
  async fitTo(parts: Part[]): Promise<void> {
    if (sameItems(parts, this.offered)) return;
    [this.offered, this.owners] = [parts, new Map()];
    for (const { owner } of parts) this.owners.set(owner, await this.expectProbesOf(owner).catch((error) => error));
    this.read();
  }

  /** What the user should know or decide. */
  messages(): Message[] {
    const { name } = this.file;
    if (this.offered.length === 0) return [keptForModule(name)];
    if (this.chosen) return this.notesOn(this.chosen);
    if (this.outdated) {
      const text = `${name} is set aside: since the rebuild, its ids or offsets mean other instructions. Time this build.`;
      return [{ text, actions: [this.action("It is of this build", () => this.choose(this.outdated))] }];
    }
    if (this.readings.length === 0) {
      const fault = this.faults.find((each) => isSpirvError(each) && each.choices) ?? this.faults[0];
      return [failure(name, fault, this.answersTo(fault))];
    }
    const actions = this.readings.map((reading) => this.action(reading.parts[0].label, () => this.choose(reading)));
    return [{ text: `${name} fits more than one. Which was timed?`, actions }];
  }

  private async expectProbesOf(owner: OpenModel): Promise<void> {
    for (const probe of this.file.probes ?? [])
      if (probe.manifest.model !== (await owner.hash())) throw probeOfAnother(probe, owner.file.name);
  }

  private notesOn({ owner: { model, file }, matches }: Reading): Message[] {
    const { name } = this.file;
    const whole = this.timings.isRun ? profileOfRun(model, matches, this.options) : undefined;
    const omission = whole && omissionFrom(whole, model.modules, "it");
    const notes = firstRunNotes(whole ?? matches[0].costs, this.options.skip).map(({ text, skip }) => ({
      text: `${name}: ${text}.`,
      actions: [this.action(skip === 0 ? "Keep every run" : "Leave it out", () => this.read({ skip }))],
    }));
    const doubts = [omission, doubtAboutAge(matches, this.timings, modifiedOf(file))].filter(Boolean);
    return [...notes, ...doubts.map((doubt) => ({ text: `${name}: ${doubt}.` }))];
  }

  private action(label: string, act: () => void): [string, () => void] {
    return [
      label,
      () => {
        act();
        this.onChange();
      },
    ];
  }

  /** The choices that the command would take as flags. */
  private answersTo(fault: unknown): Message["actions"] {
    const { option = "", values = [] } = (isSpirvError(fault) && fault.choices) || {};
    return values.map((value) =>
      this.action(option === "decimal" ? `A half is 0${value}5` : `${value}`, () => this.read({ [option]: value })),
    );
  }

  private read(change?: ProfileOptions): void {
    Object.assign(this.options, change);
    // An answer, such as to leave out a run, can change which rows count.
    if (change) this.shown = undefined;
    [this.readings, this.faults] = [[], []];
    for (const [owner, fault] of this.owners) {
      try {
        if (fault) throw fault;
        for (const matches of readingsOf(owner.model, this.timings, this.options))
          this.readings.push({ owner, matches, parts: matches.flatMap((match) => partsOf(owner, match)) });
      } catch (error) {
        this.faults.push(error);
      }
    }
    const [before] = this.parts;
    const preferred = this.readings.filter(({ parts: [first] }) =>
      before ? samePart(first.address, before.address) : first.module.index === this.file.module,
    );
    const candidates = preferred.length > 0 ? preferred : this.readings;
    const only = candidates.length === 1 ? candidates[0] : undefined;
    const hasMoved = only && only.owner.file.path === this.shown?.path && pickedBy(only) !== this.shown.picked;
    this.outdated = hasMoved ? only : undefined;
    this.choose(hasMoved ? undefined : only);
  }

  private choose(reading: Reading | undefined): void {
    this.chosen = reading;
    if (reading) this.shown = { path: reading.owner.file.path, picked: pickedBy(reading) };
    this.parts = reading?.parts ?? [];
    this.measures.clear();
    for (const match of reading?.matches ?? []) {
      const parts = partsOf((reading as Reading).owner, match);
      const measure = timeMeasure(this.file.name, match.costs, parts.length > 1);
      for (const part of parts) this.measures.set(part, measure);
    }
  }
}
