import type { Variable } from "../../core/shader/variable.js";
import type { SpirvModule } from "../../model/module.js";

/** A variable, or a member of it at any depth. */
export interface Part {
  path: string;
  /** The position of each step of the path in its type. */
  indexes: number[];
}

const MOST_STEPS = 4096;
const DEEPEST_CHAIN = 32;

export const isUnder = (path: string, parent: string): boolean =>
  path.startsWith(parent) && (path.length === parent.length || ".[{".includes(path[parent.length]));

/** A path, and each shorter one that it is under. `name` is its variable's. */
export function lineage(path: string, name: string): string[] {
  const steps = path.slice(name.length).matchAll(/[.[{]/g);
  return [...Array.from(steps, ({ index }) => path.slice(0, name.length + index)), path];
}

/** The members of a type, with the path step and the type id of each. */
function partsOf(
  module: SpirvModule,
  typeId: number | null,
  depth: number,
): { step: string; typeId: number | null; depth: number }[] {
  let type = module.type(typeId ?? 0);
  for (let hops = 0; type && type.members.length + type.lengths.length === 0 && hops < DEEPEST_CHAIN; hops++)
    type = module.type(type.baseTypeId ?? 0);
  if (!type) return [];
  if (type.members.length > 0)
    return type.members.map((member) => ({ step: `.${member.name}`, typeId: member.typeId, depth: 0 }));
  const { id, kind, lengths, baseTypeId } = type;
  const length = Math.min(lengths[depth] ?? 0, MOST_STEPS);
  const inner = depth + 1 < lengths.length ? { typeId: id, depth: depth + 1 } : { typeId: baseTypeId, depth: 0 };
  return Array.from({ length }, (_, at) => ({
    step: kind.includes("Vector") && length <= 4 ? `.${"xyzw"[at]}` : `[${at}]`,
    ...inner,
  }));
}

/** The largest parts of a variable that none of `held` covers. */
export function missingParts(module: SpirvModule, variable: Variable, held: string[]): Part[] {
  const exact = new Set(held);
  const parents = new Set([...exact].flatMap((path) => lineage(path, variable.name)));
  const missing: Part[] = [];
  const pending = [{ path: variable.name, indexes: [] as number[], typeId: variable.typeId, depth: 0 }];
  for (const { path, indexes, typeId, depth } of pending) {
    if (exact.has(path)) continue;
    if (!parents.has(path)) missing.push({ path, indexes });
    else if (pending.length < MOST_STEPS)
      for (const [at, part] of partsOf(module, typeId, depth).entries())
        pending.push({ ...part, path: path + part.step, indexes: [...indexes, at] });
  }
  return missing;
}
