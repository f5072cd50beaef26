// Probes a folder of shaders, so that any of them can share a pipeline: all count in one buffer, at one binding.

import { dirname } from "node:path";
import { isSpirvError, messageAbout, SpirvError } from "../../core/base/errors.js";
import type { ShaderProbeOptions } from "../../jobs/probe/shader/add-probes.js";
import { chooseBinding } from "../../jobs/probe/shader/bindings.js";
import { type CountsBuffer, probeSharing } from "../../jobs/probe/shader/probe-shader.js";
import { probeWhatFits } from "../../jobs/probe/shader/what-fits.js";
import type { SpirvModule } from "../../model/module.js";
import { makeFolder, writeAtomically } from "../atomic-write.js";
import type { FileOptions } from "../decode-file.js";
import { readWhole } from "../disk.js";
import { stripJobs } from "../strip-many.js";
import { expectProbeOutput, openShader } from "./probe-shader-file.js";

export interface FolderProbe {
  /** A file that could not be probed is copied as it is, so that the folder can stand in for the original. */
  files: { file: string; output: string; reports: number; reason?: string }[];
  counts: CountsBuffer | null;
  features: string[];
}

async function orReason<T>(work: () => T | Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    return error.message;
  }
}

export async function probeFolder(
  paths: string[],
  folder: string,
  probes: ShaderProbeOptions,
  options: FileOptions,
): Promise<FolderProbe> {
  const jobs = stripJobs(paths, folder, { onWarning: probes.onWarning });
  if (jobs.length === 0) throw new SpirvError("cannot-probe", `there is no SPIR-V in ${paths.join(", ")}`);
  for (const { file, output } of jobs) expectProbeOutput(output, [file]);
  const opened: ({ module: SpirvModule; secrets: string[] } | string)[] = [];
  for (const { file } of jobs) opened.push(await orReason(() => openShader(file, options)));
  const modules = opened.flatMap((each) => (typeof each === "string" ? [] : each.module));
  const binding = probes.counts ? chooseBinding(modules, probes.binding) : undefined;

  const result: FolderProbe = { files: [], counts: null, features: [] };
  for (const [at, { file, output }] of jobs.entries()) {
    const shader = opened[at];
    const own = {
      ...probes,
      binding,
      onWarning: (message: string): unknown => probes.onWarning?.(messageAbout(file, message)),
    };
    const firstWord = (result.counts?.bytes ?? 0) / 4;
    const probed =
      typeof shader === "string"
        ? shader
        : await orReason(() => probeWhatFits(own, (fitting) => probeSharing(shader.module, fitting, firstWord)));
    const isProbed = typeof probed !== "string" && typeof shader !== "string";
    makeFolder(dirname(output));
    await writeAtomically(
      [{ path: output, chunks: [isProbed ? probed.bytes : readWhole(file)], secrets: isProbed ? shader.secrets : [] }],
      { madeFrom: file },
    );
    result.files.push(
      typeof probed === "string"
        ? { file, output, reports: 0, reason: probed }
        : { file, output, reports: probed.reports },
    );
    if (!isProbed) continue;
    result.counts = probed.counts ?? result.counts;
    result.features = [...new Set([...result.features, ...probed.features])];
  }
  return result;
}
