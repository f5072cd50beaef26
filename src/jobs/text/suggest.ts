import { endsWithPath, pathKey } from "../../core/sources/paths.js";
import { parseQuery } from "../../model/find/query.js";
import type { SpirvModule } from "../../model/module.js";
import { findableLines, findableNames } from "../../model/search.js";

const LONGEST_CANDIDATE = 300;
const LEAST_LIKENESS = 0.45;

const SPACE = 32;

/** Tells how alike texts are to one, by the letter pairs that they share. It is linear, and makes no object. */
function likenessTo(wanted: string): (candidate: string) => number {
  // For each pair, by its low bytes: the last text that had it. The first text is the wanted one.
  const lastText = new Uint32Array(65536);
  const isWanted = new Uint8Array(65536);
  let [text, shared] = [0, 0];
  const countPairs = (letters: string): number => {
    let count = 0;
    text++;
    shared = 0;
    for (let at = 0, pair = SPACE; at <= letters.length; at++) {
      pair = ((pair << 8) & 0xff00) | (at < letters.length ? letters.charCodeAt(at) & 0xff : SPACE);
      if (lastText[pair] === text) continue;
      lastText[pair] = text;
      if (text === 1) isWanted[pair] = 1;
      shared += isWanted[pair];
      count++;
    }
    return count;
  };
  const wantedPairs = countPairs(wanted);
  return (candidate) => {
    const pairs = countPairs(candidate);
    return (2 * shared) / (wantedPairs + pairs);
  };
}

/** A candidate that holds all of the text comes first. */
function closest(text: string, candidates: Iterable<string>, most: number): string[] {
  const wanted = text.toLowerCase().replaceAll("*", "");
  const likeness = likenessTo(wanted);
  let best: [candidate: string, score: number][] = [];
  for (const candidate of candidates) {
    if (candidate === "" || candidate.length > LONGEST_CANDIDATE || candidate[0] === "{") continue;
    const lower = candidate.toLowerCase();
    const compared = wanted.includes("/") ? lower : lower.slice(lower.lastIndexOf("/") + 1);
    const score = likeness(compared) + (wanted !== "" && lower.includes(wanted) ? 1 : 0);
    const rank = score - (candidate.includes(";") ? 0.2 : 0);
    if (score < LEAST_LIKENESS || rank <= (best[most - 1]?.[1] ?? 0) || best.some(([each]) => each === candidate))
      continue;
    best.push([candidate, rank]);
    best = best.sort((a, b) => b[1] - a[1]).slice(0, most);
  }
  return best.map(([candidate]) => candidate);
}

/** Names or lines that `module.find` knows and that are close to `text`, best first. */
export function suggest(module: SpirvModule, text: string, most = 5): string[] {
  const query = parseQuery(text);
  if (query.kind !== "line") return closest(text, findableNames(module), most);
  const lines = findableLines(module);
  const wanted = pathKey(query.file);
  const same = [...lines.keys()].filter((file) => endsWithPath(file, wanted));
  // As it was typed, where that is enough, since a key has lost its leading slash.
  const spelled = (file: string): string => (same.length === 1 ? query.file : file);
  return (same.length > 0 ? same : closest(wanted, lines.keys(), 1))
    .flatMap((file) => (lines.get(file) ?? []).map((line) => ({ file: spelled(file), line })))
    .sort((a, b) => Math.abs(a.line - query.line) - Math.abs(b.line - query.line))
    .slice(0, most)
    .map(({ file, line }) => `${file}:${line}`);
}
