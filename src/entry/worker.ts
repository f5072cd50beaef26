// Posting decoded models between threads.
export { type PackedModel, packModel, unpackModel } from "../model/packed.js";
