// What probes found, in the viewer. The results are of real runs, and the faults are the ones that were planted.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { weightsOf } from "../../src/model/weights.js";
import { cli, scratch } from "../support/command.js";
import { planted } from "../support/planted.js";
import {
  BLANK,
  chosen,
  drop,
  eventually,
  facts,
  folder,
  news,
  open,
  page,
  panel,
  rows,
  saved,
  shoot,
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
  await cards.nth(2).click();
  expect(await page.locator("#segment-details").innerText()).toContain("aten::sort");
});

describe("a shader's run", () => {
  const [SHADER, COUNTS, LOG] = ["spv", "counts", "log"].map((kind) => `${RUNS}/shade.${kind}`);
  const gutter = async (text: string) =>
    (await texts(rows("Source").filter({ hasText: text }).locator(".gutter > *"))).join(" ").trim();

  test.each(["given", "dropped"])("shows executions and where NaNs began, when it is %s", async (how) => {
    if (how === "given") await open(saved(path("shade.html"), SHADER, "--run", COUNTS, "--run", LOG));
    else {
      await open(BLANK);
      await drop(COUNTS, ["output.txt", readFileSync(LOG)]);
      await drop(SHADER);
    }
    // Eight threads run three lamps each, and thread 0 divides 0 by 0 for all three.
    expect(await Promise.all(["float radius =", "for (", "total +=", "distance / radius"].map(gutter))).toEqual([
      "11 8×",
      "13 32×",
      "14 24×",
      "6 24× NaN",
    ]);
    expect([await title(), await facts("Reports")]).toEqual([
      expect.stringContaining("OpFDiv"),
      [
        expect.stringMatching(/^NaN at shade.comp:6, 3 times. First in invocation 0,0,0/),
        expect.stringMatching(/^infinity at shade.comp:6, 3 times/),
      ],
    ]);
    await shoot("shader-run");
  });

  test("marks the lines that never ran", async () => {
    const nothing = readFileSync(COUNTS).fill(0, 8);
    await view(SHADER, "--run", path("none.bin", nothing));
    expect([await gutter("total +="), (await facts("Never ran"))[0]]).toEqual(["14 0×", "shade.comp:6"]);
    expect(await texts(rows("Source", ".unrun"))).toContainEqual(expect.stringContaining("total +="));
    await shoot("shader-unrun");
  });

  test("is not shown on another module", async () => {
    await view("examples/shade.spv");
    await drop(COUNTS, LOG);
    expect((await news()).match(/from a probe that is not open/g)).toHaveLength(2);
    expect(await gutter("total +=")).toBe("14");
  });
});
