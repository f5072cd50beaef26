// The picture of a graph, its search and its details.
import { describe, expect, test } from "vitest";
import { graph } from "../../bench/generators.js";
import { annotate, strip } from "../../src/entry/write.js";
import { scratch } from "../support/command.js";
import { graphModule } from "../support/modules.js";
import { samplePath } from "../support/tools.js";
import {
  box,
  chosen,
  eventually,
  facts,
  page,
  panel,
  requests,
  rows,
  search,
  shoot,
  summary,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const MOBILENET = samplePath("models/mobilenet_v2.named.vgf");
const [TINY, TRANSFORMER] = ["examples/tiny-net.vgf", "test/fixtures/transformer.segmented.pte"];
const transform = async () => (await page.locator(".drawing").getAttribute("transform")).match(/-?[\d.]+/g).map(Number);
const bounds = (place: string | number) => box(place).locator(".body").boundingBox();
const isWithin = (inner, outer) =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;
const isInView = async (place: string | number) =>
  isWithin(await bounds(place), await page.locator(".frame").boundingBox());

/** The pairs of operators and folded groups that lie on one another. */
const overlaps = () =>
  page.$$eval(".box:not(.open) > .body", (bodies) => {
    const all = bodies.map((body) => body.getBoundingClientRect());
    return all.flatMap((a, at) =>
      all.slice(0, at).filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    ).length;
  });

describe("the picture", () => {
  test("of MobileNetV2 opens at its start, and fits whole, with cost on its folded groups", async () => {
    await view(MOBILENET);
    expect([
      await page.locator(".layer.folded").count(),
      await page.locator(".node").count(),
      await overlaps(),
    ]).toEqual([35, 2, 0]);
    expect([await isInView("layer:mobilenet/block_0"), (await transform())[2]]).toEqual([true, 1]);
    await shoot("opening");
    await page.getByRole("button", { name: "Fit" }).click();
    expect([await isInView("layer:mobilenet/block_0"), await isInView("output:0")]).toEqual([true, true]);
    expect((await transform())[2]).toBeGreaterThan(0.6);
    // 112 × 112 × 32 × (27 + 9 + 16) of 300,775,552 multiply-accumulates.
    expect(await box("layer:mobilenet/block_0").locator(".share").textContent()).toBe("6.9%");
    expect(await page.getByRole("img", { name: "Minimap" }).isVisible()).toBe(false);
    expect(requests.filter((each) => !page.url().startsWith(new URL(each).origin))).toEqual([]);
    await shoot("graph");
  });

  test("nests layers by their paths, and draws only what is open", async () => {
    await view(MOBILENET);
    const [block, layer] = ["layer:mobilenet/block_0", "layer:mobilenet/block_0/Conv2D_0"];
    await box(block).dblclick();
    expect([await box(layer).count(), await box(18807).count()]).toEqual([1, 0]);
    await box(layer).locator(".toggle").click();
    expect([
      isWithin(await bounds(18807), await bounds(layer)),
      isWithin(await bounds(layer), await bounds(block)),
    ]).toEqual([true, true]);
    await page.keyboard.press("Enter");
    expect(await box(18807).count()).toBe(0);
    await page.getByRole("button", { name: "Unfold all" }).click();
    expect([await page.locator(".node").count(), await overlaps()]).toEqual([201, 0]);
    await page.getByRole("button", { name: "Fold all", exact: true }).click();
    expect(await page.locator(".node").count()).toBe(2);
  });

  test("draws an arrow for every tensor that an operator takes, through nested groups", async () => {
    await view(TINY);
    // Seven operators take one, the ADD takes two, and there is one output.
    expect([
      await page.locator(".frame .arrow").count(),
      await page.locator(".frame .edge text").first().textContent(),
    ]).toEqual([10, "1x32x32x8 float32"]);
  });

  test("splits a layer that another runs in the middle of", async () => {
    const records =
      '%g = DebugGraph %graph $"g"\nDebugOperation %g $"outer" %abs %add %ceil\nDebugOperation %g $"inner" %fft';
    const { bytes, ids } = graphModule(records);
    await view(path("split.spv", bytes));
    const tops = await Promise.all([ids.abs, ids.fft, ids.add, ids.ceil].map(async (id) => (await bounds(id)).y));
    expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  });

  test("pans and zooms by pointer, key and minimap", async () => {
    await view(samplePath("models/mobilenet_v2.inline.pte"));
    const [x, y, scale] = await transform();
    await page.mouse.move(600, 500);
    await page.mouse.down();
    await page.mouse.move(580, 400, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.press("ArrowDown");
    await page.mouse.wheel(0, 50);
    await eventually(async () => (await transform()).slice(0, 2).map(Math.round)).toEqual(
      [x - 20, y - 230].map(Math.round),
    );
    await page.keyboard.press("-");
    expect((await transform())[2]).toBeCloseTo(0.8 * scale);
    expect(await isInView("output:0")).toBe(false);
    await page.locator(".minimap .mark").last().click({ force: true });
    expect(await isInView("output:0")).toBe(true);
    await shoot("unnamed");
    await page.getByRole("button", { name: "Fit" }).click();
    const whole = await page.locator(".drawing").boundingBox();
    expect(Math.min(whole.width, whole.height)).toBeGreaterThan(400);
  });

  test("colours operators by kind, as its legend says", async () => {
    await view(TINY);
    const legend = await page.$$eval(".legend [data-kind]", (keys) =>
      Object.fromEntries(keys.map((key) => [getComputedStyle(key, "::before").backgroundColor, key.textContent])),
    );
    const kindOf = async (id: number) =>
      legend[
        await box(id)
          .locator(".kind")
          .evaluate((mark) => getComputedStyle(mark).fill)
      ];
    expect(await Promise.all([59, 60, 62, 65].map(kindOf))).toEqual([
      "Conv/matmul",
      "Activation",
      "Elementwise",
      "Reduce",
    ]);
  });

  test("of 100,000 operators is a neighbourhood, with the rest in ranges", async () => {
    const { bytes, questions } = graph(100_000);
    await view(path("large.spv", bytes));
    expect(await page.locator(".box").count()).toBeLessThan(40);
    const counts = await page.locator(".box:not(.node) .detail").allTextContents();
    expect(counts.reduce((total, text) => total + Number(text.replace(/\D/g, "")), 0)).toBe(100_000);
    await shoot("large");
    await page.locator(".range").last().click();
    expect(await title()).toMatch(/^model\/block_5\d{3}$/);
    expect(await search("Conv2D_77777")).toBe("1 of 1");
    expect([await isInView(questions[77_777].id), await box("layer:model/block_4862").count()]).toEqual([true, 1]);
    expect(await page.locator(".row").count()).toBeLessThan(150);
  });

  test.each([240, 1100, 5000])("of a chain of %i with no names is drawn", async (length) => {
    const { bytes, questions } = graph(length);
    await view(path("chain.spv", strip(bytes).bytes));
    await search(`%${questions[length - 100].id}`);
    expect([
      await isInView(questions[length - 100].id),
      await box(questions[length - 99].id).count(),
      await overlaps(),
    ]).toEqual([true, 1, 0]);
  });
});

describe("search", () => {
  test("counts its matches, steps both ways, keeps the heat, and totals only what it found", async () => {
    await view(TINY, "--timings", path("times.csv", "id,time_ms\n45,2\n59,6\n60,1\n61,3"));
    const fill = () =>
      box(59)
        .locator(".body")
        .evaluate((body) => getComputedStyle(body).fill);
    const hot = await fill();
    await page.keyboard.type("/block_1/");
    await eventually(() => page.locator("#count").innerText()).toBe("1 of 4");
    expect([await fill(), await page.locator(".node.found").count(), await summary()]).toEqual([
      hot,
      4,
      "4 of 8 operators · 10 ms of 12 ms",
    ]);
    for (const key of ["Enter", "Enter", "Shift+Enter"]) await page.keyboard.press(key);
    expect([await page.locator("#count").innerText(), await title()]).toEqual(["2 of 4", "%60 CLAMP"]);
    await shoot("search");
    await page.getByRole("button", { name: "Previous match" }).click({ clickCount: 2 });
    expect(await page.locator("#count").innerText()).toBe("4 of 4");
  });

  test("with no match leaves nothing of what matched on the way", async () => {
    await view(MOBILENET);
    await box("layer:mobilenet/block_7").click();
    await page.keyboard.type("/block_3/Addx", { delay: 130 });
    await eventually(title).toBe("No match");
    expect([await page.locator(".picked, .found, .layer.open").count(), await rows("Costs").count()]).toEqual([0, 0]);
    expect((await facts("Did you mean"))[0]).toContain("block_3/Add_9");
    await page.goBack();
    await eventually(title).toBe("mobilenet/block_7");
  });

  test("takes what lookup and find take, a profiler's label, and any part of what is shown", async () => {
    await view(TINY);
    const expected = {
      "%59": ["1 of 1", "%59 CONV2D"],
      "0x700": ["1 of 1", "%59 CONV2D"],
      "word:448": ["1 of 1", "%59 CONV2D"],
      "*/head/*": ["1 of 2", "%65 AVG_POOL2D"],
      "tiny_net.py:13": ["1 of 1", "%62 ADD"],
      TOSAADD_spirv_id_62: ["1 of 1", "%62 ADD"],
      "tiny/block_1/Add;tiny/head/Logits": ["1 of 2", "%62 ADD"],
      "%39": ["1 of 1", "%61 CONV2D"],
      clamp: ["1 of 2", "%56 CLAMP"],
      "kernel [32, 32]": ["1 of 1", "%65 AVG_POOL2D"],
      "8x3x3x8": ["1 of 2", "%59 CONV2D"],
      "%62 ADD": ["1 of 1", "%62 ADD"],
      "1x1x1x8": ["1 of 1", "%65 AVG_POOL2D"],
      scores: ["1 of 2", "%68 CONV2D"],
      "%5": ["No match", "No match"],
    };
    for (const [text, answer] of Object.entries(expected))
      expect([await search(text), await title()], text).toEqual(answer);
  });

  test("finds ExecuTorch's nodes, modules and lines", async () => {
    await view(TRANSFORMER);
    // One node was called "matmul", but both operators show the word.
    expect(await search("matmul")).toBe("1 of 2");
    expect(await search("tosa_matmul_default_1")).toBe("1 of 1");
    expect(await facts("Python stack")).toEqual(["models.py:49 in forward", "models.py:61 in forward"]);
    await shoot("executorch");
    await panel().getByRole("link", { name: "models.py:49" }).click();
    expect(await page.locator("#count").innerText()).toBe("1 of 1");
    expect([await search("attention.value"), await facts("Layer")]).toEqual(["1 of 2", ["attention.value"]]);
  });

  test("says which other graph has a match", async () => {
    await view(samplePath("models/three-modules.vgf"));
    expect(await search("decoder/abs_2")).toBe("No match");
    await panel()
      .getByRole("link", { name: /module 1/ })
      .click();
    expect(await facts("Layer")).toEqual(["decoder/abs_2"]);
  });
});

describe("details", () => {
  test("give attributes, weights' shapes, and an output's producer", async () => {
    await view(TINY);
    await box(45).click();
    expect(await facts("Attributes")).toEqual(
      expect.arrayContaining(["pad [1, 1, 1, 1]", "stride [1, 1]", "acc_type FP32"]),
    );
    expect((await facts("Inputs")).slice(0, 2)).toEqual([
      "input image 1x32x32x3 float32",
      "weight 8x3x3x3 float32 %35",
    ]);
    await search("%68");
    await panel().getByRole("link", { name: "scores" }).click();
    expect([await title(), await facts("Produced by")]).toEqual(["scores", ["%68 CONV2D tiny/head/Logits"]]);
  });

  test("and rows tell long names apart", async () => {
    const { bytes, questions } = graph(15);
    const nameOf = (at: number) =>
      `MobilenetV2/expanded_conv_${Math.floor(at / 3)}/${["expand", "depthwise", "project"][at % 3]}/BatchNorm/FusedBatchNormV3`;
    const bare = strip(bytes).bytes;
    const operations = questions.map(({ id }, at) => ({
      name: `${nameOf(at)};${nameOf(0)}/ReadVariableOp`,
      ids: [id],
    }));
    await view(path("long.spv", annotate(bare, { graphs: [{ id: questions[0].id - 2, name: "net", operations }] })));
    const names = rows("Costs").locator(".name");
    expect(new Set(await texts(names)).size).toBe(15);
    expect(
      await names.evaluateAll((cells) =>
        cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent),
      ),
    ).toEqual([]);
    expect(await texts(names)).toContainEqual(expect.stringMatching(/conv_3\/depthwise/));
  });
});

test("segments show how a model's modules connect", async () => {
  await view(
    "test/browser/fixtures/segments.vgf",
    "--timings",
    "test/browser/fixtures/segments-timings",
    "--skip",
    "1",
  );
  const strip = page.getByRole("navigation", { name: "Segments" });
  expect(await texts(strip.locator(".segment"))).toEqual([
    expect.stringMatching(/^graph_partition_0 [\d.]+ .s · graph · takes x$/),
    "graph_partition_1 GLSL",
    expect.stringMatching(/^graph_partition_2 [\d.]+ .s · graph · gives y$/),
  ]);
  expect((await strip.locator("title").allTextContents()).map((text) => text.match(/_\d/g).join("")).sort()).toEqual([
    "_0_1",
    "_0_2",
    "_1_2",
  ]);
  await search("before/Abs");
  await panel()
    .getByRole("link", { name: /^output/ })
    .click();
  await panel().getByRole("link", { name: "graph_partition_2" }).click();
  expect([await facts("Comes from segment"), await facts("Used by"), await chosen("Measure")]).toEqual([
    ["graph_partition_0"],
    [expect.stringContaining("after/Concat")],
    "segments-timings",
  ]);
  await shoot("segments");
  await strip.getByRole("button").click();
  expect(await page.getByRole("complementary", { name: "Segment" }).innerText()).toContain(
    "tensorWriteARM(b, at, v / 2.0)",
  );
  await shoot("segment-source");
});
