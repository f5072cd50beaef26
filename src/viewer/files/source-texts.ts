import { pathKey } from "../../base/paths.js";
import type { SpirvModule } from "../../index.js";
import type { InputFile } from "./input-file.js";

export interface SourceText {
  file: InputFile;
  text: string;
}

/** How many trailing parts two paths share. */
function likeness(a: string, b: string): number {
  const [mine, theirs] = [a, b].map((path) => pathKey(path).split("/").reverse());
  const differs = mine.findIndex((part, at) => part !== theirs[at]);
  return differs < 0 ? mine.length : differs;
}

function onlyBest<T>(items: T[], score: (item: T) => number): T | undefined {
  const scores = items.map(score);
  const best = scores.reduce((most, each) => Math.max(most, each), 1);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? items[scores.indexOf(best)] : undefined;
}

/** The given text of each file that a module names but does not embed. A name that could mean either of two gives none. */
export function matchSources(module: SpirvModule, given: SourceText[]): Map<string, SourceText> {
  const matched = new Map<string, SourceText>();
  if (given.length === 0) return matched;
  const named = [...new Set(module.sources.map(({ file }) => pathKey(file)))];
  for (const { file } of module.sources.filter(({ text }) => !text)) {
    const source = onlyBest(given, (each) => likeness(each.file.name, file));
    if (source && onlyBest(named, (each) => likeness(each, source.file.name)) === pathKey(file))
      matched.set(file, source);
  }
  return matched;
}

/** The files with no text whose last part is that of `name`. */
export function lackedNamesakes({ sources }: SpirvModule, name: string): string[] {
  return sources.filter(({ file, text }) => !text && likeness(file, name) > 0).map(({ file }) => file);
}
