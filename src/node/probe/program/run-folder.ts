// The folder that keeps a probed program's results: program.json, and each shader with its counts. See docs/shader-probes.md.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SpirvError } from "../../../core/base/errors.js";
import type { CountedShader } from "../../../jobs/profile/counts-buffer.js";
import {
  filesListedIn,
  PROGRAM_MANIFEST,
  type ProgramManifest,
  parseProgramManifest,
} from "../../../jobs/program/manifest.js";
import { decodeSync } from "../../../model/decode/decode-sync.js";
import { makeFolder, writeAtomically } from "../../atomic-write.js";
import { readWhole } from "../../disk.js";

export const isProgramFolder = (folder: string): boolean => existsSync(join(folder, PROGRAM_MANIFEST));

export function manifestIn(folder: string): ProgramManifest {
  const path = join(folder, PROGRAM_MANIFEST);
  return parseProgramManifest(readWhole(path), path);
}

/** Before the program runs, so that no run is lost to a folder that cannot take it. */
export function prepareRunFolder(folder: string): void {
  makeFolder(folder);
  if (isProgramFolder(folder)) manifestIn(folder);
}

/** It replaces an earlier run, which stays whole until the new one is. The modules are as private as the `secrets` that they came from. */
export async function writeRunFolder(folder: string, files: Map<string, Uint8Array>, secrets: string[]): Promise<void> {
  const earlier = isProgramFolder(folder) ? filesListedIn(manifestIn(folder)) : [];
  await writeAtomically(Array.from(files, ([name, bytes]) => ({ path: join(folder, name), chunks: [bytes], secrets })));
  for (const name of earlier) if (!files.has(name)) rmSync(join(folder, name), { force: true });
}

/** The shaders that were counted, and how many of the program's were not. */
export function countsInFolder(folder: string): {
  shaders: CountedShader[];
  uncounted: number;
  invocation?: readonly number[];
} {
  const manifest = manifestIn(folder);
  const shaders = manifest.shaders.flatMap(({ module, counts }) =>
    counts === null
      ? []
      : { module: decodeSync(readWhole(join(folder, module))).modules[0], buffers: [readWhole(join(folder, counts))] },
  );
  if (shaders.length === 0)
    throw new SpirvError(
      "bad-run",
      `no shader in ${folder} was counted: that takes probe with the option "counts", and shaders that have lines`,
    );
  return {
    shaders,
    uncounted: manifest.shaders.length - shaders.length + manifest.unprobed.length,
    invocation: manifest.invocation,
  };
}
