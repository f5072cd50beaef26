// Timings and sizes in the viewer.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { graph } from "../../bench/generators.js";
import { decodeSync } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { scratch } from "../support/command.js";
import { graphModule, NAMED } from "../support/modules.js";
import { samplePath } from "../support/tools.js";
import {
  BLANK,
  box,
  chosen,
  drop,
  facts,
  news,
  open,
  page,
  rows,
  search,
  shoot,
  summary,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const TINY = "examples/tiny-net.vgf";
const table = () => texts(rows("Costs"));

test("the table stays, sorts, and leads to the hot operator", async () => {
  await view(TINY, "--timings", path("times.csv", "id,time_ms\n45,2\n59,1\n60,6\n61,0.00038"));
  expect((await table()).slice(0, 3)).toEqual([
    expect.stringMatching(/Conv2D_a.* 2 7 ms 77.8%$/),
    expect.stringMatching(/stem.* 2 2 ms 22.2%$/),
    expect.stringMatching(/Conv2D_b.* 1 380 ns <0.1%$/),
  ]);
  await rows("Costs").first().click();
  expect([await title(), (await facts("Cost"))[0], await rows("Costs").count()]).toEqual([
    "%60 CLAMP",
    "Time 6 ms 66.7%",
    6,
  ]);
  await page.keyboard.press("ArrowDown");
  expect(await title()).toBe("%45 CONV2D");
  await shoot("timings");
  await page.getByRole("button", { name: "Layer" }).click();
  expect((await table())[0]).toContain("block_1/Add");
  await page.getByRole("button", { name: "Layer" }).click();
  expect((await table())[0]).toContain("stem");
  await page.getByLabel("Group by").selectOption("by type");
  expect(await table()).toContain("CLAMP 2 6 ms 66.7%");
});

test("with no timings it is by size, and with no names by operator", async () => {
  await view(samplePath("models/mobilenet_v2.vgf"));
  // The last 1 × 1 convolution: 7 × 7 × 1280 × 320.
  expect([await chosen("Measure"), await summary(), (await table())[0]]).toEqual([
    "Multiply-accumulates",
    "199 operators · 301 M in all",
    expect.stringMatching(/^%\d+ CONV2D 1 20.1 M 6.7%$/),
  ]);
  await page.getByLabel("Measure").selectOption("Weight bytes");
  await rows("Costs").first().click();
  expect(await facts("Inputs")).toContainEqual(expect.stringContaining("weight 1001x1x1x1280 int8"));
});

test("a cost that two layers share is shown as both's", async () => {
  await view(
    TINY,
    "--timings",
    path("fused.csv", "label,time_ms\ntiny/block_1/Add;tiny/head/Pool,6\ntiny/head/Logits,2"),
  );
  expect((await table())[0]).toMatch(/Add.* \+ .*Pool.* 2 6 ms 75.0%$/);
  expect(
    await rows("Costs")
      .first()
      .locator(".name")
      .evaluate((cell) => cell.scrollWidth <= cell.clientWidth),
  ).toBe(true);
  await page.getByRole("button", { name: "Fit" }).click();
  await box(62).click();
  expect([
    await box(62).locator(".share").textContent(),
    (await facts("Cost"))[0],
    await facts("Time split evenly with"),
  ]).toEqual(["≈37.5%", "Time ≈3 ms 37.5%", ["%65 AVG_POOL2D tiny/head/Pool"]]);
});

test("each of a module's graphs keeps its own timings, and a second file erases none", async () => {
  const { bytes, ids } = graphModule(NAMED);
  await view(path("two.spv", bytes));
  await drop(["run.csv", `id,time_ms\n${ids.abs},5`]);
  await page.getByLabel("Module or graph").selectOption({ index: 1 });
  expect(await summary()).not.toContain("ms");
  await page.getByLabel("Module or graph").selectOption({ index: 0 });
  await drop(["run.csv", `id,time_ms\n${ids.floor},7`]);
  expect([await summary(), await news()]).toEqual([
    "1 operator · 7 ms in all",
    expect.stringContaining("two.spv · second, which is now shown"),
  ]);
  await drop(["both.csv", `id,time_ms\n${ids.abs},1\n${ids.floor},2`]);
  expect(await summary()).toBe("1 operator · 2 ms in all");
  await page.getByLabel("Module or graph").selectOption({ index: 0 });
  expect(await summary()).toBe("4 operators · 1 ms in all");
  await page.getByLabel("Measure").selectOption("run.csv");
  expect(await summary()).toBe("4 operators · 5 ms in all");
});

test("timings go to the module that they fit, and the page asks when they fit several", async () => {
  await view(samplePath("models/three-modules.vgf"));
  await drop(["either.csv", "id,time_ms\n14,9"]);
  expect([await news(), await summary()]).toEqual([
    expect.stringContaining("fits more than one"),
    expect.not.stringContaining("ms"),
  ]);
  await shoot("question");
  await page.getByRole("button", { name: /module 1/ }).click();
  expect([await chosen("Module or graph"), await summary()]).toEqual([
    expect.stringContaining("module 1"),
    expect.stringContaining("9 ms"),
  ]);
  await drop(["first.csv", "label,time_ms\nencoder/abs_0,4"]);
  expect([await chosen("Module or graph"), await summary()]).toEqual([
    expect.stringContaining("module 0"),
    expect.stringContaining("4 ms"),
  ]);
});

test("--module settles which was timed", async () => {
  await view(
    samplePath("models/three-modules.vgf"),
    "--module",
    "1",
    "--timings",
    path("either.csv", "id,time_ms\n14,9"),
  );
  expect([await chosen("Module or graph"), await summary(), await news()]).toEqual([
    expect.stringContaining("module 1"),
    expect.stringContaining("9 ms"),
    "",
  ]);
});

test("the page offers what the command takes as flags: warm-up, the column and the decimal mark", async () => {
  const file = "examples/tiny-net.timings.json";
  const later = JSON.parse(readFileSync(file, "utf8").replace("\0", "")).samples.slice(8);
  const mean = later.reduce((total, { time_ms }) => total + time_ms, 0) / (later.length / 8);
  await view(TINY);
  await drop(file);
  await page.getByRole("button", { name: "Keep every run" }).waitFor();
  expect(await summary()).toContain(`${mean.toPrecision(3)} ms in all`);
  await page.getByRole("button", { name: "Keep every run" }).click();
  expect(await summary()).not.toContain(`${mean.toPrecision(3)} ms in all`);
  await drop(["columns.csv", "id,time_ms,duration_ms\n59,1,2"]);
  expect(await news()).not.toMatch(/option|--/);
  await page.getByRole("button", { name: "duration_ms" }).click();
  expect(await summary()).toContain("2 ms in all");
  await drop(["busy.csv.gz", gzipSync("id,gpu_busy\n59,4")]);
  expect(await news()).toContain("busy.csv.gz: Which column is the time?");
  await page.getByRole("button", { name: "gpu_busy" }).click();
  expect(await summary()).toContain("· 4 in all");
  await drop(["marks.csv", 'id,time_ms\n59,"1,250"']);
  await page.getByRole("button", { name: "A half is 0,5" }).click();
  expect(await summary()).toContain("1.25 ms in all");
});

test("a shader's timings are by line", async () => {
  await view("examples/ripple-optimized.spv", "--timings", path("shader.csv", "id,cycles\n381,100\n382,200\n430,100"));
  expect((await table())[0]).toBe("./waves.glsl:11 2 300 75.0%");
  await rows("Costs").first().click();
  expect([await title(), await texts(rows("Source", ".own"))]).toEqual([
    "%382 Length",
    [expect.stringMatching(/^11 ?75.0% float dist/)],
  ]);
  await shoot("shader-timings");
});

test("a slow first run is pointed out when the timings come before their model", async () => {
  await open(BLANK);
  await drop("examples/tiny-net.timings.json");
  await drop(TINY);
  expect(await news()).toContain("left out the first run");
});

test("a block's total leaves out the blocks whose numbers start with its own", async () => {
  const { graphs } = JSON.parse(readFileSync(samplePath("models/mobilenet_v2.names.json"), "utf8"));
  const inside = graphs[0].operations.flatMap(({ name, ids }) => (name.includes("/block_1/") ? ids : []));
  await view(samplePath("models/mobilenet_v2.named.vgf"));
  expect(await search("block_1")).toBe(`1 of ${inside.length}`);
});

test("the range that hides the hot operator is the hottest box", async () => {
  const { bytes, questions } = graph(1100);
  const times = questions.map(({ id }, at) => `${id},${at === 777 ? 100 : 1}`);
  await view(path("chain.spv", strip(bytes).bytes), "--timings", path("chain.csv", `id,time_us\n${times.join("\n")}`));
  const heats = (boxes: string) =>
    page.locator(boxes).evaluateAll((all) => all.map(({ style }) => style.getPropertyValue("--heat")));
  expect((await heats(".box.range")).filter((heat) => heat !== "1%")).toEqual(["100%"]);
  expect(await heats(".box.node")).not.toContain("100%");
});

test("a line's share includes what is inlined there", async () => {
  const file = "examples/ripple-optimized.spv";
  const [{ id }] = decodeSync(readFileSync(file)).modules[0].find("waves.glsl:11");
  await view(file, "--timings", path("inlined.csv", `id,cycles\n${id},40`));
  expect(await texts(rows("Source").filter({ has: page.locator(".inclusive") }))).toEqual([
    expect.stringMatching(/^15\s*100% .*height\(/),
  ]);
});

test("the command takes the flags that settle ambiguous timings", async () => {
  const timings = path("two-columns.csv", "id,before_time_ms,after_time_ms\n59,2,3");
  await view("examples/tiny-net.vgf", "--timings", timings, "--column", "after_time_ms");
  expect(await summary()).toContain("3 ms in all");
});
