import { clip } from "../errors.js";
import { ambiguousModule } from "../model/choose-module.js";
import type { Location } from "../model/location.js";
import type { SpirvModule } from "../model/module.js";
import { UsageError } from "./arguments.js";

export interface Query {
  text: string;
  ask(module: SpirvModule): Location | undefined;
}

export function parseQuery(written: string): Query {
  const text = written.trim();
  const match = /^(%|@|word:|inst:|)(0x[\da-f]+|\d+)$/i.exec(text);
  const kind = match?.[1].toLowerCase();
  const number = Number(match?.[2]);
  // A bare hex number could as well be an offset as an id.
  if (!match || (kind === "" && /x/i.test(text))) {
    throw new UsageError(
      `"${clip(text)}" is not a query: use 123 or %123 for an id, @0x5a10 for a byte, word:N or inst:N; for a name, use find`,
    );
  }
  if (kind === "@" || kind === "word:")
    return { text, ask: (module) => module.lookupOffset(kind === "@" ? number : 4 * number) };
  return { text, ask: (module) => (kind === "inst:" ? module.lookupInstruction(number) : module.lookup(number)) };
}

/** The one module's answer. Ids of different modules are never mixed, so several answers are an error. */
export function answer(query: Query, modules: SpirvModule[]): { module: SpirvModule; location: Location } | null {
  const answers = modules.flatMap((module) => {
    const location = query.ask(module);
    return location ? [{ module, location }] : [];
  });
  if (answers.length > 1)
    throw ambiguousModule(
      `${query.text} is in several modules`,
      answers.map(({ module }) => module),
    );
  return answers[0] ?? null;
}
