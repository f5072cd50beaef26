// The viewer's main jobs, in Firefox.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchFirefox } from "../support/browsers.js";
import { BLANK, eventually, folder, serve } from "./page.js";

const RUNS = "test/fixtures/runs";
let browser: Awaited<ReturnType<typeof launchFirefox>>;
beforeAll(async () => {
  browser = await launchFirefox();
});
afterAll(() => browser?.close());

async function visit(url: string) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(url);
  const all = (selector: string) => page.$$eval(selector, (found) => found.map(({ textContent }) => textContent));
  return { page, shows: (selector: string) => eventually(() => all(selector)) };
}

test("a model is timed, searched, and returned to after a reload", async () => {
  const { page, shows } = await visit(
    await serve(["examples/tiny-net.vgf", "--timings", "examples/tiny-net.timings.json"]),
  );
  await shows(".costs .summary").toEqual([expect.stringMatching(/s in all$/)]);
  await page.type("#search", "head/Pool");
  await shows(".details h2").toEqual(["%65 AVG_POOL2D"]);
  await eventually(() => page.evaluate(() => location.hash)).toContain("at=65");
  await page.reload();
  await shows(".box.picked .name").toEqual(["AVG_POOL2D"]);
});

test("a real model of several delegates opens at each", async () => {
  const { page, shows } = await visit(await serve(["test/fixtures/planted/sorting.int8.pte.gz"]));
  await shows("#segments .steps").toContainEqual(expect.stringContaining("sort"));
  await (await page.$$("#segments .segment"))[1].click();
  await shows("#segments [aria-current]").toEqual([expect.stringContaining("delegate 1")]);
});

test("a shader's line has its instructions, executions and NaN", async () => {
  const url = await serve([`${RUNS}/shade.spv`, "--run", `${RUNS}/shade.counts`, "--run", `${RUNS}/shade.log`]);
  const { shows } = await visit(`${url}#at=shade.comp:6`);
  await shows('.source [aria-selected="true"] .gutter > *').toEqual(["6", "24×", "NaN"]);
  await shows(".listing .row.own").toContainEqual(expect.stringContaining("OpFDiv"));
});

test("a dropped run is compared", async () => {
  const { page, shows } = await visit(BLANK);
  const files = ["miscalibrated.pte", "activations.npz"].map(
    (name) => [name, readFileSync(`examples/accuracy/${name}`)] as const,
  );
  await page.evaluate(
    (list) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of list)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [...files, ...folder(`${RUNS}/miscalibrated`)].map(([name, bytes]) => [
      name,
      Buffer.from(bytes).toString("base64"),
    ]),
  );
  await shows(".verdict p").toContainEqual(expect.stringContaining("The first layer to go wrong is blocks.0.conv2,"));
});
