import { clip } from "../base/errors.js";
import { parseQuery } from "../find/query.js";
import { ambiguousModule } from "../model/choose-module.js";
import type { Location } from "../model/location.js";
import type { SpirvModule } from "../model/module.js";
import { search } from "../model/search.js";
import { UsageError } from "./arguments.js";

/** Refuses text that does not point at one instruction, before any file is read. */
export function instructionQuery(written: string): string {
  const text = written.trim();
  const { kind } = parseQuery(text);
  if (kind !== "line" && kind !== "name") return text;
  throw new UsageError(
    `"${clip(text)}" is not a query: use 123 or %123 for an id, @0x5a10 for a byte, word:N or inst:N; for a name, use find`,
  );
}

/** The one module's answer. Ids of different modules are never mixed, so several answers are an error. */
export function answer(query: string, modules: SpirvModule[]): { module: SpirvModule; location: Location } | null {
  const answers = modules.flatMap((module) => search(module, query).map((location) => ({ module, location })));
  if (answers.length > 1)
    throw ambiguousModule(
      `${query} is in several modules`,
      answers.map(({ module }) => module),
    );
  return answers[0] ?? null;
}
