/**
 * The streaming decoder alone, for a loader that only looks up ids and offsets.
 * @module spirv-debuginfo/lookup
 */

export { type ErrorCode, SpirvError } from "../core/base/errors.js";
export type { Frame } from "../core/base/frames.js";
export type { Limits } from "../core/base/limits.js";
export type { ContainerKind } from "../core/containers/found.js";
export type { Progress, ReadOptions } from "../core/driver/options.js";
export type { OpName } from "../core/grammar/names.js";
export type { Bytes, OpenedSource, RandomAccessSource } from "../core/io/input.js";
export type { Source } from "../core/io/source.js";
export { DebugInfoStream, decode, type LookupStreamOptions, streamModules } from "../core/lookup/decode.js";
export type { Location } from "../core/lookup/location.js";
export type { LookupModel } from "../core/lookup/model.js";
export type { LookupModule } from "../core/lookup/module.js";
export type { EngineName } from "../core/scan/kernel.js";
