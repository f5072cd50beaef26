import { cached } from "./collections.js";
import { pathKey } from "./paths.js";

/** Where a recorded line really is: `#line` can put it elsewhere in its file's text, or in another file's. */
export interface TextPosition {
  /** The file whose text holds the line. */
  file: string;
  /** The line of that file's text, from 1. */
  line: number;
  /** The line, without its line end. */
  text: string;
}

interface SplitText {
  lines: string[];
  /** With `#line`: for each file that the text speaks for (null is its own), recorded lines to positions in `lines`. */
  renumbered?: Map<string | null, Map<number, number>>;
}

const LINE_DIRECTIVE = /^[ \t]*#[ \t]*(?:line[ \t]+|(?=\d+[ \t]+"))(\d+)(?:[ \t]+"([^"]*)")?/;

/** A text's lines, whatever ends them, without a byte-order mark or a last empty line. */
export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF|(\r\n|\n|\r)$/g, "").split(/\r\n|\n|\r/);
}

function endsInComment(line: string, startsInComment: boolean): boolean {
  let inComment = startsInComment;
  for (let at = 0; at < line.length; at++) {
    if (!inComment && line.startsWith("//", at)) break;
    if (line.startsWith(inComment ? "*/" : "/*", at)) {
      inComment = !inComment;
      at++;
    }
  }
  return inComment;
}

function split(text: string): SplitText {
  const lines = splitLines(text);
  if (!lines.some((line) => LINE_DIRECTIVE.test(line))) return { lines };
  const renumbered = new Map<string | null, Map<number, number>>();
  let current = cached(renumbered, null, () => new Map());
  let number = 1;
  let inComment = false;
  // Before version 330, desktop GLSL's `#line N` numbers the directive itself.
  let bias = 0;
  for (const [position, line] of lines.entries()) {
    const directive = inComment ? null : LINE_DIRECTIVE.exec(line);
    if (directive) {
      number = Number(directive[1]) + bias;
      if (directive[2] !== undefined) current = cached(renumbered, pathKey(directive[2]), () => new Map());
    } else {
      // A later line wins, so a preamble that ends in `#line 1` is passed over.
      current.set(number++, position);
      if (/^[ \t]*#[ \t]*version[ \t]+1[1-5]0\b/.test(line)) bias = 1;
    }
    inComment = endsInComment(line, inComment);
  }
  return { lines, renumbered };
}

/** Finds the text of a recorded `file:line`, honouring `#line`. */
export class SourceLines {
  private readonly byText = new Map<string, SplitText>();
  /** For each file that some `#line` names, the file whose text holds that directive. */
  private hosts?: Map<string, string[]>;

  /** `textOf` is asked only for the files that a question needs. */
  constructor(
    private readonly files: () => Iterable<string>,
    private readonly textOf: (file: string) => string | null,
  ) {}

  /** Where a recorded line's text is; null if no text has it. */
  locate(file: string, line: number): TextPosition | null {
    const own = this.splitOf(file);
    if (own && !own.renumbered) return this.position(file, line - 1);
    const key = pathKey(file);
    const inOwn = Math.max(own?.renumbered?.get(null)?.get(line) ?? -1, own?.renumbered?.get(key)?.get(line) ?? -1);
    if (inOwn >= 0) return this.position(file, inOwn);
    for (const host of this.hostsOf(key)) {
      const position = this.splitOf(host)?.renumbered?.get(key)?.get(line);
      if (position !== undefined) return this.position(host, position);
    }
    return null;
  }

  /** Whether the file has text whose lines are numbered as they stand. */
  isPlain(file: string): boolean {
    const text = this.splitOf(file);
    return text !== null && !text.renumbered;
  }

  private position(file: string, position: number): TextPosition | null {
    const text = this.splitOf(file)?.lines[position];
    return text === undefined ? null : { file, line: position + 1, text };
  }

  private splitOf(file: string): SplitText | null {
    const text = this.textOf(file);
    return text ? cached(this.byText, text, split) : null;
  }

  private hostsOf(key: string): string[] {
    if (!this.hosts) {
      this.hosts = new Map();
      const seen = new Set<SplitText | null>();
      for (const file of this.files()) {
        const text = this.splitOf(file);
        if (seen.has(text)) continue;
        seen.add(text);
        for (const named of text?.renumbered?.keys() ?? []) {
          const hosts = named === null ? [] : cached(this.hosts, named, () => []);
          if (hosts.length < 16) hosts.push(file);
        }
      }
    }
    return this.hosts.get(key) ?? [];
  }
}
