import { groupBy } from "../../core/base/collections.js";
import { printable } from "../text/printable.js";
import { type CountedShader, type ExecutionRow, executions } from "./executions.js";

const hits = (rows: ExecutionRow[]): number => rows.filter((row) => row.executions > 0).length;

/** Line and function coverage, as `genhtml` and CI services read it. `pathOf` gives the path to write for a recorded file name. */
export function toLcov(shaders: CountedShader[], pathOf: (file: string) => string = (file) => file): string {
  const [lines, functions] = (["line", "function"] as const).map((by) =>
    groupBy(
      executions(shaders, by).rows.sort((a, b) => a.line - b.line),
      ({ file }) => file,
    ),
  );
  const records = [...lines.keys()].sort().flatMap((file) => {
    const [own, called] = [lines.get(file) ?? [], functions.get(file) ?? []];
    return [
      `SF:${pathOf(file)}`,
      ...called.map(({ line, name }) => `FN:${line},${name}`),
      ...called.map((row) => `FNDA:${row.executions},${row.name}`),
      `FNF:${called.length}`,
      `FNH:${hits(called)}`,
      ...own.map((row) => `DA:${row.line},${row.executions}`),
      `LF:${own.length}`,
      `LH:${hits(own)}`,
      "end_of_record",
    ];
  });
  return records.map((text) => `${printable(text)}\n`).join("");
}
