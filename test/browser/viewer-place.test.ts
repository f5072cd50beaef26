// The viewer shows what the address means, and keeps the user's place.
import { readFileSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { cli, scratch } from "../support/command.js";
import { graphModule, line, NAMED, shaderModule } from "../support/modules.js";
import { samplePath } from "../support/tools.js";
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
  rows,
  search,
  serve,
  summary,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const [TINY, RIPPLE] = ["examples/tiny-net.vgf", "examples/ripple-optimized.spv"];
const [THREE, MOBILENET] = ["three-modules", "mobilenet_v2.named"].map((name) => samplePath(`models/${name}.vgf`));
const sourceRow = (text: string) => rows("Source").filter({ hasText: text });
const list = (name: string) => page.getByRole("listbox", { name });
const scrollOf = (name: string) => list(name).evaluate((element) => element.scrollTop);
const goTo = (hash: string) => page.evaluate((next) => location.assign(next), hash);
const notice = () => page.locator(".welcome").innerText();

describe("the address", () => {
  test("of a module that is not open selects nothing", async () => {
    const url = await serve([TINY]);
    await open(BLANK);
    await page.goto(`${url}#module=2&at=61`);
    await eventually(notice).toContain("asks for module 2, which is not open");
    await page.getByRole("link", { name: "tiny-net.vgf" }).click();
    expect(await page.locator(".box.picked").count()).toBe(0);
    await open(`${url}#file=other.vgf&at=61`);
    expect([await news(), await page.locator(".box.picked").count()]).toEqual([
      expect.stringContaining("other.vgf, which is not open"),
      0,
    ]);
  });

  test("of a file that was closed selects nothing after Back", async () => {
    await open(BLANK);
    await drop(["copy.vgf", readFileSync(TINY)], TINY);
    await box(61).click();
    await page.locator("#files").click();
    await page.getByLabel("Close copy.vgf").click();
    await eventually(() => page.locator("#title").innerText()).toBe("tiny-net.vgf");
    await page.goBack();
    await eventually(notice).toContain("copy.vgf, which is not open");
  });

  test("takes an id as a listing spells it, and whatever else search takes", async () => {
    const { id } = decodeSync(readFileSync(RIPPLE))
      .modules[0].find("waves.glsl:11")
      .find((each) => each.id > 100);
    await open(`${await serve([RIPPLE])}#at=%${id}`);
    expect(await title()).toContain(`%${id} `);
    await goTo("#at=%pond");
    await eventually(title).toBe("%pond OpVariable");
    await goTo("#at=fade");
    await eventually(() => page.getByRole("searchbox").inputValue()).toBe("fade");
    await goTo("#at=99999");
    await eventually(title).toBe("Not found");
    for (const text of [`%${id}`, "(1", "%pond"]) {
      await search(text);
      await eventually(() => page.url()).toContain(text === "(1" ? "q=%281+" : `q=${text}`);
      await page.reload();
      await eventually(() => page.getByRole("searchbox").inputValue()).toBe(text);
    }
    await open(`${await serve([TINY])}#at=%61`);
    expect(await title()).toBe("%61 CONV2D");
    await goTo("#at=tiny/head/Pool");
    await eventually(title).toBe("%65 AVG_POOL2D");
  });

  test("takes a file's name without the folder that the module records", async () => {
    const records = '%other = DebugSource $"/home/me/shaders/waves.glsl" $"one;\\ntwo;"';
    const { bytes } = shaderModule(`${line(2, "%other")}\n%x = OpFAdd %float %one %one`, { records });
    await open(`${await serve([path("folder.spv", bytes)])}#at=waves.glsl:2`);
    expect(await title()).toBe("/home/me/shaders/waves.glsl:2");
  });
});

describe("a recompile", () => {
  const statements = Array.from({ length: 150 }, (_, at) => `statement ${at};`);
  const built = (lines: string[]) => {
    const code = lines.flatMap((text, at) =>
      text.startsWith("//") ? [] : `${line(at + 1)}\n%v${at} = OpFAdd %float %one %one`,
    );
    const records = '%other = DebugSource $"other.glsl" $"another;"';
    return shaderModule(`${code.join("\n")}\n${line(1, "%other")}\n%z = OpFMul %float %one %one`, {
      text: lines.join("\n"),
      records,
    }).bytes;
  };
  const statement = () => panel().locator("pre").innerText();

  test("keeps the statement, when a comment is added above it or it is edited, and says when it is gone", async () => {
    await view(path("edit.spv", built(statements)));
    await sourceRow("statement 5;").click();
    path("edit.spv", built(["// a comment", ...statements]));
    await eventually(title).toBe("main.comp:7");
    expect(await statement()).toBe("statement 5;");
    path("edit.spv", built(statements.with(5, "edited;")));
    await eventually(statement).toBe("edited;");
    path("edit.spv", built(statements.toSpliced(5, 1)));
    await eventually(title).toBe("Gone");
  });

  test("does not take a deleted line for its double, and goes on saying that it is gone", async () => {
    const twice = ["first;", "same;", "second;", "same;", "third;"];
    await view(path("twice.spv", built(twice)));
    await search("second");
    await sourceRow("same;").last().click();
    path("twice.spv", built(twice.toSpliced(3, 1)));
    await eventually(title).toBe("Gone");
    path("twice.spv", built([...twice.toSpliced(3, 1), "fourth;"]));
    await sourceRow("fourth;").waitFor();
    expect(await title()).toBe("Gone");
  });

  test("is followed once: Back and Forward lead to the selection, and never move it", async () => {
    await view(path("back.spv", built(statements)));
    await sourceRow("statement 5;").click();
    await sourceRow("statement 8;").click();
    path("back.spv", built(["// a comment", ...statements]));
    await eventually(title).toBe("main.comp:10");
    for (const step of ["back", "forward", "back", "forward", "back"] as const) {
      await page.evaluate(
        (way) =>
          new Promise((done) => {
            addEventListener("popstate", done, { once: true });
            history[way]();
          }).then(() => {}),
        step,
      );
      expect([await title(), await statement()]).toEqual(["main.comp:10", "statement 8;"]);
    }
    await sourceRow("statement 2;").click();
    await sourceRow("statement 3;").click();
    await page.goBack();
    await eventually(statement).toBe("statement 2;");
  });

  test("takes the nearest line of the change, when the selected one became several", async () => {
    await view(path("split.spv", built(statements)));
    await sourceRow("statement 5;").click();
    path("split.spv", built(statements.toSpliced(5, 1, "// why", "first half;", "second half;")));
    await eventually(statement).toBe("first half;");
  });

  test("is waited for before an edited source is shown, and a source that is newer is warned of", async () => {
    const { bytes } = shaderModule(`${line(2)}\n%x = OpFAdd %float %one %one`, { text: "" });
    const source = path("main.comp", "first;\nsecond;");
    const words = [path("apart.spv", bytes), "--source-root", dirname(source)];
    await view(...words);
    await sourceRow("second;").click();
    const reloaded = page.waitForResponse(/\/file$/);
    path("main.comp", "// a comment\nfirst;\nsecond;");
    await reloaded;
    expect([await statement(), await news()]).toEqual(["second;", ""]);
    path("apart.spv", shaderModule(`${line(3)}\n%x = OpFAdd %float %one %one`, { text: "" }).bytes);
    await eventually(title).toBe("main.comp:3");
    utimesSync(source, new Date(), new Date(Date.now() + 60_000));
    await view(...words);
    expect(await news()).toContain("is newer than the module");
  });

  test("or none, a tab keeps its scroll and selection", async () => {
    await open(`${await serve([path("tabs.spv", built(statements))])}#at=main.comp:100`);
    const before = await scrollOf("Source");
    for (const name of ["other.glsl", "main.comp"]) await page.getByRole("tab", { name }).click();
    expect([await scrollOf("Source"), await texts(rows("Source", '[aria-selected="true"]'))]).toEqual([
      before,
      ["100 statement 99;"],
    ]);
  });

  test("keeps the scroll, the tab and the focus", async () => {
    await view(path("scroll.spv", built(statements)));
    await sourceRow("statement 5;").click();
    await list("Source").evaluate((element) => element.scrollTo(0, 1500));
    await list("Instructions").evaluate((element) => element.scrollTo(0, 1800));
    path("scroll.spv", built(["// a comment", ...statements]));
    await eventually(title).toBe("main.comp:7");
    // Each has one more row above: the comment, and a constant for the new last line's number.
    expect([await scrollOf("Source"), await scrollOf("Instructions")]).toEqual([1520, 1820]);
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Source");
    await page.getByRole("tab", { name: "other.glsl" }).click();
    path("scroll.spv", built(statements));
    await eventually(title).toBe("main.comp:6");
    expect(await texts(page.getByRole("tab", { selected: true }).and(page.locator(":focus")))).toEqual(["other.glsl"]);
  });

  test("keeps the picture where it was", async () => {
    await view(path("net.vgf", readFileSync(TINY)));
    await box(61).click();
    await page.getByLabel("Zoom in").click();
    const before = await box(61).boundingBox();
    await drop(["net.vgf", readFileSync(TINY)]);
    expect([await title(), await box(61).boundingBox()]).toEqual(["%61 CONV2D", before]);
  });
});

test("annotating the file keeps the selection", async () => {
  const { bytes, ids } = graphModule();
  await view(path("bare.spv", bytes));
  await box(ids.abs).click();
  const names = path(
    "names.json",
    JSON.stringify({ graphs: [{ id: ids.graph, name: "net", operations: [{ name: "net/Abs", ids: [ids.abs] }] }] }),
  );
  expect(cli(["annotate", path("bare.spv"), "--names", names, "-o", path("bare.spv")])).toMatchObject({ status: 0 });
  await eventually(() => facts("Layer")).toEqual(["net/Abs"]);
});

test("each module keeps its selection and search", async () => {
  await view(THREE);
  await page.getByLabel("Module or graph").selectOption({ index: 1 });
  await search("abs_2");
  await page.getByLabel("Module or graph").selectOption({ index: 0 });
  expect(await page.getByRole("searchbox").inputValue()).toBe("");
  await page.getByLabel("Module or graph").selectOption({ index: 1 });
  expect([await page.getByRole("searchbox").inputValue(), await facts("Layer")]).toEqual(["abs_2", ["decoder/abs_2"]]);
});

test("the table's grouping and the theme outlast a reload", async () => {
  await view(TINY);
  await page.getByLabel("Group by").selectOption("by type");
  await page.getByLabel("Switch between light and dark").click();
  await eventually(() => page.url()).toContain("by=type");
  await page.reload();
  await eventually(() => chosen("Group by")).toBe("by type");
  expect(await page.evaluate(() => document.documentElement.style.colorScheme)).toBe("dark");
});

test("Fold all keeps the search", async () => {
  await view(MOBILENET);
  const [, count] = (await search("CONV2D")).split(" of ");
  await page.getByRole("button", { name: "Fold all", exact: true }).click();
  expect([await page.getByRole("searchbox").inputValue(), await page.locator("#count").innerText()]).toEqual([
    "CONV2D",
    `${count} found`,
  ]);
});

test("the wheel stops at the picture's edge, and asking for the selection again brings it back", async () => {
  await view(MOBILENET);
  await page.getByRole("button", { name: "Unfold all" }).click();
  await rows("Costs").first().click();
  const frame = await page.locator(".frame").boundingBox();
  const isInView = async () => {
    const { x, y } = await page.locator(".box.picked").boundingBox();
    return x > frame.x && x < frame.x + frame.width && y > frame.y && y < frame.y + frame.height;
  };
  await page.locator(".frame").hover();
  await page.mouse.wheel(-1e5, -1e5);
  await eventually(isInView).toBe(false);
  const drawing = await page.locator(".drawing").boundingBox();
  expect(Math.max(drawing.x - frame.x, drawing.y - frame.y)).toBeLessThan(80);
  await rows("Costs").first().click();
  expect(await isInView()).toBe(true);
});

test("a line's number can be clicked while text is selected", async () => {
  await view(RIPPLE);
  await sourceRow("vec3 water").locator(".text").selectText();
  await sourceRow("color = vec4").locator(".gutter").click();
  expect(await title()).toBe("ripple.frag:18");
});

test("a damaged sidecar does not replace a good one of its name", async () => {
  cli(["strip", TINY, "-o", path("shipped.vgf"), "--sidecar", path("net.dbg")]);
  const sidecar = readFileSync(path("net.dbg"));
  await open(BLANK);
  await drop(path("shipped.vgf"), path("net.dbg"));
  await drop(["net.dbg", sidecar.subarray(0, sidecar.length - 40)]);
  expect([await news(), await search("tiny/head/Pool")]).toEqual([expect.stringContaining("net.dbg: "), "1 of 1"]);
  await drop(path("net.dbg"));
  expect([await news(), await page.locator("#files").innerText()]).toEqual(["", "2 files"]);
});

test("time with no location is in neither of two graphs", async () => {
  const { bytes, ids } = graphModule(NAMED);
  await view(path("two.spv", bytes));
  await drop(["run.csv", `id,time_ms\n${ids.abs},1\n,4\n${ids.floor},2`]);
  const rest = "4 ms more has no location, in this graph or another";
  expect(await summary()).toBe(`4 operators · 1 ms in all · ${rest}`);
  await page.getByLabel("Module or graph").selectOption({ index: 1 });
  expect(await summary()).toBe(`1 operator · 2 ms in all · ${rest}`);
});
