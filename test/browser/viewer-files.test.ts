// What the viewer is given, and how it keeps the user's place.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import { assemble } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { graphModule, line, NAMED, shaderModule } from "../support/modules.js";
import { serve as serveFile } from "../support/server.js";
import { sample, samplePath } from "../support/tools.js";
import {
  BLANK,
  box,
  chosen,
  drop,
  eventually,
  facts,
  news,
  open,
  page,
  panel,
  requests,
  rows,
  saved,
  search,
  serve,
  shoot,
  summary,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const MOBILENET = samplePath("models/mobilenet_v2.named.vgf");
const [TINY, RIPPLE] = ["examples/tiny-net.vgf", "examples/ripple-optimized.spv"];
const TEXTLESS = samplePath("shaders/blur-translator.spv");
const source = async () => (await texts(rows("Source"))).join("\n");

describe("the server", () => {
  test("gives the page and its file, nothing else, and only under its own name", async () => {
    const url = await serve([MOBILENET]);
    const status = async (target: string, host?: string) =>
      (await once(get(url, { path: target, headers: host ? { host } : {} }), "response"))[0].resume().statusCode;
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(Buffer.from(await (await fetch(`${url}file`)).arrayBuffer()).equals(readFileSync(MOBILENET))).toBe(true);
    expect(await Promise.all(["/", "/../package.json", "/cli.cjs", "/file/x"].map((target) => status(target)))).toEqual(
      [200, 404, 404, 404],
    );
    expect(
      await Promise.all(["viewer.invalid", "localhost.invalid", "localhost"].map((host) => status("/file", host))),
    ).toEqual([403, 403, 200]);
  });

  test("follows a file that is rewritten, half written or replaced, and keeps the place", async () => {
    const built = (text: string) =>
      shaderModule(`${line(2)}\n%x = OpFAdd %float %one %one`, { text: `// a shader\n${text}` }).bytes;
    await view(path("live.spv", built("the first, and the longer, version;")));
    await rows("Source").nth(1).click();
    path("live.spv", built("the second;"));
    await eventually(source).toContain("2 the second;");
    path("live.spv", built("the third;").subarray(0, 202));
    await eventually(news).toMatch(/cut short/);
    expect(await source()).toContain("the second;");
    renameSync(path("next.spv", built("the fourth;")), path("live.spv"));
    await page.reload();
    await eventually(source).toContain("the fourth;");
    expect([await title(), await news()]).toEqual(["main.comp:2", ""]);
  });

  test("after a rebuild, gives an instruction's line if its id now means another", async () => {
    const built = (first: number, second: number) =>
      shaderModule(`${line(first)}\n%x = OpFAdd %float %one %one\n${line(second)}\n%y = OpFAdd %float %x %x`, {
        text: `a${first};\nb;\nc;`,
      });
    const { bytes, ids } = built(2, 3);
    await open(`${await serve([path("moved.spv", bytes)])}#at=${ids.x}`);
    expect(await title()).toContain("OpFAdd");
    path("moved.spv", built(1, 2).bytes);
    await eventually(title).toBe("main.comp:2");
  });

  test("follows timings, and serves a pipe's module again", async () => {
    await open(await serve(["-", "--timings", path("live.csv", "id,time_ms\n59,2")], readFileSync(TINY)));
    path("live.csv", "id,time_ms\n59,30");
    await eventually(summary).toContain("30 ms in all");
    await page.reload();
    await eventually(summary).toContain("30 ms in all");
  });

  test("sets timings aside while a rebuild has given their ids to other instructions", async () => {
    const built = (op: string, text: string) => shaderModule(`${line(1)}\n%x = ${op} %float %one %one`, { text });
    const { bytes, ids } = built("OpFAdd", "first;");
    await view(path("timed.spv", bytes), "--timings", path("timed.csv", `id,time_ms\n${ids.x},2`));
    path("timed.spv", built("OpFAdd", "second;").bytes);
    await eventually(source).toContain("second;");
    expect(await summary()).toContain("2 ms in all");
    for (const text of ["third;", "fourth;"]) {
      path("timed.spv", built("OpFMul", text).bytes);
      await eventually(source).toContain(text);
      expect([await summary(), await news()]).toEqual([
        expect.not.stringContaining("2 ms"),
        expect.stringContaining("timed.csv is set aside"),
      ]);
    }
    await page.getByRole("button", { name: "It is of this build" }).click();
    expect(await summary()).toContain("2 ms in all");
    path("timed.spv", built("OpFSub", "fifth;").bytes);
    await eventually(news).toContain("set aside");
    path("timed.csv", `id,time_ms\n${ids.x},7`);
    await eventually(summary).toContain("7 ms in all");
  });

  test("warns of timings by id that are older than the module, whether it serves them or they are picked", async () => {
    const [model, timings] = [path("today.vgf", readFileSync(TINY)), path("monday.csv", "id,time_ms\n59,2")];
    const warning = "monday.csv: these timings are older than the module";
    await view(model, "--timings", timings);
    expect([await summary(), await news()]).toEqual([expect.stringContaining("2 ms in all"), ""]);
    utimesSync(timings, new Date(2020, 0), new Date(2020, 0));
    await view(model, "--timings", timings);
    expect(await news()).toContain(warning);
    await shoot("older-timings");
    await open(BLANK);
    await page.locator("input[type=file]").first().setInputFiles([model, timings]);
    await eventually(news).toContain(warning);
  });

  test("takes a debug twin as --sidecar", async () => {
    await view(samplePath("logs/blur.stripped.spv"), "--sidecar", samplePath("logs/blur.spv"));
    expect(await source()).toContain("#version");
  });

  test("finds debug info in a store, for a container and for a hash", async () => {
    for (const [file, shipped] of [
      [TINY, "shipped.vgf"],
      [RIPPLE, "shipped.spv"],
    ])
      expect(cli(["strip", file, "-o", path(shipped), "--store", path("store")])).toMatchObject({ status: 0 });
    await open(saved(path("stored.html"), path("shipped.vgf"), "--store", path("store")));
    expect([await search("59"), (await facts("Layer")).join()]).toEqual([
      "1 of 1",
      expect.stringContaining("Conv2D_a"),
    ]);
    const hash = createHash("sha256")
      .update(readFileSync(path("shipped.spv")))
      .digest("hex");
    await view(hash.slice(0, 8), "--store", path("store"));
    expect(await source()).toContain("#version");
  });

  test("reads an address by range, with its headers", async () => {
    const { url, seen } = await serveFile(readFileSync(TINY), undefined, 2 ** 31);
    await view(url.href, "--header", "Authorization: Bearer x");
    expect([await search("59"), (await facts("Layer")).join()]).toEqual([
      "1 of 1",
      expect.stringContaining("Conv2D_a"),
    ]);
    expect(seen.bytes).toBeLessThan(200_000);
    expect(new Set(seen.requests.map(({ headers }) => headers.authorization))).toEqual(new Set(["Bearer x"]));
  });

  test("refuses at once timings that fit nothing", () => {
    expect(cli(["view", TINY, "--timings", path("other.csv", "id,time_ms\n9999,1")])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not this module's"),
    });
  });
});

describe("the address", () => {
  test.each(["served", "saved"])("of a %s page holds the module, selection and search", async (kind) => {
    const file = samplePath("models/three-modules.vgf");
    await open(kind === "served" ? await serve([file]) : saved(path("three.html"), file));
    await page.getByLabel("Module or graph").selectOption({ index: 1 });
    expect(await search("abs_2")).toBe("1 of 1");
    const place = async () => [
      await chosen("Module or graph"),
      await page.getByRole("searchbox").inputValue(),
      await facts("Layer"),
    ];
    const expected = [expect.stringContaining("module 1"), "abs_2", ["decoder/abs_2"]];
    await page.reload();
    await eventually(place).toEqual(expected);
    await page.goBack();
    await eventually(place).toEqual([expected[0], "", []]);
    await page.goBack();
    await eventually(() => chosen("Module or graph")).toContain("module 0");
    await page.goForward();
    await page.goForward();
    await open(page.url());
    expect(await place()).toEqual(expected);
  });

  test("returns to its place when a dropped file is dropped again", async () => {
    await open(BLANK);
    await drop(TINY);
    await box(61).click();
    await page.reload();
    expect(await page.locator(".welcome").innerText()).toContain("Open tiny-net.vgf to return");
    await drop(TINY);
    expect(await title()).toBe("%61 CONV2D");
  });

  test("keeps the focus in the details when a link there is followed", async () => {
    await open(`${await serve([TINY])}#at=61`);
    await panel().getByRole("link", { name: "%62 ADD" }).press("Enter");
    await page.keyboard.press("Tab");
    expect([await title(), await panel().locator(":focus").count()]).toEqual(["%62 ADD", 1]);
  });
});

describe("dropped files", () => {
  test("that are bad never close what is open", async () => {
    await open(BLANK);
    await shoot("welcome");
    await drop(TINY);
    await box(61).click();
    const bad: [string, Uint8Array | string, RegExp][] = [
      ["model.vgf", "version https://git-lfs.github.com/spec/v1\n", /Git LFS pointer/],
      ["net.tflite", readFileSync("test/fixtures/net.tflite"), /holds no SPIR-V/],
      ["old.vgf", sample("models/no-spirv/single_maxpool_graph_v0_4_3.vgf"), /no SPIR-V/],
      ["other.spvdebug", sample("logs/blur.spvdebug"), /sidecar/],
      ["other.csv", "id,time_ms\n9999,1", /not this module's/],
      ["notes.csv", "a,b\n1,2", /time column/],
      ["tiny-net.vgf", readFileSync(TINY).subarray(0, 3000), /cut short/],
    ];
    for (const [name, contents, message] of bad) {
      await drop([name, contents]);
      expect(await page.getByRole("alert").innerText(), name).toMatch(message);
      expect(await news(), name).not.toMatch(/--|option/);
      expect(await title(), name).toBe("%61 CONV2D");
    }
    await shoot("error");
  });

  test("that are cut short can be opened as far as they go", async () => {
    await open(BLANK);
    await drop(["cut.spv", readFileSync(RIPPLE).subarray(0, 6100)]);
    await page.getByRole("button", { name: "Open what is there" }).click();
    await page.getByText("so this is partial").waitFor();
    expect(await search("OpFSub")).toBe("1 of 1");
  });

  test.each([
    [0, 1, 2],
    [1, 2, 0],
    [2, 0, 1],
  ])("may come in the order %i, %i, %i", async (...order) => {
    const { bytes, sidecar } = strip(readFileSync(TINY));
    const files: [string, Uint8Array | string][] = [
      ["shipped.vgf", bytes],
      ["side", sidecar],
      ["run.csv", "label,time_ms\ntiny/head/Pool,4"],
    ];
    await open(BLANK);
    for (const at of order) await drop(files[at]);
    expect([(await texts(rows("Costs")))[0], await news(), requests]).toEqual([
      expect.stringMatching(/head\/Pool.* 4 ms/),
      "",
      [],
    ]);
    await page.getByRole("button", { name: "3 files" }).click();
    await shoot("files");
    await page.getByRole("button", { name: "Close side" }).click();
    await eventually(() => chosen("Group by")).toBe("by operator");
  });

  test.each([
    ["shipped.spv", "twin.spv"],
    ["twin.spv", "shipped.spv"],
    ["same.spv", "same.spv"],
  ])("pair a module with its debug twin, as %s and then %s", async (first, second) => {
    const [shipped, twin] = [sample("logs/blur.stripped.spv"), sample("logs/blur.spv")];
    await open(BLANK);
    await drop([first, first === "twin.spv" ? twin : shipped]);
    await drop([second, first === "twin.spv" ? shipped : twin]);
    const last = `0x${(shipped.length - 4).toString(16)}`;
    expect([await page.locator("#title").innerText(), await search(last), await title()]).toEqual([
      first === "same.spv" ? first : "shipped.spv",
      "1 of 1",
      "OpFunctionEnd",
    ]);
    expect(await source()).toContain("#version");
  });

  test("show both modules if one is not the other's twin", async () => {
    await open(BLANK);
    await drop(samplePath("logs/blur.stripped.spv"), samplePath("logs/store.spv"));
    expect([await page.getByLabel("Module or graph").locator("option").count(), await news()]).toEqual([2, ""]);
  });

  test("of several modules are all shown, and one that is dropped again is replaced", async () => {
    await open(BLANK);
    await drop(RIPPLE, TINY);
    await drop(["ripple-optimized.spv", sample("shaders/lit.spv")]);
    expect(await texts(page.getByLabel("Module or graph").locator("option"))).toEqual([
      "tiny-net.vgf",
      "ripple-optimized.spv",
    ]);
    expect(await source()).toContain("albedoMap");
  });

  test("that lack debug info get advice about the page, not about flags", async () => {
    await open(BLANK);
    await drop(samplePath("logs/blur.stripped.spv"));
    expect(await page.locator("#advice").innerText()).toMatch(
      /stripped file, drop its sidecar or debug twin on this page\s+×$/,
    );
  });
});

describe("sources that are not embedded", () => {
  const textOf = (name: string) => readFileSync(samplePath(`shaders/src/${name}`), "utf8");
  const numbered = textOf("blur.cl")
    .trimEnd()
    .split("\n")
    .map((text, at) => `${at + 1} ${text}`.replace(/\s+/g, " ").trim());
  const blur = async () => {
    await page.getByRole("tab", { name: "blur.cl" }).click();
    return texts(rows("Source"));
  };

  test.each(["served", "saved"])("are read from --source-root for a %s page", async (kind) => {
    const args = [TEXTLESS, "--source-root", samplePath("shaders/src")];
    await open(kind === "served" ? await serve(args) : saved(path("blur.html"), ...args));
    expect(await blur()).toEqual(numbered);
  });

  test("are never what a page is saved over", () => {
    const file = path("root/blur.cl", textOf("blur.cl"));
    expect(cli(["view", TEXTLESS, "--source-root", path("root"), "-o", file]).status).toBe(2);
    expect(readFileSync(file, "utf8")).toBe(textOf("blur.cl"));
  });

  test("may be dropped before or after, as Windows saves them", async () => {
    await open(BLANK);
    await drop(["blur.h", textOf("blur.h")]);
    await drop(TEXTLESS);
    await page.getByRole("tab", { name: "blur.cl" }).click();
    expect(await page.locator(".source .summary").innerText()).toMatch(/no text for .*blur.cl. Drop that file/);
    await drop(["blur.cl", Buffer.from(`\uFEFF${textOf("blur.cl").replaceAll("\n", "\r\n")}`, "utf16le")]);
    expect(await blur()).toEqual(numbered);
    await page.getByRole("tab", { name: "blur.h" }).click();
    expect(await source()).not.toContain("(no text)");
  });

  test("are not guessed between two of one name", async () => {
    const { bytes } = assemble(`OpCapability 1\nSTRINGS\nOpSource 2 450 $"a/util.glsl"\nOpSource 2 450 $"b/util.glsl"`);
    await open(BLANK);
    await drop(["two.spv", bytes]);
    await drop(["util.glsl", "float f();"]);
    expect(await news()).toContain("util.glsl could be a/util.glsl or b/util.glsl");
  });

  test("may be dropped as a folder", async () => {
    path("tree/kernels/blur.cl", textOf("blur.cl"));
    await view(TEXTLESS);
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [path("tree")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    await eventually(blur).toEqual(numbered);
  });
});

describe("a saved page", () => {
  test("works from disk, with a sidecar and timings, and carries no weights", async () => {
    cli(["strip", MOBILENET, "-o", path("bare.vgf"), "--sidecar", path("side")]);
    const url = saved(
      path("saved.html"),
      path("bare.vgf"),
      "--sidecar",
      path("side"),
      "--timings",
      path("t.csv", "id,time_ms\n18807,2"),
    );
    const embedded = statSync(path("saved.html")).size - statSync("dist/viewer.html").size;
    expect(embedded).toBeLessThan(statSync(MOBILENET).size / 4);
    await open(url);
    expect([await box("layer:mobilenet/block_0").locator(".share").textContent(), requests]).toEqual(["100%", []]);
  });

  test("keeps markup in names as text", async () => {
    const markup = "<img src=x onerror=alert(1)></script>";
    const { bytes, ids } = graphModule(
      `%g = DebugGraph %graph $"${markup}"\nDebugOperation %g $"${markup}" %abs\nDebugTensor %in $"${markup}"`,
    );
    await open(saved(path("markup.html"), path("<img src=x onerror=alert(1)><!--<script>$&.spv", bytes)));
    await box(ids.abs).click();
    expect([await facts("Layer"), await page.locator("img").count()]).toEqual([[markup], 0]);
    await drop(["s.spv", shaderModule(line(1), { text: markup }).bytes]);
    expect([await source(), await page.locator("img").count()]).toEqual([`1 ${markup}`, 0]);
  });
});

test("panes resize by pointer and by key, and the theme switches", async () => {
  await view(path("named.spv", graphModule(NAMED).bytes));
  const width = async () => Math.round((await page.locator(".costs").boundingBox()).width);
  const before = await width();
  await page.mouse.move(before, 400);
  await page.mouse.down();
  await page.mouse.move(before + 100, 400, { steps: 4 });
  await page.mouse.up();
  expect(Math.abs((await width()) - before - 100)).toBeLessThan(3);
  await page.getByRole("separator").first().press("ArrowLeft");
  expect(await width()).toBeLessThan(before + 90);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: /light and dark/ }).click();
  expect(await background()).not.toBe(light);
});
