// What makes the viewer's lists and boxes easy to read.
import { expect, test } from "vitest";
import { scratch } from "../support/command.js";
import { graphModule, line, shaderModule } from "../support/modules.js";
import { samplePath } from "../support/tools.js";
import { box, facts, page, panel, rows, search, shoot, texts, view } from "./page.js";

const path = scratch();
const RIPPLE = "examples/ripple-optimized.spv";

test("hovering on a line lights its instructions, and the reverse", async () => {
  await view(RIPPLE);
  await search("ripple.frag:18");
  await rows("Source").filter({ hasText: "vec3 water" }).hover();
  expect(await texts(rows("Instructions", ".hovered"))).toContainEqual(expect.stringContaining("FMix"));
  await rows("Instructions").filter({ hasText: "OpStore %color" }).hover();
  expect(await texts(rows("Source", ".hovered"))).toEqual(["18 color = vec4(water, 1.0);"]);
  await panel().hover();
  expect(await page.locator(".hovered").count()).toBe(0);
});

test("the listing's comments are in view, whole, at 1280 pixels", async () => {
  await view(RIPPLE);
  const edge = await page.locator(".listing .list").evaluate((list) => list.getBoundingClientRect().right);
  const notes = await page
    .locator(".listing .note")
    .evaluateAll((all) =>
      all.map((note) => ({ right: note.getBoundingClientRect().right, isCut: note.scrollWidth > note.clientWidth })),
    );
  expect(notes.length).toBeGreaterThan(5);
  expect(notes.filter(({ right, isCut }) => right > edge + 1 || isCut)).toEqual([]);
  await shoot("comments");
});

test("a line that was inlined twice has each copy's variables, under its call", async () => {
  const copy = (site: string, value: string) =>
    `DebugScope %dHelper ${site}\nDebugValue %speed ${value} %expression\n${line(4)}\n%r${site.slice(1)} = OpFAdd %float ${value} ${value}`;
  const records = `%first = DebugInlinedAt #20 %dMain\n%second = DebugInlinedAt #21 %dMain
    %speed = DebugLocalVariable $"speed" %dFloat %src #3 #1 %dHelper #0`;
  await view(
    path("twice.spv", shaderModule(`${copy("%first", "%one")}\n${copy("%second", "%rfirst")}`, { records }).bytes),
  );
  await rows("Source").nth(3).click();
  expect(await facts("Variables in copy 1 of 2, inlined at main.comp:20")).toContain("float speed = 1");
  expect(await facts("Variables in copy 2 of 2, inlined at main.comp:21")).toContainEqual(
    expect.stringMatching(/speed = %\d+ OpFAdd/),
  );
});

test("a box shows the shape of its weights", async () => {
  await view("examples/tiny-net.vgf");
  await box(61).click();
  const shape = /weight (\S+)/.exec((await facts("Inputs")).join("\n"))[1];
  expect(await box(61).locator(".weights").textContent()).toBe(`weights ${shape}`);
  expect(await box(62).locator(".weights").count()).toBe(0);
});

test("picking a row marks each of its operators", async () => {
  await view("examples/tiny-net.vgf");
  await page.getByLabel("Group by").selectOption("by type");
  await rows("Costs")
    .filter({ hasText: /^CONV2D/ })
    .click();
  const names = await page.locator(".node .name").allTextContents();
  expect(await page.locator(".node.related .name").allTextContents()).toEqual(
    names.filter((name) => name === "CONV2D"),
  );
  await page.getByRole("button", { name: "Fit" }).click();
  await box(62).click();
  expect(await page.locator(".related").count()).toBe(0);
});

test("part of a name is found in another module", async () => {
  await view(samplePath("models/three-modules.vgf"));
  expect(await search("ECODER/ab")).toBe("No match");
  await panel().getByRole("link", { name: "module 1" }).click();
  expect((await facts("Layer"))[0]).toContain("decoder/abs");
});

test("what long names start with is dropped from them all, and shown once", async () => {
  const names = ["0.attention.self.key", "0.intermediate.dense", "1.attention.self.key"];
  const records = ["abs", "fft", "add"].map(
    (id, at) => `DebugOperation %dGraph $"bert.encoder.layer.${names[at]}" %${id}`,
  );
  await view(path("bert.spv", graphModule(`%dGraph = DebugGraph %graph $"bert"\n${records.join("\n")}`).bytes));
  const shown = await texts(rows("Costs", " .name"));
  expect(shown.filter((name) => name !== "(no layer)").sort()).toEqual(names.map((name) => `…${name}`));
  expect(await page.locator(".columns .name").innerText()).toBe("Layer bert.encoder.layer.…");
});

test("a graph opens, and a search zooms, to text that can be read", async () => {
  const smallest = () =>
    page
      .locator(".box text")
      .evaluateAll((all) =>
        Math.min(...all.map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)),
      );
  for (const file of ["examples/tiny-net.vgf", "examples/accuracy/sound.pte"]) {
    await view(file);
    expect(await smallest()).toBeGreaterThanOrEqual(10);
    await page.getByRole("button", { name: "Unfold all" }).click();
    await page.getByRole("button", { name: "Fit" }).click();
    await search("CONV2D");
    expect(await smallest()).toBeGreaterThanOrEqual(10);
  }
});
