// The packed library in real browsers: plain modules and Vite, main thread and worker, with and without Wasm.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, launchFirefox } from "../support/browsers.js";
import { cli, scratch } from "../support/command.js";
import { guideLoader, LOADED } from "../support/guides.js";
import { installPacked } from "../support/install.js";

const path = scratch();
const model = readFileSync("examples/tiny-net.vgf");
const LAYER = "tiny/block_1/Conv2D_a";

function writeApp(folder: string, specifier: (entry: string) => string) {
  const job = `
    import { DebugInfoStream, decode, decodeSync, streamModules } from "${specifier("index")}";
    import { load } from "./loader.js";
    export async function job() {
      const response = () => fetch("/model.vgf");
      const bytes = await (await response()).arrayBuffer();
      const tap = new DebugInfoStream();
      await new Response((await response()).body.pipeThrough(tap)).arrayBuffer();
      const models = [decodeSync(bytes), await decode(await response()), await decode(new Blob([bytes])), ...(await Promise.all(["model", "members", "padded"].map(async (name) => decode(await fetch("/" + name + ".gz"))))), await tap.model];
      models.push(await decode(await fetch("/shipped.vgf"), { store: "/symbols" }), await decode("/model.vgf"));
      for (const name of ["/encoded", "/encoded-ranges", "/moved"]) models.push(await decode(new URL(name, location.href), { headers: { "x-key": "1" } }));
      const modules = models.map((model) => model.modules[0]);
      for await (const module of streamModules((await response()).body)) modules.push(module);
      const damaged = await decode(await fetch("/damaged.gz")).catch((error) => error.code);
      const forced = await decode(bytes, { engine: "wasm" }).then((model) => model.engine, (error) => error.code);
      return { model: models[0], report: { engine: models[0].engine, forced, damaged, loaded: await load(await response()), layers: [...new Set(modules.map((module) => module.lookup(59).layer))] } };
    }`;
  const worker = `
    import { packModel } from "${specifier("worker")}";
    import { job } from "./job.js";
    job().then(({ model, report }) => { const { message, transfer } = packModel(model); postMessage({ report, message }, transfer); }, (error) => postMessage({ report: String(error) }));`;
  const main = `
    import { coverage } from "${specifier("reports")}";
    import { unpackModel } from "${specifier("worker")}";
    import { strip } from "${specifier("write")}";
    import { job } from "./job.js";
    async function run() {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      const { data } = await new Promise((resolve, reject) => { worker.onmessage = resolve; worker.onerror = reject; });
      const { sidecar } = strip(await (await fetch("/model.vgf")).arrayBuffer());
      return { main: (await job()).report, worker: data.report, posted: coverage(unpackModel(data.message).modules[0]).operators.covered, wrote: sidecar.length > 0 };
    }
    run().catch(String).then((result) => document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(result) })));`;
  for (const [name, text] of Object.entries({ job, worker, main, loader: guideLoader(specifier("lookup")) }))
    path(`${folder}/${name}.js`, text);
  path(`${folder}/index.html`, '<!doctype html><body><script type="module" src="./main.js"></script>');
}

/** Under /strict, everything is served with a policy that forbids Wasm. */
const server = createServer(({ url = "/", headers }, response) => {
  if (url === "/moved") return response.writeHead(302, { location: "/model.vgf" }).end();
  // An object store sends a file that was uploaded compressed as it is, whatever the request accepts.
  if (url.startsWith("/encoded")) {
    const packed = gzipSync(model);
    const range = url.endsWith("ranges") &&
      headers.range && { "content-range": `bytes 0-${packed.length - 1}/${packed.length}` };
    return response.writeHead(range ? 206 : 200, { "content-encoding": "gzip", ...range }).end(packed);
  }
  const file = path(new URL(url, "http://localhost").pathname.replace(/^\/strict/, ""));
  if (url.startsWith("/strict")) response.setHeader("content-security-policy", "default-src 'self'");
  response.setHeader(
    "content-type",
    { ".js": "text/javascript", ".html": "text/html" }[extname(file)] ?? "application/octet-stream",
  );
  response.statusCode = existsSync(file) ? 200 : 404;
  response.end(existsSync(file) ? readFileSync(file) : "");
});

beforeAll(async () => {
  installPacked(path(""));
  path("model.vgf", model);
  expect(cli(["strip", path("model.vgf"), "-o", path("shipped.vgf"), "--store", path("symbols")]).status).toBe(0);
  path("model.gz", gzipSync(model));
  const members = [0, 900, 900, 5000].map((start, at, all) => gzipSync(model.subarray(start, all[at + 1])));
  path("members.gz", Buffer.concat(members));
  path("padded.gz", Buffer.concat([...members, Buffer.alloc(70_000)]));
  const last = members[3];
  path(
    "damaged.gz",
    Buffer.concat([...members.slice(0, 3), last.with(-6, last[last.length - 6] ^ 1), Buffer.alloc(99)]),
  );
  writeApp("plain", (entry) => `../node_modules/spirv-debuginfo/dist/${entry}.js`);
  writeApp("app", (entry) => `spirv-debuginfo${entry === "index" ? "" : `/${entry}`}`);
  await build({ root: path("app"), base: "./", configFile: false, logLevel: "error", build: { outDir: path("vite") } });
  await once(server.listen(0, "127.0.0.1"), "listening");
});
afterAll(() => server.close());

describe.each([
  ["Chromium", launchChromium],
  ["Firefox", launchFirefox],
])("%s", (_, launch) => {
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test.each([
    ["plain", "wasm", "wasm"],
    ["vite", "wasm", "wasm"],
    ["strict/plain", "js", "wasm-unavailable"],
    ["strict/vite", "js", "wasm-unavailable"],
  ])("%s runs on the %s engine", async (folder, engine, forced) => {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${folder}/index.html`);
    await page.waitForSelector("output");
    const report = { engine, forced, damaged: "bad-gzip", loaded: LOADED, layers: [LAYER] };
    expect(JSON.parse(await page.$eval("output", (output) => output.textContent))).toEqual({
      main: report,
      worker: report,
      posted: 8,
      wrote: true,
    });
  });

  test("the viewer opens a model", async () => {
    const page = await browser.newPage();
    await page.goto(
      `http://127.0.0.1:${(server.address() as AddressInfo).port}/node_modules/spirv-debuginfo/dist/viewer.html`,
    );
    await page.$eval("body", async (body) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([await (await fetch("/model.vgf")).blob()], "model.vgf"));
      body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await page.waitForSelector(".node");
    expect(await page.$$eval(".layer", (layers) => layers.length)).toBe(4);
  });
});
