import { SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { ambiguousModule } from "../../model/choose-module.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { describedVariables } from "./bindings.js";
import type { Diff } from "./change.js";
import { FactTable } from "./fact-table.js";
import { factChanges } from "./facts.js";
import { matchInstructions } from "./match.js";
import { type Matching, Proof } from "./matching.js";
import { Side } from "./side.js";
import { variableChanges } from "./variables.js";

export type { Change, Diff } from "./change.js";

function modulesOf(input: Pick<Model, "modules"> | SpirvModule, which: string): readonly SpirvModule[] {
  const modules = input && "modules" in Object(input) ? (input as Model).modules : [input as SpirvModule];
  if (Array.isArray(modules) && modules.every((module) => typeof module?.lookupRow === "function")) return modules;
  throw new SpirvError("which-module", `diff's ${which} argument is not a decoded model or one of its modules`);
}

/**
 * Most of AFTER's code has no sure origin, and the two share under a tenth of their lines and layers. Where AFTER has
 * none, its code and globals decide: after `spirv-opt -O`, two thirds of the code still looks alike, and every global is the same.
 */
function areUnrelated({ before, after, proof }: Matching): boolean {
  const share = (rows: number[], least: Proof): number =>
    rows.length === 0 ? 1 : rows.filter((row) => proof[row] >= least).length / rows.length;
  const [old, fresh] = [before, after].map(({ facts }) => new Set(facts.places.filter((place) => place >= 0)));
  const code = after.bodies.flatMap((rows) => [...rows].filter((row) => after.code.isExecutable(row)));
  if (old.size === 0 || share(code, Proof.Sure) >= 0.5) return false;
  if (fresh.size > 0) return 10 * [...fresh].filter((place) => old.has(place)).length < Math.min(old.size, fresh.size);
  // A few instructions with no line may all be new.
  if (!after.isStripped && code.length < 16) return false;
  const globals = [...after.globals].filter((row) => after.code.opcode(row) === Op.Variable);
  return share(code, Proof.Guess) < 0.5 || share(globals, Proof.Sure) < 0.75;
}

/**
 * What debug info AFTER lacks that BEFORE had. Passes renumber ids, so instructions are matched by what they compute,
 * and debug info by its source identity. Two models are compared module by module, and must have as many.
 */
export function diff(before: Pick<Model, "modules"> | SpirvModule, after: Pick<Model, "modules"> | SpirvModule): Diff {
  const [olds, news] = [modulesOf(before, "first"), modulesOf(after, "second")];
  if (olds.length !== news.length) {
    const longer = olds.length > news.length ? olds : news;
    throw ambiguousModule(`the files have ${olds.length} and ${news.length} modules`, [...longer]);
  }
  if (olds.length === 0) throw new SpirvError("which-module", "nothing to compare: the files hold no SPIR-V module");
  const result: Diff = { lost: [], removed: [], uncertain: [], unchecked: [] };
  for (const [at, module] of olds.entries()) {
    const table = new FactTable();
    const matching = matchInstructions(new Side(module, table), new Side(news[at], table));
    const [were, are] = [module, news[at]].map(describedVariables);
    if (matching.before.facts.present.size === 0 && were.size === 0) result.unchecked.push(module.index);
    if (areUnrelated(matching)) {
      result.unchecked.push(module.index);
      result.unrelated = [...(result.unrelated ?? []), module.index];
      continue;
    }
    for (const { verdict, ...change } of [...factChanges(matching), ...variableChanges(matching, were, are)])
      result[verdict].push({ module: module.index, ...change });
  }
  return result;
}
