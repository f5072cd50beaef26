import { SpirvError } from "../../core/base/errors.js";
import { formatOf } from "../../core/containers/formats.js";
import type { ShaderProbeOptions } from "../../jobs/probe/shader/add-probes.js";
import { probeShader, type ShaderProbe } from "../../jobs/probe/shader/probe-shader.js";
import type { SpirvModule } from "../../model/module.js";
import { writeAtomically } from "../atomic-write.js";
import { decodeFile, type FileOptions } from "../decode-file.js";
import { expectApart } from "../same-file.js";
import { expectNoSidecarAt } from "../sidecar-guard.js";
import { startOf } from "../walk.js";

export function expectProbeOutput(output: string, inputs: string[]): void {
  expectNoSidecarAt(output);
  expectApart([output], inputs);
  const existing = startOf(output);
  if (existing.length > 0 && !formatOf(existing))
    throw new SpirvError(
      "cannot-write",
      `${output} exists and is not a module, so it may be a source: give another name`,
    );
}

const sidecarPaths = ({ sidecar }: FileOptions): string[] => (typeof sidecar === "string" ? [sidecar] : []);

/** With the files that its debug info came from. */
export async function openShader(
  input: string,
  options: FileOptions,
): Promise<{ module: SpirvModule; secrets: string[] }> {
  const secrets = sidecarPaths(options);
  const model = await decodeFile(input, { ...options, keepConstants: true, onStoreFile: (path) => secrets.push(path) });
  if (model.container !== "spv")
    throw new SpirvError("cannot-probe", `these probes are for a shader, not a .${model.container}: extract it first`);
  return { module: model.modules[0], secrets };
}

/** `probeShader`, on files. With a sidecar or a store, the output has the debug info in it, and is as private as that. */
export async function probeShaderFile(
  input: string,
  output: string,
  probes: ShaderProbeOptions,
  options: FileOptions = {},
): Promise<ShaderProbe> {
  expectProbeOutput(output, [input, ...sidecarPaths(options)]);
  const { module, secrets } = await openShader(input, options);
  const { bytes, ...probe } = probeShader(module, probes);
  await writeAtomically([{ path: output, chunks: [bytes], secrets }], { madeFrom: input, signal: options.signal });
  return probe;
}
