import type { Location } from "../../core/lookup/location.js";
import type { SpirvModule } from "../../model/module.js";
import type { LineQuoter } from "../text/describe.js";
import { Answers, type LogSymbolizerOptions, type SymbolizedLine } from "./answers.js";
import type { Shader } from "./shader.js";
import { finish, finishNow } from "./work.js";

/** Adds locations to the log of a program with many shaders, giving each message its own. */
export class LogSymbolizer {
  readonly #answers: Answers;

  /** `shadersIn` and `shadersUnder` list those of a store or a folder. */
  constructor(shaders: Shader[], options: LogSymbolizerOptions = {}) {
    this.#answers = new Answers(shaders, options);
  }

  /** Whether some lines are waiting for the rest of their message. */
  get isHolding(): boolean {
    return this.#answers.messages.isHolding;
  }

  /** Notes for the end of the log: how often a probe has reported from each source line. They are safe for a terminal. */
  get summary(): string[] {
    return this.#answers.reports.summary;
  }

  /** @internal For the end of the log: a note if no report has arrived. */
  get silence(): string | null {
    return this.#answers.reports.silence;
  }

  /** Takes the next lines, without their line ends, and gives those that are ready, in order. Await each call before the next. */
  async add(lines: Iterable<string>): Promise<SymbolizedLine[]> {
    const answers = this.#answers;
    return finish(answers.to([...lines].flatMap((line) => answers.messages.add(line))));
  }

  /** Gives the lines that are held: at the end of the log, or when a running program falls silent. */
  flush(): Promise<SymbolizedLine[]> {
    return finish(this.#answers.to(this.#answers.messages.release()));
  }
}

function answersFor(module: SpirvModule, quote?: LineQuoter): Answers {
  return new Answers([{ label: "the module", open: () => module }], { quoter: quote && (() => quote) }, true);
}

function answerNow(answers: Answers, lines: string[]): SymbolizedLine[] {
  const { messages } = answers;
  return finishNow(answers.to([...lines.flatMap((line) => messages.add(line)), ...messages.release()]));
}

/** Adds one module's locations to a log, a line at a time, without waiting for the rest of a message. */
export class Symbolizer {
  readonly #module: SpirvModule;
  readonly #answers: Answers;

  constructor(module: SpirvModule, quote?: LineQuoter) {
    this.#module = module;
    this.#answers = answersFor(module, quote);
  }

  /** The instructions that a line of a log mentions, in order, without repeats. */
  mentions(line: string): Location[] {
    return answerNow(answersFor(this.#module), [line])[0].locations.map(({ access: _, ...location }) => location);
  }

  /** The lines to print under a line of a log. They are safe for a terminal. */
  notes(line: string): string[] {
    return answerNow(this.#answers, [line])[0].notes;
  }
}

/** A log with notes under each line that mentions an instruction which has debug info. */
export function symbolize(module: SpirvModule, log: string): string {
  const lineEnd = log.includes("\n") || !log.includes("\r") ? "\n" : "\r";
  const answers = answersFor(module);
  const lines = answerNow(answers, log.split(lineEnd)).flatMap(({ text, notes }) => [text, ...notes]);
  return lines.toSpliced(lines.length - Number(lines.at(-1) === ""), 0, ...answers.reports.summary).join(lineEnd);
}
