// Pure functions from decoded modules to data and text. They run in Node and browsers.

export { type DisassembleOptions, disassemble } from "../disassemble/disassemble.js";
export { Listing } from "../disassemble/listing.js";
export { type Overlay, profileToCsv, profileToFolded, profileToOverlay } from "../profile/formats.js";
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
export type { Figures, Measure, SizeRow } from "../profile/size/figures.js";
export { sizeToCsv, sizeToFolded, sizeToOverlay } from "../profile/size/formats.js";
export {
  compareSizes,
  type Size,
  type SizeChange,
  type SizeComparison,
  type SizeOptions,
  type SizeSubject,
  size,
} from "../profile/size/size.js";
export type { Statistic } from "../profile/statistics.js";
export { profileRun, type RunProfile, type TimedSegment } from "../profile/whole-run.js";
export { SourceLines, splitLines, type TextPosition } from "../sources/source-lines.js";
export type { Candidate, LogSymbolizerOptions, SymbolizedLine } from "../symbolize/answers.js";
export { LogSymbolizer, Symbolizer, symbolize } from "../symbolize/log-symbolizer.js";
export type { MentionedLocation } from "../symbolize/resolve.js";
export { type Shader, shadersIn } from "../symbolize/shaders.js";
export { AssemblyLines } from "./assembly-lines.js";
export { chooseModule, type ModuleChoice } from "./choose-module.js";
export { type Coverage, coverage, type Share } from "./coverage.js";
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
} from "./describe.js";
export { type Change, type Diff, diff } from "./diff/index.js";
export { type Dump, type DumpedOperation, dump } from "./dump.js";
export { type FlowEdge, type FlowNode, flowOf } from "./flow.js";
export { type ModelExplorerFile, toDot, toModelExplorer } from "./graph-exports.js";
export { type DebugInfoKind, type FileInfo, info, type ModuleInfo } from "./info.js";
export { toNames } from "./names-file.js";
export { printable } from "./printable.js";
export { modelFrames, ownFrame, type Place } from "./python-frames.js";
export { type SourceMap, toSourceMap } from "./source-map.js";
export { suggest } from "./suggest.js";
export { type TimedSets, timedSets } from "./timed-sets.js";
