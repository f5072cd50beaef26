// Takes the manual's pictures of the viewer, in Chromium. Usage: npm run pictures
import { cpSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import UPNG from "upng-js";
import { launchChromium } from "../test/support/browsers.js";
import { mustRun } from "../test/support/tools.js";

/** The pictures ship with the package, and a palette makes them less than half the size. */
const COLOURS = 256;
const PICTURES = [
  {
    name: "viewer-graph",
    words: ["examples/tiny-net.vgf", "--timings", "examples/tiny-net.timings.json", "--skip", "1"],
    place: "59",
  },
  { name: "viewer-shader", words: ["examples/ripple-optimized.spv"], place: "ripple.frag:15" },
  {
    name: "viewer-run",
    words: ["build/pictures/model.pte", "--run", "build/pictures/run", "--against", "build/pictures/reference.npz"],
    place: "",
  },
  { name: "viewer-program", words: ["build/pictures/program/run"], place: "" },
];

// Under the names that the manual uses.
const RECORDED = "test/fixtures/recorded/conv.int8.narrow.blocks.0.conv2";
for (const [from, to] of [
  [`${RECORDED}.pte.gz`, "model.pte"],
  [`${RECORDED}.npz`, "reference.npz"],
  ["test/fixtures/runs/narrow", "run"],
  ["test/fixtures/runs/program", "program/run"],
])
  cpSync(from, `build/pictures/${to}`, { recursive: true });

const browser = await launchChromium();
for (const { name, words, place } of PICTURES) {
  const saved = resolve(`build/${name}.html`);
  mustRun(process.execPath, ["dist/cli.cjs", "view", ...words, "-o", saved]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${pathToFileURL(saved)}#at=${place}`);
  await page.getByRole("complementary", { name: "Details" }).locator("h2").waitFor();
  if (name === "viewer-program") await page.getByRole("button", { name: "Overview" }).click();
  const picture = UPNG.decode(await page.screenshot({ animations: "disabled" }));
  const smaller = UPNG.encode(UPNG.toRGBA8(picture), picture.width, picture.height, COLOURS);
  writeFileSync(`docs/${name}.png`, new Uint8Array(smaller));
}
await browser.close();
