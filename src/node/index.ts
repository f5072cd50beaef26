// Files, for Node.
export { type Extracted, extractFile } from "./extract-file.js";
export { decodeFile, type FileOptions } from "./files.js";
export { sourcesUnder, writeSources } from "./source-files.js";
export {
  addUnitsToFile,
  annotateFile,
  embedSourcesInFile,
  stripFile,
  type WriteFileOptions,
} from "./write-files.js";
