// Finds each shipped module's twin among many modules, without opening every pair of them.
import { addTo } from "../../core/base/collections.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { mix } from "../symbolize/fingerprints.js";

/** Hashes that stripping does not change. They are never stored. */
export interface Outline {
  /** Of all that a module runs. */
  code: number;
  /** Of each of its declarations, ascending. A twin has all of these, and those that only its debug info uses. */
  declarations: Int32Array;
}

export function outlineOf(code: InstructionTable): Outline {
  let running = 0;
  const declarations: number[] = [];
  for (let row = 0; row < code.count; row++) {
    if (code.isDebug(row) || code.setName(row)?.startsWith("NonSemantic.")) continue;
    if (code.isExecutable(row)) running = code.words(row).reduce(mix, running);
    else if (code.opcode(row) !== Op.GroupDecorate) declarations.push(code.words(row).reduce(mix, 0));
  }
  return { code: running, declarations: Int32Array.from(declarations).sort() };
}

function hasAll(whole: Int32Array, part: Int32Array): boolean {
  let at = 0;
  return part.every((value) => {
    while (whole[at] < value) at++;
    return whole[at] === value;
  });
}

/** Gives a function that picks those of `described` that may be a module's twin. */
export function likelyTwins<T extends { outline: Outline }>(described: T[]): (shipped: Outline) => T[] {
  const byCode = new Map<number, T[]>();
  for (const each of described) addTo(byCode, each.outline.code, each);
  return ({ code, declarations }) =>
    byCode.get(code)?.filter(({ outline }) => hasAll(outline.declarations, declarations)) ?? [];
}
