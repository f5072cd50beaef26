import { expect, test } from "vitest";
import { countTextLines } from "../../src/core/sources/source-lines.js";
import {
  codeRuns,
  decodeSync,
  forEachPlace,
  listGraphs,
  listLocations,
  listVariables,
  listWeights,
  lookupMany,
} from "../../src/entry/index.js";
import { graphModule, inlinedShader, line, NAMED, shaderModule, torchName } from "../support/modules.js";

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

test("lookupMany gives a column for each field, in the order of the ids", () => {
  const { module, ids, bytes } = open(inlinedShader());
  const { offsets, ...rest } = lookupMany(module, [ids.product, 9999, ids.sum, ids.one]);
  expect(Object.fromEntries(Object.entries(rest).map(([name, column]) => [name, [...column]]))).toEqual({
    layers: [null, null, null, null],
    files: ["lib/util.glsl", null, "main.comp", null],
    lines: [42, 0, 5, 0],
    columns: [3, 0, 3, 0],
    functions: ["helper", null, "main", null],
  });
  // Each of these has its result id in its third word.
  const idAt = (offset: number) => (offset < 0 ? offset : Buffer.from(bytes).readUInt32LE(offset + 8));
  expect([...offsets].map(idAt)).toEqual([ids.product, -1, ids.sum, ids.one]);
  const graph = open(graphModule(NAMED));
  expect(lookupMany(graph.module, [graph.ids.ceil, graph.ids.abs]).layers).toEqual(["net/back/Add", "net/front/Abs"]);
});

test("codeRuns measures each run of one function, or of one line, and all else", () => {
  const body = `DebugScope %dMain\n${line(5)}\n%a = OpFAdd %float %one %one\n${line(6)}\n%b = OpFNegate %float %a
    DebugScope %dHelper %call\n${line(42, "%lib")}\n%c = OpFMul %float %b %b\n%d = OpFMul %float %c %c`;
  const { module, bytes } = open(shaderModule(body, { records: "%call = DebugInlinedAt #7 %dMain" }));
  const described = (byLine: boolean) => {
    const { runs } = codeRuns(module, byLine);
    return Array.from({ length: runs.length / 3 }, (_, at) => [
      module.code.opName(runs[3 * at]),
      runs[3 * at + 1],
      runs[3 * at + 2],
    ]);
  };
  // By the specification, OpFunction, OpFAdd and OpFMul have 5 words, OpFNegate 4, OpLabel 2, and the two that end a function 1.
  const end = [
    ["OpFMul", 3, 44],
    ["OpFunctionEnd", 1, 4],
  ];
  expect(described(false)).toEqual([["OpFunction", 4, 64], ...end]);
  // A label has the line of what follows it.
  expect(described(true).slice(-4)).toEqual([["OpLabel", 2, 28], ["OpFNegate", 1, 16], ...end]);
  const { debugInfo, declarations } = codeRuns(module);
  expect(debugInfo.bytes + declarations.bytes).toBe(bytes.length - 20 - 64 - 44 - 4);
});

test.each([
  ["a", 1],
  ["a\n", 1],
  ["a\r\n", 1],
  ["a\r\nb\rc\n\n", 4],
  ["\n\r\n", 2],
])("the text %j has %i lines", (text, count) => expect(countTextLines(text)).toBe(count));
