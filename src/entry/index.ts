/**
 * Decoding and queries, in Node, browsers and workers.
 * @module spirv-debuginfo
 */

export { type Choices, type ErrorCode, SpirvError } from "../core/base/errors.js";
export type { Frame } from "../core/base/frames.js";
export type { LazyList } from "../core/base/lazy-list.js";
export { DEFAULT_LIMITS, type Limits } from "../core/base/limits.js";
export type { Body, DebugSetKind, InstructionTable } from "../core/code/table.js";
export type { ContainerKind, Delegate, Step } from "../core/containers/found.js";
export type { Progress } from "../core/driver/options.js";
export type { OpName } from "../core/grammar/names.js";
export type { AttributeScalar, Attributes } from "../core/graph/attributes.js";
export type { ExecuTorchPart } from "../core/graph/executorch.js";
export type { ListedGraph } from "../core/graph/graphs.js";
export { type NamePart, type ParsedName, parseName } from "../core/graph/names.js";
export type { OperatorCosts } from "../core/graph/operator-costs.js";
export type { TensorType, TensorValue } from "../core/graph/tensor-types.js";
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
} from "../core/graph/types.js";
export type { HeaderList, HeaderPicker } from "../core/io/headers.js";
export type { HttpOptions } from "../core/io/http.js";
export type { Bytes, OpenedSource, RandomAccessSource } from "../core/io/input.js";
export type { Source } from "../core/io/source.js";
export type { Location } from "../core/lookup/location.js";
export type { EngineName } from "../core/scan/kernel.js";
export type { Access } from "../core/shader/accesses.js";
export type { Line } from "../core/shader/lines.js";
export type { LexicalScope } from "../core/shader/scopes.js";
export type { SourceFile, Unit } from "../core/shader/sources.js";
export type { Member, SourceType } from "../core/shader/types.js";
export type { Piece, Variable, VariableInScope } from "../core/shader/variable.js";
export { accessAt, currentVariables, findBinding } from "../model/accesses.js";
export type { Diagnostic, DiagnosticCode } from "../model/check/diagnostic.js";
export { type CodeRuns, codeRuns, type Extent } from "../model/code-runs.js";
export { DebugInfoStream, type DebugInfoStreamOptions, decode, streamModules } from "../model/decode/decode.js";
export { decodeSync } from "../model/decode/decode-sync.js";
export type { DebugInfoFinder, DecodeOptions, Store, SyncOptions } from "../model/decode/options.js";
export { type InstructionQuery, type LineQuery, type NameQuery, parseQuery, type Query } from "../model/find/query.js";
export {
  forEachPlace,
  type LocationColumns,
  listGraphs,
  listLocations,
  listVariables,
  lookupMany,
} from "../model/lists.js";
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
export type { ModuleHashes } from "../symbols/sidecar/module-hashes.js";
export type { StoreEntry } from "../symbols/store/entry.js";
export type { StoreFiles } from "../symbols/store/files.js";
export type { StoredModule } from "../symbols/store/objects.js";
export type { StoreOptions } from "../symbols/store/over-http.js";
export type { SymbolStore } from "../symbols/store/symbol-store.js";
