import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SpirvError } from "../../base/errors.js";
import { readNpy } from "../../io/npy.js";
import { MANIFEST } from "../../probe/model/manifest.js";
import { type ModelProbe, type ModelProbeOptions, planProbe } from "../../probe/model/plan.js";
import { pipelineOf } from "../../profile/matching.js";
import { makeFolder, writeAtomically } from "../atomic-write.js";
import { decodeFile, type FileOptions } from "../decode-file.js";
import { chunksOf, withFile } from "../rewrite.js";
import { expectApart } from "../same-file.js";
import { isProbeFolder, manifestIn, readWhole } from "./folder.js";

/** Options for `probeModel`. */
export interface ProbeModelOptions
  extends ModelProbeOptions,
    Pick<FileOptions, "sidecar" | "store" | "build" | "engine" | "limits" | "signal" | "headers" | "timeout"> {
  /** The paths of the model's inputs, as .npy files. */
  input?: string[];
  /** Replace files in the folder that no earlier probe wrote. */
  force?: boolean;
}

function earlierFiles(folder: string, force?: boolean): string[] {
  try {
    const manifest = isProbeFolder(folder) ? manifestIn(folder) : undefined;
    if (!manifest) return [];
    const timings = readdirSync(folder).filter((name) => pipelineOf(name) !== undefined);
    return [MANIFEST, ...manifest.files, ...manifest.taps.map(({ result }) => result), ...timings];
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

/**
 * Writes a folder that Arm's scenario runner runs as it is: a `.vgf` or a `.pte`'s delegates, with their layers' results
 * as further outputs. An earlier probe's files there are deleted, so that its results cannot pass for this one's.
 */
export async function probeModel(model: string, folder: string, options: ProbeModelOptions = {}): Promise<ModelProbe> {
  const { input = [], sidecar, store, force, signal } = options;
  const arrays = input.map((name) => ({ name, ...readNpy(readWhole(name), name) }));
  return withFile(model, folder, options, async (file) => {
    const described = sidecar || store ? await decodeFile(model, options) : file.model;
    const { probe, files, results } = planProbe(file, described, arrays, options);
    const earlier = earlierFiles(folder, force);
    const names = [...new Set([...files.keys(), ...results, ...earlier])];
    const pathOf = (name: string): string => join(folder, name);
    expectApart(names.map(pathOf), [model, ...input, typeof sidecar === "string" ? sidecar : undefined]);
    const stranger = names.find((name) => !force && !earlier.includes(name) && existsSync(pathOf(name)));
    if (stranger) {
      const remedy = 'choose another folder, or replace it with the option "force"';
      throw new SpirvError("cannot-write", `${pathOf(stranger)} is not from an earlier probe: ${remedy}`);
    }
    makeFolder(folder);
    for (const name of names) if (!files.has(name)) rmSync(pathOf(name), { force: true });
    const outputs = Array.from(files, ([name, pieces]) => ({
      path: pathOf(name),
      chunks: chunksOf(file, pieces),
      replaceLink: true,
    }));
    await writeAtomically(outputs, { madeFrom: model, signal });
    return probe;
  });
}
