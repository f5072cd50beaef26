import type { IndexedCode } from "../code/indexed-code.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { parseName } from "./names.js";

/** The operators of a module's graphs, counted. */
export interface OperatorCounts {
  /** How many there are. */
  total: number;
  /** Those that are in a layer. */
  named: number;
}

const [SPACE, SEMICOLON, BRACE] = [0x20, 0x3b, 0x7b];

/** Whether a name starts with plain text, and so is sure to make a layer. */
function startsPlainly(code: IndexedCode, string: number): boolean {
  const first = code.word(string, 2) & 0xff;
  return first > SPACE && first !== SEMICOLON && first !== BRACE;
}

/** By row: 1 where a record puts the id that is defined there in a layer. */
function namedRows(code: IndexedCode): Uint8Array {
  const { tags } = code;
  const { linkIds, linkRows } = code.data;
  const isNamed = new Uint8Array(tags.length);
  const parsed = new Map<number, boolean>();
  for (let link = 0; link < linkIds.length; link++) {
    const string = tags[linkRows[link]] === Tag.DebugOperation ? code.operandRow(linkRows[link], GraphWord.Name) : -1;
    const row = code.rowOf(linkIds[link]);
    if (row < 0 || code.tag(string) !== Tag.String) continue;
    if (!startsPlainly(code, string) && !parsed.has(string))
      parsed.set(string, parseName(code.literalString(string, 2)).layer !== null);
    if (parsed.size === 0 || parsed.get(string) !== false) isNamed[row] = 1;
  }
  return isNamed;
}

/** `isExecutable` for the rows of graphs. Where every non-semantic instruction is a record, it reads no words. */
export function operatorTest(code: IndexedCode): (row: number) => boolean {
  const { tags, imports, spans } = code;
  const hasOthers = [...imports.values()].some(({ set, nonSemantic }) => nonSemantic && set.kind === "other");
  const sureFrom = hasOthers ? code.count : spans.ends[Tag.Import];
  return (row) => tags[row] === Tag.ExtInst && (row >= sureFrom || code.isExecutable(row));
}

export function operatorCounts(code: IndexedCode): OperatorCounts {
  const isUnique = code.tabulateIds();
  const isNamed = namedRows(code);
  const isOperator = operatorTest(code);
  let total = 0;
  let named = 0;
  for (const { kind, start, end } of code.bodies) {
    for (let row = start + 1; kind === "graph" && row < end; row++) {
      if (!isOperator(row)) continue;
      total++;
      named += isNamed[isUnique ? row : code.rowOf(code.ids[row])] ?? 0;
    }
  }
  return { total, named };
}
