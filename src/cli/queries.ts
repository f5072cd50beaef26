import { distinct } from "../core/base/collections.js";
import { clip } from "../core/base/errors.js";
import type { Location } from "../core/lookup/location.js";
import { ambiguousModule } from "../model/choose-module.js";
import { parseQuery } from "../model/find/query.js";
import type { SpirvModule } from "../model/module.js";
import { search } from "../model/search.js";
import { UsageError } from "./arguments.js";

/** Refuses a name, before any file is read. */
export function instructionQuery(written: string): string {
  const text = written.trim();
  const { kind } = parseQuery(text);
  if (kind !== "name") return text;
  throw new UsageError(
    `"${clip(text)}" is not a query: use 123 or %123 for an id, @0x5a10 for a byte, word:N, inst:N or FILE:LINE; for a name, use find`,
  );
}

export interface Answer {
  module: SpirvModule;
  location: Location;
}

/** One module's instructions: several only for a line. Ids of different modules are never mixed, so several modules are an error. */
export function answersTo(query: string, modules: SpirvModule[]): Answer[] {
  const answers = modules.flatMap((module) => search(module, query).map((location) => ({ module, location })));
  const answering = distinct(answers.map(({ module }) => module));
  if (answering.length > 1) throw ambiguousModule(`${query} is in several modules`, answering);
  return answers;
}

/** For a line, its first instruction that does work. */
export function answer(query: string, modules: SpirvModule[]): Answer | null {
  const answers = answersTo(query, modules);
  return answers.find(({ module, location }) => module.code.isExecutable(module.rowOf(location))) ?? answers[0] ?? null;
}
