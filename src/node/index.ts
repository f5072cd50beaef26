/**
 * Reading and writing files, in Node.
 * @module spirv-debuginfo/node
 */

export type { LayerChange, ModelComparison } from "../jobs/compare/compare-models.js";
export type { ComparedLayer, LayerLoss, RunComparison } from "../jobs/compare/comparison.js";
export type { ProbedLayer, Suspect } from "../jobs/probe/model/manifest.js";
export type { ModelProbe } from "../jobs/probe/model/plan.js";
export type { BuildRemoval, StoreRepair } from "../jobs/store/repair.js";
export { decodeFile, type FileOptions } from "./decode-file.js";
export { type Extracted, extractFile } from "./extract-file.js";
export { type CompareModelsOptions, compareModels, compareRun } from "./probe/compare.js";
export { type ProbeModelOptions, probeModel } from "./probe/probe-model.js";
export { probeShaderFile } from "./probe/probe-shader-file.js";
export type { WriteFileOptions } from "./rewrite.js";
export { type ShaderFileOptions, shadersUnder } from "./shader-files.js";
export { type SourceOptions, sourcesUnder, writeSources } from "./source-files.js";
export { addToStore, type StoreAddOptions } from "./store/add.js";
export { openStoreAt } from "./store/open.js";
export { removeBuild, repairStore } from "./store/tidy.js";
export type { WaitOptions } from "./store/turns.js";
export { type StripFileOptions, type StripResult, stripFile } from "./strip-file.js";
export { type StripFilesOptions, type StrippedFile, stripFiles } from "./strip-many.js";
export { type UnstripFileOptions, unstripFile } from "./unstrip-file.js";
export { addUnitsToFile, annotateFile, embedSourcesInFile } from "./write-files.js";
