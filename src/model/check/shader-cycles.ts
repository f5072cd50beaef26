import { Debug } from "../../core/grammar/tags.js";
import { isScope } from "../../core/shader/scopes.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import { isType } from "../../core/shader/types.js";
import type { Checker } from "./checker.js";

const OPEN = -1;

/**
 * Reports one row of each cycle, walking with a stack of its own so that depth is harmless.
 * Returns the length of the longest chain from each row.
 */
function walk(checker: Checker, rows: number[], what: string, linksOf: (row: number) => number[]): Map<number, number> {
  const depths = new Map<number, number>();
  for (const root of rows) {
    if (depths.has(root)) continue;
    depths.set(root, OPEN);
    const stack = [{ row: root, links: linksOf(root), next: 0, depth: 1 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      if (top.next === top.links.length) {
        depths.set(top.row, top.depth);
        stack.pop();
        continue;
      }
      const row = top.links[top.next];
      const depth = row < 0 ? 0 : depths.get(row);
      if (depth === undefined) {
        depths.set(row, OPEN);
        stack.push({ row, links: linksOf(row), next: 0, depth: 1 });
        continue;
      }
      if (depth === OPEN)
        checker.error(top.row, "cycle", `it closes a cycle of ${what}, through %${checker.code.ids[row]}`);
      top.depth = Math.max(top.depth, depth + 1);
      top.next++;
    }
  }
  return depths;
}

/** The types that a type is made of. A struct may reach itself through a pointer or a method, but not by holding itself. */
function typeLinks({ records, types }: ShaderInfo, row: number): number[] {
  const { code } = records;
  const rowsOf = (operand: string): number[] => Array.from(records.list(row, operand), (id) => code.rowOf(id));
  switch (code.tags[row]) {
    case Debug.TypeComposite:
      return rowsOf("Members").filter(
        (member) => code.tag(member) === Debug.TypeMember || code.tag(member) === Debug.TypeInheritance,
      );
    case Debug.TypeMember:
      return types.isStatic(row) ? [] : [records.target(row, "Type")];
    case Debug.TypeInheritance:
      return [records.target(row, "Parent")];
    case Debug.TypeFunction:
      return [records.target(row, "Return Type"), ...rowsOf("Parameter Types")].filter(
        (type) => !types.isComposite(type),
      );
    case Debug.TypePointer:
      return types.isComposite(types.base(row)) ? [] : [types.base(row)];
    default:
      return [types.base(row)];
  }
}

/** `isOrdered` says that every record refers only to earlier ones, so that none can be in a cycle. */
export function checkCycles(checker: Checker, shader: ShaderInfo, isOrdered: boolean): void {
  const { records, scopes, deepestInlining } = shader;
  const { code } = checker;
  if (!isOrdered) {
    const parentOf = (row: number): number[] => (isScope(code.tags[row]) ? [records.target(row, "Parent")] : []);
    walk(checker, code.spans.rows(isScope), "scopes", parentOf);
    walk(checker, code.spans.rows(isType), "types", (row) => typeLinks(shader, row));
  }
  const callSites = code.rowsTagged(Debug.InlinedAt);
  if (isOrdered && callSites.length <= deepestInlining) return;
  for (const [row, depth] of walk(checker, callSites, "inlined calls", (site) => [scopes.inlinedAt(site, "Inlined")])) {
    if (depth === deepestInlining + 1)
      checker.warn(row, "too-deep", `its callers are cut at the limit "nesting" of ${deepestInlining}`);
  }
}
