import { isSpirvError } from "../../core/base/errors.js";
import { endsWithPath } from "../../core/sources/paths.js";
import type { Address } from "../address.js";
import type { Measure } from "../cost/measure.js";
import { Runs } from "../runs/runs.js";
import { failure, type Message } from "../ui/messages.js";
import { bytesOf, hasSameContents, type InputFile, isDropped } from "./input-file.js";
import { Models } from "./models.js";
import type { OpenModel, Part } from "./open-model.js";
import { SourceTexts } from "./source-texts.js";
import { TimingsFile } from "./timings-file.js";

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

/** The files of one drop, as they are taken. */
interface Batch {
  files: InputFile[];
  messages: Message[];
}

/**
 * Every file that the page holds, and which belongs to which. They may come in any order. A file is known by its contents:
 * only a rebuilt model or an edited source takes the place of another of its name.
 */
export class Workspace {
  readonly sources = new SourceTexts();
  readonly runs = new Runs();
  private readonly models = new Models();
  private timings: TimingsFile[] = [];
  private queue: Promise<void> = Promise.resolve();

  constructor(private readonly onChange: (outcome: Outcome) => void) {}

  get parts(): Part[] {
    return this.models.parts;
  }

  /** The timings of a part, the latest first. */
  timesOf(part: Part): Measure[] {
    return this.timings.flatMap(({ measures }) => measures.get(part) ?? []).reverse();
  }

  /** Each file, with what it is used as. */
  list(): [file: InputFile, status: string][] {
    return [
      ...this.models.list(),
      ...this.timings.map(({ file, status }): [InputFile, string] => [file, status]),
      ...this.runs.list(),
      ...this.sources.list(this.parts),
    ];
  }

  add(files: InputFile[], messages: Message[] = []): Promise<void> {
    return this.change(messages, (batch) => this.takeAll(files, batch));
  }

  /** The command's files, as they now are. Those that it gave before go, even if it no longer gives their like. */
  follow(files: InputFile[]): Promise<void> {
    return this.change([], async (batch) => {
      const earlier = this.timings;
      this.forget((file) => !isDropped(file));
      await this.takeAll(files, batch, earlier);
    });
  }

  /** Marks the layers in which a model differs from an earlier one. */
  compare(model: OpenModel, earlier: OpenModel): Promise<void> {
    return this.change([], async ({ files }) => void files.push(this.runs.ofModels.compare(model, earlier)));
  }

  remove(file: InputFile): Promise<void> {
    return this.change([], async () => this.forget((each) => each === file));
  }

  private change(messages: Message[], edit: (batch: Batch) => Promise<void>): Promise<void> {
    const run = async (): Promise<void> => {
      const batch: Batch = { files: [], messages };
      await edit(batch);
      await this.models.pair();
      const idle = this.timings.filter(({ measures }) => measures.size === 0);
      for (const timings of this.timings) await timings.fitTo(this.parts);
      batch.files.push(...(await this.runs.update(this.parts)));
      batch.files.push(...idle.flatMap(({ file, measures }) => (measures.size > 0 ? file : [])));
      this.report(batch);
    };
    this.queue = this.queue.then(run, run);
    return this.queue;
  }

  private async takeAll(files: InputFile[], batch: Batch, earlier: TimingsFile[] = []): Promise<void> {
    for (const file of files) {
      try {
        const held = await this.heldAs(file, batch);
        if (held) this.sayHeld(file, held, batch);
        else await this.take(file, batch, earlier);
      } catch (error) {
        const retry = (): Promise<void> => this.add([{ ...file, partial: true }]);
        const canRetry = file.role === "model" && isSpirvError(error, "truncated") && !file.partial;
        batch.messages.push(failure(file.path, error, canRetry ? [["Open what is there", retry]] : []));
      }
    }
  }

  private get files(): InputFile[] {
    return [...this.models.files, ...this.timings.map(({ file }) => file), ...this.runs.files];
  }

  /** The same file, if it is open. Two runs can give the same bytes, so those of one drop, or of two folders, are two files. */
  private async heldAs(file: InputFile, batch: Batch): Promise<InputFile | undefined> {
    if (file.shader) return this.models.files.find(({ shader }) => shader === file.shader);
    if (file.role === "model" || !isDropped(file)) return undefined;
    const isNamesake = (other: InputFile): boolean =>
      other.role === file.role &&
      !batch.files.includes(other) &&
      (!!(other.isUnnamed || file.isUnnamed) ||
        endsWithPath(other.path, file.path) ||
        endsWithPath(file.path, other.path));
    for (const other of this.files.filter(isNamesake)) if (await hasSameContents(file, other)) return other;
    return undefined;
  }

  /** What is summed could be meant to count twice. */
  private sayHeld(file: InputFile, held: InputFile, { files, messages }: Batch): void {
    files.push(held);
    if (file.role !== "counts" && file.role !== "results") return;
    const again = (): Promise<void> => this.change([], (batch) => this.take(file, batch, []));
    messages.push({ text: `${held.name} is open already, and counts once.`, actions: [["It is another run", again]] });
  }

  private async take(file: InputFile, batch: Batch, earlier: TimingsFile[]): Promise<void> {
    if (file.role === "model") await this.takeModel(file, batch);
    else if (file.role === "source") this.sources.take(file, await bytesOf(file));
    else {
      file.name = this.freeName(file.path);
      if (file.role === "sidecar") await this.models.takeSidecar(file);
      else if (file.timings) await this.takeTimings(file, earlier);
      else await this.runs.take(file, batch.files);
    }
    batch.files.push(file);
  }

  private async takeModel(file: InputFile, { files, messages }: Batch): Promise<void> {
    const replaced = await this.models.take(file, files, () => this.freeName(file.path));
    if (!replaced || !isDropped(file) || !(await this.models.differs(replaced, file))) return;
    const keepBoth = (): Promise<void> =>
      this.change([], async () => this.models.reopen(replaced, this.freeName(`${file.path} (earlier)`)));
    const actions: Message["actions"] = isDropped(replaced.file) ? [["Keep both", keepBoth]] : [];
    messages.push({ text: `${file.name} took the place of the earlier file of that name.`, actions });
  }

  private async takeTimings(file: InputFile, earlier: TimingsFile[]): Promise<void> {
    const { files = [], isRun = false, modified } = file.timings ?? {};
    const read = await Promise.all(files.map(async (each) => ({ ...each, data: await bytesOf(each) })));
    const onAnswer = (): void => this.report({ files: [file], messages: [] }, true);
    const before = earlier.find((each) => !isDropped(each.file) && each.file.path === file.path);
    this.timings.push(new TimingsFile(file, { files: read, isRun, modified }, onAnswer, before));
  }

  private freeName(path: string): string {
    const taken = new Set(this.files.map(({ name }) => name));
    let name = path;
    for (let number = 2; taken.has(name); number++) name = `${path} (${number})`;
    return name;
  }

  private forget(isGone: (file: InputFile) => boolean): void {
    this.timings = this.timings.filter(({ file }) => !isGone(file));
    for (const holder of [this.models, this.sources, this.runs]) holder.forget(isGone);
  }

  /** After an answer to one question, the others still stand. */
  private report({ files, messages }: Batch, isAnswer = false): void {
    const { parts } = this;
    const isNew = (file?: InputFile): boolean => !!file && files.includes(file);
    const hasNewModel = files.some(({ role }) => role === "model");
    const isNews = (file: InputFile): boolean => isNew(file) || hasNewModel;
    const wanted = this.timings.filter(
      (each) => isAnswer || isNew(each.file) || (hasNewModel && each.parts.length === 0),
    );
    const timed = new Set(this.timings.flatMap((each) => (isNew(each.file) ? each.parts : [])));
    const changed = parts.filter(({ owner }) => isNew(owner.file) || isNew(owner.debugFile));
    this.onChange({
      messages: [
        ...messages,
        ...this.models.messages(isNews),
        ...wanted.flatMap((timings) => timings.messages()),
        ...this.runs.messages(isNews),
        ...this.sources.messages(parts, isNew, hasNewModel),
      ],
      opening: this.runs.openingOf(files),
      isPreloaded: files.some((file) => !isDropped(file)) && !files.some(isDropped),
      isTimed: timed.size > 0,
      parts: timed.size > 0 ? parts.filter((part) => timed.has(part)) : changed,
    });
  }
}
