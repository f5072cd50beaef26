import { clip, SpirvError } from "../base/errors.js";
import type { Model, SpirvModule } from "../index.js";

/** A module's index or name. */
export type ModuleChoice = number | string;

export function moduleLabel({ index, name }: Pick<SpirvModule, "index" | "name">): string {
  return name === null ? `${index}` : `${index} (${clip(name)})`;
}

export function ambiguousModule(problem: string, modules: SpirvModule[]): SpirvError {
  const list = modules.slice(0, 50).map(moduleLabel).join(", ");
  return new SpirvError(
    "which-module",
    `${problem}; choose one with the option "module": ${list}${modules.length > 50 ? ", …" : ""}`,
  );
}

/** The module that is asked for, or the only one. It never guesses. */
export function chooseModule({ modules }: Pick<Model, "modules">, choice?: ModuleChoice): SpirvModule {
  if (modules.length === 0) throw new SpirvError("which-module", "the file holds no SPIR-V module");
  const byIndex = /^\d+$/.test(String(choice)) ? modules.filter((module) => module.index === Number(choice)) : [];
  const matches =
    choice === undefined ? modules : byIndex.length > 0 ? byIndex : modules.filter((module) => module.name === choice);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) throw ambiguousModule(`there is no module "${choice}"`, modules);
  throw ambiguousModule(
    choice === undefined ? "the file has several modules" : `several modules are named "${choice}"`,
    matches,
  );
}

/** The module that is asked for, or else all of them. */
export function chosenModules(model: Pick<Model, "modules">, choice?: ModuleChoice): SpirvModule[] {
  return choice === undefined ? model.modules : [chooseModule(model, choice)];
}
