import { distinct } from "../../core/base/collections.js";
import { decodeText } from "../../core/io/text-input.js";
import { matchSource, type OfferedFile } from "../../core/sources/match.js";
import { sharedEnd } from "../../core/sources/paths.js";
import type { Message } from "../ui/messages.js";
import { type InputFile, modifiedOf } from "./input-file.js";
import type { Part } from "./open-model.js";

interface SourceText extends OfferedFile {
  file: InputFile;
  text: string;
}

interface MatchedSources {
  /** The given text of each file that a module names but does not embed. */
  texts: Map<string, SourceText>;
  warnings: string[];
}

const MOST_LISTED = 5;

/** The source files that the page was given. */
export class SourceTexts {
  private given: SourceText[] = [];

  /** It takes the place of an earlier one of its path. */
  take(file: InputFile, bytes: Uint8Array): void {
    this.forget(({ path }) => path === file.path);
    this.given.push({ file, text: decodeText(bytes).text, path: file.path, bytes, modified: modifiedOf(file) });
  }

  forget(isGone: (file: InputFile) => boolean): void {
    this.given = this.given.filter(({ file }) => !isGone(file));
  }

  of({ module, owner, graph }: Part): MatchedSources {
    const matched: MatchedSources = { texts: new Map(), warnings: [] };
    if (graph || this.given.length === 0) return matched;
    const { sources, generator, variables } = module;
    for (const { file: name } of sources.filter(({ text }) => !text)) {
      const { file, warning } = matchSource(
        name,
        { sources, variables, generator, modified: modifiedOf(owner.file) },
        this.given,
      );
      if (file) matched.texts.set(name, file);
      const doubt = warning ?? file?.file.warning;
      if (doubt) matched.warnings.push(doubt);
    }
    return matched;
  }

  list(parts: Part[]): [file: InputFile, status: string][] {
    const used = this.usedBy(parts);
    return this.given.map((source) => [source.file, used.has(source) ? "source" : "text, not in use"]);
  }

  /** Why the new texts are not in use, or may not be what was compiled. */
  messages(parts: Part[], isNew: (file: InputFile) => boolean, hasNewModel: boolean): Message[] {
    const used = this.usedBy(parts);
    const texts = this.given.filter(({ file }) => isNew(file));
    const lacked = parts.flatMap(({ module }) =>
      texts.length === 1 ? module.sources.filter(({ text }) => !text) : [],
    );
    const namesakes = distinct(lacked.map(({ file }) => file).filter((file) => sharedEnd(file, texts[0].path) > 0));
    if (namesakes.length > 1 && !used.has(texts[0]))
      return [
        {
          text: `${texts[0].path} could be ${namesakes.slice(0, MOST_LISTED).join(" or ")}. Drop the folder that holds them.`,
        },
      ];
    const warnings = texts.length > 0 || hasNewModel ? distinct(parts.flatMap((part) => this.of(part).warnings)) : [];
    if (warnings.length > 0) return warnings.slice(0, MOST_LISTED).map((text) => ({ text: `${text}.` }));
    if (texts.length === 0 || texts.some((source) => used.has(source))) return [];
    const subject = texts.length > 1 ? `${texts.length} text files are` : `${texts[0].path} is`;
    return [
      {
        text: `${subject} kept as source text, which no open shader lacks under that name. To see a shader, drop its compiled .spv.`,
      },
    ];
  }

  private usedBy(parts: Part[]): Set<SourceText> {
    return new Set(parts.flatMap((part) => [...this.of(part).texts.values()]));
  }
}
