// Probed models, run on lavapipe. The faults are those that the export script planted, and the references are PyTorch's.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { npy, valuesIn } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { FAULTY, faultyLayerOf, modelOf, planted, SOUND } from "../support/planted.js";
import {
  convert,
  dumpedSpirv,
  python,
  runFolder,
  runScenario,
  SOURCES,
  TOOLCHAINS,
  vgfDump,
} from "../support/toolchains.js";
import { mustRun, spirvVal } from "../support/tools.js";

const path = scratch();
const json = (...args: (string | number)[]) => cli([...args, "--json"]).json();

function run(variant: string, folder = variant, ...flags: string[]) {
  if (existsSync(path(folder))) return path(folder);
  const input = planted(`${modelOf(variant)}.input.npy`);
  expect(cli(["probe", planted(`${variant}.pte.gz`), "-o", path(folder), "--input", input, ...flags]).status).toBe(0);
  runFolder(path(folder));
  return path(folder);
}

test.each([...SOUND, ...FAULTY])("%s has its fault named, if it has one", (variant) => {
  const { status, json } = cli(["compare", run(variant), planted(`${modelOf(variant)}.npz`), "--json"]);
  expect([json().first?.layer ?? null, status]).toEqual([faultyLayerOf(variant), faultyLayerOf(variant) ? 1 : 0]);
});

test("each layer is held to the module whose output it is, with its line", () => {
  const lines = readFileSync("test/toolchains/python/models.py", "utf8").split("\n");
  const { rows } = json("compare", run("conv.int8"), planted("conv.npz"));
  expect(rows.slice(0, 5).map(({ layer, reference, line }) => [layer, reference, lines[line - 1].trim()])).toEqual([
    ["stem", "stem", "stem = torch.relu(self.stem(image))"],
    ["blocks.0.conv1", "blocks.0.relu", "branch = self.relu(self.bn1(self.conv1(x)))"],
    ["blocks.0.conv2", "blocks.0.bn2", "branch = self.bn2(self.conv2(branch))"],
    ["blocks.0", "blocks.0", "result: Tensor = self.relu(branch + x)"],
    ["blocks.0.relu", "blocks.0.relu@1", "result: Tensor = self.relu(branch + x)"],
  ]);
  // Eight bits give about 40 dB, and the flatten is in no module.
  expect(
    rows.filter(({ sqnr }) => !(sqnr > 30)).map(({ line, sqnr }) => [lines[line - 1].includes("flatten"), sqnr]),
  ).toEqual([[true, null]]);
  const gelu = json("compare", run("attention.int8"), planted("attention.npz")).rows.find(
    ({ reference }) => reference === "mlp.1",
  );
  expect(gelu.sqnr).toBeGreaterThan(30);
});

test.each(["conv.int8.narrow.blocks.0.conv2", "attention.int8.narrow.mlp.0"])(
  "%s is named beside other runs too",
  (variant) => {
    const [float, int8] = ["float", "int8"].map((precision) => run(`${modelOf(variant)}.${precision}`));
    expect([float, int8].map((other) => json("compare", run(variant), other).first.layer)).toEqual(
      new Array(2).fill(faultyLayerOf(variant)),
    );
    expect([json("compare", int8, float).first, json("compare", float, int8).first]).toEqual([null, null]);
  },
);

test("two runs of one model share their scales, so a result that is only scaled is named", () => {
  cpSync(run("attention.int8"), path("halved"), { recursive: true });
  const { taps } = JSON.parse(readFileSync(path("halved/probe.json"), "utf8"));
  for (const { result, shape, zeroPoint } of taps.slice(3)) {
    const values = valuesIn(readFileSync(path(`halved/${result}`))).map((value) => (value + zeroPoint) >> 1);
    writeFileSync(path(`halved/${result}`), npy("|i1", shape, values));
  }
  expect(json("compare", path("halved"), run("attention.int8")).first.layer).toBe("attention.value");
});

test("a layer is never held to the activation after it, and a folded multiply is said", () => {
  const { rows, caveats } = json("compare", run("detector.int8"), planted("detector.npz"));
  expect(rows.map(({ layer, reference }) => [layer, reference])).toEqual(
    ["body", "scores", "squash", "boxes"].map((name) => [name, name]),
  );
  expect([rows[3].notes, caveats]).toEqual([
    expect.arrayContaining(["16 times the reference"]),
    [expect.stringContaining("boxes")],
  ]);
  expect(json("compare", run("detector.int8.weights.scores"), planted("detector.npz")).first.reference).toBe("scores");
});

test("a NaN is named where it starts", () => {
  cpSync(run("conv.float"), path("nan"), { recursive: true });
  const { taps } = JSON.parse(readFileSync(path("nan/probe.json"), "utf8"));
  for (const { result, shape } of taps.slice(taps.findIndex(({ layer }) => layer === "blocks.1.conv1")))
    writeFileSync(
      path(`nan/${result}`),
      npy("<f4", shape, valuesIn(readFileSync(path(`nan/${result}`))).with(3, Number.NaN)),
    );
  expect(json("compare", path("nan"), planted("conv.npz")).first).toMatchObject({
    layer: "blocks.1.conv1",
    nonFinite: 1,
  });
});

test("--layers saves only some", () => {
  const folder = run("conv.int8.narrow.blocks.0.conv2", "some", "--layers", "*.conv2", "--layers", "stem");
  const { rows, first, caveats } = json("compare", folder, planted("conv.npz"));
  expect([rows.map(({ layer }) => layer), first.layer, caveats]).toEqual([
    ["stem", "blocks.0.conv2", "blocks.1.conv2"],
    "blocks.0.conv2",
    [expect.stringContaining("Only some layers were probed")],
  ]);
});

describe("the probed model is valid, and gives its own outputs", () => {
  test.each(["conv.int8", "attention.float"])("%s", (variant) => {
    const [probed, plain] = [run(variant), run(variant, `${variant}.plain`, "--none")];
    expect(spirvVal(dumpedSpirv(`${probed}/model.vgf`, 0))).toBe("");
    const [extracted] = json("extract", planted(`${variant}.pte.gz`), "--vgf", "-o", path(`${variant}.vgf`));
    expect(readFileSync(`${plain}/model.vgf`).equals(readFileSync(extracted.path))).toBe(true);
    expect(readFileSync(`${probed}/output_0.npy`)).toEqual(readFileSync(`${plain}/output_0.npy`));
  });

  const buffers = readFileSync(`${SOURCES}/weighted-segments.mlir`, "utf8").replaceAll(
    "TYPE_TENSOR_ARM",
    "TYPE_STORAGE_BUFFER",
  );
  test.each([
    ["three segments", () => convert(`${SOURCES}/weighted-segments.mlir`, path("segments.vgf"))],
    ["a shader that takes buffers", () => convert(path("buffers.mlir", buffers), path("buffers.vgf"))],
    ["an older VGF", () => convert("examples/sources/tiny-net.mlir", path("old.vgf"), "model-converter-0.10")],
  ])("%s", (name, make) => {
    const file = make();
    const original = name.includes("buffers") ? undefined : runScenario(file);
    const [before, { shape }] = [vgfDump(file), json("info", file).segments[0].inputs[0]];
    const input = original
      ? `${file}.run/input_0_ref.npy`
      : path("zeros.npy", npy("<f4", shape, new Array(shape.reduce((a, b) => a * b)).fill(0)));
    const { layers, outputBytes } = json("probe", file, "-o", path(name), "--input", input);
    const after = vgfDump(path(`${name}/model.vgf`));
    for (const { index } of after.modules.filter(({ type }) => type === "GRAPH"))
      expect(spirvVal(dumpedSpirv(path(`${name}/model.vgf`), index))).toBe("");
    const added = after.resources.slice(before.resources.length);
    expect(after.resources.slice(0, before.resources.length)).toEqual(before.resources);
    expect([after.constants, added.length]).toEqual([before.constants, layers.length - 1]);
    expect(outputBytes).toBe(added.reduce((total, { shape }) => total + shape.reduce((a, b) => a * b, 4), 0));
    if (!original) return;
    runFolder(path(name));
    expect(readFileSync(path(`${name}/output_0.npy`))).toEqual(original.outputs[0]);
    for (const { result } of layers)
      expect(valuesIn(readFileSync(path(`${name}/${result}`))).some(Boolean), result).toBe(true);
  });
});

describe("arrays as NumPy and other hooks write them", () => {
  const form = (name: string) => path(`forms/${name}`);
  beforeAll(() => {
    mkdirSync(form(""));
    python("arm", "resave_arrays.py", planted("conv.npz"), planted("conv.input.npy"), form(""));
  });

  test.each(["compressed", "fortran", "big-endian", "double", "half", "sorted", "last-call", "unbatched", "in-place"])(
    "%s.npz",
    (name) => {
      const usual = json("compare", run("conv.int8"), planted("conv.npz")).rows;
      const { rows, first } = json("compare", run("conv.int8"), form(`${name}.npz`));
      const unmatched = rows
        .filter(({ sqnr }, at) => sqnr === null && usual[at].sqnr !== null)
        .map(({ layer }) => layer);
      expect([first, unmatched]).toEqual([null, name === "in-place" ? ["blocks.0.conv2", "blocks.1.conv2"] : []]);
      for (const [at, { sqnr }] of rows.entries()) if (sqnr !== null) expect(sqnr).toBeCloseTo(usual[at].sqnr, 0);
      if (name !== "in-place")
        for (const variant of FAULTY.slice(0, 3))
          expect(json("compare", run(variant), form(`${name}.npz`)).first.layer).toBe(faultyLayerOf(variant));
    },
  );

  test("no-norms.npz leaves the convolutions that were fused with a norm unmatched", () => {
    const { rows, first } = json("compare", run("conv.int8"), form("no-norms.npz"));
    expect([first, rows.filter(({ sqnr }) => sqnr !== null).map(({ layer }) => layer)]).toEqual([
      null,
      ["stem", "head"],
    ]);
  });

  test("pickled.npz is refused", () =>
    expect(json("compare", run("conv.int8"), form("pickled.npz")).error).toMatchObject({
      code: "bad-array",
      message: expect.stringContaining("pickled"),
    }));

  test.each(["fortran", "big-endian", "double", "version-2", "version-3"])("%s.npy", (name) => {
    cli(["probe", planted("conv.int8.pte.gz"), "-o", form(name), "--input", form(`${name}.npy`)]);
    expect(readFileSync(form(`${name}/input_0.npy`))).toEqual(readFileSync(`${run("conv.int8")}/input_0.npy`));
  });
});

describe("a .pte of several delegates", () => {
  const [float, int8] = ["float", "int8"].map((precision) => planted(`sorting.${precision}.pte.gz`));

  test("a later delegate is probed with its own input", () => {
    const script = "import numpy, sys; numpy.save(sys.argv[2], numpy.load(sys.argv[1])['ranks'])";
    mustRun(`${TOOLCHAINS}/arm/bin/python`, ["-c", script, planted("sorting.npz"), path("ranks.npy")]);
    json("probe", int8, "-o", path("second"), "--module", 1, "--input", path("ranks.npy"));
    runFolder(path("second"));
    const { rows, first } = json("compare", path("second"), planted("sorting.npz"));
    expect([first, rows.find(({ layer }) => layer === "after").sqnr > 30]).toEqual([null, true]);
  });

  test("it is timed in one folder or in one for each delegate, and two exports are compared", () => {
    for (const [model, folder, ...flags] of [
      [float, "whole"],
      [int8, "parts/0", "-m", "0"],
      [int8, "parts/1", "-m", "1"],
    ]) {
      json("probe", model, "-o", path(folder), "--none", ...flags);
      runFolder(path(folder), ".");
    }
    const timeIn = (file: string) =>
      JSON.parse(readFileSync(path(file), "utf8").replace("\0", "")).samples.reduce(
        (total, { time_ms }) => total + time_ms,
        0,
      );
    const whole = [0, 1].map((number) => timeIn(`whole/EmulationLayerPipeline_${number}.json`));
    const parts = [0, 1].map((number) => timeIn(`parts/${number}/EmulationLayerPipeline_0.json`));
    const times = (...args: string[]) => json("profile", ...args).segments.map(({ time }) => time);
    const near = (list: number[]) => list.map((time) => expect.closeTo(time, 6));
    expect(times(float, path("whole"))).toEqual(near(whole));
    expect(times(int8, path("parts"))).toEqual(near(parts));
    expect(times(int8, path("parts/1"), path("parts/0"))).toEqual(near(parts));
    expect(times(int8, path("parts/1"))).toEqual([null, ...near([parts[1]])]);
    const { before, after } = json("profile", float, path("whole"), int8, path("parts"));
    expect([before, after]).toEqual(near([whole[0] + whole[1], parts[0] + parts[1]]));
  });
});
