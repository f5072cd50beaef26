// What a file lacks, and how to get it.
import { Op } from "../../core/grammar/op.generated.js";
import { GraphWord, setNamed } from "../../core/grammar/sets.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";

const EXECUTORCH_ADVICE =
  'export again with ExecuTorch 1.5.1 or later, giving the VgfCompileSpec compiler_flags=["--emit-debug-info"], dump_debug_info(DebugMode.TOSA) and dump_intermediate_artifacts_to(FOLDER)';
const CONVERTER_ADVICE =
  "run model-converter 0.10 or later with --emit-debug-info, or add names with: spirv-debuginfo annotate";
const FRONT_END_ADVICE =
  "the converter's input had no locations. For TFLite, run tosa-converter-for-tflite with --emit-debug-info; for ExecuTorch, call dump_debug_info(DebugMode.TOSA)";
const SHADER_ADVICE =
  "compile with dxc -fspv-debug=vulkan-with-source, glslc -g, glslang -gVS, slangc -g2, naga -g or clang -g; for a stripped file, pass its --sidecar or --store";
const STRIPPED_ADVICE =
  "no debug info, since it was stripped: pass its --sidecar or --store, which is the one that it was first stripped into";
const TWIN_ADVICE = "its debug info was split off: pass the .dbg.spv that has the same build identifier as --sidecar";

/** The converter writes a record for an operator with no location too, with the empty name. */
export function hasLayers({ code }: SpirvModule): boolean {
  const isNamed = (row: number): boolean =>
    code.isDebug(row) &&
    code.opName(row) === "DebugOperation" &&
    setNamed(code.setName(row) ?? "").kind === "graph" &&
    !!code.string(code.word(row, GraphWord.Name));
  // The records come last.
  let row = code.hasRecord("graph", "DebugOperation") ? code.count - 1 : -1;
  while (row >= 0 && !isNamed(row)) row--;
  return row >= 0;
}

export function hasLines({ code }: SpirvModule): boolean {
  return code.hasRecord("shader", "DebugLine") || code.rowsWith(Op.Line).length > 0;
}

/** Says what a module lacks and how to get it; null if it has layer names or lines. */
export function debugInfoAdvice(module: SpirvModule, container: Model["container"]): string | null {
  const { code } = module;
  const isGraphs = code.bodies.length > 0 && code.bodies.every(({ kind }) => kind === "graph");
  // OpLine cannot appear in a graph, so in a module of graphs it describes no operator.
  if (hasLayers(module) || (!isGraphs && hasLines(module))) return null;
  if (module.debugId !== null && module.debugSets.length === 0 && code.rowsWith(Op.Name).length === 0)
    return STRIPPED_ADVICE;
  const draft = module.debugSets.find((name) => setNamed(name).kind === "draft");
  const graphAdvice = container === "pte" ? EXECUTORCH_ADVICE : CONVERTER_ADVICE;
  if (draft) return `${draft} is an earlier draft, which is not read: with a current converter, ${graphAdvice}`;
  if (module.partial) return "no debug info arrived before the module was cut short";
  if (code.hasRecord("graph", "DebugOperation"))
    return `its layer names are all empty: ${container === "pte" ? EXECUTORCH_ADVICE : FRONT_END_ADVICE}`;
  if (isGraphs) return `no debug info names its layers: ${graphAdvice}`;
  if (module.buildIdentifier !== null) return TWIN_ADVICE;
  return `${module.debugSets.length > 0 ? "its debug info has no lines" : "no debug info"}: ${SHADER_ADVICE}`;
}

export function noModulesAdvice({ container, partial }: Model): string {
  if (partial) return "no SPIR-V arrived before the file was cut short";
  return container === "pte"
    ? "no SPIR-V: no delegate holds a VGF with code. Lower the model with ExecuTorch's VgfPartitioner to get some"
    : "no SPIR-V: its modules are placeholders or shader source. The model converter writes SPIR-V for the standard TOSA operators";
}
