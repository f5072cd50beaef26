// What a program's shaders are called, since the program gives them no names.
import { distinct } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { instructionsOf } from "../../model/instructions.js";
import type { SpirvModule } from "../../model/module.js";

/** A file can be the source of several modules, and a module can have no file. */
export function labelOf(module: SpirvModule | undefined, hash: string): string {
  const file = module?.units[0]?.file || module?.sources[0]?.file;
  const stages = module
    ? distinct(instructionsOf(module).entryPoints.flatMap(({ executionModel }) => executionModel ?? []))
    : [];
  return `${file ? clip(file) : "a shader"} (${[...stages, hash.slice(0, 8)].join(", ")})`;
}

export const withoutHash = (label: string): string => label.replace(/, [\da-f]{8}\)$/, ")");
