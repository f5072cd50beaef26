import { cached } from "../base/collections.js";
import { SourceLines } from "../base/source-lines.js";
import type { SpirvModule } from "../index.js";
import { decodeText } from "../io/text-input.js";
import { sourcesUnder } from "../node/source-files.js";
import type { LineQuoter } from "../reports/describe.js";

/** A module's embedded text comes first. */
export function quotersUnder(root: string): (module: SpirvModule) => LineQuoter {
  const readFile = sourcesUnder(root);
  const texts = new Map<string, string | null>();
  const onDisk = new WeakMap<SpirvModule, SourceLines>();
  const textOf = (file: string): string | null =>
    cached(texts, file, () => {
      const bytes = readFile(file);
      return bytes ? decodeText(bytes).text : null;
    });
  return (module) => {
    const lines = onDisk.get(module) ?? new SourceLines(() => module.sources.map(({ file }) => file), textOf);
    onDisk.set(module, lines);
    return (file, line) => module.sourceLine(file, line) ?? lines.locate(file, line)?.text ?? null;
  };
}
