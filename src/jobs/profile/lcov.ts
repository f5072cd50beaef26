import { distinct, groupBy } from "../../core/base/collections.js";
import { printable } from "../text/printable.js";
import type { CountedShader } from "./counts-buffer.js";
import { type ExecutionRow, executions } from "./executions.js";

const hits = (rows: ExecutionRow[]): number => rows.filter((row) => row.executions > 0).length;

/** Line and function coverage, as `genhtml` and CI services read it. `pathOf` gives the path to write for a recorded file name. */
export function toLcov(shaders: CountedShader[], pathOf: (file: string) => string = (file) => file): string {
  return lcovOf((by) => executions(shaders, by).rows, pathOf);
}

export function lcovOf(rowsBy: (by: "line" | "function") => ExecutionRow[], pathOf: (file: string) => string): string {
  const inOrder = (rows: ExecutionRow[]): ExecutionRow[] => rows.sort((a, b) => a.line - b.line);
  const [lines, functions] = (["line", "function"] as const).map((by) =>
    groupBy(inOrder(rowsBy(by)), ({ file }) => file),
  );
  const records = distinct([...lines.keys(), ...functions.keys()])
    .sort()
    .flatMap((file) => {
      const called = functions.get(file) ?? [];
      // genhtml wants a line for each function, even one that is only a call which was inlined.
      const own = inOrder([...new Map([...called, ...(lines.get(file) ?? [])].map((row) => [row.line, row])).values()]);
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
