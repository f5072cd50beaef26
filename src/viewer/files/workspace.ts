import { sameBytes } from "../../core/base/bytes.js";
import { isSpirvError } from "../../core/base/errors.js";
import { decodeText } from "../../core/io/text-input.js";
import { info } from "../../jobs/export/info.js";
import { REPORT } from "../../jobs/probe/shader/marks.js";
import type { Address } from "../address.js";
import type { Measure } from "../cost/measure.js";
import { gatherRuns } from "../runs/gather-runs.js";
import { Runs } from "../runs/runs.js";
import { failure, type Message, pageText } from "../ui/messages.js";
import { bytesOf, type InputFile, modifiedOf } from "./input-file.js";
import { OpenModel, type Part } from "./open-model.js";
import { lackedNamesakes, type MatchedSources, matchSources, type SourceText } from "./source-texts.js";
import { TimingsFile } from "./timings-file.js";
import { decodeInWorker } from "./worker-client.js";

/** What came of a change to the files. */
export interface Outcome {
  messages: Message[];
  /** What the new files are about. */
  parts: Part[];
  /** Whether that is because they time it. */
  isTimed: boolean;
  /** Where what a new run found is shown. */
  opening?: Address;
  /** Whether the command gave the files, and not the user. */
  isPreloaded: boolean;
}

const isDropped = ({ data }: InputFile): boolean => data instanceof Blob;

/** Every file that the page holds, and which belongs to which. They may come in any order. */
export class Workspace {
  timings: TimingsFile[] = [];
  sources: SourceText[] = [];
  readonly runs = new Runs();
  private models: OpenModel[] = [];
  /** The latest first. */
  private sidecars: InputFile[] = [];
  private queue: Promise<void> = Promise.resolve();

  constructor(private readonly onChange: (outcome: Outcome) => void) {}

  /** A debug twin has none of its own: it shows as the module that it was paired with. */
  get parts(): Part[] {
    return this.models.filter(({ file }) => this.takersOf(file).length === 0).flatMap(({ parts }) => parts);
  }

  /** The timings of a part, the latest first. */
  timesOf(part: Part): Measure[] {
    return this.timings.flatMap(({ parts, measure }) => (parts.includes(part) && measure) || []).reverse();
  }

  /** Each file, with what it is used as. */
  list(): [file: InputFile, status: string][] {
    const debugInfo = (file: InputFile): string =>
      this.takersOf(file)
        .map((model) => `debug info of ${model.file.name}`)
        .join(", ");
    const used = this.usedSources();
    return [
      ...this.models.map(({ file }): [InputFile, string] => [file, debugInfo(file) || "modules"]),
      ...this.sidecars.map((file): [InputFile, string] => [file, debugInfo(file) || "sidecar, not in use"]),
      ...this.timings.map(({ file, status }): [InputFile, string] => [file, status]),
      ...this.runs.list(),
      ...this.sources.map((source): [InputFile, string] => [
        source.file,
        used.has(source) ? "source" : "text, not in use",
      ]),
    ];
  }

  /** A file takes the place of an earlier one of its name, but only once it has been read. */
  add(given: InputFile[]): Promise<void> {
    const files = gatherRuns(given);
    return this.change(files, async (messages) => {
      for (const file of files) {
        try {
          await this.take(file, files);
        } catch (error) {
          const retry = (): Promise<void> => this.add([{ ...file, partial: true }]);
          const canRetry = isSpirvError(error, "truncated") && !file.partial;
          messages.push(failure(file.name, error, canRetry ? [["Open what is there", retry]] : []));
        }
      }
    });
  }

  /** Marks the layers in which a model differs from an earlier one. */
  compare(model: OpenModel, earlier: OpenModel): Promise<void> {
    const file: InputFile = { name: `${earlier.file.name} → ${model.file.name}`, role: "results", data: new Blob() };
    return this.change([file], async () => this.runs.compare(file, model.file.name, earlier.file.name));
  }

  remove(file: InputFile): Promise<void> {
    return this.change([], async () => this.forget((each) => each === file));
  }

  private change(added: InputFile[], edit: (messages: Message[]) => Promise<void>): Promise<void> {
    const run = async (): Promise<void> => {
      const messages: Message[] = [];
      await edit(messages);
      await this.pair();
      const idle = this.timings.filter(({ measure }) => !measure);
      for (const timings of this.timings) timings.fitTo(this.parts);
      const woken = await this.runs.update(this.parts);
      this.report([...added, ...woken, ...idle.flatMap(({ file, measure }) => (measure ? file : []))], messages);
    };
    this.queue = this.queue.then(run, run);
    return this.queue;
  }

  private async take(file: InputFile, batch: InputFile[]): Promise<void> {
    if (file.role === "model") return this.takeModel(file, batch);
    // Whether it is sound shows only when it is paired, so until then an earlier one of its name stays.
    if (file.role === "sidecar") return void this.sidecars.unshift(file);
    if (file.role !== "source" && file.role !== "timings") return this.runs.take(file, batch);
    const bytes = await bytesOf(file);
    const { text } = decodeText(bytes);
    if (REPORT.test(text)) return this.runs.takeLog(file, text);
    const isNamesake = ({ name, role }: InputFile): boolean => name === file.name && role === file.role;
    const earlier = this.timings.find((each) => isNamesake(each.file));
    // A profiler gives every run's file the same name.
    if (earlier && isDropped(file) && !sameBytes(earlier.bytes, bytes)) file.name = this.freeName(file.name);
    else this.forget(isNamesake);
    if (file.role === "source") this.sources.push({ file, text, path: file.name, bytes, modified: modifiedOf(file) });
    else
      this.timings.push(
        new TimingsFile(file, bytes, () => this.report([file], [], true), isDropped(file) ? undefined : earlier),
      );
  }

  private async takeModel(file: InputFile, batch: InputFile[]): Promise<void> {
    const model = await decodeInWorker({ file });
    if (model.modules.length === 0) throw new Error(pageText(info(model).advice));
    let opened = new OpenModel(file, model);
    for (const other of this.models.filter((each) => each.file.name === file.name)) {
      // A twin often has the shipped file's name, in another folder.
      const [shipped, twin] = opened.mayHaveTwin(other) ? [opened, other] : [other, opened];
      if (isDropped(file) && shipped.mayHaveTwin(twin) && (await shipped.pairWith(twin.file))) continue;
      if (!batch.includes(other.file)) this.forget((each) => each === other.file);
      else opened = new OpenModel(Object.assign(file, { name: this.freeName(file.name) }), model);
    }
    this.models.push(opened);
  }

  private freeName(name: string): string {
    const taken = new Set([...this.models, ...this.timings].map(({ file }) => file.name));
    let number = 2;
    while (taken.has(`${name} (${number})`)) number++;
    return `${name} (${number})`;
  }

  private forget(isGone: (file: InputFile) => boolean): void {
    this.models = this.models.filter(({ file }) => !isGone(file));
    this.sidecars = this.sidecars.filter((file) => !isGone(file));
    this.timings = this.timings.filter(({ file }) => !isGone(file));
    this.sources = this.sources.filter(({ file }) => !isGone(file));
    this.runs.forget(isGone);
    for (const model of this.models) if (model.debugFile && isGone(model.debugFile)) model.unpair();
  }

  private async pair(): Promise<void> {
    for (const model of this.models) {
      const twins = this.models.filter((other) => model.mayHaveTwin(other)).map(({ file }) => file);
      for (const file of [...this.sidecars, ...twins]) if (await model.pairWith(file)) break;
    }
    const isUsed = (file: InputFile): boolean => this.takersOf(file).length > 0;
    this.sidecars = this.sidecars.filter(
      (file, at, all) => isUsed(file) || !all.slice(0, at).some((later) => later.name === file.name && isUsed(later)),
    );
  }

  private takersOf(file: InputFile): OpenModel[] {
    return this.models.filter(({ debugFile }) => debugFile === file);
  }

  sourcesOf({ module, owner, graph }: Part): MatchedSources {
    return matchSources(module, owner.file, graph ? [] : this.sources);
  }

  private usedSources(): Set<SourceText> {
    return new Set(this.parts.flatMap((part) => [...this.sourcesOf(part).texts.values()]));
  }

  /** After an answer to one question, the others still stand. */
  private report(added: InputFile[], messages: Message[], isAnswer = false): void {
    const { parts } = this;
    const isNew = (file?: InputFile): boolean => !!file && added.includes(file);
    const hasNewModel = this.models.some(({ file }) => isNew(file));
    for (const file of this.sidecars) {
      if (this.takersOf(file).length > 0 || !(isNew(file) || hasNewModel)) continue;
      const reason = this.models.findLast(({ refused }) => refused.has(file))?.refused.get(file);
      messages.push(reason ? failure(file.name, reason) : { text: `${file.name} is kept until its module is opened.` });
    }
    for (const timings of this.timings) {
      const message =
        (isAnswer || isNew(timings.file) || (hasNewModel && timings.parts.length === 0)) && timings.message();
      if (message) messages.push(message);
    }
    messages.push(...this.runs.messages((file) => isNew(file) || hasNewModel));
    const used = this.usedSources();
    const texts = this.sources.filter(({ file }) => isNew(file));
    const namesakes =
      texts.length === 1 ? parts.flatMap(({ module }) => lackedNamesakes(module, texts[0].file.name)) : [];
    const warnings = texts.length > 0 || hasNewModel ? parts.flatMap((part) => this.sourcesOf(part).warnings) : [];
    if (namesakes.length > 1 && !used.has(texts[0])) {
      const choices = [...new Set(namesakes)].slice(0, 5).join(" or ");
      messages.push({ text: `${texts[0].file.name} could be ${choices}. Drop the folder that holds them.` });
    } else if (warnings.length > 0) {
      messages.push(...[...new Set(warnings)].slice(0, 5).map((text) => ({ text: `${text}.` })));
    } else if (texts.length > 0 && !texts.some((source) => used.has(source))) {
      const subject = texts.length > 1 ? `${texts.length} text files are` : `${texts[0].file.name} is`;
      messages.push({
        text: `${subject} kept as source text, which no open shader lacks under that name. To see a shader, drop its compiled .spv.`,
      });
    }
    const timed = new Set(this.timings.flatMap((each) => (isNew(each.file) ? each.parts : [])));
    const changed = parts.filter(({ owner }) => isNew(owner.file) || isNew(owner.debugFile));
    this.onChange({
      messages,
      opening: this.runs.openingOf(added),
      isPreloaded: added.some((file) => !isDropped(file)),
      isTimed: timed.size > 0,
      parts: timed.size > 0 ? parts.filter((part) => timed.has(part)) : changed,
    });
  }
}
