// Files, for Node.
export { decodeFile, type FileOptions } from "./files.js";
export { sourcesUnder, writeSources } from "./source-files.js";
export {
  addUnitsToFile,
  annotateFile,
  embedSourcesInFile,
  extractFile,
  stripFile,
  type WriteFileOptions,
} from "./write-files.js";
