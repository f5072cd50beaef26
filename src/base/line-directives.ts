// Which lines of a text each recorded line number can mean, given its `#line` directives.
import { cached } from "./collections.js";
import { pathKey } from "./paths.js";

/** Several lines of code have the number. */
export const AMBIGUOUS = -1;

/** For each file that a text speaks for (null is its own): recorded lines to positions in the text, or `AMBIGUOUS`. */
export type Renumbering = Map<string | null, Map<number, number>>;

/** A way to number the lines: the file that they belong to, and what to add to a position. */
interface Numbering {
  file: string | null;
  shift: number;
}

/** An `#if` that is open. Conditions are not evaluated, so any but 0 and 1 can go either way. */
interface Conditional {
  before: Numbering[];
  /** How each finished branch that can be taken ended. */
  after: Numbering[];
  /** Some branch so far is sure to be taken. */
  settled: boolean;
}

const LINE_DIRECTIVE = /^[ \t]*#[ \t]*(?:line[ \t]+|(?=\d+[ \t]+"))(\d+)(?:[ \t]+"([^"]*)")?/;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b[ \t]*(.*)/;
const MOST_NUMBERINGS = 16;

/** The line without its comments, and whether it ends inside one. */
function uncommented(line: string, startsInComment: boolean): { text: string; inComment: boolean } {
  let inComment = startsInComment;
  let text = "";
  for (let at = 0; at < line.length; at++) {
    if (!inComment && line.startsWith("//", at)) break;
    if (line.startsWith(inComment ? "*/" : "/*", at)) {
      inComment = !inComment;
      at++;
    } else if (!inComment) text += line[at];
  }
  return { text, inComment };
}

/** The numberings that can hold after a conditional directive. None means that the lines there are never compiled. */
function afterConditional(open: Conditional[], current: Numbering[], keyword: string, condition: string): Numbering[] {
  const opens = keyword.startsWith("if");
  if (opens) open.push({ before: current, after: [], settled: false });
  const top = open.at(-1);
  if (!top) return current;
  if (!opens) top.after.push(...current);
  if (keyword === "endif") {
    open.pop();
    const all = top.settled ? top.after : [...top.after, ...top.before];
    return [...new Map(all.map((each) => [`${each.shift} ${each.file}`, each])).values()].slice(0, MOST_NUMBERINGS);
  }
  const value = keyword === "else" ? "1" : keyword === "if" || keyword === "elif" ? condition.trim() : "";
  if (top.settled || value === "0") return [];
  top.settled = value === "1";
  return top.before;
}

/** Null if the lines are numbered as they stand. */
export function renumber(lines: string[]): Renumbering | null {
  if (!lines.some((line) => LINE_DIRECTIVE.test(line))) return null;
  const renumbering: Renumbering = new Map();
  const isCode: boolean[] = [];
  const open: Conditional[] = [];
  let numberings: Numbering[] = [{ file: null, shift: 1 }];
  let inComment = false;
  let isRenumbered = false;
  // Before version 330, desktop GLSL's `#line N` numbers the directive itself.
  let bias = 0;
  for (const [position, line] of lines.entries()) {
    const directive = inComment ? null : LINE_DIRECTIVE.exec(line);
    const code = uncommented(line, inComment);
    inComment = code.inComment;
    isCode.push(/^\s*[^#\s]/.test(code.text));
    const conditional = CONDITIONAL.exec(code.text);
    if (conditional) numberings = afterConditional(open, numberings, conditional[1], conditional[2]);
    if (/^[ \t]*#[ \t]*version[ \t]+1[1-5]0\b/.test(code.text)) bias = 1;
    if (directive) {
      const shift = Number(directive[1]) + bias - position - 1;
      numberings = numberings.map(({ file }) => ({
        file: directive[2] === undefined ? file : pathKey(directive[2]),
        shift,
      }));
      isRenumbered ||= numberings.length > 0;
      continue;
    }
    for (const { file, shift } of numberings) {
      const positions = cached(renumbering, file, () => new Map<number, number>());
      const earlier = positions.get(position + shift) ?? position;
      // A line with no code gives way, so a preamble of comments and macros that ends in `#line 1` is passed over.
      const isTaken = earlier === AMBIGUOUS || (earlier !== position && isCode[earlier]);
      positions.set(position + shift, !isTaken ? position : isCode[position] ? AMBIGUOUS : earlier);
    }
  }
  return isRenumbered ? renumbering : null;
}
