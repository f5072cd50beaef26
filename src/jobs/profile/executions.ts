// How often each line and function of a shader ran, from the buffer that its probe counted in.
import { hasAscii, u32At, u64At } from "../../core/base/bytes.js";
import { cached, groupBy, sum } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { npyData } from "../../core/io/npy.js";
import type { Variable } from "../../core/shader/variable.js";
import type { SpirvModule } from "../../model/module.js";
import { copiesOf, isPlumbing, leftovers } from "../probe/shader/copies.js";
import { COUNTS_MAGIC, counterFunction, HEAD_WORDS } from "../probe/shader/marks.js";
import { regionsOf } from "../probe/shader/regions.js";
import { functionText } from "../text/describe.js";

/** A probed shader, with the buffers of its runs. */
export interface CountedShader {
  /** As `probeShader` made it. */
  module: SpirvModule;
  /** Each is the buffer's bytes, or an .npy file of them. */
  buffers: Uint8Array[];
}

/** How often a line ran, or a function was called. */
export interface ExecutionRow {
  /** "light.glsl:42", "shade", or "shade (inlined into main)". */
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

/** NaN stands for a count that is not known. */
type Counts = Map<number, number>;

function countersIn(given: Uint8Array, tag: string, size: number): Uint8Array {
  const buffer = hasAscii(given, 1, "NUMPY") ? npyData(given, "the counts file") : given;
  const isUntouched = buffer.subarray(0, size).every((byte) => byte === 0);
  if (!isUntouched && u32At(buffer, 0) !== COUNTS_MAGIC)
    throw new SpirvError(
      "bad-timings",
      "the counts are not a probe's buffer, from its first byte: give each module, and then its own buffers",
      0,
    );
  if (!isUntouched && u32At(buffer, 4) !== Number.parseInt(tag, 16))
    throw new SpirvError(
      "timings-mismatch",
      "the counts are from another probe: run this module, and read its buffer",
      4,
    );
  if (buffer.length < size)
    throw new SpirvError(
      "truncated",
      `the counts have ${buffer.length} bytes, and this probe needs ${size}`,
      buffer.length,
    );
  return buffer;
}

/** By row, for the shader's own instructions. */
function countsByRow({ module, buffers }: CountedShader): Counts {
  const { code } = module;
  const counter = counterFunction(code);
  if (!counter)
    throw new SpirvError(
      "timings-mismatch",
      'the module has no counters: give the one that probe wrote with the option "counts"',
    );
  const isCount = (row: number): boolean => code.opcode(row) === Op.FunctionCall && code.word(row, 3) === counter.id;
  const size = 4 * (HEAD_WORDS + 2 * code.rowsWith(Op.FunctionCall).filter(isCount).length);
  const runs = buffers.map((buffer) => countersIn(buffer, counter.tag, size));
  // What a probe adds has an id above the original's bound, or else stores one.
  const isOriginal = (row: number): boolean =>
    (code.opcode(row) === Op.Store ? code.word(row, 1) : code.ids[row]) < counter.bound;
  const counts: Counts = new Map();
  for (const region of regionsOf(code)) {
    const word = code.integer(code.word(region.find(isCount) ?? -1, 4));
    const count = word === null ? Number.NaN : sum(runs.map((run) => u64At(run, 4 * word)));
    for (const row of region) if (module.lineOf(row)?.line && isOriginal(row)) counts.set(row, count);
  }
  return counts;
}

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
function callRows(module: SpirvModule, counts: Counts, byCallee: boolean): ExecutionRow[] {
  const { code, shader } = module.resolver;
  const copies = new Map<string, ExecutionRow>();
  for (const row of [...counts.keys()].filter((each) => !isPlumbing(code, each)).sort((a, b) => a - b)) {
    const location = module.resolver.locate(row);
    const frames = [location, ...location.callers];
    let site = shader.scopes.at(row)?.inlinedAt ?? -1;
    for (const { function: name, file, line } of frames) {
      const into = byCallee && site >= 0 ? ` (inlined into ${functionText(frames[frames.length - 1].function)})` : "";
      const executions = counts.get(row) ?? 0;
      if (name !== null && file !== null && line !== null)
        cached(copies, `${code.bodyAt(row)?.id} ${site} ${name}`, () => ({
          name: functionText(name) + into,
          file,
          line,
          executions,
        }));
      site = site < 0 ? -1 : shader.scopes.inlinedAt(site, "Inlined");
    }
  }
  return [...copies.values()];
}

/** Two shaders can record one name for two files, and then their lines must not be added up. */
function expectSameText(modules: SpirvModule[], { file, line }: ExecutionRow): void {
  const texts = new Set(modules.flatMap((module) => module.sourceLine(file, line)?.trim() ?? []));
  if (texts.size > 1)
    throw new SpirvError(
      "timings-mismatch",
      `the shaders have different text at ${clip(file)}:${line}, so they are not variants of one source`,
    );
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

/** Whether a module has lines but no scopes, and has been through an optimiser, which leaves it no local variables. */
export function mayHideCopies({ code }: SpirvModule): boolean {
  return !code.hasRecord("shader", "DebugScope") && code.rowsWith(Op.Variable).every((row) => !code.bodyAt(row));
}

/** Adds up the counts of some runs, of one shader or of several variants of a source. */
export function executions(shaders: CountedShader[], by: Executions["by"] = "line"): Executions {
  expectSameDeclarations(shaders.map(({ module }) => module));
  const parts = shaders.flatMap((shader) => {
    const { module } = shader;
    const counts = countsByRow(shader);
    return (by === "line" ? lineRows(module, counts) : callRows(module, counts, by === "callee")).map((row) => ({
      module,
      row,
    }));
  });
  const rows = Array.from(groupBy(parts, ({ row }) => `${row.file}\n${row.name}`).values(), (same) => {
    const { row } = same[0];
    if (by === "line")
      expectSameText(
        same.map(({ module }) => module),
        row,
      );
    return { ...row, executions: sum(same.map((each) => each.row.executions)) };
  });
  const known = rows.filter((row) => !Number.isNaN(row.executions));
  return {
    by,
    rows: known.sort((a, b) => b.executions - a.executions || a.file.localeCompare(b.file, "en") || a.line - b.line),
  };
}
