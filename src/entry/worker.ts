/**
 * Posting decoded models between threads.
 * @module spirv-debuginfo/worker
 */

export { type PackedModel, packModel, unpackModel } from "../model/packed.js";
