// Reading. This entry point runs unchanged in Node, browsers and workers.
export type { ContainerKind } from "./containers/found.js";
export { type ErrorCode, SpirvError } from "./errors.js";
export type { ExecuTorchPart } from "./graph/executorch.js";
export { type NamePart, type ParsedName, parseName } from "./graph/names.js";
export type { TensorType } from "./graph/tensor-types.js";
export type {
  Graph,
  GraphConstant,
  GraphOutput,
  Layer,
  Operation,
  OperationInput,
  Port,
  Tensor,
} from "./graph/types.js";
export type { Bytes, RandomAccessSource, Source } from "./io/input.js";
export { DEFAULT_LIMITS, type Limits } from "./limits.js";
export { DebugInfoStream, type DebugInfoStreamOptions } from "./model/debug-info-stream.js";
export { decode, streamModules } from "./model/decode.js";
export { decodeSync } from "./model/decode-sync.js";
export type { Location } from "./model/location.js";
export { Model, type ModelJson } from "./model/model.js";
export { type ModuleJson, SpirvModule } from "./model/module.js";
export type { DecodeOptions, Progress, SyncOptions } from "./model/options.js";
export type { DebugRecord, RecordOperand } from "./model/raw-record.js";
export type { Diagnostic, DiagnosticCode } from "./module/diagnostics.js";
export type { Frame } from "./module/frames.js";
export type { EngineName } from "./scan/engine.js";
export type { SourceFile, Unit } from "./shader/sources.js";
export type { Member, SourceType } from "./shader/types.js";
export type { Piece, Variable } from "./shader/variables.js";
