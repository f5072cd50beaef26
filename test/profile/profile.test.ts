import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import {
  compareProfiles,
  type ProfileOptions,
  profile,
  profileToCsv,
  profileToFolded,
  profileToOverlay,
  toModelExplorer,
} from "../../src/entry/reports.js";
import { graphModule, inlinedShader, NAMED, torchName } from "../support/modules.js";
import { thrownBy } from "../support/streams.js";

const { bytes, ids, offsets } = graphModule(NAMED);
const [module] = decodeSync(bytes).modules;
const FFT = "net/front/Fft";
const rowsOf = (input: string | Uint8Array, options?: ProfileOptions, of = module) =>
  profile(of, input, options).rows.map(({ name, time }) => [name, Number(time.toFixed(6))]);
const CSV = `id,time_ms\n${ids.abs},0.5\n${ids.fft},1200.25\n${ids.add},2\n${ids.ceil},1\n${ids.floor},0.25\n`;
const BY_LAYER = [
  [FFT, 1200.25],
  ["net/back/Add", 3],
  ["net/front/Abs", 0.5],
  [null, 0.25],
];

test.each([
  [{}, BY_LAYER],
  [
    { by: "prefix" },
    [
      ["net/front", 1200.75],
      ["net/back", 3],
      [null, 0.25],
    ],
  ],
  [
    { by: "prefix", depth: 1 },
    [
      ["net", 1203.75],
      [null, 0.25],
    ],
  ],
  [
    { by: "line" },
    [
      ["audio.py:12", 1200.25],
      [null, 3.75],
    ],
  ],
] as const)("totals are conserved by %j", (options, rows) => expect(rowsOf(CSV, options)).toEqual(rows));

const european = CSV.replaceAll(",", ";").replaceAll(".", ",");
test.each([
  ["semicolons and decimal commas", european],
  ["thousands separators", european.replace("1200", "1.200")],
  ["a byte-order mark and CRLF", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
  ["UTF-16 and tabs", Buffer.from(`\uFEFF${CSV.replaceAll(",", "\t")}`, "utf16le")],
  ["other letter case", CSV.replace("id,time_ms", " ID , Time (ms)")],
  ["a title and empty rows", `sep=;\nRun 3, "fast", id\n;\n${european.replaceAll("\n", "\n;\n\n")}`],
  ["quotes", CSV.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n")],
  ["a total", `${CSV}Total,1204\n`],
  [
    "JSON in microseconds",
    JSON.stringify({
      rows: CSV.trim()
        .split("\n")
        .slice(1)
        .map((row) => ({ id: +row.split(",")[0], duration_us: 1000 * +row.split(",")[1] })),
    }),
  ],
  [
    "offsets",
    `offset,time_ms\n${offsets.abs},.5\n0x${offsets.fft.toString(16)},1200.25\n${offsets.add},3\n${offsets.floor},.25`,
  ],
  ["labels", `label,time_ms\nnet/front/Abs,.5\n${FFT},1200.25\nnet/back/Add,3\nTOSAFLOOR_spirv_id_${ids.floor},.25`],
])("a file with %s gives the same result", (_, input) => expect(rowsOf(input)).toEqual(BY_LAYER));

test("a cost that covers several layers is counted once", () =>
  expect(
    rowsOf(
      `api_labels,totalCycles\n${FFT};net/front/Abs,90\nTOSAADD_spirv_id_${ids.add};TOSACEIL_spirv_id_${ids.ceil},10`,
    ),
  ).toEqual([
    [`${FFT} + net/front/Abs`, 90],
    ["net/back/Add", 10],
  ]));

test.each([
  [`id,time_ms\n${ids.tensor},1`, /line 2.*OpTypeTensorARM, not an operator/],
  ["id,time_ms\n9000,1", /9000 is not an id/],
  [`id,op,time_ms\n${ids.abs},CONV2D,1`, /is ABS, not CONV2D/],
  [`label,cycles\nTOSAMUL_spirv_id_${ids.abs},1`, /is ABS, not MUL/],
  ["label,cycles\nother/layer,1", /no operator is labelled/],
  [`id,opCycles,totalCycles\n${ids.abs},1,2`, /hardware stripe/],
  [`id;cycles\n${ids.abs};1,234`, /line 2: "1,234" is ambiguous/],
  [`id,time_ms\n${ids.abs},1,5`, /more cells/],
  [`id,time_ms,time_us\n${ids.abs},1,5`, /the option "column"/],
  [`id,time_ms\n${ids.abs},-1`, /not a time/],
  [`id,time_ms\n${ids.abs},`, /not a time/],
  ['{"Timestamps": []}', /whole dispatches/],
  ['{"samples": [', /not valid JSON/],
  ["", /empty/],
  ["id,time_ms\n,1\n,2", /column id is empty/],
])("%j is refused", (input, message) =>
  expect(thrownBy(() => profile(module, input))).toMatchObject({
    name: "SpirvError",
    message: expect.stringMatching(message),
  }),
);

describe("the emulation layer's JSON", () => {
  const run = (submission: number, operators: string[], time: number) =>
    operators.map((operator_name, pipeline_index) => ({
      submission,
      graph_dispatch: 0,
      pipeline_index,
      pipeline_kind: "tosa",
      operator_name,
      cycle_count_before: 1,
      cycle_count_after: 9,
      cycle_count_delta: 8,
      time_ms: time,
    }));
  const json = (...runs: object[][]) =>
    JSON.stringify({
      timestamp_period_ns: 1,
      samples: runs.flat(),
      by_operator: [{ operator_name: "ABS", total_time_ms: 99 }],
    });
  const OPS = ["ABS", "FFT2D", "ADD", "CEIL"];

  test("is joined by position to the graph that it fits, and runs are averaged", () => {
    expect(rowsOf(json(run(0, OPS, 1), run(1, OPS, 2)))).toEqual([
      ["net/back/Add", 3],
      ["net/front/Abs", 1.5],
      [FFT, 1.5],
    ]);
    expect(rowsOf(json(run(0, ["FLOOR"], 1)))).toEqual([[null, 1]]);
  });

  test("may end in a NUL, as the scenario runner saves it", () =>
    expect(rowsOf(`${json(run(0, ["FLOOR"], 1))}\0`)).toEqual([[null, 1]]));

  test("is joined to every entry point in turn, where one run holds them all", () =>
    expect(rowsOf(json(run(0, [...OPS, "FLOOR"], 1)), { by: "op" }).map(([op]) => op)).toEqual([...OPS, "FLOOR"]));

  test("can leave out warm-up runs, but not all of them", () => {
    const timings = json(run(0, ["FLOOR"], 900), run(1, ["FLOOR"], 1), run(2, ["FLOOR"], 3));
    expect(profile(module, timings, { skip: 1 })).toMatchObject({ runs: 2, runTotals: [1, 3], total: 2 });
    expect(() => profile(module, timings, { skip: 3 })).toThrow("leaves none");
  });

  test("counts a dispatch for each input of a CONCAT, and a CAST for a passed-through output", () => {
    const extra = `%third = OpGraphARM %graphType
      %x = OpGraphInputARM %tensor #0
      %cat = OpExtInst %tensor %tosa CONCAT #1 %x %x %weights
      OpGraphSetOutputARM %cat #0
      OpGraphSetOutputARM %x #1
      OpGraphEndARM
      %g = DebugGraph %third $""
      DebugOperation %g $"join" %cat`;
    expect(
      rowsOf(
        json(run(0, ["CAST", "CONCAT", "CONCAT", "CONCAT"], 1)),
        {},
        decodeSync(graphModule(extra).bytes).modules[0],
      ),
    ).toEqual([
      ["join", 3],
      [null, 1],
    ]);
  });

  test.each([[OPS.with(2, "MUL")], [OPS.slice(0, 3)], [[...OPS, "ABS"]]])(
    "of another graph is refused: %j",
    (operators) =>
      expect(thrownBy(() => profile(module, json(run(0, operators, 1))))).toMatchObject({ code: "timings-mismatch" }),
  );
});

test("ExecuTorch's time goes to the module path, and to the user's own line", () => {
  const name = torchName(0, "aten_a", "features.0.conv", [
    ["net.py", 42, "forward"],
    ["/env/site-packages/torch/conv.py", 7, "f"],
  ]);
  const torch = graphModule(`DebugOperation 0 $${JSON.stringify(name)} %abs`);
  const rows = (options: ProfileOptions) =>
    rowsOf(`id,cycles\n${torch.ids.abs},5`, options, decodeSync(torch.bytes).modules[0])[0][0];
  expect([rows({}), rows({ by: "prefix", depth: 2 }), rows({ by: "line" })]).toEqual([
    "features.0.conv",
    "features.0",
    "net.py:42",
  ]);
});

test("a shader's time goes to lines, and its flame graph follows the inlining", () => {
  const shader = inlinedShader();
  const result = profile(decodeSync(shader.bytes).modules[0], `id,cycles\n${shader.ids.product},7`);
  expect([result.rows[0].name, profileToFolded(result)]).toEqual([
    "lib/util.glsl:42",
    "main;helper;lib/util.glsl:42 7\n",
  ]);
});

test("two files compare layer by layer", () => {
  const { rows } = compareProfiles(
    profile(module, CSV),
    profile(module, CSV.replace(`${ids.add},2`, `${ids.add},0.5`)),
  );
  expect(rows[0]).toEqual({ name: "net/back/Add", before: 3, after: 1.5, change: -1.5 });
  expect(() => compareProfiles(profile(module, CSV), profile(module, CSV.replace("time_ms", "cycles")))).toThrow(
    /cannot be compared/,
  );
});

test("folded stacks add up, the overlay fits the export, and a formula stays text", () => {
  const result = profile(module, CSV);
  expect(profileToFolded(result)).toBe(
    "net;front;Abs;ABS 500000\nnet;front;Fft;FFT2D 1200250000\nnet;back;Add;ADD 2000000\nnet;back;Add;CEIL 1000000\n(no location);FLOOR 250000\n",
  );
  const [graph] = toModelExplorer([module], "m").graphs;
  expect(profileToOverlay(module, result)[graph.id].results[graph.nodes[1].id]).toEqual({ value: 0.5 });
  const formula = graphModule('DebugOperation 0 $"=cmd|\\"x\\"" %abs');
  expect(profileToCsv(profile(decodeSync(formula.bytes).modules[0], `id,cycles\n${formula.ids.abs},5`))).toBe(
    `layer,cycles,share,count\n"'=cmd|""x""",5,1,1\n`,
  );
});
