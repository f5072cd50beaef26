import { producerName } from "../grammar/producers.js";
import { setNamed } from "../grammar/sets.js";
import type { Port } from "../graph/types.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { Tag } from "../scan/protocol.js";
import { Debug } from "../shader/records.js";

export type DebugInfoKind = "layers" | "units" | "lines" | "scopes" | "variables" | "source text" | "names";

export interface ModuleInfo
  extends Pick<
    SpirvModule,
    | "index"
    | "name"
    | "offset"
    | "byteLength"
    | "bound"
    | "version"
    | "partial"
    | "debugSets"
    | "buildIdentifier"
    | "storagePath"
    | "units"
  > {
  /** The tool that the header names. */
  producer: string | null;
  instructions: number;
  graphs: {
    id: number;
    entryPoints: string[];
    names: string[];
    operations: number;
    layers: number;
    inputs: Port[];
    outputs: Port[];
  }[];
  /** Which debug info is present. "names" is OpName. */
  debugInfo: DebugInfoKind[];
  /** How to get debug info, where it is missing. */
  advice: string | null;
}

export interface FileInfo extends Pick<Model, "container" | "partial"> {
  modules: ModuleInfo[];
  /** How to get SPIR-V, where there is none. */
  advice: string | null;
}

const EXECUTORCH_ADVICE =
  'export again with ExecuTorch 1.5.1 or later, giving the VgfCompileSpec compiler_flags=["--emit-debug-info"], dump_debug_info(DebugMode.TOSA) and dump_intermediate_artifacts_to(FOLDER)';
const CONVERTER_ADVICE =
  "run model-converter 0.10 or later with --emit-debug-info, or add names with: spirv-debuginfo annotate";
const FRONT_END_ADVICE =
  "the converter's input had no locations. For TFLite, run tosa-converter-for-tflite with --emit-debug-info; for ExecuTorch, call dump_debug_info(DebugMode.TOSA)";
const SHADER_ADVICE =
  "compile with glslang -gVS, slangc -g2, naga -g or clang -g; for a stripped file, pass its --sidecar";
const TWIN_ADVICE =
  "its debug info was split off: open the .dbg.spv that has the same build identifier, whose ids are the same";

/** The converter writes a record for an operator with no location too, with the empty name. */
function hasLayers({ resolver: { code, names } }: SpirvModule): boolean {
  return code.rowsTagged(Tag.DebugOperation).some((record) => names.ofRecord(record)?.raw);
}

function kindsPresent(module: SpirvModule): DebugInfoKind[] {
  const { resolver } = module;
  const { code } = resolver;
  const has = (...tags: number[]): boolean => tags.some((tag) => code.tags.includes(tag));
  const sources = has(Tag.Source, Debug.Source) ? resolver.shader.sources : null;
  const present: [DebugInfoKind, boolean][] = [
    ["layers", hasLayers(module) || code.rowsTagged(Tag.DebugTensor).some((row) => resolver.names.ofRecord(row)?.raw)],
    ["units", has(Debug.CompilationUnit)],
    ["lines", has(Tag.Line, Debug.Line)],
    ["scopes", has(Debug.Scope)],
    ["variables", has(Debug.LocalVariable, Debug.GlobalVariable)],
    ["source text", !!sources && [...sources.declarations.keys()].some((file) => sources.text(file))],
    ["names", code.has(Tag.Name)],
  ];
  return present.filter(([, isPresent]) => isPresent).map(([kind]) => kind);
}

/** Says what a module lacks and how to get it; null if it has layer names or lines. */
export function debugInfoAdvice(module: SpirvModule, container: Model["container"]): string | null {
  const { code } = module.resolver;
  const hasLines = code.has(Tag.Line) || code.tags.includes(Debug.Line);
  // OpLine cannot appear in a graph, so in a module of graphs it describes no operator.
  if (hasLayers(module) || (hasLines && (code.has(Tag.Function) || !code.has(Tag.Graph)))) return null;
  const draft = module.debugSets.find((name) => setNamed(name).kind === "draft");
  const graphAdvice = container === "pte" ? EXECUTORCH_ADVICE : CONVERTER_ADVICE;
  if (draft) return `${draft} is an earlier draft, which is not read: with a current converter, ${graphAdvice}`;
  if (module.partial) return "no debug info arrived before the module was cut short";
  if (code.tags.includes(Tag.DebugOperation))
    return `its layer names are all empty: ${container === "pte" ? EXECUTORCH_ADVICE : FRONT_END_ADVICE}`;
  if (code.has(Tag.Graph)) return `no debug info names its layers: ${graphAdvice}`;
  if (module.buildIdentifier !== null) return TWIN_ADVICE;
  return `${module.debugSets.length > 0 ? "its debug info has no lines" : "no debug info"}: ${SHADER_ADVICE}`;
}

export function noModulesAdvice({ container, partial }: Model): string {
  if (partial) return "no SPIR-V arrived before the file was cut short";
  return container === "pte"
    ? "no SPIR-V: no delegate holds a VGF with code. Lower the model with ExecuTorch's VgfPartitioner to get some"
    : "no SPIR-V: its modules are placeholders or shader source. Run the model converter on a TOSA model to get some";
}

function moduleInfo(module: SpirvModule, container: Model["container"]): ModuleInfo {
  const { index, name, offset, byteLength, bound, version, partial, debugSets, buildIdentifier, storagePath, units } =
    module;
  const { code } = module.resolver;
  return {
    index,
    name,
    offset,
    byteLength,
    bound,
    version,
    partial,
    debugSets,
    buildIdentifier,
    storagePath,
    units,
    producer: producerName(module.generator),
    instructions: code.data.stripped?.rows.length ?? code.count,
    graphs: module.graphs.map(({ id, entryPoints, names, operations, layers, inputs, outputs }) => ({
      id,
      entryPoints,
      names,
      inputs,
      outputs,
      operations: operations.length,
      layers: layers.length,
    })),
    debugInfo: kindsPresent(module),
    advice: debugInfoAdvice(module, container),
  };
}

/** What a file holds, and what it lacks. */
export function info(model: Model, modules: SpirvModule[] = model.modules): FileInfo {
  const { container, partial } = model;
  const advice = model.modules.length === 0 ? noModulesAdvice(model) : null;
  return { container, partial, modules: modules.map((module) => moduleInfo(module, container)), advice };
}
