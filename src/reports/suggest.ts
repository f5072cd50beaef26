import { parseLineQuery } from "../model/finder.js";
import type { SpirvModule } from "../model/module.js";
import { endsWithPath } from "../module/paths.js";

const LONGEST_CANDIDATE = 300;
const LEAST_LIKENESS = 0.45;

function letterPairs(text: string): Set<string> {
  const padded = ` ${text} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** Ranks by shared letter pairs, which is linear in the text; a candidate that holds all of the text comes first. */
function closest(text: string, candidates: Iterable<string>, most: number): string[] {
  const wanted = text.toLowerCase().replaceAll("*", "");
  const pairs = letterPairs(wanted);
  const likeness = (candidate: string): number => {
    const others = letterPairs(candidate);
    let shared = 0;
    for (const pair of others) if (pairs.has(pair)) shared++;
    return (2 * shared) / (pairs.size + others.size);
  };
  const scored: [string, number][] = [];
  for (const candidate of candidates) {
    if (candidate === "" || candidate.length > LONGEST_CANDIDATE || candidate[0] === "{") continue;
    const lower = candidate.toLowerCase();
    const compared = wanted.includes("/") ? lower : lower.slice(lower.lastIndexOf("/") + 1);
    const score = likeness(compared) + (wanted !== "" && lower.includes(wanted) ? 1 : 0);
    if (score >= LEAST_LIKENESS) scored.push([candidate, score - (candidate.includes(";") ? 0.2 : 0)]);
  }
  return scored
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([candidate]) => candidate);
}

/** Names or lines that `module.find` knows and that are close to `text`, best first. */
export function suggest(module: SpirvModule, text: string, most = 5): string[] {
  const { finder } = module;
  const query = parseLineQuery(text);
  if (!query) return closest(text, finder.byName.keys(), most);
  const files = [...finder.byLine.keys()];
  const same = files.filter((file) => endsWithPath(file, query.file));
  return (same.length > 0 ? same : closest(query.file, files, 1))
    .flatMap((file) => Array.from(finder.byLine.get(file)?.keys() ?? [], (line) => ({ file, line })))
    .sort((a, b) => Math.abs(a.line - query.line) - Math.abs(b.line - query.line))
    .slice(0, most)
    .map(({ file, line }) => `${file}:${line}`);
}
