// Whether the timings in a probe's folder are of that probe. The runner's files do not say what they timed.
import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { shownPath } from "../../core/base/addresses.js";
import { cached } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { DEFAULT_LIMITS } from "../../core/base/limits.js";
import type { HttpOptions } from "../../core/io/http.js";
import { MANIFEST, type Manifest } from "../../jobs/probe/model/manifest.js";
import { modelHash } from "../../jobs/probe/model/model-hash.js";
import { pipelineOf } from "../../jobs/profile/matching.js";
import { sha256Of } from "../../symbols/store/format.js";
import { addressOf, withSource } from "../files.js";
import { isSameFile, modifiedAt } from "../same-file.js";
import { seekable } from "../seekable.js";
import { isFolder } from "../walk.js";
import { isProbeFolder, manifestIn, readWhole } from "./folder.js";

/** Copying a folder gives its files new times, in any order. */
const COPYING_MS = 60_000;

export const isOfRunner = (name: string): boolean => pipelineOf(name) !== undefined;
export const probeAround = (folder: string): string | undefined =>
  [folder, dirname(resolve(folder))].find(isProbeFolder);
export const hashOfTimings = (path: string): string => sha256Of(readWhole(path));

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The runner's files that would be taken for those of a probe in this folder. */
export function timingsAround(folder: string): string[] {
  const inner = pathsIn(folder).filter((path) => isFolder(path) && !isProbeFolder(path));
  return [folder, ...inner].flatMap(pathsIn).filter((path) => isOfRunner(basename(path)));
}

function isEarlier(path: string, home: string, { earlierTimings = [] }: Manifest): boolean {
  const age = (modifiedAt(join(home, MANIFEST)) ?? 0) - (modifiedAt(path) ?? Infinity);
  return age > COPYING_MS || earlierTimings.includes(hashOfTimings(path));
}

/** Refuses timings that lie in a probe's folder, but are older than it, or are of another model. */
export class TimingsCheck {
  private readonly manifests = new Map<string, Manifest>();
  private hash?: Promise<string>;

  constructor(
    private readonly model: string,
    private readonly http: HttpOptions,
  ) {}

  async expectOfModel(path: string): Promise<void> {
    const home = isOfRunner(basename(path)) ? probeAround(dirname(path)) : undefined;
    if (home === undefined) return;
    const manifest = cached(this.manifests, home, manifestIn);
    if (isEarlier(path, home, manifest))
      throw new SpirvError("timings-mismatch", `${path} is older than the probe in ${home}: run its scenario again`);
    const isProbesOwn = manifest.files.some((name) => isSameFile(join(home, name), this.model));
    if (isProbesOwn || (await this.modelHash(home)) === manifest.model) return;
    const fault = `${home} is a probe of another model or build than ${shownPath(this.model)}`;
    throw new SpirvError("timings-mismatch", `${fault}: give the file that was probed, or probe this one and run that`);
  }

  private modelHash(home: string): Promise<string> {
    const { model, http } = this;
    if (!addressOf(model) && modifiedAt(model) === undefined)
      throw new SpirvError("timings-mismatch", `${home} can be matched only to a model that is a file or an address`);
    this.hash ??= withSource(
      model,
      false,
      async (source) => modelHash(await seekable(source, DEFAULT_LIMITS, {})),
      http,
    );
    return this.hash;
  }
}
