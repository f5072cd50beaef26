// What `--timings`, `--run` and `--against` give the page. Comparisons are made here, so that a saved page holds no tensors, weights or log.
import { basename, join } from "node:path";
import { messageOf, SpirvError } from "../core/base/errors.js";
import { startsAsCounts } from "../jobs/probe/shader/marks.js";
import { readingsOf } from "../jobs/profile/readings.js";
import type { PreloadedFile } from "../jobs/view/preload.js";
import { ANOTHER_BUILD, logReports, programResults, type Results, runErrors } from "../jobs/view/results.js";
import type { Model } from "../model/model.js";
import { readWhole } from "../node/disk.js";
import { compareModels, withRun } from "../node/probe/compare.js";
import { isProgramFolder, manifestIn } from "../node/probe/program/run-folder.js";
import { statsOf } from "../node/same-file.js";
import { isFolder } from "../node/walk.js";
import { type Flags, UsageError, wholeNumber } from "./arguments.js";
import { decodeOptions, scanOptions } from "./decode-options.js";
import { readTimings } from "./read-timings.js";
import { allOf, NO_DATA } from "./view-excerpts.js";
import type { WatchedFiles } from "./view-watch.js";

/** The file that the page is about. */
export interface Subject {
  path: string;
  /** Undefined for a probed program's folder. */
  model?: Model;
  hash(): Promise<string>;
}

export const isReference = (path: string): boolean => isFolder(path) || /\.npz$/i.test(path);
const isModelRun = (path: string): boolean => isFolder(path) && !isProgramFolder(path);

export class ViewRuns {
  /** Later on, a run that is stale or half done must not keep a rebuilt model from the page. */
  private isFirstRead = true;

  constructor(
    private readonly flags: Flags,
    private readonly watched: WatchedFiles,
  ) {}

  async read(subject: Subject): Promise<PreloadedFile[]> {
    const { timings = [], run = [], against = [] } = this.flags;
    const runs = this.watched.distinct([...(subject.model ? [] : [subject.path]), ...run]);
    const references = against.filter(isReference);
    if (this.isFirstRead && runs.every((path) => statsOf(path)) && references.length !== Number(runs.some(isModelRun)))
      throw new UsageError(
        "--run with a probe's folder goes with one --against: an .npz of activations, or another run",
      );
    for (const path of [...timings, ...runs, ...against]) this.watched.watch(path);
    const files: PreloadedFile[] = [];
    const add = async (paths: string[], read: (path: string) => Promise<PreloadedFile[]>): Promise<void> => {
      for (const path of this.watched.distinct(paths))
        files.push(...(await read(path).catch((error) => this.fault(path, error))));
    };
    await add(timings, (path) => this.timings(path, subject));
    await add(runs, (path) => this.run(path, references[0], subject));
    await add(
      against.filter((path) => !isReference(path)),
      (path) => this.changesSince(path, subject),
    );
    this.isFirstRead = false;
    return files;
  }

  private results(path: string, results: Results): PreloadedFile[] {
    return [{ name: this.watched.nameOf(path), role: "results", data: allOf(Buffer.from(JSON.stringify(results))) }];
  }

  private fault(path: string, error: unknown): PreloadedFile[] {
    if (this.isFirstRead) throw error;
    return this.results(path, { kind: "fault", message: messageOf(error) });
  }

  private async timings(path: string, { path: file, model }: Subject): Promise<PreloadedFile[]> {
    if (!model) throw new UsageError("--timings is for a module, not a probed program's folder");
    const { files, isRun } = await readTimings([path], file, this.flags, (each) => this.watched.readText(each));
    // Later on, the page says itself that they no longer fit.
    if (this.isFirstRead) readingsOf(model, { files, isRun }, { skip: wholeNumber(this.flags, "skip", 0) });
    const timings = {
      isRun,
      files: files.map((each) => ({ ...each, name: basename(each.name), data: allOf(each.data) })),
    };
    return [{ name: this.watched.nameOf(path), role: "timings", data: NO_DATA, timings }];
  }

  private async run(path: string, reference: string, subject: Subject): Promise<PreloadedFile[]> {
    if (isModelRun(path)) return this.ofModel(path, reference, subject);
    if (isFolder(path)) return this.ofProgram(path);
    const bytes = await this.watched.readText(path);
    if (!startsAsCounts(bytes)) return this.results(path, logReports(bytes));
    return [{ name: this.watched.nameOf(path), role: "counts", data: allOf(bytes) }];
  }

  private ofProgram(folder: string): PreloadedFile[] {
    const manifest = manifestIn(folder);
    const read = (name: string): Uint8Array => readWhole(join(folder, name));
    const shaders = manifest.shaders.map(
      ({ label, module }): PreloadedFile => ({
        name: label,
        role: "model",
        data: allOf(read(module)),
        isOfProgram: true,
      }),
    );
    return [...shaders, ...this.results(folder, programResults(manifest, read))];
  }

  private async ofModel(folder: string, reference: string, { hash }: Subject): Promise<PreloadedFile[]> {
    const errors = await withRun(folder, reference, scanOptions(this.flags), async (run, theirs) => {
      if (run.manifest.model !== (await hash())) throw new SpirvError("bad-run", ANOTHER_BUILD);
      return runErrors(run, theirs, this.watched.nameOf(reference));
    });
    return this.results(folder, errors);
  }

  private async changesSince(earlier: string, { path, hash }: Subject): Promise<PreloadedFile[]> {
    const changes = await compareModels(earlier, path, { ...decodeOptions(this.flags), sidecar: this.flags.sidecars });
    return this.results(earlier, {
      kind: "changes",
      ...changes,
      against: this.watched.nameOf(earlier),
      model: await hash(),
    });
  }
}
