import { messageOf } from "../../core/base/errors.js";
import { pathParts } from "../../core/sources/paths.js";
import { pipelineOf } from "../../jobs/profile/matching.js";
import { warmUpText } from "../../jobs/profile/timed-sets.js";
import type { ProfileOptions } from "../../jobs/profile/types.js";
import { segmentsOf, vgfsOf } from "../../model/segments.js";
import { type Measure, timeMeasure } from "../cost/measure.js";
import { sameItems } from "../same-items.js";
import { counted } from "../ui/dom.js";
import { failure, type Message } from "../ui/messages.js";
import { type Fit, fitTimings } from "./fit-timings.js";
import type { InputFile } from "./input-file.js";
import { type Part, samePart } from "./open-model.js";

/** The scenario runner names each file for a graph segment. */
function namedModule(name: string, { owner: { model } }: Part): number | null | undefined {
  const graphs = segmentsOf(model).filter(({ kind }) => kind === "graph");
  return vgfsOf(model).length === 1 ? graphs[pipelineOf(pathParts(name).at(-1) ?? "") ?? -1]?.module : undefined;
}

interface Reading {
  fit: Fit;
  parts: Part[];
}

/** A timings file, and what it is taken to be the timings of. */
export class TimingsFile {
  /** What it times; none while that is not known. */
  parts: Part[];
  measure?: Measure;
  private readonly options: ProfileOptions;
  private offered: Part[] = [];
  private readings: Reading[] = [];
  private chosen?: Reading;
  private fault?: unknown;

  constructor(
    readonly file: InputFile,
    readonly bytes: Uint8Array,
    /** Called when the user has answered one of its questions. */
    private readonly onChange: () => void,
    /** The same file before it was rewritten, whose answers still hold. */
    earlier?: TimingsFile,
  ) {
    this.options = earlier?.options ?? { skip: file.skip };
    this.parts = earlier?.parts ?? [];
  }

  get status(): string {
    const runs = this.chosen?.fit.runTotals.length ?? 0;
    if (runs === 0) return "timings, not in use";
    return `timings of ${this.parts.map(({ label }) => label).join(" and ")}${runs > 1 ? `, mean of ${counted(runs, "run")}` : ""}`;
  }

  /** Finds what it fits among what is open. It stays with what it timed before, if it can. */
  fitTo(parts: Part[]): void {
    if (sameItems(parts, this.offered)) return;
    this.offered = parts;
    this.read();
  }

  /** What the user should know or decide. */
  message(): Message | undefined {
    const { name } = this.file;
    if (this.offered.length === 0) return { text: `${name} is kept until its module is opened.` };
    if (this.fault) return failure(name, this.fault, this.answers());
    if (!this.chosen) {
      const actions = this.readings.map((reading) => this.action(reading.parts[0].label, () => this.choose(reading)));
      return { text: `${name} fits more than one. Which was timed?`, actions };
    }
    const warmUp = this.options.skip === undefined && warmUpText(this.chosen.fit);
    if (!warmUp) return undefined;
    return { text: `${name}: ${warmUp}.`, actions: [this.action("Keep every run", () => this.read({ skip: 0 }))] };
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
  private answers(): Message["actions"] {
    const message = messageOf(this.fault);
    const columns = /pick (.*) with the option "column"/.exec(message)?.[1].split(" or ") ?? [];
    const marks = message.includes('the option "decimal"') ? ([".", ","] as const) : [];
    return [
      ...columns.map((column) => this.action(column, () => this.read({ column }))),
      ...marks.map((decimal) => this.action(`A half is 0${decimal}5`, () => this.read({ decimal }))),
    ];
  }

  private read(change?: ProfileOptions): void {
    const modules = [...new Set(this.offered.map(({ module }) => module))];
    const partsOf = ({ module, graphs }: Fit): Part[] =>
      this.offered.filter(
        (part) => part.module === module && (graphs.length === 0 || graphs.includes(part.graph?.id ?? 0)),
      );
    try {
      const fits = modules.length > 0 ? fitTimings(modules, this.bytes, Object.assign(this.options, change)) : [];
      [this.readings, this.fault] = [fits.map((fit) => ({ fit, parts: partsOf(fit) })), undefined];
    } catch (error) {
      [this.readings, this.fault] = [[], error];
    }
    const [before] = this.parts;
    const preferred = this.readings.filter(({ fit, parts }) =>
      before
        ? samePart(parts[0].address, before.address)
        : fit.module.index === (this.file.module ?? namedModule(this.file.name, parts[0])),
    );
    const candidates = preferred.length > 0 ? preferred : this.readings;
    this.choose(candidates.length === 1 ? candidates[0] : undefined);
  }

  private choose(reading: Reading | undefined): void {
    this.chosen = reading;
    this.parts = reading?.parts ?? [];
    this.measure = reading && timeMeasure(this.file.name, reading.fit, reading.parts.length > 1);
  }
}
