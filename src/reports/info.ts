import { Op } from "../grammar/op.generated.js";
import { producerName } from "../grammar/producers.js";
import { GraphWord, setNamed } from "../grammar/sets.js";
import type { GraphOutline, InstructionTable, Model, Segment, SpirvModule, TableEntry } from "../index.js";
import { graphOutlines, hashesOf, hasSourceText, type ModuleHashes, moduleTable, segmentsOf } from "../index.js";

/** A kind of debug info that a module may have. */
export type DebugInfoKind = "layers" | "units" | "lines" | "scopes" | "variables" | "source text" | "names";

/** What a module holds, and what it lacks. */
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
    | "debugId"
    | "buildIdentifier"
    | "storagePath"
    | "units"
  > {
  /** Its place in its VGF's module table, which is the index that `vgf_dump` uses; null for a bare module. */
  tableIndex: number | null;
  /** In an ExecuTorch program, the method that runs it. */
  method: string | null;
  /** Which of that method's delegates it is in. */
  delegate: number | null;
  /** Null unless it is whole, and was decoded with the option `hashes` or `store`. */
  hashes: ModuleHashes | null;
  /** The tool that the header names. */
  producer: string | null;
  /** How many the file's module has. */
  instructions: number;
  /** Its ML graphs, in brief. */
  graphs: Omit<GraphOutline, "namedOperations">[];
  /** Which debug info is present. "names" is OpName. */
  debugInfo: DebugInfoKind[];
  /** How to get debug info, where it is missing. */
  advice: string | null;
}

/** What `info --json` prints. */
export interface FileInfo extends Pick<Model, "container" | "partial"> {
  /** In table order. */
  modules: ModuleInfo[];
  /** The other entries of the module tables: GLSL, HLSL and placeholders. */
  otherModules: Omit<TableEntry, "text">[];
  /** What the model runs, in order. */
  segments: Omit<Segment, "text">[];
  /** Only for a `.pte`: its CPU operators and delegates, in run order. */
  steps?: Model["steps"];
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
  "compile with dxc -fspv-debug=vulkan-with-source, glslc -g, glslang -gVS, slangc -g2, naga -g or clang -g; for a stripped file, pass its --sidecar or --store";
const STRIPPED_ADVICE =
  "no debug info, since it was stripped: pass its --sidecar or --store, which is the one that it was first stripped into";
const TWIN_ADVICE = "its debug info was split off: pass the .dbg.spv that has the same build identifier as --sidecar";

/** The converter writes a record for an operator with no location too, with the empty name. */
function hasLayers({ code }: SpirvModule): boolean {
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

function hasLines({ code }: SpirvModule): boolean {
  return code.hasRecord("shader", "DebugLine") || code.rowsWith(Op.Line).length > 0;
}

function kindsPresent(module: SpirvModule): DebugInfoKind[] {
  const { code } = module;
  const has = (name: string): boolean => code.hasRecord("shader", name);
  const namesOnlyTensors = !code.hasRecord("graph", "DebugOperation") && code.hasRecord("graph", "DebugTensor");
  const present: [DebugInfoKind, boolean][] = [
    ["layers", hasLayers(module) || namesOnlyTensors],
    ["units", has("DebugCompilationUnit")],
    ["lines", hasLines(module)],
    ["scopes", has("DebugScope")],
    ["variables", has("DebugLocalVariable") || has("DebugGlobalVariable")],
    ["source text", hasSourceText(module)],
    ["names", code.rowsWith(Op.Name).length > 0],
  ];
  return present.filter(([, isPresent]) => isPresent).map(([kind]) => kind);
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

function shippedCount(code: InstructionTable): number {
  let count = 0;
  for (let row = 0; row < code.count; row++) if (!code.isRestored(row)) count++;
  return count;
}

function moduleInfo(module: SpirvModule, container: Model["container"], entry?: TableEntry): ModuleInfo {
  const { index, name, offset, byteLength, bound, version, partial, debugSets, buildIdentifier, storagePath, units } =
    module;
  const { code } = module;
  return {
    index,
    name,
    offset,
    byteLength,
    bound,
    version,
    partial,
    debugSets,
    debugId: module.debugId,
    buildIdentifier,
    storagePath,
    units,
    tableIndex: entry?.tableIndex ?? null,
    method: entry?.method ?? null,
    delegate: entry?.delegate ?? null,
    hashes: hashesOf(module),
    producer: producerName(module.generator),
    instructions: shippedCount(code),
    graphs: graphOutlines(module).map(({ namedOperations: _, ...outline }) => outline),
    debugInfo: kindsPresent(module),
    advice: debugInfoAdvice(module, container),
  };
}

/** What a file holds, and what it lacks. */
export function info(model: Model, modules: SpirvModule[] = model.modules): FileInfo {
  const { container, partial } = model;
  const advice = model.modules.length === 0 ? noModulesAdvice(model) : null;
  const table = moduleTable(model);
  const entries = new Map(table.map((entry) => [entry.module, entry]));
  return {
    container,
    partial,
    modules: modules.map((module) => moduleInfo(module, container, entries.get(module.index))),
    otherModules: table.filter(({ module }) => module === null).map(({ text: _, ...entry }) => entry),
    segments: segmentsOf(model).map(({ text: _, ...segment }) => segment),
    ...(container === "pte" && { steps: model.steps }),
    advice,
  };
}
