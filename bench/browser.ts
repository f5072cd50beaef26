// The warm jobs again, in Chromium.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buildSync } from "esbuild";
import { CHROMIUM_NAMES, launchChromium } from "../test/support/browsers.js";
import { toolPath } from "../test/support/tools.js";
import type { Subject } from "./generators.js";
import type { Figures } from "./jobs.js";

export const HAS_CHROMIUM: boolean = toolPath(...CHROMIUM_NAMES) !== undefined;

const PAGE_SCRIPT = `
  import { warmFigures } from "./bench/jobs.ts";
  self.measure = async () => {
    const bytes = new Uint8Array(await (await fetch("/bytes")).arrayBuffer());
    return (await warmFigures([{ bytes, questions: await (await fetch("/questions")).json() }])).figures;
  };`;

export async function browserFigures({ bytes, questions }: Subject): Promise<Figures> {
  const [{ text }] = buildSync({
    stdin: { contents: PAGE_SCRIPT, resolveDir: "." },
    bundle: true,
    write: false,
  }).outputFiles;
  const bodies: Record<string, string | Uint8Array> = {
    "/": '<!doctype html><script src="/script"></script>',
    "/script": text,
    "/bytes": bytes,
    "/questions": JSON.stringify(questions),
  };
  // Only an isolated page has a clock fine enough.
  const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  const server = createServer(({ url = "" }, response) => response.writeHead(200, headers).end(bodies[url]));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return await page.evaluate<Figures>("measure()");
  } finally {
    await browser.close();
    server.close();
  }
}
