import { endsWithPath, pathKey } from "../base/paths.js";
import type { SpirvModule } from "../index.js";
import { parseQuery } from "../index.js";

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
  const query = parseQuery(text);
  if (query.kind !== "line") return closest(text, new Set(module.findableNames()), most);
  const lines = module.findableLines();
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
