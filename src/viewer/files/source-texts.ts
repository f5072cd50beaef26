import { matchSource, type OfferedFile } from "../../core/sources/match.js";
import { sharedEnd } from "../../core/sources/paths.js";
import type { SpirvModule } from "../../model/module.js";
import { type InputFile, modifiedOf } from "./input-file.js";

export interface SourceText extends OfferedFile {
  file: InputFile;
  text: string;
}

export interface MatchedSources {
  /** The given text of each file that a module names but does not embed. */
  texts: Map<string, SourceText>;
  warnings: string[];
}

export function matchSources(module: SpirvModule, model: InputFile, given: SourceText[]): MatchedSources {
  const matched: MatchedSources = { texts: new Map(), warnings: [] };
  if (given.length === 0) return matched;
  const { sources, generator } = module;
  for (const { file: name, text } of sources) {
    const { file, warning } = text
      ? {}
      : matchSource(name, { sources, variables: module.variables, generator, modified: modifiedOf(model) }, given);
    if (file) matched.texts.set(name, file);
    const doubt = warning ?? file?.file.warning;
    if (doubt) matched.warnings.push(doubt);
  }
  return matched;
}

/** The files with no text whose last part is that of `name`. */
export function lackedNamesakes({ sources }: SpirvModule, name: string): string[] {
  return sources.filter(({ file, text }) => !text && sharedEnd(file, name) > 0).map(({ file }) => file);
}
