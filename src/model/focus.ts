// One question is answered sooner from an index of only what could match it than from an index of everything.
import { rowsHolding } from "../code/text-search.js";
import { Tag } from "../grammar/tags.js";
import type { Query } from "./query.js";
import type { Resolver } from "./resolver.js";

/** What an index may leave out, and still give the same answer to one question. */
export interface Focus {
  /** The ids of the strings that are worth parsing as debug names. */
  strings: Set<number>;
  hasVariables: boolean;
  /** The only line that matters; null if none does. */
  line: number | null;
}

/** JSON can spell any character this way. */
const ESCAPE = "\\u";

export function stringsHolding({ code, hasGraphRecords }: Resolver, text: string): Set<number> {
  return new Set(
    Array.from(hasGraphRecords ? rowsHolding(code, Tag.String, [text, ESCAPE]) : [], (row) => code.ids[row]),
  );
}

/** Whatever a name is cut from or joined to, and whatever a glob matches, it holds each word of the text that is outside brackets. */
function longestWord(text: string): string {
  const [open, close] = [text.indexOf("["), text.lastIndexOf("]")];
  const outside = open >= 0 && close > open ? `${text.slice(0, open)} ${text.slice(close)}` : text;
  const words = outside.match(/[\w\u00c0-\ud7ff]+/g) ?? [];
  return words.reduce((longest, word) => (word.length >= longest.length ? word : longest), "");
}

/** Null if anything could match. */
export function focusFor(resolver: Resolver, text: string, query: Query): Focus | null {
  if (text.includes(":") && /[*?[]/.test(text)) return null;
  if (query.kind !== "line") {
    const word = longestWord(text);
    return word === "" ? null : { strings: stringsHolding(resolver, word), hasVariables: true, line: null };
  }
  const ending = [text.slice(text.lastIndexOf(":"))];
  const isInAName = (tag: Tag.String | Tag.Name): boolean => rowsHolding(resolver.code, tag, ending).size > 0;
  return {
    strings: stringsHolding(resolver, `${query.line}`),
    hasVariables: resolver.hasShaderCode && (isInAName(Tag.String) || isInAName(Tag.Name)),
    line: query.line,
  };
}
