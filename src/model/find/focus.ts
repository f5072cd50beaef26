// One question is answered sooner from an index of only what could match it than from an index of everything.
import { rowsHolding } from "../../core/code/text-search.js";
import { Tag } from "../../core/grammar/tags.js";
import type { Maps } from "./maps.js";
import type { Query } from "./query.js";

/** What an index may leave out, and still give the same answer to one question. */
export interface Focus {
  /** The ids of the strings that are worth parsing as debug names. */
  strings: Set<number>;
  /** False if no variable, member or function can match. */
  hasShaderNames: boolean;
  /** The only line that matters; null if none does. */
  line: number | null;
}

const NAME_TAGS = [Tag.String, Tag.Name, Tag.Note] as const;
const FEW_NAMES = 64;
/** JSON can spell any character this way. */
const ESCAPE = "\\u";

export function stringsHolding({ code, hasGraphRecords }: Maps, text: string, enough?: number): Set<number> {
  return new Set(
    Array.from(hasGraphRecords ? rowsHolding(code, Tag.String, [text, ESCAPE], enough) : [], (row) => code.ids[row]),
  );
}

/** Whatever a name is cut from or joined to, and whatever a glob matches, it holds each word of the text that is outside brackets. */
function longestWord(text: string): string {
  const [open, close] = [text.indexOf("["), text.lastIndexOf("]")];
  const outside = open >= 0 && close > open ? `${text.slice(0, open)} ${text.slice(close)}` : text;
  const words = outside.match(/[\w\u00c0-\ud7ff]+/g) ?? [];
  return words.reduce((longest, word) => (word.length >= longest.length ? word : longest), "");
}

function isInAShaderName({ code, hasShaderCode }: Maps, text: string): boolean {
  return hasShaderCode && NAME_TAGS.some((tag) => rowsHolding(code, tag, [text]).size > 0);
}

/** Null if anything could match. */
export function focusFor(maps: Maps, text: string, query: Query): Focus | null {
  const isGlob = /[*?[]/.test(text);
  if (isGlob && text.includes(":")) return null;
  if (query.kind === "line") {
    const hasShaderNames = isInAShaderName(maps, text.slice(text.lastIndexOf(":")));
    // A name that has a line has a colon. Digits are in many others too.
    const withColon = stringsHolding(maps, ":", FEW_NAMES);
    const strings = withColon.size < FEW_NAMES ? withColon : stringsHolding(maps, `${query.line}`);
    return { strings, hasShaderNames, line: query.line };
  }
  const word = longestWord(text);
  if (word === "") return null;
  // A path starts with a name from the module, unless we made that part up: a number or a vector's component.
  const start = /^[a-z_]\w+/i.exec(text)?.[0];
  const hasShaderNames = isGlob || start === undefined || isInAShaderName(maps, start);
  return { strings: stringsHolding(maps, word), hasShaderNames, line: null };
}
