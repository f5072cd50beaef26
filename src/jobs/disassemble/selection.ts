// Which rows a disassembly shows.
import { plainFunctionName } from "../../core/base/frames.js";
import { OperandSpans } from "../../core/code/operand-spans.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { parseQuery } from "../../model/find/query.js";
import { instructionsOf } from "../../model/instructions.js";
import type { SpirvModule } from "../../model/module.js";

/** All but the debug records, lines and source text. Names stay, as do the strings that other instructions use. */
export function rowsBesideSource(code: InstructionTable): Uint8Array {
  const shown = Uint8Array.from(code.ids, (_, row) => (code.isDebug(row) ? 0 : 1));
  const spans = new OperandSpans(code);
  for (const row of code.rowsWith(Op.ExtInst, Op.ExtInstWithForwardRefsKHR)) {
    if (code.isDebug(row) || !code.setName(row)?.startsWith("NonSemantic.")) continue;
    const { count, starts, words } = spans.read(row);
    for (let at = 4; at < count; at++)
      if (code.string(words[starts[at]]) !== null) shown[code.rowOf(words[starts[at]])] = 1;
  }
  for (const row of code.rowsWith(Op.Name, Op.MemberName)) shown[row] = shown[code.operandRow(row, 1)] ?? 0;
  return shown;
}

/** The functions and graphs of a name or id or, for a function that is left only as inlined code, that code. */
export function rowsOfFunction(module: SpirvModule, name: string): Uint8Array {
  const { code } = module;
  const { functions, entryPoints } = instructionsOf(module);
  const query = parseQuery(name);
  const isNamed = (given: string | null): boolean =>
    given !== null && (given === name || plainFunctionName(given) === name);
  const ids = new Set([
    ...functions.filter((each) => isNamed(each.name)).map(({ id }) => id),
    ...entryPoints.filter((each) => isNamed(each.name)).map(({ id }) => id),
    ...code.bodies.filter(({ start }) => module.lookupRow(start)?.names.includes(name)).map(({ id }) => id),
    query.kind === "id" ? query.number : 0,
  ]);
  const rows = new Uint8Array(code.count);
  for (const { id, start, end } of code.bodies) if (ids.has(id)) rows.fill(1, start, end);
  for (const location of rows.includes(1) ? [] : module.find(name, { inlined: true }))
    if ([location, ...location.callers].some((frame) => isNamed(frame.function))) rows[module.rowOf(location)] = 1;
  return rows;
}

/** The marked rows, with `context` of the shown rows on each side of each. */
export function rowsAround(marked: Set<number>, shown: Uint8Array, context: number): Uint8Array {
  const rows = new Uint8Array(shown.length);
  for (const step of [1, -1]) {
    let left = 0;
    for (let row = step > 0 ? 0 : shown.length - 1; row >= 0 && row < shown.length; row += step) {
      if (marked.has(row)) left = context + 1;
      if (left > 0 && (shown[row] === 1 || marked.has(row))) {
        rows[row] = 1;
        left--;
      }
    }
  }
  return rows;
}
