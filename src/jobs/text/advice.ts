// What a file lacks, and how to get it.

import { Op } from "../../core/grammar/op.generated.js";
import { setNamed } from "../../core/grammar/sets.js";
import { hasLocations, isOfGraphs } from "../../model/debug-info.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";

const EXECUTORCH_ADVICE =
  'export again with ExecuTorch 1.5.1 or later, giving the VgfCompileSpec compiler_flags=["--emit-debug-info"], dump_debug_info(DebugMode.TOSA) and dump_intermediate_artifacts_to(FOLDER)';
const CONVERTER_ADVICE =
  "run model-converter 0.10 or later with --emit-debug-info, or add names with: spirv-debuginfo annotate";
const FRONT_END_ADVICE =
  "the converter's input had no locations. For TFLite, run tosa-converter-for-tflite with --emit-debug-info; for ExecuTorch, call dump_debug_info(DebugMode.TOSA)";
const SHADER_ADVICE =
  "compile with dxc -fspv-debug=vulkan-with-source, glslc -g, glslang -gVS, slangc -g2, naga -g or clang -g";

/** Says what a module lacks and how to get it; null if it has layer names or lines. `give` says how a sidecar is given. */
export function debugInfoAdvice(
  module: SpirvModule,
  container: Model["container"],
  give = "pass its --sidecar or --store",
): string | null {
  const { code } = module;
  if (hasLocations(module)) return null;
  if (module.debugId !== null && module.debugSets.length === 0 && code.rowsWith(Op.Name).length === 0)
    return `no debug info, since it was stripped: ${give}`;
  const draft = module.debugSets.find((name) => setNamed(name).kind === "draft");
  const graphAdvice = container === "pte" ? EXECUTORCH_ADVICE : CONVERTER_ADVICE;
  if (draft) return `${draft} is an earlier draft, which is not read: with a current converter, ${graphAdvice}`;
  if (module.partial) return "no debug info arrived before the module was cut short";
  if (code.hasRecord("graph", "DebugOperation"))
    return `its layer names are all empty: ${container === "pte" ? EXECUTORCH_ADVICE : FRONT_END_ADVICE}`;
  if (isOfGraphs(module)) return `no debug info names its layers: ${graphAdvice}`;
  if (module.buildIdentifier !== null)
    return `its debug info was split off into the .dbg.spv that has the same build identifier: ${give}`;
  return `${module.debugSets.length > 0 ? "its debug info has no lines" : "no debug info"}: ${SHADER_ADVICE}; for a stripped file, ${give}`;
}

export function noModulesAdvice({ container, partial }: Model): string {
  if (partial) return "no SPIR-V arrived before the file was cut short";
  return container === "pte"
    ? "no SPIR-V: no delegate holds a VGF with code. Lower the model with ExecuTorch's VgfPartitioner to get some"
    : "no SPIR-V: its modules are placeholders or shader source. The model converter writes SPIR-V for the standard TOSA operators";
}
