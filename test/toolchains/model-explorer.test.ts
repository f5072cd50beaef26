// Google's Model Explorer, served by its own package and shown in Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browsers.js";
import { cli, scratch } from "../support/command.js";
import { TOOLCHAINS } from "../support/toolchains.js";

const path = scratch();
// Without its check for a newer release, so that the test reaches nothing but loopback.
const SERVE =
  "import model_explorer.server as s, model_explorer.cmdline as c; s._check_new_version = lambda *_: {}; c.main()";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}

test("loads our graph and its overlay", async () => {
  const model = "examples/tiny-net.vgf";
  const graph = path("graph.json", cli(["dump", model, "--format", "model-explorer"]).stdout);
  const times = cli(["dump", model, "--json"])
    .json()
    .modules[0].graphs[0].operations.map(({ id }, at) => `${id},${101 + at}`);
  const timings = path("times.csv", ["id,cycles", ...times].join("\n"));
  const overlay = path("overlay.json", cli(["profile", model, timings, "--format", "model-explorer"]).stdout);

  const port = await freePort();
  const flags = ["--host", "127.0.0.1", "--port", `${port}`, "--no_open_in_browser", "--skip_health_check"];
  const server = spawn(`${TOOLCHAINS}/model-explorer/bin/python`, ["-c", SERVE, ...flags], { stdio: "ignore" });
  onTestFinished(() => void server.kill());
  const origin = `http://127.0.0.1:${port}`;
  await expect
    .poll(
      () =>
        fetch(origin).then(
          ({ ok }) => ok,
          () => false,
        ),
      { timeout: 60_000 },
    )
    .toBe(true);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  await page.route(
    (url) => url.protocol.startsWith("http") && url.origin !== origin,
    (route) => route.abort(),
  );
  await page.goto(
    `${origin}/?data=${encodeURIComponent(JSON.stringify({ models: [{ url: graph }], nodeData: [overlay] }))}`,
  );
  const panel = page.locator("info-panel");
  // The eight operators and two ports, and the overlay's least, greatest and summed values.
  await expect
    .poll(() => panel.innerText(), { timeout: 60_000 })
    .toMatch(/op node count\s+10\b[\s\S]*\b101\b[\s\S]*\b108\b[\s\S]*\b836\b/);
  await page.screenshot({ path: "build/screenshots/model-explorer.png" });
});
