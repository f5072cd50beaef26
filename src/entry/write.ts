/**
 * Annotating, embedding, stripping, editing and probing, on bytes in memory.
 * @module spirv-debuginfo/write
 */

export { editModule } from "../edit/edit-module.js";
export type { Cursor, Edited, Editor, Target } from "../edit/editor.js";
export type { NewOperand } from "../edit/encode.js";
export type { CountsBuffer } from "../probe/shader/counters.js";
export { probeShader, type ShaderProbe, type ShaderProbeOptions } from "../probe/shader/probe-shader.js";
export type { SourceReader } from "../write/embed.js";
export { extractSources } from "../write/extract-sources.js";
export { addUnits, annotate, embedSources, extractModules, strip, unstrip } from "../write/in-memory.js";
export { type GraphLocation, type GraphNames, locationText, type Names } from "../write/names.js";
export type { WriteOptions } from "../write/plans.js";
export type { StripOptions } from "../write/strip-plan.js";
export type { NewSource, NewUnit } from "../write/units.js";
