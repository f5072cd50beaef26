import { cached } from "../base/collections.js";
import { Producer, producerOf } from "../grammar/producers.js";
import { AMBIGUOUS, ANY_FILE, ANY_LINE, type Renumbering, renumber } from "./line-directives.js";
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
  renumbered: Renumbering | null;
}

/** A text's lines, whatever ends them, without a byte-order mark or a last empty line. */
export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF|(\r\n|\n|\r)$/g, "").split(/\r\n|\n|\r/);
}

/** To these, a CR with no LF after it ends no line. To Clang, DXC, Slang and most editors, it does. */
const COUNT_ONLY_LINE_FEEDS = [Producer.Glslang, Producer.Shaderc, Producer.Naga];
/** Even to them a CR starts or ends a `#line`, and the count begins anew there. */
const DIRECTIVE_OR_LONE_RETURN = /(?:\r[ \t]*)?#[ \t]*line\b[^\r\n]*\r?|\r(?!\n)/g;

/** An embedded text with only the line ends that its compiler counted. `generator` is the module's. */
export function asCounted(text: string, generator: number): string {
  if (!COUNT_ONLY_LINE_FEEDS.includes(producerOf(generator)) || !text.includes("\r")) return text;
  return text.replace(DIRECTIVE_OR_LONE_RETURN, (found) => (found === "\r" ? " " : found));
}

/** The same for a user's file. One with no LF at all was saved that way since, or else all of its code is on line 1. */
export function fileAsCounted(text: string, generator: number): string {
  return text.includes("\n") ? asCounted(text, generator) : text;
}

/** How many lines `splitLines` gives, with no string for each. */
export function countTextLines(text: string): number {
  const ends = /(?:\r\n|\n|\r(?!\n))(?!$)/g;
  let count = 1;
  while (ends.test(text)) count++;
  return count;
}

const hasCode = (line = ""): boolean => /^\s*(?!\/[/*])[^#\s*]/.test(line);

function split(text: string): SplitText {
  const lines = splitLines(text);
  return { lines, renumbered: renumber(lines) };
}

/** Whether code whose number or file is not known could be the line. */
function isInDoubt(text: SplitText | null, names: (string | null)[], line: number): boolean {
  const has = (name: string | null, number: number): boolean | undefined => text?.renumbered?.get(name)?.has(number);
  return has(ANY_FILE, line) || [ANY_FILE, ...names].some((name) => has(name, ANY_LINE));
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

  /** Where a recorded line's text is; null if no text has it, or if `#line` may give its number to several lines of code. */
  locate(file: string, line: number): TextPosition | null {
    const [host, position] = this.find(file, line) ?? [file, AMBIGUOUS];
    return this.position(host, position);
  }

  /** Whether some text has the line, even if it is not known which line of that text is meant. */
  has(file: string, line: number): boolean {
    return this.find(file, line) !== null;
  }

  private find(file: string, line: number): [host: string, position: number] | null {
    const own = this.splitOf(file);
    if (own && !own.renumbered) return own.lines[line - 1] === undefined ? null : [file, line - 1];
    const key = pathKey(file);
    if (isInDoubt(own, [null, key], line)) return [file, AMBIGUOUS];
    const [unnamed, named] = [null, key].map((name) => own?.renumbered?.get(name)?.get(line));
    const isShared = unnamed !== undefined && named !== undefined && (unnamed < 0 || hasCode(own?.lines[unnamed]));
    const inOwn = named ?? unnamed;
    if (inOwn !== undefined) return [file, isShared ? AMBIGUOUS : inOwn];
    for (const host of this.hostsOf(key)) {
      const text = this.splitOf(host);
      const position = isInDoubt(text, [key], line) ? AMBIGUOUS : text?.renumbered?.get(key)?.get(line);
      if (position !== undefined) return [host, position];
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
