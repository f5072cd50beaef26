// Drives the built viewer in Chromium. Screenshots go to build/screenshots.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { get } from "node:http";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { graph, shader } from "../../bench/generators.js";
import { launchChromium } from "../support/browsers.js";
import { CLI, cli, scratch } from "../support/command.js";
import { vgf } from "../support/containers.js";
import { graphModule, line, NAMED, shaderModule } from "../support/modules.js";
import { samplePath } from "../support/tools.js";

const path = scratch();
const MOBILENET = samplePath("models/mobilenet_v2.named.vgf");
const BLANK = pathToFileURL(resolve("dist/viewer.html")).href;
const servers: ChildProcess[] = [];
let browser: Browser;
let page: Page;
let problems: string[] = [];
let requests: string[] = [];

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(async () => {
  for (const server of servers) server.kill();
  await browser?.close();
});
afterEach(async () => {
  await page?.close();
  expect(problems).toEqual([]);
});

async function serve(...args: string[]): Promise<string> {
  const server = spawn(process.execPath, [CLI, "view", ...args, "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  return JSON.parse(String(await once(server.stdout, "data"))).url;
}

async function open(url: string, colorScheme: "light" | "dark" = "light") {
  page = await browser.newPage({ viewport: { width: 1360, height: 800 }, colorScheme });
  [problems, requests] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^https?:/.test(request.url()) && requests.push(request.url()));
  await page.goto(url);
}

async function drop(name: string, contents: Uint8Array | string) {
  await page.evaluate(
    ([fileName, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], fileName),
      );
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(contents).toString("base64")],
  );
}

const shoot = (name: string) => page.screenshot({ path: `build/screenshots/${name}.png` });
const details = () => page.getByRole("complementary", { name: "Details" }).innerText();
const rows = (list: string, filter = "") => page.getByRole("listbox", { name: list }).locator(`.row${filter}`);
const transform = async () =>
  ((await page.locator(".drawing").getAttribute("transform")) ?? "").match(/-?[\d.]+/g)?.map(Number) ?? [];

describe("the server", () => {
  test("gives the page and the file, nothing else, and only under its own name", async () => {
    const url = await serve(MOBILENET);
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
});

describe("graphs", () => {
  test("MobileNetV2 is drawn at a readable size, by layer, with shapes, and nothing leaves", async () => {
    const url = await serve(MOBILENET);
    await open(url);
    await page.locator(".node").first().waitFor();
    console.log(
      `MobileNetV2 was drawn ${Math.round(await page.evaluate(() => performance.now()))} ms after navigation began`,
    );
    expect([await page.locator(".node").count(), await page.locator(".layer").count(), (await transform())[2]]).toEqual(
      [201, 103, 1],
    );
    expect(await page.locator(".edge text").first().textContent()).toBe("1x224x224x3 int8");
    const layer = await page.locator(".layer", { hasText: "block_0/Conv2D_0" }).locator("rect").boundingBox();
    for (const id of [18807, 18812]) {
      const node = await page.locator(`.node[data-id="${id}"] rect`).boundingBox();
      expect(node.y > layer.y && node.y + node.height < layer.y + layer.height && node.x > layer.x).toBe(true);
    }
    expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
    await shoot("graph");
  });

  test("pans, zooms, and searches by id or name, by mouse and by keyboard", async () => {
    await open(await serve(MOBILENET), "dark");
    await page.locator('.node[data-id="18812"]').click();
    expect(await details()).toMatch(/%18812 RESCALE[\s\S]*mobilenet\/block_0\/Conv2D_0/);
    const [x, y] = await transform();
    await page.mouse.move(450, 500);
    await page.mouse.down();
    await page.mouse.move(470, 400, { steps: 3 });
    await page.mouse.up();
    expect(await transform()).toEqual([x + 20, y - 100, 1]);
    await page.keyboard.press("ArrowDown");
    expect((await transform())[1]).toBe(y - 180);
    await page.keyboard.press("-");
    expect((await transform())[2]).toBe(0.8);
    await page.getByRole("button", { name: "Fit" }).click();
    expect((await transform())[2]).toBeLessThan(0.2);

    await page.keyboard.type("/18825");
    expect(await details()).toMatch(/%18825 CONV2D[\s\S]*mobilenet.py:103:8/);
    expect((await page.locator(".node.picked").boundingBox()).y).toBeLessThan(800);
    await page.getByRole("searchbox").fill("BLOCK_3/");
    expect(await rows("Operators").count()).toBe(await page.locator(".node.found").count());
    expect(await details()).toContain("block_3/Add_9");
    await rows("Operators").first().click();
    await page.keyboard.press("End");
    expect(await details()).toContain("block_3/Depthwise_Conv2D_11");
    await page.keyboard.press("Home");
    await shoot("graph-dark");
  });

  test("is coloured by timings, and refuses another model's", async () => {
    await open(await serve("examples/tiny-net.vgf", "--timings", path("times.csv", "id,time_ms\n59,6\n60,1\n61,3")));
    const fill = (id: number) =>
      page.locator(`.node[data-id="${id}"] rect`).evaluate((rect) => getComputedStyle(rect).fill);
    await page.locator(".node.costed").first().waitFor();
    expect(await fill(59)).not.toBe(await fill(60));
    expect(await details()).toMatch(/70.0% .*block_1\/Conv2D_a/);
    await page.locator('.node[data-id="61"]').click();
    await shoot("timings");
    await drop("other.csv", "id,time_ms\n9999,1");
    expect(await page.getByRole("alert").innerText()).toContain("not this module's");
  });

  test("too large to lay out opens as a searchable list", async () => {
    await open(await serve(path("large.spv", graph(100_000).bytes)));
    await page.getByText("too large to lay out").waitFor();
    await rows("Operators").first().click();
    expect(await rows("Operators").count()).toBeLessThan(50);
    await page.keyboard.press("End");
    expect(await rows("Operators").allInnerTexts()).toContainEqual(expect.stringContaining("Conv2D_99999"));
    await page.getByRole("searchbox").fill("block_77/");
    expect(await rows("Operators").count()).toBe(16);
    await shoot("list");
  });

  test("of several modules can each be chosen", async () => {
    await open(await serve(samplePath("models/three-modules.vgf")));
    await page.locator(".layer", { hasText: "encoder/abs_0" }).waitFor();
    await page.getByLabel("Module or graph").selectOption({ index: 1 });
    await page.locator(".layer", { hasText: "decoder/abs_2" }).waitFor();
    expect(await page.locator(".layer", { hasText: "encoder" }).count()).toBe(0);
  });
});

describe("shaders", () => {
  test("either side lights up the other, with inlined callers and variables", async () => {
    await open(await serve("examples/ripple-optimized.spv"));
    await rows("Source").filter({ hasText: "level += height" }).click();
    expect(await rows("Instructions", ".lit").allInnerTexts()).toContainEqual(expect.stringContaining("OpFDiv"));
    await rows("Instructions").filter({ hasText: "OpFDiv" }).click();
    expect(await rows("Source", ".lit").innerText()).toContain("return 1.0 / (1.0 + 4.0 * dist * dist);");
    expect(await rows("Source", ".caller").innerText()).toContain("sin(phase) * fade(dist)");
    expect(await details()).toMatch(
      /fade .*waves.glsl:7[\s\S]*height .*waves.glsl:13\s+main ripple.frag:15[\s\S]*float dist %\d+/,
    );
    await shoot("shader");
    await page.keyboard.press("ArrowDown");
    expect(await rows("Source", ".lit").innerText()).toContain("sin(phase)");
    await page.getByRole("button", { name: "ripple.frag:15" }).press("Enter");
    expect(await rows("Source", '[aria-selected="true"]').innerText()).toContain("level += height");

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.getByRole("button", { name: /light and dark/ }).press("Enter");
    expect(await background()).not.toBe(light);
    await shoot("shader-dark");
  });

  test("#line is honoured, and long lists are virtual", async () => {
    await open(await serve(samplePath("shaders/lit-opline.spv")));
    await rows("Source").first().waitFor();
    await page.getByRole("searchbox").fill("tonemap.glsl:200");
    expect(await rows("Source", ".lit").innerText()).toContain("vec3 mapped = total");
    await drop("big.spv", shader(2000).bytes);
    await page.getByText(/^\d{6} instructions/).waitFor();
    await page.getByRole("searchbox").fill("big.frag:42000");
    expect(await rows("Source", ".lit").innerText()).toContain("v41999 =");
    expect(await page.locator(".row").count()).toBeLessThan(100);
  });
});

describe("the page alone", () => {
  test("decodes a dropped file in a worker, with a progress bar, then takes its sidecar", async () => {
    await open(BLANK);
    await shoot("welcome");
    await page.evaluate(() => {
      const bar = document.querySelector("progress");
      new MutationObserver(
        () => bar.hasAttribute("value") && !bar.hidden && document.body.setAttribute("data-progress", "shown"),
      ).observe(bar, { attributes: true });
    });
    cli([
      "strip",
      path("named.vgf", vgf([{ code: graphModule(NAMED).bytes }])),
      "-o",
      path("bare.vgf"),
      "--sidecar",
      path("side"),
    ]);
    await drop("bare.vgf", readFileSync(path("bare.vgf")));
    await page.getByText("--emit-debug-info").waitFor();
    await page.locator("#picker").setInputFiles(path("side"));
    await page.locator(".layer", { hasText: "net/back/Add" }).waitFor();
    expect([await page.locator("body").getAttribute("data-progress"), page.workers().length > 0, requests]).toEqual([
      "shown",
      true,
      [],
    ]);
  });

  test("shows a bad file's error, and then opens a good one", async () => {
    await open(BLANK);
    await drop("model.vgf", "version https://git-lfs.github.com/spec/v1\n");
    expect(await page.getByRole("alert").innerText()).toMatch(/model.vgf: .*Git LFS pointer/);
    await shoot("error");
    await drop("model.pte", readFileSync(samplePath("models/mobilenet_v2.inline.pte")));
    await page.locator(".node").first().waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("saved, works from disk, and carries no weights", async () => {
    expect(cli(["view", MOBILENET, "-o", path("saved.html")]).status).toBe(0);
    expect(statSync(path("saved.html")).size).toBeLessThan(statSync(MOBILENET).size / 2);
    await open(pathToFileURL(path("saved.html")).href);
    await page.locator(".layer", { hasText: "block_0/Conv2D_0" }).waitFor();
    expect(requests).toEqual([]);
  });

  test("keeps markup in names as text", async () => {
    const markup = "<img src=x onerror=alert(1)></script>";
    const named = graphModule(
      `%g = DebugGraph %graph $"${markup}"\nDebugOperation %g $"${markup}" %abs\nDebugTensor %in $"${markup}"`,
    );
    cli(["view", path("<img src=x onerror=alert(1)><!--<script>$&.spv", named.bytes), "-o", path("markup.html")]);
    await open(pathToFileURL(path("markup.html")).href);
    await page.locator(`.node[data-id="${named.ids.abs}"]`).click();
    expect([await details(), await page.locator("img").count()]).toEqual([expect.stringContaining(markup), 0]);
    await drop("s.spv", shaderModule(line(1), { text: markup }).bytes);
    expect([await rows("Source").innerText(), await page.locator("img").count()]).toEqual([
      expect.stringContaining(markup),
      0,
    ]);
  });
});
