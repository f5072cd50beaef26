/**
 * Decoding and queries, in Node, browsers and workers.
 * @module spirv-debuginfo
 */

export { type ErrorCode, SpirvError } from "../base/errors.js";
export type { Frame } from "../base/frames.js";
export type { LazyList } from "../base/lazy-list.js";
export { DEFAULT_LIMITS, type Limits } from "../base/limits.js";
export type { Diagnostic, DiagnosticCode } from "../check/checker.js";
export type { Body, DebugSetKind, InstructionTable } from "../code/table.js";
export type { ContainerKind, Delegate, Step } from "../containers/found.js";
export { DebugInfoStream, type DebugInfoStreamOptions } from "../decode/debug-info-stream.js";
export { decode, streamModules } from "../decode/decode.js";
export { decodeSync } from "../decode/decode-sync.js";
export type { DebugInfoFinder, DecodeOptions, Progress, Store, SyncOptions } from "../decode/options.js";
export { type InstructionQuery, type LineQuery, type NameQuery, parseQuery, type Query } from "../find/query.js";
export type { AttributeScalar, Attributes } from "../graph/attributes.js";
export type { ExecuTorchPart } from "../graph/executorch.js";
export type { ListedGraph } from "../graph/graphs.js";
export { type NamePart, type ParsedName, parseName } from "../graph/names.js";
export type { OperatorCosts } from "../graph/operator-costs.js";
export type { TensorType, TensorValue } from "../graph/tensor-types.js";
export type {
  Graph,
  GraphConstant,
  GraphOutline,
  GraphOutput,
  Layer,
  Operation,
  OperationInput,
  Port,
  Tensor,
} from "../graph/types.js";
export type { HeaderList, HeaderPicker } from "../io/headers.js";
export type { HttpOptions } from "../io/http.js";
export type { Bytes, RandomAccessSource, Source } from "../io/input.js";
export { accessAt, currentVariables, findBinding } from "../model/accesses.js";
export { type CodeRuns, codeRuns, type Extent } from "../model/code-runs.js";
export {
  forEachPlace,
  type LocationColumns,
  listGraphs,
  listLocations,
  listVariables,
  lookupMany,
} from "../model/lists.js";
export type { Location } from "../model/location.js";
export { Model, type ModelJson } from "../model/model.js";
export { type FindOptions, type ModuleJson, SpirvModule } from "../model/module.js";
export { attributesOf, operatorCosts } from "../model/operators.js";
export type { DebugRecord, RecordOperand } from "../model/raw-record.js";
export { findableLines, findableNames, search } from "../model/search.js";
export {
  delegatesOf,
  moduleTable,
  type Segment,
  type SegmentPort,
  segmentsOf,
  type TableEntry,
  type Vgf,
  vgfsOf,
} from "../model/segments.js";
export {
  countLines,
  countOperators,
  countVariables,
  graphOutlines,
  hashesOf,
  hasSourceText,
  type LineCounts,
  type OperatorCounts,
  tensorValue,
  type VariableCounts,
} from "../model/summaries.js";
export { type ListedWeight, listWeights, type Weight, weightsOf } from "../model/weights.js";
export type { EngineName } from "../scan/kernel.js";
export type { Access } from "../shader/accesses.js";
export type { Line } from "../shader/lines.js";
export type { LexicalScope } from "../shader/scopes.js";
export type { SourceFile, Unit } from "../shader/sources.js";
export type { Member, SourceType } from "../shader/types.js";
export type { Piece, Variable, VariableInScope } from "../shader/variable.js";
export type { ModuleHashes } from "../sidecar/module-hashes.js";
export type { StoreEntry } from "../store/entry.js";
export type { StoreFiles } from "../store/files.js";
export type { StoredModule } from "../store/objects.js";
export type { StoreOptions } from "../store/over-http.js";
export type { SymbolStore } from "../store/symbol-store.js";
