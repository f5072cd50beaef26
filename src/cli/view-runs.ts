// What `--timings`, `--run` and `--against` give the page. Comparisons are made here, so that a saved page holds no tensors, weights or log.

import { basename, join } from "node:path";
import { shownPath } from "../core/base/addresses.js";
import { isSpirvError, messageOf, SpirvError } from "../core/base/errors.js";
import { startsAsCounts } from "../jobs/probe/shader/marks.js";
import { doubtAboutAge } from "../jobs/profile/age.js";
import { arePartsOfOneRun } from "../jobs/profile/folders.js";
import { readingsOf } from "../jobs/profile/readings.js";
import { withFlagNames } from "../jobs/text/flag-names.js";
import type { PreloadedFile } from "../jobs/view/preload.js";
import {
  ANOTHER_BUILD,
  expectNoLoneArray,
  logReports,
  openProgram,
  type Results,
  runErrors,
} from "../jobs/view/results.js";
import { NOT_OPEN, type ShaderResults, shareOf } from "../jobs/view/shares.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { DISK, readWhole } from "../node/disk.js";
import { compareModels, withRun } from "../node/probe/compare.js";
import { isProgramFolder, manifestIn } from "../node/probe/program/run-folder.js";
import { modifiedAt, statsOf } from "../node/same-file.js";
import { isFolder } from "../node/walk.js";
import { type Flags, UsageError } from "./arguments.js";
import { decodeOptions, scanOptions } from "./decode-options.js";
import { warn } from "./output.js";
import { readingOf, readTimings } from "./read-timings.js";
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

/** The page says so too, but one that is saved may be sent on unseen. */
function doubtAbout(results: ShaderResults, modules: SpirvModule[]): string | undefined {
  if (results.kind === "reports" && results.silence) return results.silence;
  try {
    const shares = modules.flatMap((module) => shareOf(results, module) ?? []);
    return shares.length > 0 ? shares[0].warning : NOT_OPEN;
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    return error.message;
  }
}

export class ViewRuns {
  /** Later on, a run that is stale or half done must not keep a rebuilt model from the page. */
  private isFirstRead = true;

  constructor(
    private readonly flags: Flags,
    private readonly watched: WatchedFiles,
  ) {}

  async read(subject: Subject): Promise<PreloadedFile[]> {
    const { watched } = this;
    const { timings = [], run = [], against = [] } = this.flags;
    const runs = watched.distinct([...(subject.model ? [] : [subject.path]), ...run]);
    const [ofModels, references] = [runs.filter(isModelRun), against.filter(isReference)];
    const isOneForAll = watched.distinct(references).length === 1 && ofModels.length > 0;
    const isPaired = isOneForAll || references.length === ofModels.length;
    if (this.isFirstRead && runs.every((path) => statsOf(path)) && !isPaired)
      throw new UsageError(
        "--run with a probe's folder goes with --against: an .npz of activations, or another run. Give one for all the runs, or one for each. For a shader, give its counts or its log, not their folder",
      );
    for (const path of [...runs, ...against]) watched.watch(path);
    for (const path of timings) watched.watchFolders(path);
    const files: PreloadedFile[] = [];
    const add = async (path: string, read: () => Promise<PreloadedFile[]>): Promise<void> => {
      files.push(...(await read().catch((error) => this.fault(path, error))));
    };
    const timed = watched.distinct(timings);
    if (timed.length > 1 && arePartsOfOneRun(DISK, timed)) await add(timed[0], () => this.timings(timed, subject));
    else for (const path of timed) await add(path, () => this.timings([path], subject));
    for (const path of runs)
      await add(path, () => this.run(path, references[ofModels.indexOf(path)] ?? references[0], subject));
    for (const path of watched.distinct(against).filter((each) => !isReference(each)))
      await add(path, () => this.changesSince(path, subject));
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

  private async timings(paths: string[], { path: file, model }: Subject): Promise<PreloadedFile[]> {
    if (!model) throw new UsageError("--timings is for a module, not a probed program's folder");
    const read = await readTimings(paths, file, this.flags, (each) => this.watched.readText(each));
    // Later on, the page says itself that they no longer fit.
    const matches = this.isFirstRead ? readingsOf(model, read, readingOf(this.flags)).flat() : [];
    const doubt = doubtAboutAge(matches, read, modifiedAt(file));
    if (doubt) warn(`${paths.join(" ")}: ${doubt}`);
    const timings = {
      ...read,
      files: read.files.map((each) => ({ ...each, name: basename(each.name), data: allOf(each.data) })),
    };
    return [
      { name: paths.map((path) => this.watched.nameOf(path)).join(" + "), role: "timings", data: NO_DATA, timings },
    ];
  }

  private async run(path: string, reference: string, subject: Subject): Promise<PreloadedFile[]> {
    if (isModelRun(path)) return this.ofModel(path, reference, subject);
    if (isFolder(path)) return this.ofProgram(path);
    const bytes = await this.watched.readText(path);
    expectNoLoneArray(bytes, shownPath(path));
    const results = startsAsCounts(bytes) ? ({ kind: "counts", bytes } as const) : logReports(bytes);
    const doubt = this.isFirstRead && doubtAbout(results, subject.model?.modules ?? []);
    if (doubt) warn(`${shownPath(path)}: ${withFlagNames(doubt)}`);
    if (results.kind === "reports") return this.results(path, results);
    return [{ name: this.watched.nameOf(path), role: "counts", data: allOf(bytes) }];
  }

  private ofProgram(folder: string): PreloadedFile[] {
    const { files, results } = openProgram(manifestIn(folder), (name) => readWhole(join(folder, name)));
    const shaders = files.map(
      ({ name, label, bytes }): PreloadedFile => ({ name, role: "model", data: allOf(bytes), shader: label }),
    );
    return [...shaders, ...this.results(folder, results)];
  }

  private async ofModel(folder: string, reference: string, { hash }: Subject): Promise<PreloadedFile[]> {
    const errors = await withRun(folder, reference, scanOptions(this.flags), async (run, theirs) => {
      if (run.manifest.model !== (await hash())) throw new SpirvError("bad-run", ANOTHER_BUILD);
      return runErrors(run, theirs, this.watched.nameOf(reference));
    });
    return this.results(folder, errors);
  }

  private async changesSince(earlier: string, { path, hash }: Subject): Promise<PreloadedFile[]> {
    const onStoreFile = (each: string): unknown => this.watched.paths.add(each);
    const changes = await compareModels(earlier, path, {
      ...decodeOptions(this.flags),
      sidecar: this.flags.sidecars,
      onStoreFile,
    });
    return this.results(earlier, {
      kind: "changes",
      ...changes,
      against: this.watched.nameOf(earlier),
      model: await hash(),
    });
  }
}
