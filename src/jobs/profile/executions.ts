// How often each line and function of a shader ran, from the buffer that its probe counted in.
import { cached, groupBy, sum } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Producer, producerOf } from "../../core/grammar/producers.js";
import type { Variable } from "../../core/shader/variable.js";
import type { SpirvModule } from "../../model/module.js";
import { copiesOf, isPlumbing, leftovers } from "../probe/shader/copies.js";
import { functionText } from "../text/describe.js";
import { type CountedShader, type Counts, readCounts } from "./counts-buffer.js";

/** How often a line ran, or a function was called. */
export interface ExecutionRow {
  /** "light.glsl:42", "shade", or "shade (inlined into main)". An overload has its line too, as in "shade:12". */
  name: string;
  /** As the producer spelled it. */
  file: string;
  /** For a function, its first line that has code. */
  line: number;
  /** Summed over all invocations, runs and inlined copies. */
  executions: number;
}

/** What `profile --json` prints for a probe's counts. */
export interface Executions {
  /** What the rows are. */
  by: "line" | "function" | "callee";
  /** The most often run first. What never ran has 0, and what was not counted has no row. */
  rows: ExecutionRow[];
}

/** For the shader's own instructions that have a line. */
function countsByRow(shader: CountedShader): Counts {
  const { counts, isOriginal } = readCounts(shader);
  return new Map([...counts].filter(([row]) => shader.module.lineOf(row)?.line && isOriginal(row)));
}

/** Overloads share a name, so a function's row also says which it is. */
type OwnRow = ExecutionRow & { overload?: string };

/** A line may lie in several regions, as a loop's header does. It ran as often as the busiest, in each copy. */
function lineRows(module: SpirvModule, counts: Counts): ExecutionRow[] {
  const { code } = module;
  const stray = leftovers(module);
  const byLine = groupBy(counts.keys(), (row) =>
    stray.has(row) ? null : `${module.lineOf(row)?.file}:${module.lineOf(row)?.line}`,
  );
  return Array.from(byLine, ([name, all]) => {
    const copies = copiesOf(module, all);
    // A `break` has only a branch, and a later block may have been left with its line.
    const pick = isPlumbing(code, copies[0][0]) ? Math.min : Math.max;
    const executions = sum(copies.map((rows) => rows.map((row) => counts.get(row) ?? 0).reduce((a, b) => pick(a, b))));
    const { file = "", line = 0 } = module.lineOf(all[0]) ?? {};
    return { name, file, line, executions };
  });
}

/** Each copy of a function was called as often as its first instruction ran, which may be one that was inlined into it. */
function callRows(module: SpirvModule, counts: Counts, byCallee: boolean): OwnRow[] {
  const { code, shader } = module.resolver;
  const copies = new Map<string, OwnRow>();
  for (const row of [...counts.keys()].filter((each) => !isPlumbing(code, each)).sort((a, b) => a - b)) {
    const location = module.resolver.locate(row);
    const frames = [location, ...location.callers];
    const { scopes, records } = shader;
    let { scope, inlinedAt: site } = scopes.at(row) ?? { scope: -1, inlinedAt: -1 };
    for (const { function: name, file, line } of frames) {
      const into = byCallee && site >= 0 ? ` (inlined into ${functionText(frames[frames.length - 1].function)})` : "";
      const executions = counts.get(row) ?? 0;
      const described =
        scope < 0 && site < 0 ? scopes.debugFunction(scopes.enclosingFunction(row)) : scopes.functionOf(scope);
      const overload = `${records.number(described, "Line") ?? name}`;
      if (name !== null && file !== null && line !== null)
        cached(copies, `${code.bodyAt(row)?.id} ${site} ${name}`, () => ({
          name: functionText(name) + into,
          file,
          line,
          executions,
          overload,
        }));
      scope = site < 0 ? -1 : records.scope(site, "Scope");
      site = site < 0 ? -1 : scopes.inlinedAt(site, "Inlined");
    }
  }
  return [...copies.values()];
}

/** Two shaders can record one name for two files, and then their lines must not be added up. Gives which file of that name each has, from 1. */
function versionsOf(modules: SpirvModule[], lines: ExecutionRow[][], keepsApart: boolean): Map<string, number>[] {
  const versions = new Map<string, Map<number, string>[]>();
  return modules.map((module, at) => {
    const own = Array.from(
      groupBy(lines[at], ({ file }) => file),
      ([file, rows]): [string, number] => {
        const texts = rows.flatMap(({ line }): [number, string][] => {
          const text = module.sourceLine(file, line);
          return text === null ? [] : [[line, text.trim()]];
        });
        const known = cached(versions, file, () => []);
        const clashWith = (other: Map<number, string>): number | undefined =>
          texts.find(([line, text]) => (other.get(line) ?? text) !== text)?.[0];
        const fitting = known.findIndex((other) => clashWith(other) === undefined);
        if (fitting < 0 && known.length > 0 && !keepsApart)
          throw new SpirvError(
            "timings-mismatch",
            `the shaders have different text at ${clip(file)}:${clashWith(known[0])}, so they are not variants of one source`,
          );
        const version = fitting < 0 ? known.push(new Map()) : fitting + 1;
        for (const [line, text] of texts) known[version - 1].set(line, text);
        return [file, version];
      },
    );
    return new Map(own);
  });
}

/** With no text to go by, an edit still shows in the lines that declare the variables. A variant moves few of them. */
function expectSameDeclarations([first, ...others]: SpirvModule[]): void {
  const linesOf = ({ variables }: SpirvModule): Map<string, Variable[]> =>
    groupBy(variables, ({ kind, file, name, function: owner }) =>
      kind === "global" ? null : `${file}\n${owner}\n${name}`,
    );
  const ours = others.length > 0 ? linesOf(first) : new Map<string, Variable[]>();
  for (const other of others) {
    const shared = [...linesOf(other)].filter(([key]) => ours.has(key));
    const moved = shared.filter(
      ([key, [{ file, line }]]) =>
        file !== null && other.sourceLine(file, line) === null && ours.get(key)?.every((each) => each.line !== line),
    );
    if (moved.length > Math.max(shared.length / 2, 1))
      throw new SpirvError(
        "timings-mismatch",
        `the shaders declare their variables on different lines of ${clip(moved[0][1][0].file ?? "")}, so they are not variants of one source`,
      );
  }
}

export const HIDDEN_COPIES =
  "the module does not record inlining, so a function that was inlined twice counts as one: compile with -gVS, or with no -O";

/** Whether a module has lines but no scopes, and has been through an optimiser, which leaves it no local variables. Naga inlines nothing. */
export function mayHideCopies({ code, generator }: SpirvModule): boolean {
  if (producerOf(generator) === Producer.Naga) return false;
  return !code.hasRecord("shader", "DebugScope") && code.rowsWith(Op.Variable).every((row) => !code.bodyAt(row));
}

/** A row, with a shader that has its text and the name that its file has there. */
export interface TracedRow extends ExecutionRow {
  module: SpirvModule;
  recordedFile: string;
}

/** The shaders of a program need not be variants, so with `keepsApart` a second file of one name is `name#2`. Otherwise it is refused. */
export function tracedExecutions(shaders: CountedShader[], by: Executions["by"], keepsApart: boolean): TracedRow[] {
  const modules = shaders.map(({ module }) => module);
  expectSameDeclarations(modules);
  const counts = shaders.map(countsByRow);
  const lines = modules.map((module, at) => lineRows(module, counts[at]));
  const versions = versionsOf(modules, lines, keepsApart);
  const parts = modules.flatMap((module, at) =>
    (by === "line" ? lines[at] : callRows(module, counts[at], by === "callee")).map(
      (row: OwnRow): OwnRow & TracedRow => {
        const version = versions[at].get(row.file) ?? 1;
        const file = version > 1 ? `${row.file}#${version}` : row.file;
        return { ...row, module, recordedFile: row.file, file, name: by === "line" ? `${file}:${row.line}` : row.name };
      },
    ),
  );
  const rows = [...groupBy(parts, ({ file, name }) => `${file}\n${name}`).values()].flatMap((namesakes) =>
    Array.from(groupBy(namesakes, ({ overload }) => overload ?? "").values(), (same): TracedRow => {
      const { overload: _, ...row } = same[0];
      const name = same.length < namesakes.length ? `${row.name}:${row.line}` : row.name;
      return { ...row, name, executions: sum(same.map((each) => each.executions)) };
    }),
  );
  const known = rows.filter((row) => !Number.isNaN(row.executions));
  return known.sort((a, b) => b.executions - a.executions || a.file.localeCompare(b.file, "en") || a.line - b.line);
}

export const plainRow = ({ name, file, line, executions }: ExecutionRow): ExecutionRow => ({
  name,
  file,
  line,
  executions,
});

/** Adds up the counts of some runs, of one shader or of several variants of a source. */
export function executions(shaders: CountedShader[], by: Executions["by"] = "line"): Executions {
  return { by, rows: tracedExecutions(shaders, by, false).map(plainRow) };
}
