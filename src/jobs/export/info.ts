import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { producerName } from "../../core/grammar/producers.js";
import type { GraphOutline } from "../../core/graph/types.js";
import { hasLayers, hasLines } from "../../model/debug-info.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import type { Segment, TableEntry } from "../../model/segments.js";
import { moduleTable, segmentsOf } from "../../model/segments.js";
import { graphOutlines, hashesOf, hasSourceText } from "../../model/summaries.js";
import type { ModuleHashes } from "../../symbols/sidecar/module-hashes.js";
import { debugInfoAdvice, noModulesAdvice } from "../text/advice.js";
import { type PlacedStep, placedSteps } from "./steps.js";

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
  steps?: PlacedStep[] | null;
  /** How to get SPIR-V, where there is none. */
  advice: string | null;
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
    ...(container === "pte" && { steps: placedSteps(model) }),
    advice,
  };
}
