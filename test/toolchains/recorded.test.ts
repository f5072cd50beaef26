// `compare MODEL REFERENCE`, which runs the model on lavapipe. The faults are those that the export script planted.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeSync, weightsOf } from "../../src/entry/index.js";
import { npy } from "../support/arrays.js";
import { CLI, cli, scratch } from "../support/command.js";
import { planted, RECORDED, recorded } from "../support/planted.js";
import { convert, LAVAPIPE, runFolder, TOOLCHAINS } from "../support/toolchains.js";
import { mustRun, SHARED } from "../support/tools.js";

const path = scratch();
const FAULTS = `${SHARED}/faults/exports`;
const MODELS = readFileSync("test/toolchains/python/models.py", "utf8").split("\n");

function compare(...words: string[]) {
  const { status, stdout } = spawnSync(process.execPath, [CLI, "compare", ...words, "--json"], {
    env: { ...process.env, ...LAVAPIPE },
    encoding: "utf8",
  });
  return { status, ...JSON.parse(stdout) };
}
const numpy = (code: string) =>
  mustRun(`${TOOLCHAINS}/arm/bin/python`, ["-c", `import numpy as np\n${code}`], undefined, path(""));

test.each(Object.entries(RECORDED))("%s has its fault named, if it has one", (variant, fault) => {
  const { status, verdict, first, rows } = compare(recorded(`${variant}.pte.gz`), recorded(`${variant}.npz`));
  expect([status, verdict]).toEqual(fault ? [1, "wrong"] : [0, "sound"]);
  expect(first && [first.layer, MODELS[first.line - 1]]).toEqual(
    fault && [fault[0], expect.stringContaining(fault[1])],
  );
  expect(rows.filter(({ sqnr }) => !(sqnr > 30))).toEqual([]);
});

test("a weight that was damaged after the export is a fault of the device's model", () => {
  const bytes = gunzipSync(readFileSync(recorded("conv.int8.pte.gz")));
  const [module] = decodeSync(bytes, { locateWeights: true }).modules;
  const { inputs } = module.graphs[0].operations.find(
    ({ op, id }) => op === "CONV2D" && module.lookup(id)?.layer === "blocks.1.conv1",
  );
  const { fileOffset, byteLength } = weightsOf(module).find(
    ({ id }) => id === inputs.find(({ operand }) => operand === "weight").from,
  );
  bytes.subarray(fileOffset, fileOffset + byteLength).reverse();
  const { status, first, summary } = compare(path("damaged.pte", bytes), recorded("conv.int8.npz"));
  expect([status, first.layer, summary]).toEqual([
    1,
    "blocks.1.conv1",
    expect.stringContaining("the export or the driver"),
  ]);
});

test.each(["0", "np.nan"])("a reference that is all %s is not checked", (value) => {
  const blank = (file: string, keys: string) =>
    numpy(
      `z = dict(np.load(${JSON.stringify(`${process.cwd()}/${file}`)}))\nnp.savez("blank.npz", **{k: v * ${value} if ${keys} else v for k, v in z.items()})`,
    );
  blank(recorded("conv.int8.npz"), 'k.startswith("float/")');
  expect(compare(recorded("conv.int8.pte.gz"), path("blank.npz"))).toMatchObject({ status: 2, verdict: "unchecked" });
  blank(planted("conv.npz"), "True");
  expect(compare(planted("conv.int8.pte.gz"), path("blank.npz"), "--input", planted("conv.input.npy"))).toMatchObject({
    status: 2,
    verdict: "unchecked",
  });
});

describe("with a reference by module", () => {
  function compareIn(model: string) {
    const folder = `${FAULTS}/${model.split("/")[0]}`;
    const reference = readdirSync(folder).find((name) => name.endsWith(".npz"));
    return compare(`${FAULTS}/${model}`, `${folder}/${reference}`, "--input", `${folder}/input.npy`);
  }

  test.each(["bilinear-false-alarm/sound-int8.pte", "model-int8-reference/model.vgf"])("%s is sound", (model) =>
    expect(compareIn(model)).toMatchObject({ status: 0, verdict: "sound", first: null }),
  );

  test.each([
    ["functional-op-blames-next/wrong-axis.pte", { line: 44 }],
    ["functional-op-blames-next/wrong-residual.pte", { line: 46 }],
    ["scale-only-named-late/scaled.pte", { layer: "b" }],
    ["model-small-channels/model.vgf", { layer: "det/score/Sigmoid1" }],
  ])("%s has %j among its suspects", (model, place) => {
    const { status, suspects } = compareIn(model);
    expect([status, suspects]).toEqual([1, expect.arrayContaining([expect.objectContaining(place)])]);
  });

  test("a delegate with no inputs does not hide what the others need", () => {
    const [model, reference, ...inputs] = ["sound.pte", "activations.npz", "input.npy", "positions.npy"].map(
      (name) => `${FAULTS}/give-0-files/${name}`,
    );
    expect(compare(model, reference, "--input", inputs[0]).error.message).toContain("give 2 .npy files");
    expect(compare(model, reference, ...inputs.flatMap((input) => ["--input", input]))).toMatchObject({ status: 0 });
  });

  test("an array of text is passed over, and a GELU's tail is not saturation", () => {
    numpy(
      `np.savez("labelled.npz", **{k: np.array(["cat"]) if k == "norm" else v for k, v in np.load(${JSON.stringify(`${process.cwd()}/${planted("attention.npz")}`)}).items()})`,
    );
    const { status, rows } = compare(
      planted("attention.int8.pte.gz"),
      path("labelled.npz"),
      "--input",
      planted("attention.input.npy"),
    );
    expect([status, rows.find(({ reference }) => reference === "mlp.1").saturated]).toEqual([0, expect.closeTo(0, 1)]);
  });
});

describe("unusual types", () => {
  const modelOf = (source: string) => convert(`${FAULTS}/${source}`, path("model.vgf"));

  test("bfloat16 layers are saved, and held to their own values", () => {
    numpy(
      'x = np.linspace(-2, 2, 64, dtype="f4")[None]\nnp.save("x.npy", x)\nt = np.tanh(abs(x))\ns = 1 / (1 + np.exp(-np.exp(t)))\nnp.savez("bf.npz", first=abs(x), second=t, third=s, last=s)',
    );
    const { status, rows } = compare(modelOf("bf16-layer-blamed/bf.mlir"), path("bf.npz"), "--input", path("x.npy"));
    expect([status, rows.map(({ sqnr }) => sqnr > 40)]).toEqual([0, [true, true, true, true]]);
  });

  test("the smallest halves keep their bits", () => {
    numpy('np.save("h.npy", np.array([[1e-5, -3e-7, 1, 6e-5]], "f2"))');
    cli(["probe", modelOf("float16-subnormal-input/h.mlir"), "-o", path("halves"), "--input", path("h.npy")]);
    expect(readFileSync(path("halves/input_0.npy")).subarray(-8)).toEqual(readFileSync(path("h.npy")).subarray(-8));
  });

  test("a run with a uint8 output equals itself", () => {
    const input = path(
      "u.npy",
      npy(
        "|u1",
        [1, 64],
        Array.from({ length: 64 }, (_, at) => 4 * at),
      ),
    );
    cli(["probe", modelOf("uint8-output-compare/u.mlir"), "-o", path("unsigned"), "--input", input]);
    runFolder(path("unsigned"));
    expect(compare(path("unsigned"), path("unsigned"))).toMatchObject({
      status: 0,
      rows: new Array(3).fill({ sqnr: 150 }),
    });
  });

  test("one array can be given for two inputs", () => {
    const source = `func.func @main(%a: tensor<1x4xf32>, %b: tensor<1x4xf32>) -> tensor<1x4xf32> {
      %0 = tosa.add %a, %b : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32> loc("sum")
      return %0 : tensor<1x4xf32>
    }`;
    const model = convert(path("sum.mlir", source), path("sum.vgf"));
    numpy('x = np.array([[1, 2, 3, 4]], "f4")\nnp.save("both.npy", x)\nnp.savez("sum.npz", sum=x + x)');
    expect(compare(model, path("sum.npz"), "--input", path("both.npy"), "--input", path("both.npy"))).toMatchObject({
      status: 0,
      rows: [{ layer: "sum", sqnr: 150 }],
    });
  });

  test("a gather's indices have no zero point", () => {
    const inputs = [npy("<f4", [1, 32, 8], new Array(256).fill(0)), npy("|i1", [1, 8, 4], new Array(32).fill(0))];
    cli([
      "probe",
      modelOf("gather-indices-zero-point/g.mlir"),
      "-o",
      path("gather"),
      ...inputs.flatMap((bytes, at) => ["--input", path(`${at}.npy`, bytes)]),
    ]);
    const { taps } = JSON.parse(readFileSync(path("gather/probe.json"), "utf8"));
    expect(taps.map(({ zeroPoint }) => zeroPoint)).toEqual([null, -20, 0]);
  });
});
