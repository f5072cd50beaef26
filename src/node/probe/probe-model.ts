import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasAscii } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { readNpy } from "../../core/io/npy.js";
import type { NamedArray } from "../../jobs/probe/model/inputs.js";
import { MANIFEST } from "../../jobs/probe/model/manifest.js";
import { type ModelProbe, type ModelProbeOptions, planProbe, type Recorded } from "../../jobs/probe/model/plan.js";
import { recordingIn } from "../../jobs/probe/model/recording.js";
import { isOfRunner, timingsAround } from "../../jobs/profile/folders.js";
import { sha256Of } from "../../symbols/store/format.js";
import { makeFolder, writeAtomically } from "../atomic-write.js";
import { decodeFile, type FileOptions } from "../decode-file.js";
import { DISK, readWhole } from "../disk.js";
import { guardOf, isPrivate, makeFolderPrivate } from "../file-access.js";
import { fileError } from "../files.js";
import { chunksOf, withFile } from "../rewrite.js";
import { expectApart, statsOf } from "../same-file.js";
import { startsAs } from "../walk.js";
import { withArchive } from "./archive.js";
import { isProbeFolder, manifestIn } from "./folder.js";

const hashOfTimings = (path: string): string => sha256Of(readWhole(path));

/** Options for `probeModel`. */
export interface ProbeModelOptions
  extends ModelProbeOptions,
    Pick<FileOptions, "sidecar" | "store" | "build" | "engine" | "limits" | "signal" | "headers" | "timeout"> {
  /** The paths of the model's inputs, as .npy files; or of one recorded reference, which has those of every delegate. */
  input?: string[];
  /** Replace files in the folder that no earlier probe wrote. */
  force?: boolean;
}

/** Null unless the inputs are one recorded reference. */
export async function recordedIn([path, other]: string[], options: ProbeModelOptions): Promise<Recorded | null> {
  if (path === undefined || other !== undefined || !startsAs(path, (start) => hasAscii(start, 0, "PK"))) return null;
  return withArchive(path, options, async (archive, name) => {
    const recording = await recordingIn(archive, name);
    if (!recording) return null;
    const delegates: NamedArray[][] = recording.delegates.map(() => []);
    for (const [call, inputs] of delegates.entries())
      for (let key = `delegate/${call}/0`; archive.keys.includes(key); key = `delegate/${call}/${inputs.length}`)
        inputs.push({ name: `"${key}" in ${name}`, ...(await archive.read(key)) });
    return { recording, delegates };
  });
}

/** What an earlier probe and its run left in the folder. */
function earlierFiles(folder: string, force?: boolean): string[] {
  try {
    if (!isProbeFolder(folder)) return [];
    const { files, taps, earlierTimings = [] } = manifestIn(folder);
    const isOfItsRun = (name: string): boolean =>
      isOfRunner(name) && !earlierTimings.includes(hashOfTimings(join(folder, name)));
    return [MANIFEST, ...files, ...taps.map(({ result }) => result), ...readdirSync(folder).filter(isOfItsRun)];
  } catch (error) {
    if (force) return [];
    throw new SpirvError(
      "cannot-write",
      `${folder} has a probe.json that cannot be read: give the option "force"`,
      undefined,
      { cause: error },
    );
  }
}

/** The run names its results for their layers, and lets everyone read them, so it is the folder that must be private. */
function hideAs(folder: string, secrets: string[], input: string): void {
  const guards = [...secrets.map((secret) => guardOf(secret, folder) ?? null), statsOf(input)];
  const [own, model] = [statsOf(folder), guards.find(isPrivate)];
  if (!own || !model || !(own.mode & 0o005n)) return;
  if (isProbeFolder(folder) || readdirSync(folder).length === 0) makeFolderPrivate(folder, model);
  else {
    const fault = `the model or its debug info is private, but everyone can read ${folder}, which holds other files`;
    throw new SpirvError("cannot-write", `${fault}: give the probe a folder of its own`);
  }
}

/**
 * Writes a folder that Arm's scenario runner runs as it is: a `.vgf` or a `.pte`'s delegates, with their layers' results
 * as further outputs. An earlier probe's files there are deleted, so that its results cannot pass for this one's.
 */
export async function probeModel(model: string, folder: string, options: ProbeModelOptions = {}): Promise<ModelProbe> {
  const { input = [], sidecar, store, force, signal } = options;
  const arrays =
    (await recordedIn(input, options)) ?? input.map((name) => ({ name, ...readNpy(readWhole(name), name) }));
  return withFile(model, folder, options, async (file) => {
    const secrets = typeof sidecar === "string" ? [sidecar] : [];
    const onStoreFile = (path: string): number => secrets.push(path);
    const described = sidecar || store ? await decodeFile(model, { ...options, onStoreFile }) : file.model;
    const earlier = earlierFiles(folder, force);
    const pathOf = (name: string): string => join(folder, name);
    const othersTimings = timingsAround(DISK, folder).filter((path) => !earlier.map(pathOf).includes(path));
    const { probe, files, results } = planProbe(file, described, arrays, options, othersTimings.map(hashOfTimings));
    const names = [...new Set([...files.keys(), ...results, ...earlier])];
    expectApart(names.map(pathOf), [model, ...input, ...secrets]);
    const stranger = names.find((name) => !force && !earlier.includes(name) && existsSync(pathOf(name)));
    if (stranger) {
      const remedy = 'choose another folder, or replace it with the option "force"';
      throw new SpirvError("cannot-write", `${pathOf(stranger)} is not from an earlier probe: ${remedy}`);
    }
    makeFolder(folder);
    try {
      hideAs(folder, secrets, model);
      for (const name of names) if (!files.has(name)) rmSync(pathOf(name), { force: true });
    } catch (cause) {
      throw fileError("write", folder, cause);
    }
    const outputs = Array.from(files, ([name, pieces]) => ({
      path: pathOf(name),
      chunks: chunksOf(file, pieces),
      replaceLink: true,
      secrets,
    }));
    await writeAtomically(outputs, { madeFrom: model, signal });
    return probe;
  });
}
