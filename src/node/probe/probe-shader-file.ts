import { SpirvError } from "../../core/base/errors.js";
import { formatOf } from "../../core/containers/formats.js";
import { probeShader, type ShaderProbe, type ShaderProbeOptions } from "../../jobs/probe/shader/probe-shader.js";
import { writeAtomically } from "../atomic-write.js";
import { decodeFile, type FileOptions } from "../decode-file.js";
import { expectApart } from "../same-file.js";
import { expectNoSidecarAt } from "../sidecar-guard.js";
import { startOf } from "../walk.js";

/** `probeShader`, on files. With a sidecar or a store, the output has the debug info in it, and is as private as that. */
export async function probeShaderFile(
  input: string,
  output: string,
  probes: ShaderProbeOptions,
  options: FileOptions = {},
): Promise<ShaderProbe> {
  const secrets = typeof options.sidecar === "string" ? [options.sidecar] : [];
  expectNoSidecarAt(output);
  expectApart([output], [input, ...secrets]);
  const existing = startOf(output);
  if (existing.length > 0 && !formatOf(existing))
    throw new SpirvError(
      "cannot-write",
      `${output} exists and is not a module, so it may be a source: give another name`,
    );
  const model = await decodeFile(input, { ...options, keepConstants: true, onStoreFile: (path) => secrets.push(path) });
  if (model.container !== "spv")
    throw new SpirvError("cannot-probe", `these probes are for a shader, not a .${model.container}: extract it first`);
  const { bytes, ...probe } = probeShader(model.modules[0], probes);
  await writeAtomically([{ path: output, chunks: [bytes], secrets }], { madeFrom: input, signal: options.signal });
  return probe;
}
