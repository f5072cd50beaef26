// A shader's source, listing, search and details.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shader } from "../../bench/generators.js";
import { cli, scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";
import { samplePath } from "../support/tools.js";
import { eventually, facts, page, panel, rows, search, shoot, texts, title, view } from "./page.js";

const path = scratch();
const RIPPLE = "examples/ripple-optimized.spv";
const sourceRow = (text: string) => rows("Source").filter({ hasText: text });
const codeRow = (text: string) => rows("Instructions").filter({ hasText: text });
const tab = (name: string) => page.getByRole("tab", { name }).click();
const style = (locator, name: string) => locator.evaluate((element, key) => getComputedStyle(element)[key], name);

describe("the source", () => {
  test.each(["lit-opline", "lit"])("of %s has the files and numbers that an editor and #line give", async (name) => {
    const lines = readFileSync(samplePath("shaders/src/lit.frag"), "utf8").trimEnd().split("\n");
    const numbered = (part: string[], first: number) =>
      part.map((text, at) => `${first + at} ${text}`.replace(/\s+/g, " ").trim());
    await view(samplePath(`shaders/${name}.spv`));
    expect(await texts(rows("Source"))).toEqual([...numbered(lines.slice(0, 25), 1), lines[25]]);
    await tab("tonemap.glsl");
    expect(await texts(rows("Source"))).toEqual(numbered(lines.slice(26), 200));
    await sourceRow("vec3 mapped").click();
    expect(await title()).toBe("tonemap.glsl:200");
    await search("lit.frag:15");
    expect(await texts(rows("Source", ".own"))).toEqual(numbered([lines[14]], 15));
  });

  test("gives no number to lines that #line leaves in doubt", async () => {
    const text = "#line 7\nfirst();\n#line 7\nsecond();";
    await view(path("doubt.spv", shaderModule(`${line(7)}\n%x = OpFAdd %float %one %one`, { text }).bytes));
    expect(await texts(rows("Source"))).toEqual([...text.split("\n"), "7 (no text)"]);
  });

  test("is coloured, with comments that span lines", async () => {
    await view(
      path("colours.spv", shaderModule(line(1), { text: "float a = 1.0; /* one\nfloat two\nthree */ float b;" }).bytes),
    );
    const found = (kind: string) => texts(rows("Source").locator(`.token-${kind}`));
    expect([await found("keyword"), await found("number"), await found("comment")]).toEqual([
      ["float", "float"],
      ["1.0"],
      ["/* one", "float two", "three */"],
    ]);
  });

  test("can be read in full, and selected to copy", async () => {
    const long = `float a = ${"b + ".repeat(800)}theEnd;`;
    await view(path("long.spv", shaderModule(line(1), { text: `first line\nsecond line\n${long}` }).bytes));
    const [from, to] = await Promise.all([0, 1].map((at) => rows("Source").nth(at).locator(".text").boundingBox()));
    await page.mouse.move(from.x + 6, from.y + 10);
    await page.mouse.down();
    await page.mouse.move(to.x + 200, to.y + 10, { steps: 4 });
    await page.mouse.up();
    expect(await page.evaluate(() => `${getSelection()}`.trim())).toMatch(/^first line\s+second line$/);
    const list = page.getByRole("listbox", { name: "Source" });
    await list.evaluate((element) => element.scrollTo(1e6, 0));
    const [end, frame] = [await rows("Source").nth(2).locator(".text").boundingBox(), await list.boundingBox()];
    expect([
      await rows("Source").nth(2).locator(".text").textContent(),
      end.x + end.width <= frame.x + frame.width + 1,
    ]).toEqual([long, true]);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByRole("button", { name: "Copy this file" }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`first line\nsecond line\n${long}`);
  });
});

describe("the listing", () => {
  test("opens at the entry point, aligned, with functions and blocks set apart", async () => {
    await view(RIPPLE);
    const [main, frame] = [
      await codeRow("%main = OpFunction").boundingBox(),
      await page.getByRole("listbox", { name: "Instructions" }).boundingBox(),
    ];
    expect([main.y - frame.y, await page.getByRole("tab", { selected: true }).innerText()]).toEqual([0, "ripple.frag"]);
    const columns = await Promise.all(
      ["%main = OpFunction", "OpBranchConditional", "%510 = OpPhi"].map(async (text) =>
        Math.round((await codeRow(text).locator(".token-keyword").boundingBox()).x),
      ),
    );
    expect(new Set(columns).size).toBe(1);
    const rules = await Promise.all(
      ["%main = OpFunction", "%191 = OpLabel", "%510 = OpPhi"].map((text) => style(codeRow(text), "boxShadow")),
    );
    expect(new Set(rules).size).toBe(3);
  });

  test("leads from an id to its definition and uses, and Back returns", async () => {
    await view(RIPPLE);
    await codeRow("%236 = OpAccessChain").getByText("%pond", { exact: true }).click();
    expect([await title(), await texts(rows("Instructions", '[aria-selected="true"]'))]).toEqual([
      "%pond OpVariable",
      [expect.stringContaining("%pond = OpVariable %_ptr_Uniform_Pond Uniform")],
    ]);
    expect((await facts("Used by")).flatMap((text) => text.match(/^%\d+/) ?? [])).toEqual([
      "%202",
      "%217",
      "%225",
      "%236",
    ]);
    await page.goBack();
    await eventually(title).toBe("%236 OpAccessChain");
    await page.keyboard.press("ArrowDown");
    expect([await title(), await facts("Touches")]).toEqual(["%237 OpLoad", ["reads pond.time (set 0, binding 0)"]]);
  });

  test("tells a line's own instructions from those inlined into it", async () => {
    await view(RIPPLE);
    await sourceRow("level += height").click();
    const ids = async (kind: string) =>
      (await texts(rows("Instructions", kind))).map((text) => Number(/%(\d+) =/.exec(text)[1]));
    expect([await ids(".own"), await ids(".inlined")]).toEqual([
      [234, 236, 237, 240],
      [381, 382, 387, 389, 391, 426, 428, 429, 430, 394],
    ]);
    expect(await style(codeRow("%234 ="), "backgroundColor")).not.toBe(
      await style(codeRow("%381 ="), "backgroundColor"),
    );
    expect(await facts("Variables")).toContain("float level = %510 OpPhi");
    await shoot("shader");
    await codeRow("%430 =").locator(".gutter").click();
    expect([await texts(rows("Source", ".own")), await texts(rows("Source", ".caller"))]).toEqual([
      ["7 return 1.0 / (1.0 + 4.0 * dist * dist);"],
      ["13 return sin(phase) * fade(dist);"],
    ]);
    expect([await facts("Inlined into"), (await facts("Variables"))[0]]).toEqual([
      ["height ./waves.glsl:13", "main ripple.frag:15"],
      "float dist = %382 Length",
    ]);
    await shoot("instruction");
    await panel().getByRole("link", { name: "ripple.frag:15" }).click();
    expect(await texts(rows("Source", '[aria-selected="true"]'))).toEqual([expect.stringContaining("level += height")]);
  });

  test("is virtual, as the source is", async () => {
    const { bytes, questions } = shader(2000);
    await view(path("big.spv", bytes));
    await search(`%${questions.at(-1).id}`);
    expect(await texts(rows("Source", ".own"))).toEqual([expect.stringMatching(/^42000 float v41999 =/)]);
    expect(await page.locator(".row").count()).toBeLessThan(300);
  });
});

test("a line whose code was all inlined has its own variables, and the callee's", async () => {
  const records = `
    %call = DebugInlinedAt #7 %dMain
    %mine = DebugLocalVariable $"mine" %dFloat %src #5 #1 %dMain #0
    %x = DebugLocalVariable $"x" %dFloat %lib #1 #1 %dHelper #0 #1`;
  const body = `
    DebugScope %dMain
    ${line(5)}
    %sum = OpFAdd %float %one %one
    DebugValue %mine %sum %expr
    DebugScope %dHelper %call
    ${line(42, "%lib")}
    DebugValue %x %one %expr
    %product = OpFMul %float %sum %one
    DebugScope %dMain
    ${line(8)}`;
  const { bytes, ids } = shaderModule(body, { records });
  await view(path("inlined.spv", bytes));
  await sourceRow("text of line 7;").click();
  expect(await panel().innerText()).toContain("0 instructions of its own, and 1 inlined");
  expect([await facts("Variables"), await facts("Variables of helper")]).toEqual([
    ["Foo foo unknown here", `float mine = %${ids.sum} OpFAdd`],
    ["float x = 1"],
  ]);
});

test("search takes what lookup and find take, and any part of what is shown", async () => {
  await view(RIPPLE);
  const expected = {
    "381": ["1 of 1", "%381 OpFSub"],
    "@0x177c": ["1 of 1", "%381 OpFSub"],
    "0x177c": ["1 of 1", "%381 OpFSub"],
    "waves.glsl:11": ["1 of 2", "%381 OpFSub"],
    "waves.glsl:2": ["1 of 1", "./waves.glsl:2"],
    "pond.time": ["1 of 3", "%236 OpAccessChain"],
    "0:0": ["1 of 9", "%pond OpVariable"],
    "%pond": ["1 of 7", "%pond OpVariable"],
    OpFSub: ["1 of 2", "%381 OpFSub"],
    fmi: ["1 of 1", "%267 FMix"],
    "0.5 * lev": ["1 of 1", "ripple.frag:17"],
    main: [expect.stringMatching(/^1 of \d\d$/), expect.stringMatching(/Op/)],
    "OpFSub!": ["No match", "No match"],
  };
  for (const [text, answer] of Object.entries(expected))
    expect([await search(text), await title()], text).toEqual(answer);
  expect(await page.locator('.row:is(.own, .inlined, .found, [aria-selected="true"])').count()).toBe(0);
});

test("a line's instructions are those that find gives", async () => {
  await view("examples/shade.spv");
  for (const number of [6, 13, 14]) {
    const found = cli(["find", "examples/shade.spv", `shade.comp:${number}`, "--json"]).json();
    await page.evaluate((hash) => location.assign(hash), `#at=shade.comp:${number}`);
    await eventually(title).toBe(`shade.comp:${number}`);
    expect(await page.locator(".chip.own").innerText()).toBe(`${found.length} of this line`);
    expect((await texts(rows("Instructions", ".own"))).join()).not.toContain("OpLabel");
  }
});
