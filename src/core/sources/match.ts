// Which of the user's files is the one that a module names. The command and the viewer both ask here.

import { decodeText } from "../io/text-input.js";
import { changedSource, hasChecksum } from "./checksums.js";
import { isAbsoluteName, pathKey, sharedEnd } from "./paths.js";
import { fileAsCounted, splitLines } from "./source-lines.js";

export interface OfferedFile {
  /** With as many of its folders as are known. */
  path: string;
  bytes: Uint8Array;
  /** In milliseconds, if that is known. */
  modified?: number;
}

/** What a module says of its sources, and when it was written. */
export interface Compiled {
  sources: readonly { file: string; checksum: string | null }[];
  generator: number;
  variables: readonly { name: string; file: string | null; line: number }[];
  modified?: number;
}

/** There may be a file, a warning, both or neither. */
export interface Match<File> {
  file?: File;
  warning?: string;
}

const FEWEST_DECLARATIONS = 4;

const partCount = (path: string): number => pathKey(path).split("/").length;

/** A build's own folder is expected to differ, so of an absolute path only the last folder counts. */
function foldersDisagree(name: string, path: string): boolean {
  return sharedEnd(name, path) < Math.min(partCount(name), partCount(path), isAbsoluteName(name) ? 2 : Infinity);
}

/** Whether most of a file's variables are missing from the lines that declare them. `#line` may have moved those. */
function lacksDeclarations(name: string, { variables, generator }: Compiled, bytes: Uint8Array): boolean {
  const declared = variables.filter((each) => each.file === name && each.line > 0 && /^\w+$/.test(each.name));
  const text = decodeText(bytes).text;
  if (declared.length < FEWEST_DECLARATIONS || /#\s*line\b|\0/.test(text)) return false;
  const lines = splitLines(fileAsCounted(text, generator));
  return declared.filter((each) => lines[each.line - 1]?.includes(each.name)).length < declared.length / 4;
}

/** A name that could mean either of two files gives none, and so does a file that fits another name as well. */
export function matchSource<File extends OfferedFile>(name: string, compiled: Compiled, offered: File[]): Match<File> {
  const { sources, modified } = compiled;
  const likeness = ({ path }: File): number => sharedEnd(name, path);
  const alike = offered.filter((file) => likeness(file) > 0).sort((a, b) => likeness(b) - likeness(a));
  if (alike.length === 0) return {};
  const checksum = sources.find(({ file }) => file === name)?.checksum ?? null;
  const verdicts = alike.map(({ bytes }) => hasChecksum(bytes, checksum));
  if (verdicts.includes(true)) return { file: alike[verdicts.indexOf(true)] };
  if (verdicts[0] === false) return { warning: changedSource(alike[0].path, checksum) };

  const [file, second] = alike;
  if (second && likeness(second) === likeness(file))
    return { warning: `${name} could be ${file.path} or ${second.path}` };
  const rival = sources.find(
    (other) => pathKey(other.file) !== pathKey(name) && sharedEnd(other.file, file.path) >= likeness(file),
  );
  if (rival)
    return sharedEnd(rival.file, file.path) > likeness(file)
      ? {}
      : { warning: `${file.path} could be ${name} or ${rival.file}` };
  if (lacksDeclarations(name, compiled, file.bytes))
    return { warning: `${file.path} is not the text that was compiled, since its variables are not on their lines` };
  if (foldersDisagree(name, file.path))
    return { file, warning: `${file.path} is taken for ${name}, though their folders differ` };
  const isNewer = modified !== undefined && (file.modified ?? 0) > modified;
  return isNewer ? { file, warning: `${file.path} is newer than the module, so its lines may have moved` } : { file };
}
