// Which lines of a text each recorded line number can mean, given its `#line` directives.
import { cached } from "../base/collections.js";
import { pathKey } from "./paths.js";

/** Several lines of code have the number. */
export const AMBIGUOUS = -1;
/** Stands for a number that cannot be worked out. Adding to it leaves it as it is, and a Map takes it as a key. */
export const ANY_LINE = Number.NaN;
/** Stands for a file name that cannot be worked out. */
export const ANY_FILE = "*";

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

const DIRECTIVE = /^\s*#\s*([a-z]*)(.*)/s;
/** A sum, and then maybe a source-string number, a file's name, or a macro for either. */
const LINE_OPERANDS = /^(\w+(?: ?[+-] ?\w+)*)(?: \d+| ?"([^"]*)"[ \d]*| ([a-z_]\w*))?$/i;
const STRING_OR_COMMENT = /"[^"\n]*"|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const MOST_NUMBERINGS = 16;
const LONGEST_OPERANDS = 4096;

/** The lines as a preprocessor joins them, without comments. Each has a `\r` where a line of the text ended. */
function logicalLines(text: string): string[] {
  // Older desktop GLSL ends a comment at its line's end, even after a backslash.
  const isOld = /#version (1[1-5]0|330|4[01]0)/.test(text) && !text.includes("420pack");
  return (isOld ? text.replace(/\/\/.*/g, "$& ") : text)
    .replaceAll("\\\n", "\r")
    .replace(STRING_OR_COMMENT, (found) =>
      found[0] === '"' ? found : ` ${found.replace(/[^\r\n]+/g, "").replaceAll("\n", "\r")}`,
    )
    .split("\n");
}

/** The number and the file that a `#line` gives, once its known macros are expanded. */
function lineOperands(text: string, isGlsl: boolean): [line: number, file: string | undefined] {
  const [, sum, file, macro] = LINE_OPERANDS.exec(text) ?? [];
  if (!sum) return [ANY_LINE, /"([^"]*)"$/.exec(text)?.[1] ?? ANY_FILE];
  let line = 0;
  for (const [, sign, term] of sum.matchAll(/(-?) ?(\w+)/g)) {
    // A leading zero means octal in GLSL, but not in C.
    const value = /^0\d/.test(term) ? (isGlsl ? Number(`0o${term}`) : ANY_LINE) : Number(term);
    line += sign ? -value : value;
  }
  // A macro for the number can hold a name as well.
  return [line, file ?? (macro || Number.isNaN(line) ? ANY_FILE : undefined)];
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
    const kept = [...new Map(all.map((each) => [`${each.shift} ${each.file}`, each])).values()];
    return kept.length > MOST_NUMBERINGS ? [{ file: ANY_FILE, shift: ANY_LINE }] : kept;
  }
  const value = keyword === "else" ? "1" : keyword === "if" || keyword === "elif" ? condition : "";
  if (top.settled || value === "0") return [];
  top.settled = value === "1";
  return top.before;
}

/** Null if the lines are numbered as they stand. */
export function renumber(lines: string[]): Renumbering | null {
  const text = lines.join("\n");
  if (!/#\s*(?:l|\/\*|\\|\d+\s*["/\\])/.test(text)) return null;
  const renumbering: Renumbering = new Map();
  const isCode: boolean[] = [];
  const open: Conditional[] = [];
  /** Only the macros whose value is certain. */
  const macros = new Map<string, string | undefined>();
  let numberings: Numbering[] = [{ file: null, shift: 1 }];
  let isRenumbered = false;
  let version = 0;
  for (const logical of logicalLines(text)) {
    const [, keyword, rest = ""] = DIRECTIVE.exec(logical.replaceAll("\r", "")) ?? [];
    const operands = rest.trim();
    const first = isCode.length;
    for (const part of logical.split("\r")) isCode.push(keyword === undefined && /\S/.test(part));
    if (/^(if|el|endif)/.test(keyword)) numberings = afterConditional(open, numberings, keyword, operands);
    if (numberings.length === 0) continue;
    if (keyword === "version") version = Number.parseInt(operands, 10);
    if (keyword === "include") macros.clear();
    if (keyword === "define" || keyword === "undef") {
      const [, name, value] = /(\w*)(?:\s+(.{1,256})$)?/.exec(operands) ?? [];
      macros.set(name, open.length === 0 ? value : undefined);
    }
    if (keyword === "line" || (keyword === "" && /^\d+\s+"/.test(operands))) {
      const expanded = operands
        .slice(0, LONGEST_OPERANDS)
        .replace(/"[^"]*"|\w+|(\s+)/g, (token, space) => (space ? " " : (macros.get(token) ?? token)));
      const [line, name] = lineOperands(expanded, version > 0);
      // Before version 330, desktop GLSL's `#line N` numbers the directive itself.
      const shift = line + Number(version > 100 && version <= 150) - isCode.length;
      numberings = numberings.map(({ file }) => ({ file: name === undefined ? file : pathKey(name), shift }));
      isRenumbered = true;
      continue;
    }
    for (const { file, shift } of numberings) {
      const positions = cached(renumbering, file, () => new Map<number, number>());
      for (let position = first; position < isCode.length; position++) {
        if (!isCode[position] && (file === ANY_FILE || Number.isNaN(shift))) continue;
        const earlier = positions.get(position + shift) ?? position;
        // A line with no code gives way, so a preamble of comments and macros that ends in `#line 1` is passed over.
        const isTaken = earlier === AMBIGUOUS || (earlier !== position && isCode[earlier]);
        positions.set(position + shift, !isTaken ? position : isCode[position] ? AMBIGUOUS : earlier);
      }
    }
  }
  return isRenumbered ? renumbering : null;
}
