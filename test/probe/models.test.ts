// What probe writes and refuses. The toolchains suite runs the folders.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { npy, valuesIn } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { planted } from "../support/planted.js";

const path = scratch();
const [INT8, FLOAT, IMAGE] = ["conv.int8.pte.gz", "conv.float.pte.gz", "conv.input.npy"].map(planted);
const SHAPE = [1, 3, 8, 8];
const filled = (descr: string, shape: number[], value = 0) =>
  npy(descr, shape, new Array(shape.reduce((a, b) => a * b)).fill(value));
const probe = (model: string, folder: string, ...flags: string[]) =>
  cli(["probe", model, "-o", path(folder), "--json", ...flags]);

test("a float input is quantised as the .pte does it", () => {
  const { scale, zeroPoint } = cli(["dump", INT8, "--json"]).json().steps[1].inputs[0].quantization;
  const values = new Array(192)
    .fill(0)
    .toSpliced(0, 6, 3.2 * scale, -3.8 * scale, 1e9, -Infinity, 0.4 * scale, -0.6 * scale);
  probe(INT8, "steps", "--input", path("steps.npy", npy("<f4", SHAPE, values)));
  expect(valuesIn(readFileSync(path("steps/input_0.npy"))).slice(0, 7)).toEqual([
    zeroPoint + 3,
    zeroPoint - 4,
    127,
    -128,
    zeroPoint,
    zeroPoint - 1,
    zeroPoint,
  ]);
});

test("a glob also takes the layers inside those that it fits", () =>
  expect(probe(FLOAT, "glob", "--input", IMAGE, "--layers", "*.1").json().layers).toHaveLength(5));

test("every layer is saved, and the memory is said", () => {
  const { layers, outputBytes } = probe(FLOAT, "all", "--input", IMAGE, "--layers", "blocks.1").json();
  expect(layers.map(({ layer }) => layer)).toEqual([
    "blocks.1.conv1",
    "blocks.1.relu",
    "blocks.1.conv2",
    "blocks.1",
    "blocks.1.relu",
  ]);
  expect(outputBytes).toBe(5 * 8 * 8 * 8 * 4);
});

test.each([
  [FLOAT, filled("<f4", [1, 8, 8, 3]), /is 1x8x8x3 float32, and input 0 of delegate 0 is 1x3x8x8 float32/],
  [FLOAT, filled("<i4", SHAPE), /is 1x3x8x8 int32, and input 0 of delegate 0 is 1x3x8x8 float32/],
  [INT8, filled("|u1", SHAPE), /uint8, and input 0 of delegate 0 is 1x3x8x8 float32 or int8/],
  [INT8, filled("<f4", SHAPE, Number.NaN), /holds a NaN/],
  [INT8, filled("|O", SHAPE), /pickled/],
  [INT8, filled("<c8", SHAPE), /holds <c8/],
  [INT8, filled("<f4", SHAPE).subarray(0, 300), /truncated/],
  [INT8, readFileSync(planted("conv.npz")), /is an .npz/],
  [INT8, Buffer.from("1, 2, 3"), /is not an .npy file/],
])("a wrong input is refused, and nothing is written: %#", (model, bytes, message) => {
  const { error } = probe(model, "wrong", "--input", path("wrong.npy", bytes)).json();
  expect([error.code, error.message, existsSync(path("wrong"))]).toEqual([
    "bad-array",
    expect.stringMatching(message),
    false,
  ]);
});

test("a missing input, an unknown layer and a dynamic shape each get their cause", () => {
  expect(probe(INT8, "x").stderr).toContain("give 1 .npy file with --input: input 0 of delegate 0 is 1x3x8x8");
  expect(probe(INT8, "x", "--input", IMAGE, "--layers", "stam").stderr).toContain('no layer matches "stam"');
  const model = readFileSync("examples/tiny-net.vgf");
  const shape = Buffer.from(BigInt64Array.of(1n, 32n, 32n, 3n).buffer);
  model.writeBigInt64LE(-1n, model.indexOf(shape));
  expect(probe(path("dynamic.vgf", model), "x", "--none").stderr).toContain("input 0 has a dynamic shape, ?x32x32x3");
});

test("the model's input reaches only the first of several delegates, and the others are named", () => {
  const { json, stderr } = probe(planted("sorting.int8.pte.gz"), "first", "--input", planted("sorting.input.npy"));
  expect([json().delegates, stderr]).toEqual([[0], expect.stringContaining("the inputs of delegate 1 (module 1)")]);
});

test("a stripped model is probed with its sidecar, and stays stripped", () => {
  cli([
    "strip",
    path("full.pte", gunzipSync(readFileSync(INT8))),
    "-o",
    path("shipped.pte"),
    "--sidecar",
    path("side"),
  ]);
  const { layers } = probe(path("shipped.pte"), "stripped", "--input", IMAGE, "--sidecar", path("side")).json();
  expect([layers[0].layer, readFileSync(path("stripped/model.vgf"), "latin1").includes("models.py")]).toEqual([
    "stem",
    false,
  ]);
});

describe("a folder that is used again", () => {
  test("loses the earlier probe's results, and nothing else", () => {
    const { layers } = probe(INT8, "again", "--input", IMAGE).json();
    for (const name of [...layers.map(({ result }) => result), "notes.txt", "EmulationLayerPipeline_1.json"])
      path(`again/${name}`, "old");
    probe(FLOAT, "again", "--input", IMAGE, "--layers", "stem");
    expect(readdirSync(path("again")).sort()).toEqual([
      "input_0.npy",
      "model.vgf",
      "notes.txt",
      "probe.json",
      "scenario.json",
    ]);
  });

  test("keeps files that no probe wrote", () => {
    const own = path("mine/scenario.json", "mine");
    expect([probe(INT8, "mine", "--none").stderr, readFileSync(own, "utf8")]).toEqual([
      expect.stringContaining("--force"),
      "mine",
    ]);
    expect(probe(INT8, "mine", "--none", "--force").status).toBe(0);
    expect(probe(path("mine/model.vgf"), "mine", "--none", "--force").status).toBe(2);
  });

  test("deletes nothing outside itself, whatever its probe.json says", () => {
    const outside = path("precious", "kept");
    probe(INT8, "edited", "--none");
    path("edited/probe.json", readFileSync(path("edited/probe.json"), "utf8").replace("output_0.npy", "../precious"));
    probe(INT8, "edited", "--none", "--force");
    expect(readFileSync(outside, "utf8")).toBe("kept");
  });
});

describe("what is not delegated", () => {
  const model = planted("sorting.float.pte.gz");
  const embedding = 100 * 6 * 4;

  test("is in the steps, with each delegate's lines", () => {
    const lines = readFileSync("test/toolchains/python/models.py", "utf8").split("\n");
    const { steps } = cli(["dump", model, "--json"]).json();
    expect(steps.map(({ op, first }) => op ?? lines[first.line - 1].trim())).toEqual([
      "mixed = self.before(rows)",
      "aten::sort",
      expect.stringMatching(/embedding|index_select/),
      "result: Tensor = self.after(embedded)",
    ]);
    expect(steps.map(({ weightBytes }) => weightBytes)).toEqual([0, 0, embedding, 0]);
  });

  test("counts in the size of the whole model", () => {
    const [before, after] = [4 * (8 * 8 + 8), 4 * (6 * 4 + 4)];
    expect(cli(["size", model, "--json"]).json().total.weightBytes).toBe(before + embedding + after);
    expect(cli(["size", model, "-m", "0", "--json"]).json().total.weightBytes).toBe(before);
    for (const command of ["info", "size", "dump"])
      expect(cli([command, model]).stdout).toContain("with 2,400 bytes of weights outside");
  });
});
