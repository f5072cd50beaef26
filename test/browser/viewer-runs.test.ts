// What probes found, in the viewer. The results are of real runs, and the faults are the ones that were planted.
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { weightsOf } from "../../src/model/weights.js";
import { npy } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { madeUpRun } from "../support/made-up-runs.js";
import { planted, recorded } from "../support/planted.js";
import {
  BLANK,
  chosen,
  drop,
  eventually,
  facts,
  folder,
  news,
  open,
  options,
  page,
  panel,
  rows,
  saved,
  shoot,
  summary,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const RUNS = "test/fixtures/runs";
const [SOUND, FAULTY, ACTIVATIONS] = ["sound.pte", "miscalibrated.pte", "activations.npz"].map(
  (name) => `examples/accuracy/${name}`,
);
const LAYER = "blocks.0.conv2";
const RUN = ["--run", `${RUNS}/miscalibrated`, "--against", ACTIVATIONS];
const unpacked = (name: string): [string, Uint8Array] => [
  `${name}.pte`,
  gunzipSync(readFileSync(planted(`${name}.pte.gz`))),
];
const verdict = () => page.locator(".verdict p").first().innerText();

const badge = () => page.locator(".verdict .badge").innerText();

/** An .npy of int8, with noise that is `decibels` under its spread. */
function withNoise(file: Uint8Array, decibels: number) {
  const start = 10 + Buffer.from(file).readUInt16LE(8);
  const values = new Int8Array(Uint8Array.from(file.subarray(start)).buffer);
  const mean = values.reduce((total, value) => total + value, 0) / values.length;
  const size =
    Math.sqrt(values.reduce((total, value) => total + (value - mean) ** 2, 0) / values.length) * 10 ** (-decibels / 20);
  const noisy = values.map((value, at) =>
    Math.max(-128, Math.min(127, Math.round(value + size * Math.SQRT2 * Math.sin(at * at)))),
  );
  return Buffer.concat([file.subarray(0, start), new Uint8Array(noisy.buffer)]);
}

async function expectTheFault() {
  expect([await verdict(), await facts("Layer"), await news()]).toEqual([
    expect.stringContaining(`The first layer to go wrong is ${LAYER}, at models.py:76:`),
    [LAYER],
    "",
  ]);
  expect(await texts(rows("Findings", '[aria-selected="true"] .name'))).toEqual([LAYER]);
}

describe("a model's run", () => {
  test("opens at the first layer to go wrong, with the command's figures, a chart and histograms", async () => {
    await view(FAULTY, ...RUN);
    await expectTheFault();
    const { rows: compared } = cli(["compare", `${RUNS}/miscalibrated`, ACTIVATIONS, "--json"]).json();
    expect(await texts(rows("Findings"))).toEqual(
      compared.map(({ layer, sqnr }) => `${layer} ${sqnr === null ? "not matched" : `${sqnr.toFixed(1)} dB`}`),
    );
    expect(await page.locator(".chart .bar").count()).toBe(compared.length);
    expect(await page.locator(".box.picked.faulty").count()).toBe(1);
    // The planted range is too narrow, so the result is cut off short of both ends of the reference.
    const heights = async (side: string) =>
      [...(await panel().locator(`.histograms path.${side}`).getAttribute("d")).matchAll(/V([\d.]+)H/g)].map(
        ([, y]) => 1 - Number(y),
      );
    const [result, reference] = [await heights("result"), await heights("reference")];
    expect([result[0], result.at(-1), reference[0] > 0, reference.at(-1) > 0]).toEqual([0, 0, true, true]);
    await shoot("run");
    await page.locator(".chart .bar").first().click();
    expect(await facts("Layer")).toEqual([compared[0].layer]);
    await page.reload();
    await eventually(() => facts("Layer")).toEqual([compared[0].layer]);
    await page.getByLabel("Measure").selectOption("Multiply-accumulates");
    expect(await page.locator(".chart").count()).toBe(0);
  });

  test("is not called sound, and nor is a group, where the reference lacks the last layers", async () => {
    const start = madeUpRun(path("start"), ["--layers", "tiny/stem", "--layers", "tiny/block_1/Conv2D_a"]);
    await view("examples/tiny-net.vgf", "--run", madeUpRun(path("all")), "--against", start);
    expect([await badge(), await verdict()]).toEqual([
      "Not checked",
      expect.stringContaining("2 of 6 could be matched"),
    ]);
    expect(await page.locator(".box", { hasText: "block_1" }).first().locator(".share").textContent()).toBe(
      "exact in part",
    );
  });

  test("is in a saved page, without its tensors", async () => {
    await open(saved(path("run.html"), FAULTY, ...RUN));
    await expectTheFault();
    expect(readFileSync(path("run.html"), "utf8")).not.toContain(
      readFileSync(ACTIVATIONS).toString("base64").slice(400, 500),
    );
  });

  test.each([
    [0, 1, 2],
    [2, 1, 0],
    [1, 0, 2],
  ])("may be dropped in any order: %i, %i, %i", async (...order) => {
    const files = [[FAULTY], folder(`${RUNS}/miscalibrated`), [ACTIVATIONS]];
    await open(BLANK);
    for (const at of order) await drop(...files[at]);
    await expectTheFault();
  });

  test("may be held to another run", async () => {
    await view(FAULTY);
    await drop(...folder(`${RUNS}/miscalibrated`));
    expect(await news()).toContain("kept until there is a reference");
    await drop(...folder(`${RUNS}/sound`));
    await expectTheFault();
  });

  test("is not shown on an export whose weights alone are new, and a served page says so until it is run again", async () => {
    const model = readFileSync(FAULTY);
    await view(path("daily.pte", model), ...RUN);
    await expectTheFault();
    const [{ fileOffset }] = weightsOf(decodeSync(model, { locateWeights: true }).modules[0]).filter(
      (each) => each.fileOffset,
    );
    path("daily.pte", Buffer.from(model).fill(model[fileOffset] ^ 1, fileOffset, fileOffset + 1));
    await eventually(news).toContain("another model or build");
    expect([await page.locator(".findings").count(), await facts("Layer")]).toEqual([0, [LAYER]]);
    path("daily.pte", model);
    await eventually(news).toBe("");
    await expectTheFault();
  });

  test("stays when its model is dropped again, gzipped or not", async () => {
    await open(saved(path("again.html"), FAULTY, ...RUN));
    await drop(FAULTY);
    await expectTheFault();
    await open(BLANK);
    await drop(["model.pte.gz", gzipSync(readFileSync(FAULTY))], ...folder(`${RUNS}/miscalibrated`), ACTIVATIONS);
    await expectTheFault();
  });

  test("that fails is not replaced by a sound one of its name", async () => {
    await open(BLANK);
    await drop(FAULTY, SOUND, ACTIVATIONS);
    await drop(...folder(`${RUNS}/miscalibrated`, "run"));
    await drop(...folder(`${RUNS}/sound`, "run"));
    expect([await badge(), await chosen("Measure")]).toEqual(["Sound", "Error of run (2) against activations.npz"]);
    await page.getByLabel("Module or graph").selectOption("miscalibrated.pte");
    expect([await badge(), await verdict()]).toEqual(["Wrong", expect.stringContaining(LAYER)]);
  });

  test("whose output has drifted is marked as wrong, though no layer is", async () => {
    // Each layer keeps a little less of its signal than the one before, so there is no jump.
    const { taps } = JSON.parse(readFileSync(`${RUNS}/sound/probe.json`, "utf8"));
    const noisy = folder(`${RUNS}/sound`, "run").map(([name, bytes]): [string, Uint8Array] => {
      const at = taps.findIndex(({ result }) => name === `run/${result}`);
      return [name, at < 0 ? bytes : withNoise(bytes, 22 - (18 * at) / (taps.length - 1))];
    });
    await open(BLANK);
    await drop(SOUND, ...noisy, ACTIVATIONS);
    expect([await badge(), await verdict()]).toEqual(["Wrong", expect.stringContaining("has drifted")]);
    await shoot("drifted");
  });

  test("says which dropped file has changed on disk", async () => {
    await view(FAULTY);
    await page.locator("#picker").setInputFiles(path("stale.npz", readFileSync(ACTIVATIONS)));
    await eventually(news).toContain("stale.npz is kept");
    path("stale.npz", "rewritten");
    await drop(...folder(`${RUNS}/miscalibrated`));
    expect(await news()).toContain("stale.npz has changed on disk");
  });

  test("that is sound names no layer", async () => {
    await view(SOUND, "--run", `${RUNS}/sound`, "--against", ACTIVATIONS);
    expect([await verdict(), await page.locator(".faulty").count()]).toEqual([
      expect.stringContaining("The error jumps at no layer."),
      0,
    ]);
  });

  test("of another build, or that did not finish, colours nothing", async () => {
    expect(cli(["view", SOUND, ...RUN, "-o", path("no.html")])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("another model or build"),
    });
    await view(SOUND);
    await drop(...folder(`${RUNS}/miscalibrated`), ACTIVATIONS);
    expect(await news()).toContain("another model or build");
    await drop(...folder(`${RUNS}/sound`).slice(1));
    expect(await news()).toContain("did not finish");
    expect(await page.locator(".findings").count()).toBe(0);
  });
});

describe("a recorded reference", () => {
  const [MODEL, REFERENCE] = ["pte.gz", "npz"].map((kind) => recorded(`conv.int8.narrow.${LAYER}.${kind}`));

  test.each(["given", "dropped"])(
    "shows what quantising loses and what the device does, when it is %s",
    async (how) => {
      if (how === "given") await view(MODEL, "--run", `${RUNS}/narrow`, "--against", REFERENCE);
      else {
        await open(BLANK);
        await drop(MODEL, REFERENCE, ...folder(`${RUNS}/narrow`));
      }
      const { losses, rows: device } = cli(["compare", `${RUNS}/narrow`, REFERENCE, "--json"]).json();
      const figure = (sqnr: number) => (sqnr >= 150 ? "exact" : `${sqnr.toFixed(1)} dB`);
      const [loss, own] = [losses, device].map((list) => list.find(({ layer }) => layer === LAYER));
      expect([await badge(), await facts("Layer"), await texts(rows("Findings", '[aria-selected="true"]'))]).toEqual([
        "Wrong",
        [LAYER],
        [`${LAYER} ${figure(loss.own)} ${figure(own.sqnr)}`],
      ]);
      expect([
        (await facts(`What quantising loses in ${LAYER}`))[0],
        (await facts("The device, against the exported graph"))[0],
      ]).toEqual([`by itself ${figure(loss.own)}`, `SQNR ${figure(own.sqnr)}`]);
      expect(await page.locator(".box.picked.faulty").count()).toBe(1);
      await shoot("recorded");
      await page.getByLabel("Measure").selectOption({ index: 1 });
      expect(await texts(rows("Findings", '[aria-selected="true"]'))).toEqual([
        `${LAYER} ${figure(own.sqnr)} ${figure(loss.own)}`,
      ]);
    },
  );
});

describe("a model of two delegates", () => {
  const [MODEL, REFERENCE] = ["pte.gz", "npz"].map((kind) => recorded(`sorting.int8.${kind}`));
  const show = (module: number) => page.getByLabel("Module or graph").selectOption({ index: module });
  const copy = (name: string, as: string, change = (_: string, bytes: Uint8Array) => bytes) =>
    folder(`${RUNS}/${name}`, as).map(([file, bytes]) => path(file, change(file, bytes))) && path(as);

  test("shows each its own run's verdict, and opens at the one that is wrong", async () => {
    const broken = copy("delegate-0", "a/run", (file, bytes) =>
      file.endsWith(".npy") ? Buffer.from(bytes).fill(127, bytes.length - 32) : bytes,
    );
    await view(MODEL, "--run", broken, "--run", copy("delegate-1", "b/run"), "--against", REFERENCE);
    expect([await chosen("Module or graph"), await badge()]).toEqual([expect.stringContaining("module 0"), "Wrong"]);
    expect((await options("Measure")).join()).not.toContain("b/run");
    await show(1);
    expect([await badge(), await page.locator(".verdict").innerText()]).toEqual([
      "Rough",
      expect.stringMatching(/Another run goes wrong: .* a\/run[\s\S]*covers 1 of the model's 2 graphs/),
    ]);
    expect((await facts("Findings")).map((text) => text.split(" ")[0]).sort()).toEqual(["Rough", "Wrong"]);
    await shoot("delegates");
  });

  test("shows a delegate that is full of NaNs as that, and not as a ratio", async () => {
    const [model, input, reference] = ["float.pte.gz", "input.npy", "npz"].map((kind) => planted(`sorting.${kind}`));
    expect(cli(["probe", model, "--module", "0", "--input", input, "-o", path("nans")]).status).toBe(0);
    for (const { result, shape } of JSON.parse(readFileSync(path("nans/probe.json"), "utf8")).taps)
      path(`nans/${result}`, npy("<f4", shape, new Array(shape.reduce((a, b) => a * b)).fill(Number.NaN)));
    await view(model, "--run", path("nans"), "--against", reference);
    expect([await badge(), await texts(rows("Findings"))]).toEqual(["Wrong", ["before NaN or Inf"]]);
    await show(1);
    expect(await page.locator(".verdict").count()).toBe(0);
  });

  test("gives no all-clear to one that was not run", async () => {
    await view(MODEL, "--run", `${RUNS}/delegate-1`, "--against", REFERENCE);
    await show(0);
    expect([await page.locator(".verdict").count(), await panel().innerText()]).toEqual([
      0,
      expect.stringContaining("No run that is open covers this graph"),
    ]);
  });

  test.each(["given", "given apart", "dropped"])(
    "takes its probes' folders of timings as profile does, when they are %s",
    async (how) => {
      for (const at of [0, 1]) copy(`timed-${at}`, `timed/${at}`);
      if (how === "given") await view(MODEL, "--timings", path("timed"));
      else if (how === "given apart") await view(MODEL, "--timings", path("timed/0"), "--timings", path("timed/1"));
      else {
        await view(MODEL);
        await drop(...[0, 1].flatMap((at) => folder(`${RUNS}/timed-${at}`, `timed/${at}`)));
      }
      // The layer's own file has each operator's time in each of three runs, of which the first warms up.
      for (const at of [0, 1]) {
        const { samples } = JSON.parse(
          readFileSync(`${RUNS}/timed-${at}/EmulationLayerPipeline_0.json`, "utf8").replace("\0", ""),
        );
        const kept = samples.slice(samples.length / 3);
        const microseconds = (1000 * kept.reduce((total, sample) => total + sample.time_ms, 0)) / 2;
        await show(at);
        expect(await summary()).toContain(`${Number(microseconds.toPrecision(3))} µs in all`);
      }
      expect((await news()).split("\n")).toEqual([expect.stringContaining("as a warm-up")]);
    },
  );

  test("refuses the timings of another model's probe", async () => {
    await view(SOUND);
    await drop(...folder(`${RUNS}/timed-0`));
    expect(await news()).toContain("is a probe of another model or build than sound.pte");
  });
});

describe("two models", () => {
  const [before, after] = ["conv.float", "conv.float.weights.blocks.0.conv1"].map(unpacked);
  async function expectTheChange() {
    await eventually(() => texts(rows("Findings"))).toEqual(["blocks.0.conv1 changed"]);
    expect(await chosen("Measure")).toBe("Changes since conv.float.pte");
    expect(await facts("blocks.0.conv1: changed since conv.float.pte")).toEqual([
      expect.stringMatching(/weight: .* values differ/),
    ]);
    expect(new Set(await page.locator(".node .share").allTextContents())).toEqual(new Set(["changed", ""]));
  }

  test("are compared by the command", async () => {
    await open(saved(path("two.html"), path(...after), "--against", path(...before)));
    await expectTheChange();
    await shoot("changes");
  });

  test("are compared on the page, and again when one is rebuilt", async () => {
    await open(BLANK);
    await drop(before);
    await drop(after);
    await page.getByLabel("Compare with").selectOption("conv.float.pte");
    await expectTheChange();
    await drop([after[0], before[1]]);
    expect(await verdict()).toBe("No layer differs.");
  });

  test("are compared when they are gzipped, or stripped and have their sidecars", async () => {
    const files = [before, after].flatMap(([name, bytes]) => {
      cli([
        "strip",
        path(`whole/${name}`, bytes),
        "-o",
        path(`shipped/${name}`, ""),
        "--sidecar",
        path(`shipped/${name}.side`),
      ]);
      return [path(`shipped/${name}`, gzipSync(readFileSync(path(`shipped/${name}`)))), path(`shipped/${name}.side`)];
    });
    await open(BLANK);
    await drop(...files.slice(0, 2));
    await drop(...files.slice(2));
    await page.getByLabel("Compare with").selectOption("conv.float.pte");
    await expectTheChange();
    await view(files[2], "--against", files[0], "--sidecar", files[1], "--sidecar", files[3]);
    await expectTheChange();
  });

  test("of one name are told apart by their folders, or can both be kept", async () => {
    await view(path("new/model.pte", after[1]), "--against", path("old/model.pte", before[1]));
    expect(await chosen("Measure")).toBe("Changes since old/model.pte");
    await open(BLANK);
    await drop(["model.pte", before[1]]);
    await drop(["model.pte", after[1]]);
    await page.getByRole("button", { name: "Keep both" }).click();
    await page.getByLabel("Compare with").selectOption("model.pte (earlier)");
    await eventually(() => texts(rows("Findings"))).toEqual(["blocks.0.conv1 changed"]);
  });

  test("are not compared where the page lacks one's weights", async () => {
    await open(saved(path("one.html"), path(...before)));
    await drop(after);
    await page.getByLabel("Compare with").selectOption("conv.float.pte");
    await eventually(news).toContain("without its weights");
  });
});

test("a .pte shows its CPU operators between its delegates, and each delegate opens", async () => {
  await view(path(...unpacked("sorting.int8")));
  const cards = page.locator("#segments :is(.segment, .steps)");
  expect((await texts(cards)).map((text) => /^CPU|delegate \d/.exec(text)?.[0])).toEqual([
    "CPU",
    "delegate 0",
    "CPU",
    "delegate 1",
    "CPU",
  ]);
  await cards.nth(3).click();
  expect(await chosen("Module or graph")).toContain("module 1");
  await shoot("steps");
  await page.locator(".box.node").first().click();
  const selected = await title();
  await cards.nth(3).click();
  expect([await title(), await page.locator(".box.picked").count()]).toEqual([selected, 1]);
  await cards.nth(2).click();
  expect(await page.locator("#segment-details").innerText()).toContain("aten::sort");
});
