import { decodeText } from "../../core/io/text-input.js";
import type { Results } from "../../jobs/view/results.js";
import type { Address } from "../address.js";
import { bytesOf, type InputFile } from "../files/input-file.js";
import type { Part } from "../files/open-model.js";
import type { Message } from "../ui/messages.js";
import { ModelRuns } from "./model-runs.js";
import { ShaderRuns } from "./shader-runs.js";

/** The files of probes' runs, and what they say of the open models and shaders. */
export class Runs {
  readonly ofModels = new ModelRuns();
  readonly ofShaders = new ShaderRuns();
  private readonly both = [this.ofModels, this.ofShaders];

  get files(): InputFile[] {
    return this.both.flatMap(({ files }) => files);
  }

  /** `batch` is the list of the files that come with it. */
  async take(file: InputFile, batch: InputFile[]): Promise<void> {
    if (file.role === "counts") return this.ofShaders.take(file, { kind: "counts", bytes: await bytesOf(file) });
    if (file.role !== "results") return this.ofModels.take(file, batch);
    const results: Results = JSON.parse(decodeText(await bytesOf(file)).text);
    if (results.kind === "reports" || results.kind === "program") this.ofShaders.take(file, results);
    else this.ofModels.take(file, batch, results);
  }

  forget(isGone: (file: InputFile) => boolean): void {
    for (const each of this.both) each.forget(isGone);
  }

  /** Finds what each is about, among what is open. Gives the files that have now come into use. */
  async update(parts: Part[]): Promise<InputFile[]> {
    const idle = this.files.filter((file) => this.partsOf(file).length === 0);
    for (const each of this.both) await each.update(parts);
    return idle.filter((file) => this.partsOf(file).length > 0);
  }

  list(): [file: InputFile, status: string][] {
    return this.both.flatMap((runs) =>
      runs.files.map((file): [InputFile, string] => {
        const owners = new Set(runs.partsOf(file).map(({ owner }) => owner.file.name));
        const names = owners.size > 2 ? `${owners.size} files` : [...owners].join(" and ");
        return [file, names ? `${runs.nounOf(file)} of ${names}` : `${runs.nounOf(file)}, not in use`];
      }),
    );
  }

  /** Why each of some files is not in use. */
  messages(isWanted: (file: InputFile) => boolean): Message[] {
    return this.both.flatMap((runs) => runs.messages(isWanted));
  }

  /** Where some files show the first layer to go wrong, or the first NaN. */
  openingOf(files: InputFile[]): Address | undefined {
    return this.ofModels.openingOf(files) ?? this.ofShaders.openingOf(files);
  }

  private partsOf(file: InputFile): Part[] {
    return this.both.flatMap((runs) => runs.partsOf(file));
  }
}
