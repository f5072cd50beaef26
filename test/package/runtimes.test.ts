// The library guide's loader, from the installed package, in each runtime that the manual names. The browser suite has the rest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { bundledWhole } from "../support/bundles.js";
import { scratch } from "../support/command.js";
import { guideLoader, LOADED } from "../support/guides.js";
import { installPacked } from "../support/install.js";
import { mustRun } from "../support/tools.js";

const path = scratch();
const runtime = (name: string) => resolve(`.toolchains/bin/${name}`);
const model = readFileSync("examples/tiny-net.vgf");
const FILES = {
  plain: model,
  gzipped: Buffer.concat([model.subarray(0, 6000), model.subarray(6000)].map((part) => gzipSync(part))),
  other: Buffer.from("no model"),
};
const EXPECTED = [LOADED, { ...LOADED, loaded: FILES.gzipped.length }, { loaded: 8, fault: "wrong-magic" }];

beforeAll(() => void installPacked(path("")));

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

describe.each(["spirv-debuginfo/lookup", "spirv-debuginfo"])("from %s", (entry) => {
  const name = entry.replace("/", "-");
  const loader = path(`${name}.mjs`, guideLoader(entry));

  test.each([
    ["Node", process.execPath, []],
    ["Node with no Wasm and no eval", process.execPath, ["--jitless", "--disallow-code-generation-from-strings"]],
    ["Bun", runtime("bun"), ["run"]],
    ["Deno", runtime("deno"), ["run", "--allow-read", "--no-remote"]],
  ])("the loader runs in %s", (_, command, flags) => {
    // Without a JIT, Node's own Response cannot load.
    const program = `
      import { readFileSync } from "node:fs";
      import { decode } from "${entry}";
      import { load } from "./${name}.mjs";
      const results = [];
      for (const file of process.argv.slice(2)) results.push(await load({ body: new Blob([readFileSync(file)]).stream(), headers: new Map() }));
      const { modules } = await decode(new URL("./plain", import.meta.url));
      console.log(JSON.stringify([results, modules[0].lookup(59).layer]));`;
    const files = Object.entries(FILES).map(([file, bytes]) => path(file, bytes));
    const { text } = mustRun(command, [...flags, path(`run-${name}.mjs`, program), ...files], undefined, path(""));
    expect(JSON.parse(text)).toEqual([EXPECTED, LOADED.layer]);
  });

  // The first has no MessageChannel, and neither may compile Wasm.
  test.each(["2024-09-01", "2026-01-01"])("the loader runs in workerd, as of %s", async (date) => {
    const worker = `import { load } from ${JSON.stringify(loader)}; export default { fetch: async (request) => Response.json(await load(request)) };`;
    path("worker.js", bundledWhole(worker, path("")));
    const port = await freePort();
    const config = `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [(name = "main", worker = (modules = [(name = "worker", esModule = embed "worker.js")], compatibilityDate = "${date}"))],
        sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);`;
    const server = spawn(runtime("workerd"), ["serve", path("config.capnp", config)], { stdio: "inherit" });
    onTestFinished(() => void server.kill("SIGKILL"));
    const post = async (body: Uint8Array) => (await fetch(`http://127.0.0.1:${port}`, { method: "POST", body })).json();
    await expect.poll(() => post(model), { timeout: 20_000 }).toEqual(LOADED);
    expect(await Promise.all(Object.values(FILES).map(post))).toEqual(EXPECTED);
  });
});
