import { originalPositionFor, sourceContentFor, TraceMap } from "@jridgewell/trace-mapping";
import { expect, test } from "vitest";
import { shader as longShader } from "../../bench/generators.js";
import { decodeSync } from "../../src/entry/index.js";
import { Listing, symbolize, toDot, toModelExplorer, toSourceMap } from "../../src/entry/reports.js";
import { graphModule, inlinedShader, line, NAMED, shaderModule } from "../support/modules.js";

const shader = inlinedShader();
const graph = graphModule(NAMED);
const [shaderInfo, graphInfo] = [shader, graph].map(({ bytes }) => decodeSync(bytes).modules[0]);

test("a source map reads back by byte offset", () => {
  const map = new TraceMap(toSourceMap(shaderInfo));
  const at = (column: number) => originalPositionFor(map, { line: 1, column });
  expect(at(shader.offsets.product + 7)).toEqual({ source: "lib/util.glsl", line: 42, column: 2, name: "helper" });
  expect([at(shader.offsets.entry).line, at(shader.bytes.length - 1).source]).toEqual([5, null]);
});

test("a source map's text is numbered as its lines are", () => {
  const [module] = decodeSync(shaderModule(line(2), { text: "// preamble\n#line 1\none\ntwo\n" }).bytes).modules;
  expect(sourceContentFor(new TraceMap(toSourceMap(module)), "main.comp")).toBe("one\ntwo");
});

test("Model Explorer's file has namespaces and edges, all as strings", () => {
  const { label, graphs } = toModelExplorer([graphInfo], "net.vgf");
  expect([label, graphs[0].nodes.find((node) => node.label === "ADD")]).toMatchObject([
    "net.vgf",
    {
      id: `${graph.ids.add}`,
      namespace: "net/back/Add",
      incomingEdges: [{ sourceNodeId: `${graph.ids.fft}`, sourceNodeOutputId: "1", targetNodeInputId: "0" }],
    },
  ]);
});

test("dot has an edge for each flow, and names stay inside their quotes", () => {
  const dot = toDot(decodeSync(graphModule('DebugOperation 0 $"a\\"];\\\\N\\n" %abs').bytes).modules);
  expect(dot.match(/ -> /g)).toHaveLength(8);
  expect(dot).toContain(String.raw`label="a\"];\\N\\n";`);
});

test("dot puts an operator with several layers in its first alone, and makes no empty cluster", () => {
  const records = ['$"a" %abs', '$"b" %abs', '$"c" %abs %add', '$"a" %fft'].map((each) => `DebugOperation 0 ${each}`);
  const dot = toDot(decodeSync(graphModule(records.join("\n")).bytes).modules);
  const clusters = [...dot.matchAll(/^ {4}subgraph.*\n +label="(.*)";\n([^}]*)/gm)];
  expect(clusters.map(([, layer, nodes]) => [layer, nodes.match(/(?<=label=")\w+/g)?.sort()])).toEqual([
    ["a", ["ABS", "FFT2D"]],
    ["c", ["ADD"]],
  ]);
});

test("a listing shows the program without its debug instructions", () => {
  const listing = new Listing(shaderInfo);
  const { ids, offsets } = shader;
  expect(
    [offsets.main, offsets.one, offsets.product].map((offset) => listing.text(listing.offsets.indexOf(offset))),
  ).toEqual([
    expect.stringMatching(/^%main = OpFunction %void None %\d+$/),
    "%float_1 = OpConstant %float 1",
    `%${ids.product} = OpFMul %float %${ids.sum} %${ids.sum}`,
  ]);
  expect(listing.offsets).not.toContain(offsets.src);
});

test.each([
  [`ID '${shader.ids.sum}[%anything]' is bad`, true],
  [`SPIR-V Instruction: %${shader.ids.sum} = OpFAdd`, true],
  [`[No OpName found, ID ${shader.ids.sum}]`, true],
  [`starting at word ${shader.offsets.sum / 4}`, true],
  [`Shader Module (internal ID ${shader.ids.sum}), Compute Dispatch Index ${shader.ids.sum}`, false],
  [`100%${shader.ids.sum} %nobody %9999`, false],
])("symbolize %j", (log, mentions) => {
  const notes = `\n    ↳ %${shader.ids.sum}: main at main.comp:5:3\n          5 | text of line 5;`;
  expect(symbolize(shaderInfo, log)).toBe(mentions ? log + notes : log);
});

test("symbolize names layers too", () =>
  expect(symbolize(graphInfo, `OpExtInst result=%${graph.ids.abs},ABS`)).toContain("layer net/front/Abs"));

test("symbolize puts the notes of a log with CR line ends under their line", () => {
  const mention = `%${shaderInfo.locations.find(({ id }) => id !== null)?.id}`;
  const lines = symbolize(shaderInfo, `${mention}\rlast`).split("\r");
  expect([lines[0], lines[1].slice(4, 7 + mention.length), lines.at(-1)]).toEqual([mention, `↳ ${mention}:`, "last"]);
});

test("a source map of many thousand segments reads back to its end", () => {
  const { bytes, questions } = longShader(400);
  const [module] = decodeSync(bytes).modules;
  const map = new TraceMap(toSourceMap(module));
  const places = questions.map(({ id }) =>
    originalPositionFor(map, { line: 1, column: module.lookup(id)?.offset ?? 0 }),
  );
  expect(questions.length).toBeGreaterThan(5000);
  expect(places.map(({ source, line, name }) => `${source}:${line} ${name}`)).toEqual(
    questions.map(({ answer }) => answer),
  );
});
