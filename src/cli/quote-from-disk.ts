import { cached } from "../core/base/collections.js";
import { decodeText } from "../core/io/text-input.js";
import { fileAsCounted, SourceLines } from "../core/sources/source-lines.js";
import type { LineQuoter } from "../jobs/text/describe.js";
import type { SpirvModule } from "../model/module.js";
import { sourcesUnder } from "../node/source-files.js";
import { warnerOnce } from "./output.js";

const MOST_KEPT_MODULES = 256;

/** A module's embedded text comes first. */
export function quotersUnder(root: string): (module: SpirvModule) => LineQuoter {
  const readFile = sourcesUnder(root, { onWarning: warnerOnce() });
  const quoters = new Map<SpirvModule, LineQuoter>();
  const quoterOf = (module: SpirvModule): LineQuoter => {
    const texts = new Map<string, string | null>();
    const textOf = (file: string): string | null =>
      cached(texts, file, () => {
        const bytes = readFile(file, module);
        return bytes ? fileAsCounted(decodeText(bytes).text, module.generator) : null;
      });
    const lines = new SourceLines(() => module.sources.map(({ file }) => file), textOf);
    return (file, line) => module.sourceLine(file, line) ?? lines.locate(file, line)?.text ?? null;
  };
  return (module) => {
    if (quoters.size > MOST_KEPT_MODULES) quoters.clear();
    return cached(quoters, module, quoterOf);
  };
}
