/**
 * Jobs that turn decoded modules into data and text.
 * @module spirv-debuginfo/reports
 */

export { SourceLines, splitLines, type TextPosition } from "../core/sources/source-lines.js";
export { type Change, type Diff, diff } from "../jobs/diff/diff.js";
export { Listing } from "../jobs/disassemble/assembly-lines.js";
export { type DisassembleOptions, disassemble } from "../jobs/disassemble/disassemble.js";
export { type Coverage, coverage, type Share } from "../jobs/export/coverage.js";
export { type Dump, type DumpedOperation, dump } from "../jobs/export/dump.js";
export { type FileFindings, type SarifOptions, toSarif } from "../jobs/export/findings.js";
export { type FlowEdge, type FlowNode, flowOf } from "../jobs/export/flow.js";
export { type ModelExplorerFile, toDot, toModelExplorer } from "../jobs/export/graph-exports.js";
export { type DebugInfoKind, type FileInfo, info, type ModuleInfo } from "../jobs/export/info.js";
export { toNames } from "../jobs/export/names-file.js";
export { type SourceMap, toSourceMap } from "../jobs/export/source-map.js";
export type { PlacedStep, SourceLine } from "../jobs/export/steps.js";
export type { CountedShader } from "../jobs/profile/counts-buffer.js";
export { type ExecutionRow, type Executions, executions } from "../jobs/profile/executions.js";
export { type Overlay, profileToCsv, profileToFolded, profileToOverlay } from "../jobs/profile/formats.js";
export { toLcov } from "../jobs/profile/lcov.js";
export type { TimingsFile } from "../jobs/profile/matching.js";
export type { Grouping } from "../jobs/profile/namers.js";
export { compareProfiles, type ProfileComparison, profile } from "../jobs/profile/profile.js";
export type { Statistic } from "../jobs/profile/statistics.js";
export type { Profile, ProfileOptions, ProfileRow } from "../jobs/profile/types.js";
export { profileRun, type RunProfile, type TimedSegment } from "../jobs/profile/whole-run.js";
export type { Figures, Measure, SizeRow } from "../jobs/size/figures.js";
export { sizeToCsv, sizeToFolded, sizeToOverlay } from "../jobs/size/formats.js";
export {
  compareSizes,
  type Size,
  type SizeChange,
  type SizeComparison,
  type SizeOptions,
  type SizeSubject,
  size,
  sumSizes,
} from "../jobs/size/size.js";
export type { Candidate, LogSymbolizerOptions, SymbolizedLine } from "../jobs/symbolize/answers.js";
export { LogSymbolizer, Symbolizer, symbolize } from "../jobs/symbolize/log-symbolizer.js";
export type { MentionedLocation } from "../jobs/symbolize/resolve.js";
export type { Shader } from "../jobs/symbolize/shader.js";
export { shadersIn } from "../jobs/symbolize/shaders.js";
export {
  accessText,
  attributesText,
  attributeText,
  describeLocation,
  functionText,
  type LineQuoter,
  nameText,
  nodeTexts,
  placeText,
  tensorText,
} from "../jobs/text/describe.js";
export { printable } from "../jobs/text/printable.js";
export { modelFrames, ownFrame, type Place } from "../jobs/text/python-frames.js";
export { suggest } from "../jobs/text/suggest.js";
export { chooseModule, type ModuleChoice } from "../model/choose-module.js";
