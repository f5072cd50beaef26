/**
 * Annotating, embedding, stripping, editing and probing, on bytes in memory.
 * @module spirv-debuginfo/write
 */

export type { Cursor, Target } from "../jobs/edit/cursor.js";
export { editModule } from "../jobs/edit/edit-module.js";
export type { Edited, Editor } from "../jobs/edit/editor.js";
export type { NewOperand } from "../jobs/edit/encode.js";
export type { ShaderProbeOptions } from "../jobs/probe/shader/add-probes.js";
export { type CountsBuffer, probeShader, type ShaderProbe } from "../jobs/probe/shader/probe-shader.js";
export type { SourceReader } from "../jobs/write/embed.js";
export { extractSources } from "../jobs/write/extract-sources.js";
export { addUnits, annotate, embedSources, extractModules, strip, unstrip } from "../jobs/write/in-memory.js";
export { type GraphLocation, type GraphNames, locationText, type Names } from "../jobs/write/names.js";
export type { WriteOptions } from "../jobs/write/plans.js";
export type { StripOptions } from "../jobs/write/strip-plan.js";
export type { NewSource, NewUnit } from "../jobs/write/units.js";
