// What a search means in every view, before it is tried as a part of the text that is shown.
import { isSpirvError } from "../base/errors.js";
import { parseQuery } from "../find/query.js";
import { findBinding } from "../model/accesses.js";
import type { Location } from "../model/location.js";
import type { SpirvModule } from "../model/module.js";
import { search } from "../model/search.js";
import { timedSets } from "../profile/timed-sets.js";
import { suggest } from "../text/suggest.js";
import { link } from "./address.js";
import type { Part } from "./files/open-model.js";
import { heading, section } from "./ui/details.js";
import type { Child } from "./ui/dom.js";

const MOST_OTHER_PARTS = 50;

/** A label is read as it would be in a timings file. */
function labelledRows(module: SpirvModule, label: string): number[] {
  try {
    return timedSets(module, JSON.stringify([{ label, time_ms: 1 }])).sets.flatMap(({ rows }) => rows);
  } catch (error) {
    if (isSpirvError(error)) return [];
    throw error;
  }
}

/** The rows that `lookup` or `find` would give, or that a profiler's label stands for. */
export function exactRows(module: SpirvModule, text: string): number[] {
  const rowOf = (location: Location): number => module.rowOf(location);
  const [, set, binding] = /^(\d+):(\d+)$/.exec(text) ?? [];
  // The page shows offsets in hex, and never ids.
  const query = /^0x[\da-f]+$/i.test(text) ? `@${text}` : text;
  const found = set ? findBinding(module, Number(set), Number(binding)) : search(module, query);
  return found.length === 0 && /;|spirv_id_\d/i.test(text) ? labelledRows(module, text) : found.map(rowOf);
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

/** A rebuild numbers its instructions anew, so one that was selected is found again by its layer, or gives way to its line. */
export function placeAfterRebuild(place: string, before: SpirvModule, after: SpirvModule): string | undefined {
  const { kind } = parseQuery(place);
  const [was] = kind === "line" || kind === "name" ? [] : search(before, place);
  if (!was) return place;
  const isLike = ({ op, layer }: Location): boolean => op === was.op && layer === was.layer;
  if (search(after, place).some((now) => isLike(now) && now.file === was.file && now.line === was.line)) return place;
  if (was.layer !== null) return after.find(was.layer).find(isLike)?.id?.toString();
  return was.line === null ? undefined : `${was.file}:${was.line}`;
}

/** What the details say of a search that found nothing. */
export function describeMiss(text: string, here: Part, parts: Part[]): Child[] {
  const has = ({ module, graph }: Part): boolean =>
    exactRows(module, text).some((row) => !graph || module.code.bodyAt(row)?.id === graph.id);
  const others = parts.filter((part) => part !== here).slice(0, MOST_OTHER_PARTS);
  return [
    ...heading("No match", `Nothing here matches “${text}”.`),
    section("Found in", others.filter(has), ({ label, address }) => [link(label, { ...address, at: undefined })]),
    section("Did you mean", suggest(here.module, text), (q) => [link(q, { q, at: undefined })]),
  ];
}
