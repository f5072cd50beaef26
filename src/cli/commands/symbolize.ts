import { chooseModule } from "../../reports/choose-module.js";
import { Symbolizer } from "../../reports/symbolize.js";
import { type Arguments, Exit } from "../arguments.js";
import { openModel, quoters } from "../open.js";
import { flush, print, writeBytes } from "../output.js";
import { expectFreeStdin, lineText, stdinLines } from "../stdin-lines.js";

/** The log's own bytes go through untouched, whatever their encoding and line ends. */
function withNotes(line: Buffer, notes: string[]): Buffer[] {
  if (notes.length === 0) return [line];
  const end = line.at(-2) === 13 ? "\r\n" : "\n";
  return [line, Buffer.from((line.at(-1) === 10 ? "" : end) + notes.join(end) + end)];
}

export async function symbolize({ operands: [file], flags }: Arguments): Promise<Exit> {
  expectFreeStdin(file);
  const { modules } = await openModel(file, flags);
  const module = modules.length === 0 ? undefined : chooseModule({ modules });
  const symbolizer = module && new Symbolizer(module, quoters(flags)(module));
  for await (const lines of stdinLines()) {
    if (flags.json === undefined)
      writeBytes(Buffer.concat(lines.flatMap((line) => withNotes(line, symbolizer?.notes(lineText(line)) ?? []))));
    else
      for (const text of lines.map(lineText))
        print(JSON.stringify({ text: text.replace(/\r?\n$/, ""), locations: symbolizer?.mentions(text) ?? [] }));
    flush();
  }
  return Exit.Success;
}
