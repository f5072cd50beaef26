// One module, with no waiting. LogSymbolizer chooses among many.
import type { Location, SpirvModule } from "../index.js";
import type { LineQuoter } from "../reports/describe.js";
import { Clues, readLine } from "./clues.js";
import { Messages, type Passage } from "./messages.js";
import { locationsFor, noteOf, notesOn } from "./notes.js";
import { evidenceOf, resolve, subjectOf } from "./resolve.js";

/** The notes for each line. */
function notesFor(module: SpirvModule, { clues, lines }: Passage, quote?: LineQuoter): string[][] {
  if (lines.every(({ mentions }) => mentions.length === 0)) return lines.map(() => []);
  const resolution = resolve(module, clues);
  const evidence = evidenceOf(clues);
  const subject = subjectOf(evidence);
  return lines.map(({ mentions }) => {
    if (resolution)
      return notesOn(resolution, clues, mentions, quote ?? ((file, line) => module.sourceLine(file, line)));
    return subject !== null && mentions.includes(evidence) ? noteOf(`${subject} is not in the module`) : [];
  });
}

/** Adds one module's locations to a log, a line at a time, without waiting for the rest of a message. */
export class Symbolizer {
  private readonly messages = new Messages();

  constructor(
    private readonly module: SpirvModule,
    private readonly quote?: LineQuoter,
  ) {}

  /** The instructions that a line of a log mentions, in order, without repeats. */
  mentions(line: string): Location[] {
    const clues = new Clues();
    const mentions = readLine(clues, line);
    const resolution = mentions.length > 0 && resolve(this.module, clues);
    return resolution ? locationsFor(resolution, mentions).map(({ access: _, ...location }) => location) : [];
  }

  /** The lines to print under a line of a log. They are safe for a terminal. */
  notes(line: string): string[] {
    const passages = [...this.messages.add(line), ...this.messages.release()];
    return passages.flatMap((passage) => notesFor(this.module, passage, this.quote).flat());
  }
}

/** A log with notes under each line that mentions an instruction which has debug info. */
export function symbolize(module: SpirvModule, log: string): string {
  const messages = new Messages();
  const lineEnd = log.includes("\n") || !log.includes("\r") ? "\n" : "\r";
  return [...log.split(lineEnd).flatMap((line) => [...messages.add(line)]), ...messages.release()]
    .flatMap((passage) => notesFor(module, passage).flatMap((notes, at) => [passage.lines[at].text, ...notes]))
    .join(lineEnd);
}
