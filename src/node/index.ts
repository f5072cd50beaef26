// Files, for Node.
export { type Extracted, extractFile } from "./extract-file.js";
export { decodeFile, type FileOptions } from "./files.js";
export { type ShaderFileOptions, shadersUnder } from "./shader-files.js";
export { sourcesUnder, writeSources } from "./source-files.js";
export { addToStore, type StoreAddOptions } from "./store-add.js";
export { openStoreAt } from "./store-folder.js";
export { repairStore, type StoreRepair } from "./store-repair.js";
export { type StripFilesOptions, type StrippedFile, stripFiles } from "./strip-many.js";
export {
  addUnitsToFile,
  annotateFile,
  embedSourcesInFile,
  stripFile,
  unstripFile,
  type WriteFileOptions,
} from "./write-files.js";
