// What a search means in every view, before it is tried as a part of the text that is shown.

import type { Location } from "../core/lookup/location.js";
import { Operators } from "../jobs/profile/operators.js";
import { Targets } from "../jobs/profile/targets.js";
import { suggest } from "../jobs/text/suggest.js";
import { findBinding } from "../model/accesses.js";
import { parseQuery } from "../model/find/query.js";
import type { SpirvModule } from "../model/module.js";
import { findableNames, search } from "../model/search.js";
import { link } from "./address.js";
import type { Part } from "./files/open-model.js";
import { heading, section } from "./ui/details.js";
import type { Child } from "./ui/dom.js";

const MOST_OTHER_PARTS = 50;
const MOST_NAMES = 20;

/** The rows that `lookup` or `find` would give, or that a profiler's label stands for. */
export function exactRows(module: SpirvModule, text: string): number[] {
  const rowOf = (location: Location): number => module.rowOf(location);
  const [, set, binding] = /^(\d+):(\d+)$/.exec(text) ?? [];
  // The page shows offsets in hex, and never ids.
  const query = /^0x[\da-f]+$/i.test(text) ? `@${text}` : text;
  const found = set ? findBinding(module, Number(set), Number(binding)) : search(module, query);
  return found.length === 0 && /;|spirv_id_\d/i.test(text)
    ? new Targets(new Operators(module)).rowsLabelled(text)
    : found.map(rowOf);
}

type TextTest = (text: string | null) => boolean;

/**
 * A test for text that shows the query. Beside exact matches, only whole words count: `features.1` must not bring in
 * `features.10`. Nor does a number run on, if `isShown` anywhere as it is. `%12` and `@64` name one instruction, and are no
 * part of another's text.
 */
export function showing(query: string, hasExact: boolean, isShown: (has: TextTest) => boolean): TextTest | undefined {
  const { kind } = parseQuery(query);
  const isText = hasExact
    ? kind === "name" && !/^(%|0x)/i.test(query)
    : kind === "name" || kind === "line" || /^\d+$/.test(query);
  if (!isText) return undefined;
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const matching = (source: string): TextTest => {
    const pattern = new RegExp(source, "i");
    return (text) => text !== null && pattern.test(text);
  };
  if (hasExact) return matching(`(?<!\\w)${literal}(?!\\w)`);
  const wholeNumber = matching(`${literal}(?!\\d)`);
  return /\d$/.test(query) && isShown(wholeNumber) ? wholeNumber : matching(literal);
}

/** Whether a part has the text exactly, or as part of a name. */
function isIn({ module, graph }: Part, text: string): boolean {
  const isHere = (query: string): boolean =>
    exactRows(module, query).some((row) => !graph || module.code.bodyAt(row)?.id === graph.id);
  if (isHere(text)) return true;
  const has = showing(text, false, () => false);
  return !!has && [...new Set(findableNames(module))].filter(has).slice(0, MOST_NAMES).some(isHere);
}

/** What the details say of a search that found nothing. */
export function describeMiss(text: string, here: Part, parts: Part[]): Child[] {
  const others = parts.filter((part) => part !== here).slice(0, MOST_OTHER_PARTS);
  return [
    ...heading("No match", `Nothing here matches “${text}”.`),
    section(
      "Found in",
      others.filter((part) => isIn(part, text)),
      ({ label, address }) => [link(label, { ...address, at: undefined })],
    ),
    section("Did you mean", suggest(here.module, text), (q) => [link(q, { q, at: undefined })]),
  ];
}
