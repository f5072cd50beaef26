import { expect, test } from "vitest";
import { countTextLines } from "../../src/core/sources/source-lines.js";
import {
  decodeSync,
  forEachPlace,
  listGraphs,
  listLocations,
  listVariables,
  listWeights,
} from "../../src/entry/index.js";
import { graphModule, inlinedShader, NAMED, torchName } from "../support/modules.js";

const open = <Made extends { bytes: Uint8Array }>(made: Made) => ({
  ...made,
  module: decodeSync(made.bytes).modules[0],
});

test("a graph's lists are made as they are read", () => {
  const { module, ids } = open(graphModule(NAMED));
  const [{ operations, layers, tensors, constants }, other] = listGraphs(module);
  expect([...operations.map(({ op }) => op)]).toEqual(["ABS", "FFT2D", "ADD", "CEIL"]);
  expect(operations.at(0)).not.toBe(operations.at(0));
  expect(layers.at(-1)).toEqual({ name: "net/back/Add", ids: [ids.add, ids.ceil] });
  expect([...tensors.flatMap(({ names }) => names)]).toEqual(["signal", "imaginary", "net/bias"]);
  expect(constants.at(0)).toMatchObject({ id: ids.weights, constantId: 7 });
  expect(JSON.stringify(other.layers)).toBe("[]");
  for (const position of [4, -5, 0.5]) expect(() => operations.at(position)).toThrow(RangeError);
});

test("names that are spelled apart but make one layer are joined", () => {
  const names = { abs: torchName(1, "abs_1", "net.a"), fft: "net.a", add: "net.b;", ceil: "net.b" };
  const records = Object.entries(names).map(([id, name]) => `DebugOperation %g $${JSON.stringify(name)} %${id}`);
  const { module, ids } = open(graphModule(['%g = DebugGraph %graph $"net"', ...records].join("\n")));
  expect([...listGraphs(module)[0].layers]).toEqual([
    { name: "net.a", ids: [ids.abs, ids.fft] },
    { name: "net.b", ids: [ids.add, ids.ceil] },
  ]);
  const used = listWeights(module).filter(({ operations }) => operations.length > 0);
  expect(JSON.parse(JSON.stringify(used))).toMatchObject([
    { id: ids.weights, operations: [ids.add], layers: ["net.b"] },
  ]);
});

test("a shader's locations, variables and runs", () => {
  const { module, ids } = open(inlinedShader());
  expect([...listLocations(module)].map(({ op, line }) => `${op} ${line}`)).toEqual([
    "OpFAdd 5",
    "OpFMul 42",
    "OpFNegate 8",
    "OpReturn 8",
  ]);
  expect([...listVariables(module)]).toMatchObject([{ name: "foo", pieces: [{ path: "foo.a", id: ids.sum }] }]);
  const runs: string[] = [];
  forEachPlace(module, (start, _, line, scope) => {
    if (line) runs.push(`${module.code.opName(start)} ${line.file}:${line.line} ${scope?.function}`);
  });
  expect(runs).toEqual(["OpFAdd main.comp:5 main", "OpFMul lib/util.glsl:42 helper", "OpFNegate main.comp:8 main"]);
});

test.each([
  ["a", 1],
  ["a\n", 1],
  ["a\r\n", 1],
  ["a\r\nb\rc\n\n", 4],
  ["\n\r\n", 2],
])("the text %j has %i lines", (text, count) => expect(countTextLines(text)).toBe(count));
