import { chooseModule } from "../../reports/choose-module.js";
import { Symbolizer } from "../../reports/symbolize.js";
import { type Arguments, Exit } from "../arguments.js";
import { openModel, quoters } from "../open.js";
import { flush, print, writeBytes } from "../output.js";
import { expectFreeStdin, type Line, lineText, stdinLines } from "../stdin-lines.js";

/** The log's own bytes and line ends go through. Notes end as their line does, or else as `usualEnd`. */
function withNotes({ bytes, end }: Line, notes: string[], usualEnd: string): Buffer[] {
  const noteEnd = end || usualEnd;
  return [bytes, Buffer.from(notes.length === 0 ? end : noteEnd + notes.join(noteEnd) + noteEnd)];
}

export async function symbolize({ operands: [file], flags }: Arguments): Promise<Exit> {
  expectFreeStdin(file);
  const { modules } = await openModel(file, flags);
  const module = modules.length === 0 ? undefined : chooseModule({ modules });
  const symbolizer = module && new Symbolizer(module, quoters(flags)(module));
  let usualEnd = "\n";
  for await (const lines of stdinLines()) {
    usualEnd = lines[0]?.end || usualEnd;
    const annotated = (line: Line): Buffer[] => withNotes(line, symbolizer?.notes(lineText(line)) ?? [], usualEnd);
    if (flags.json === undefined) writeBytes(Buffer.concat(lines.flatMap(annotated)));
    else
      for (const text of lines.map(lineText))
        print(JSON.stringify({ text, locations: symbolizer?.mentions(text) ?? [] }));
    flush();
  }
  return Exit.Success;
}
