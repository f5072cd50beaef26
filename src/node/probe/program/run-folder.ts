// The folder that keeps a probed program's results: program.json, and each shader with its counts. See docs/shader-probes.md.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decodeUtf8 } from "../../../core/base/bytes.js";
import { SpirvError } from "../../../core/base/errors.js";
import type { CountedShader } from "../../../jobs/profile/counts-buffer.js";
import { decodeSync } from "../../../model/decode/decode-sync.js";
import { sha256Of } from "../../../symbols/store/format.js";
import { makeFolder, type Output, writeAtomically } from "../../atomic-write.js";
import { readWhole } from "../folder.js";
import type { ProgramRun } from "./run.js";

const MANIFEST = "program.json";
const FORMAT = "spirv-debuginfo program";
const VERSION = 1;
const OWN_FILE = /^[\da-f]{8}(-[\da-f]{8})?\.(spv|bin)$/;

interface Manifest {
  shaders: { label: string; module: string; counts: string | null }[];
  unprobed: unknown[];
  invocation?: readonly number[];
}

export const isProgramFolder = (folder: string): boolean => existsSync(join(folder, MANIFEST));

function manifestIn(folder: string): Manifest {
  const path = join(folder, MANIFEST);
  const text = decodeUtf8(readWhole(path));
  let fault = "is damaged, or is not one that probe wrote";
  try {
    const manifest = JSON.parse(text.trim());
    const isSound = ({ module, counts }: Manifest["shaders"][number]): boolean =>
      OWN_FILE.test(module) && OWN_FILE.test(counts ?? module);
    if (manifest.format === FORMAT && manifest.version > VERSION) fault = "is from a later release";
    else if (manifest.format === FORMAT && manifest.shaders.every(isSound) && Array.isArray(manifest.unprobed))
      return manifest;
  } catch {
    // Text that is not JSON, and JSON that lacks a list, get the same message.
  }
  throw new SpirvError("bad-run", `${path} ${fault}`, 0);
}

const filesOf = ({ shaders }: Manifest): string[] =>
  shaders.flatMap(({ module, counts }) => [module, counts ?? []].flat());

/** Before the program runs, so that no run is lost to a folder that cannot take it. */
export function prepareRunFolder(folder: string): void {
  makeFolder(folder);
  if (isProgramFolder(folder)) manifestIn(folder);
}

/** It replaces an earlier run, which stays whole until the new one is. The modules are as private as the `secrets` that they came from. */
export async function writeRunFolder(
  folder: string,
  run: ProgramRun,
  secrets: string[],
  invocation?: readonly number[],
): Promise<void> {
  const earlier = isProgramFolder(folder) ? filesOf(manifestIn(folder)) : [];
  const outputs: Output[] = [];
  const add = (name: string, bytes: Uint8Array): string => {
    outputs.push({ path: join(folder, name), chunks: [bytes], secrets });
    return name;
  };
  const shaders = run.shaders.map(({ tag, bytes, module: _, counts, ...rest }) => ({
    ...rest,
    module: add(`${tag}.spv`, bytes),
    counts: counts && add(`${tag}-${sha256Of(counts).slice(0, 8)}.bin`, counts),
  }));
  const manifest = { format: FORMAT, version: VERSION, ...run, invocation, shaders };
  add(MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 1)}\n`));
  await writeAtomically(outputs);
  const kept = new Set(filesOf(manifest));
  for (const name of earlier) if (!kept.has(name)) rmSync(join(folder, name), { force: true });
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
