import { clip, SpirvError } from "../core/base/errors.js";
import type { Model } from "./model.js";
import type { SpirvModule } from "./module.js";
import { delegatesOf } from "./segments.js";

/** A module's index or name, or the ExecuTorch method that runs it. */
export type ModuleChoice = number | string;

const noModule = (): SpirvError => new SpirvError("which-module", "the file holds no SPIR-V module");

export function moduleLabel({ index, name }: Pick<SpirvModule, "index" | "name">): string {
  return name === null ? `${index}` : `${index} (${clip(name)})`;
}

/** An ExecuTorch program's modules all have the same few names. */
export function labelWithMethod(module: SpirvModule): string {
  const [first] = delegatesOf(module);
  return `${moduleLabel(module)}${first?.method ? ` of ${clip(first.method)}` : ""}`;
}

export function ambiguousModule(problem: string, modules: SpirvModule[]): SpirvError {
  const list = modules.slice(0, 50).map(labelWithMethod).join(", ");
  return new SpirvError(
    "which-module",
    `${problem}; choose one with the option "module": ${list}${modules.length > 50 ? ", …" : ""}`,
    undefined,
    {
      choices: {
        question: `${problem}. Which module is meant?`,
        option: "module",
        values: modules.map(({ index }) => index),
      },
    },
  );
}

/** The module that is asked for, or those of a method, or else all of them. */
export function chosenModules({ modules }: Pick<Model, "modules">, choice?: ModuleChoice): SpirvModule[] {
  if (choice === undefined) return modules;
  if (modules.length === 0) throw noModule();
  const byIndex = /^\d+$/.test(String(choice)) ? modules.filter((module) => module.index === Number(choice)) : [];
  const matches = byIndex.length > 0 ? byIndex : modules.filter((module) => module.name === choice);
  if (matches.length > 1) throw ambiguousModule(`several modules are named "${choice}"`, matches);
  if (matches.length === 1) return matches;
  const ofMethod = modules.filter((module) => delegatesOf(module).some(({ method }) => method === choice));
  if (ofMethod.length === 0) throw ambiguousModule(`there is no module "${choice}"`, modules);
  return ofMethod;
}

/** The module that is asked for, or the only one. It never guesses. */
export function chooseModule(model: Pick<Model, "modules">, choice?: ModuleChoice): SpirvModule {
  const matches = chosenModules(model, choice);
  if (matches.length === 0) throw noModule();
  if (matches.length > 1) throw ambiguousModule(`${choice ?? "the file"} has several modules`, matches);
  return matches[0];
}
