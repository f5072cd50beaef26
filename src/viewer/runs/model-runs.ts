import { distinct } from "../../core/base/collections.js";
import { isSpirvError } from "../../core/base/errors.js";
import { pathParts } from "../../core/sources/paths.js";
import { ANOTHER_BUILD, type ModelChanges, type Results, type RunErrors } from "../../jobs/view/results.js";
import type { Address } from "../address.js";
import type { InputFile } from "../files/input-file.js";
import type { OpenModel, Part } from "../files/open-model.js";
import { compareInWorker } from "../files/worker-client.js";
import type { Side } from "../files/worker-sources.js";
import { sameItems } from "../same-items.js";
import { failure, keptForModule, type Message } from "../ui/messages.js";
import { changeFindings } from "./change-findings.js";
import { errorFindings } from "./error-findings.js";
import { type Findings, openingAt } from "./findings.js";

interface Entry {
  file: InputFile;
  /** The list of the files that came with it. */
  batch: InputFile[];
  /** From the command, which has made the comparison. */
  results?: Results;
  /** For two models that the user asked to compare: their names, the later first. */
  names?: string[];
}

interface Comparison {
  file: InputFile;
  /** What it was made of. */
  sides: Side[];
  results?: RunErrors | ModelChanges;
  fault?: unknown;
  findings: Findings[];
}

const filesOf = (sides: Side[]): (InputFile | undefined)[] => sides.flatMap(({ file, sidecar }) => [file, sidecar]);

function sharedFolders(a: InputFile, b: InputFile): number {
  const [ours, theirs] = [a, b].map(({ path }) => pathParts(path));
  return ours.findIndex((part, at) => part !== theirs[at]);
}

/** Runs of models, what they are held to, and comparisons of two models. Each result goes to the model that has its hash. */
export class ModelRuns {
  private entries: Entry[] = [];
  /** The latest last. */
  private comparisons: Comparison[] = [];
  private hasGraphs = false;

  get files(): InputFile[] {
    return this.entries.map(({ file }) => file);
  }

  /** Those of every part of a model, the latest first. */
  findingsOf(owner: OpenModel): Findings[] {
    return this.comparisons
      .toReversed()
      .flatMap(({ findings }) => findings.filter(({ parts }) => parts[0].owner === owner));
  }

  take(file: InputFile, batch: InputFile[], results?: Results): void {
    this.entries.push({ file, batch, results });
  }

  compare(later: OpenModel, earlier: OpenModel): InputFile {
    const names = [later.file.name, earlier.file.name];
    const name = `${names[1]} → ${names[0]}`;
    const file: InputFile = { name, path: name, role: "results", data: new Blob() };
    this.entries = [...this.entries.filter((each) => each.file.name !== name), { file, batch: [], names }];
    return file;
  }

  forget(isGone: (file: InputFile) => boolean): void {
    this.entries = this.entries.filter(({ file }) => !isGone(file));
  }

  async update(parts: Part[]): Promise<void> {
    const owners = distinct(parts.flatMap(({ graph, owner }) => (graph ? owner : [])));
    const comparisons: Comparison[] = [];
    for (const entry of this.entries)
      for (const sides of this.sidesOf(entry, owners)) comparisons.push(await this.compared(entry, sides));
    for (const comparison of comparisons) await this.place(comparison, owners);
    [this.comparisons, this.hasGraphs] = [comparisons, owners.length > 0];
  }

  partsOf(file: InputFile): Part[] {
    return this.using(file).flatMap(({ findings }) => findings.flatMap(({ parts }) => parts));
  }

  nounOf(file: InputFile): string {
    return this.using(file)[0]?.results?.kind === "changes"
      ? "a comparison"
      : file.role === "reference"
        ? "a reference"
        : "a run";
  }

  messages(isWanted: (file: InputFile) => boolean): Message[] {
    const idle = this.files.filter((file) => this.partsOf(file).length === 0);
    const isNews = (file: InputFile): boolean =>
      isWanted(file) || this.using(file).some(({ sides }) => sides.some((side) => isWanted(side.file)));
    return idle.filter(isNews).flatMap((file) => this.whyIdle(file));
  }

  /** Of several runs, the first that went wrong matters most. */
  openingOf(files: InputFile[]): Address | undefined {
    const fresh = this.comparisons.filter(({ file, sides }) => files.includes(file) || files.includes(sides[1]?.file));
    const shown = fresh.flatMap(({ findings }) => findings.slice(0, 1));
    const runs = shown.filter(({ results }) => results.kind === "errors");
    const findings = runs.find(({ results }) => results.verdict === "wrong") ?? runs.at(-1) ?? shown.at(-1);
    return findings && openingAt(findings);
  }

  private using(file: InputFile): Comparison[] {
    return this.comparisons.filter((each) => each.file === file || each.sides[1]?.file === file);
  }

  private withRole(role: InputFile["role"]): Entry[] {
    return this.entries.filter(({ file }) => file.role === role);
  }

  /** The references that were dropped with a run, and lie nearest to it. */
  private ownReferences({ file, batch }: Entry): InputFile[] {
    const together = this.withRole("reference").flatMap((each) => (each.batch === batch ? each.file : []));
    const most = Math.max(...together.map((each) => sharedFolders(file, each)));
    return together.filter((each) => sharedFolders(file, each) === most);
  }

  /** A run is held to every reference, but for one that came with another run if it has its own. With none, it is held to the other runs. */
  private referencesOf(run: Entry): InputFile[] {
    const [runs, references] = [this.withRole("run"), this.withRole("reference").map(({ file }) => file)];
    if (references.length === 0) return runs.flatMap((other) => (other === run ? [] : other.file));
    const [own, claimed] = [this.ownReferences(run), runs.flatMap((each) => this.ownReferences(each))];
    return references.filter((each) => own.length === 0 || own.includes(each) || !claimed.includes(each));
  }

  /** What is compared with what, for each of an entry's comparisons. */
  private sidesOf(entry: Entry, owners: OpenModel[]): Side[][] {
    const { file, names, results } = entry;
    if (results) return [[{ file }]];
    if (file.role === "run") return this.referencesOf(entry).map((reference) => [{ file }, { file: reference }]);
    const models = names?.flatMap((name) => owners.find((owner) => owner.file.name === name) ?? []) ?? [];
    return models.length === 2 ? [models.map((model) => ({ file: model.file, sidecar: model.debugFile }))] : [];
  }

  private async compared({ file, results: given }: Entry, sides: Side[]): Promise<Comparison> {
    const known = this.comparisons.find((each) => each.file === file && sameItems(filesOf(each.sides), filesOf(sides)));
    if (known) return known;
    try {
      const results = given ?? (await compareInWorker(sides[0], sides[1]));
      if (results.kind === "errors" || results.kind === "changes") return { file, sides, results, findings: [] };
      return { file, sides, fault: "message" in results && results.message, findings: [] };
    } catch (fault) {
      return { file, sides, fault, findings: [] };
    }
  }

  private async place(comparison: Comparison, owners: OpenModel[]): Promise<void> {
    const { file, results } = comparison;
    if (!results) return;
    [comparison.findings, comparison.fault] = [[], undefined];
    for (const owner of owners) {
      try {
        if ((await owner.hash()) !== results.model) continue;
        comparison.findings.push(
          ...(results.kind === "errors" ? errorFindings(file.name, results, owner) : [changeFindings(results, owner)]),
        );
      } catch (error) {
        comparison.fault = error;
      }
    }
  }

  private whyIdle(file: InputFile): Message[] {
    const { name, role } = file;
    if (role === "reference") {
      if (this.withRole("run").length === 0)
        return [{ text: `${name} is kept until the folder of a probe's run is dropped.` }];
      // A run that has no other reference says why itself.
      const refusal = this.using(file).find(
        ({ fault, file: run }) => fault && !isSpirvError(fault, "source-changed") && this.partsOf(run).length > 0,
      );
      return refusal ? [failure(name, refusal.fault)] : [];
    }
    const own = this.comparisons.filter((each) => each.file === file);
    // Runs of two delegates have no layer in common.
    const tried = own.filter(({ sides, fault }) => sides[1]?.file.role !== "run" || !isSpirvError(fault, "no-match"));
    const telling = tried.findLast(({ results }) => results) ?? tried.at(-1);
    if (role === "run" && !telling)
      return [{ text: `${name} is kept until there is a reference: drop an .npz of activations, or another run.` }];
    if (telling?.fault) return [failure(name, telling.fault)];
    const isOfAnother = this.hasGraphs && telling?.results?.kind === "errors";
    return [isOfAnother ? failure(name, ANOTHER_BUILD) : keptForModule(name)];
  }
}
