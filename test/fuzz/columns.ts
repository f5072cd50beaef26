// What reads runs, columns or lazy lists must agree with asking about one row at a time.

import assert from "node:assert/strict";
import {
  codeRuns,
  countLines,
  countOperators,
  countVariables,
  forEachPlace,
  listGraphs,
  listLocations,
  listVariables,
  type SpirvModule,
  weightsOf,
} from "../../src/entry/index.js";
import { size } from "../../src/entry/reports.js";

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const rowsOf = ({ code }: SpirvModule) => Array.from({ length: code.count }, (_, row) => row);
const inFunction = ({ code }: SpirvModule, row: number) => code.bodyAt(row)?.kind === "function";

function compareLists(module: SpirvModule) {
  assert.deepEqual(plain(listGraphs(module)), plain(module.graphs));
  assert.deepEqual([...listLocations(module)], module.locations);
  assert.deepEqual([...listVariables(module)], module.variables);
  for (const { operations, layers } of weightsOf(module))
    assert.deepEqual(layers, [...new Set(operations.flatMap((id) => module.lookup(id)?.layer ?? []))]);
}

function comparePlaces(module: SpirvModule, other: SpirvModule) {
  const { code } = module;
  const seen: unknown[] = [];
  forEachPlace(module, (start, end, line, scope) => {
    for (let row = start; row < end; row++) if (!code.isDebug(row)) seen.push([row, line && { ...line }, scope]);
  });
  const rows = rowsOf(module).filter((row) => code.bodyAt(row) && !code.isDebug(row));
  assert.deepEqual(
    seen,
    rows.map((row) => [row, other.lineOf(row), other.scopeOf(row)]),
  );
}

function compareCounts(module: SpirvModule) {
  const work = rowsOf(module).filter((row) => inFunction(module, row) && module.code.isExecutable(row));
  const withLine = work.filter((row) => module.lineOf(row)).length;
  assert.deepEqual(countLines(module), { total: work.length, withLine });
  const operators = module.graphs.flatMap(({ operations }) => operations);
  const named = operators.filter(({ layer }) => layer !== null).length;
  assert.deepEqual(countOperators(module), { total: operators.length, named });
  const held = module.variables.filter(({ pieces }) => pieces.some((piece) => !piece.optimizedOut));
  assert.deepEqual(countVariables(module), { total: module.variables.length, held: held.length });
}

function compareSizes(module: SpirvModule, byLine: boolean) {
  const { code } = module;
  const extent = (rows: number[]) => ({
    instructions: rows.length,
    bytes: rows.reduce((total, row) => total + 4 * (code.word(row, 0) >>> 16), 0),
  });
  const rest = rowsOf(module).filter((row) => !code.isDebug(row));
  const { debugInfo, declarations, runs } = codeRuns(module, byLine);
  const summed = (field: number) => runs.reduce((total, cell, at) => total + (at % 3 === field ? cell : 0), 0);
  assert.deepEqual(debugInfo, extent(rowsOf(module).filter((row) => code.isDebug(row))));
  assert.deepEqual(declarations, extent(rest.filter((row) => !inFunction(module, row))));
  assert.deepEqual(
    { instructions: summed(1), bytes: summed(2) },
    extent(rest.filter((row) => inFunction(module, row))),
  );

  const isGraph = code.bodies.some(({ kind }) => kind === "graph");
  const counted = rowsOf(module).filter((row) => !isGraph || (code.isExecutable(row) && !inFunction(module, row)));
  for (const { name, instructions, bytes } of size(module, { by: "op" }).rows) {
    const named = counted.filter((row) => code.opName(row) === name);
    if (name !== "(header)") assert.deepEqual({ instructions, bytes }, extent(named), name ?? "");
  }
}

export function compareColumnReaders(open: () => SpirvModule, byLine: boolean) {
  compareLists(open());
  comparePlaces(open(), open());
  compareCounts(open());
  compareSizes(open(), byLine);
}
