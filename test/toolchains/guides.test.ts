// The manual's commands print what it shows.
import { readdirSync } from "node:fs";
import { preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browsers.js";
import { scratch } from "../support/command.js";
import { follow, patternOf } from "../support/guides.js";
import { LAVAPIPE } from "../support/toolchains.js";

const path = scratch();
const GUIDES = readdirSync("docs/guides").map((name) => `docs/guides/${name}`);

test.each(["README.md", ...GUIDES, "docs/models.md", "docs/timings.md", "docs/instructions.md"])("%s", (page) => {
  const steps = follow(page, path(page), LAVAPIPE);
  expect(steps.length).toBeGreaterThan(0);
  for (const { command, shown, printed, ok } of steps)
    expect({ command, printed, ok }).toEqual({ command, printed: expect.stringMatching(patternOf(shown)), ok: true });
});

test("the Vite app shows a layer", async () => {
  follow("docs/guides/library.md", path("app"));
  const server = await preview({ root: path("app"), configFile: false, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await launchChromium();
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  await expect.poll(() => page.locator("#answer").innerText(), { timeout: 20_000 }).toContain("tiny/block_1/Conv2D_a");
});
