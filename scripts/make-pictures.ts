// Takes the manual's pictures of the viewer, in Chromium. Usage: npm run pictures
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../test/support/browsers.js";
import { mustRun } from "../test/support/tools.js";

const PICTURES = [
  {
    name: "viewer-graph",
    words: ["examples/tiny-net.vgf", "--timings", "examples/tiny-net.timings.json", "--skip", "1"],
    place: "59",
  },
  { name: "viewer-shader", words: ["examples/ripple-optimized.spv"], place: "ripple.frag:15" },
  {
    name: "viewer-run",
    words: [
      "examples/accuracy/miscalibrated.pte",
      "--run",
      "test/fixtures/runs/miscalibrated",
      "--against",
      "examples/accuracy/activations.npz",
    ],
    place: "",
  },
];

const browser = await launchChromium();
for (const { name, words, place } of PICTURES) {
  const saved = resolve(`build/${name}.html`);
  mustRun(process.execPath, ["dist/cli.cjs", "view", ...words, "-o", saved]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${pathToFileURL(saved)}#at=${place}`);
  await page.getByRole("complementary", { name: "Details" }).locator("h2").waitFor();
  await page.screenshot({ path: `docs/${name}.png`, animations: "disabled" });
}
await browser.close();
