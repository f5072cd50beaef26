/**
 * Jobs that turn decoded modules into data and text.
 * @module spirv-debuginfo/reports
 */

export { type Change, type Diff, diff } from "../diff/diff.js";
export { Listing } from "../disassemble/assembly-lines.js";
export { type DisassembleOptions, disassemble } from "../disassemble/disassemble.js";
export { type Coverage, coverage, type Share } from "../export/coverage.js";
export { type Dump, type DumpedOperation, dump } from "../export/dump.js";
export { type FileFindings, type SarifOptions, toSarif } from "../export/findings.js";
export { type FlowEdge, type FlowNode, flowOf } from "../export/flow.js";
export { type ModelExplorerFile, toDot, toModelExplorer } from "../export/graph-exports.js";
export { type DebugInfoKind, type FileInfo, info, type ModuleInfo } from "../export/info.js";
export { toNames } from "../export/names-file.js";
export { type SourceMap, toSourceMap } from "../export/source-map.js";
export type { PlacedStep, SourceLine } from "../export/steps.js";
export { chooseModule, type ModuleChoice } from "../model/choose-module.js";
export { type CountedShader, type ExecutionRow, type Executions, executions } from "../profile/executions.js";
export { type Overlay, profileToCsv, profileToFolded, profileToOverlay } from "../profile/formats.js";
export { toLcov } from "../profile/lcov.js";
export type { TimingsFile } from "../profile/matching.js";
export type { Grouping } from "../profile/namers.js";
export {
  compareProfiles,
  type Profile,
  type ProfileComparison,
  type ProfileOptions,
  type ProfileRow,
  profile,
} from "../profile/profile.js";
export type { Statistic } from "../profile/statistics.js";
export { profileRun, type RunProfile, type TimedSegment } from "../profile/whole-run.js";
export type { Figures, Measure, SizeRow } from "../size/figures.js";
export { sizeToCsv, sizeToFolded, sizeToOverlay } from "../size/formats.js";
export {
  compareSizes,
  type Size,
  type SizeChange,
  type SizeComparison,
  type SizeOptions,
  type SizeSubject,
  size,
  sumSizes,
} from "../size/size.js";
export { SourceLines, splitLines, type TextPosition } from "../sources/source-lines.js";
export type { Candidate, LogSymbolizerOptions, SymbolizedLine } from "../symbolize/answers.js";
export { LogSymbolizer, Symbolizer, symbolize } from "../symbolize/log-symbolizer.js";
export type { MentionedLocation } from "../symbolize/resolve.js";
export { type Shader, shadersIn } from "../symbolize/shaders.js";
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
} from "../text/describe.js";
export { printable } from "../text/printable.js";
export { modelFrames, ownFrame, type Place } from "../text/python-frames.js";
export { suggest } from "../text/suggest.js";
