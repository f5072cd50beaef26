// Joins the emulation layer's timings, which count its dispatches, to operators.

import { clip, SpirvError } from "../../core/base/errors.js";
import type { Body } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND } from "../../core/grammar/sets.js";
import type { SpirvModule } from "../../model/module.js";
import { tensorValue } from "../../model/summaries.js";
import { isOp, mismatch } from "./mismatch.js";
import { parseWholeNumber } from "./numbers.js";
import type { Operators } from "./operators.js";
import type { Timings } from "./timings.js";

const PASSED_THROUGH = [Op.GraphInputARM, Op.GraphConstantARM, Op.ConstantComposite, Op.ConstantCompositeReplicateEXT];

function tensorsTaken(module: SpirvModule, row: number): number {
  return module.code.words(row, FIRST_OPERAND).filter((id) => tensorValue(module, id) !== undefined).length;
}

/** The row that each of the graphs' dispatches runs, in order; -1 for a copy to an output, which is a CAST. */
function dispatchesOf(module: SpirvModule, graphs: Body[]): number[] {
  const { code } = module;
  const rows: number[] = [];
  for (const { start, end } of graphs) {
    for (let row = start + 1; row < end; row++)
      if (code.opcode(row) === Op.GraphSetOutputARM && PASSED_THROUGH.includes(code.opcode(code.operandRow(row, 1))))
        rows.push(-1);
    for (let row = start + 1; row < end; row++) {
      if (!code.isExecutable(row)) continue;
      for (let count = code.opName(row) === "CONCAT" ? tensorsTaken(module, row) : 1; count > 0; count--)
        rows.push(code.rowOf(code.ids[row]));
    }
  }
  return rows;
}

function join(operators: Operators, graphs: Body[], { samples, kept }: Timings): Int32Array {
  const { module } = operators;
  const dispatches = dispatchesOf(module, graphs);
  const subject = graphs.length === 1 ? `graph %${graphs[0].id}` : "a run of all its graphs";
  const seen = new Set<string>();
  const sizes = new Map<number, number>();
  const rows = new Int32Array(kept.length);
  for (let at = 0; at < kept.length; at++) {
    const sample = kept[at];
    const [key, given, run] = [samples.key(sample), samples.op(sample), samples.runs[sample]];
    const position = parseWholeNumber(key);
    const row = dispatches[position];
    if (row === undefined)
      throw mismatch(
        `it times dispatch ${clip(key)}, but ${subject} makes ${dispatches.length}`,
        samples.placeOf(sample),
      );
    const op = row < 0 ? "CAST" : module.code.opName(row);
    if (!isOp(given, op) && !operators.namesOf(row).includes(given)) {
      throw mismatch(
        `dispatch ${position} is ${clip(given) || "of no stated type"}, but in ${subject} it is ${op}`,
        samples.placeOf(sample),
      );
    }
    if (seen.has(`${run} ${position}`))
      throw mismatch(`dispatch ${position} is timed twice in one run`, samples.placeOf(sample));
    seen.add(`${run} ${position}`);
    sizes.set(run, (sizes.get(run) ?? 0) + 1);
    rows[at] = row;
  }
  for (const size of sizes.values())
    if (size !== dispatches.length)
      throw mismatch(`a run has ${size} dispatches, but ${subject} makes ${dispatches.length}`);
  return rows;
}

/** The graph of each entry point, in their order. */
function enteredGraphs({ graphs, module: { code } }: Operators): Body[] {
  const byId = new Map(graphs.map((graph) => [graph.id, graph]));
  return code.rowsWith(Op.GraphEntryPointARM).flatMap((row) => byId.get(code.word(row, 1)) ?? []);
}

/** The row that each kept sample timed, or -1. */
export function dispatchedRows(operators: Operators, timings: Timings, graphId?: number): Int32Array {
  const fits: { graph: Body; rows: Int32Array }[] = [];
  let failure: unknown = mismatch(graphId === undefined ? "it has no graph" : `it has no graph %${graphId}`);
  for (const graph of operators.graphs.filter(({ id }) => (graphId ?? id) === id).reverse()) {
    try {
      fits.unshift({ graph, rows: join(operators, [graph], timings) });
    } catch (error) {
      failure = error;
    }
  }
  if (fits.length === 0) {
    const entered = enteredGraphs(operators);
    // The emulation layer lowers every entry point into one run.
    const inFirst = entered.length > 1 ? dispatchesOf(operators.module, [entered[0]]).length : Infinity;
    if (!timings.kept.some((sample) => parseWholeNumber(timings.samples.key(sample)) >= inFirst)) throw failure;
    if (graphId === undefined) return join(operators, entered, timings);
    if (!entered.some(({ id }) => id === graphId)) throw failure;
    throw new SpirvError(
      "timings-mismatch",
      'the timings are of all its entry points, so leave out the option "graph"',
    );
  }
  const values = fits.map(({ graph }) => graph.id);
  if (values.length === 1) return fits[0].rows;
  const message = `the timings fit graphs ${values.join(" and ")}: choose one with the option "graph"`;
  const choices = { question: "Which graph was timed?", option: "graph", values };
  throw new SpirvError("bad-timings", message, undefined, { choices });
}
