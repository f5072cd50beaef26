import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DebugInfoStream, decode } from "../../src/entry/index.js";
import { shadersIn } from "../../src/entry/reports.js";
import { openStore } from "../../src/entry/store.js";
import { extractModules, strip } from "../../src/entry/write.js";
import { addToStore, decodeFile, openStoreAt, repairStore, stripFiles } from "../../src/node/index.js";
import { CLI, cli, cliAsync, scratch } from "../support/command.js";
import { vgf } from "../support/containers.js";
import { placesIn, serveFolder } from "../support/logs.js";
import { graphModule, NAMED } from "../support/modules.js";
import { filesIn, lineIn, sha256, shader } from "../support/stores.js";
import { skipPauses } from "../support/waits.js";

const path = scratch();
const { bytes: full, ids } = shader(5);
const { bytes: shipped, sidecar } = strip(full);

let stores = 0;
/** A fresh store of these modules, stripped. */
const storeOf = (...modules: Uint8Array[]) => storeWith({}, modules);
async function storeWith(options: object, modules: Uint8Array[]) {
  const name = `store-${stores++}`;
  await stripFiles(
    modules.map((bytes, at) => path(`${name}-in/${at}.spv`, bytes)),
    path(`${name}-out`),
    { store: path(name), ...options },
  );
  return path(name);
}
const shippedFile = path("shipped.spv", shipped);
const withNoId = path("no-id/shipped.spv", strip(full, { id: false }).bytes);

describe("keys", () => {
  test("a module is found by its file, by each hash however it is spelled, and by an alias", async () => {
    const store = await storeOf(full, shader(9, 1).bytes);
    const { hashes } = cli(["info", shippedFile, "--json"]).json().modules[0];
    expect(cli(["store", "add", store, hashes.sha256.slice(0, 8), "--alias", "0x5C1F03A9-D2E47B60"]).stderr).toBe("");
    const keys = [
      shippedFile,
      sha256(shipped),
      `0x${hashes.blake3.toUpperCase()}`,
      hashes.fossilize.slice(0, 9),
      `source_blake3: {${Array.from(new Uint32Array(new Uint8Array(Buffer.from(hashes.blake3, "hex")).buffer), (word) => `0x${word.toString(16)}`).join(", ")}}`,
      "5c1f03a9d2e47b60",
    ];
    for (const key of keys) expect(await lineIn(key, store)).toBe(5);
    expect(cli(["store", "list", store, "--json"]).json().entries).toMatchObject([
      { hashes, names: ["0.spv"], aliases: ["5c1f03a9d2e47b60"] },
      {},
    ]);
  });

  test("a build identifier leads to the debug info of another stripping, and a placeholder is no key", async () => {
    const identifier = "0123456789abcdef0123456789abcdef";
    const store = await storeOf(
      shader(7, 0, identifier).bytes,
      shader(8, 1, "0").bytes,
      shader(9, 2, "00000000").bytes,
    );
    // Another generator's number, as spirv-opt leaves.
    const other = path("other.spv", strip(shader(7, 0, identifier).bytes, { id: false }).bytes.with(8, 1));
    for (const file of [identifier, other])
      expect((await decodeFile(file, { store })).modules[0].locations[0].line).toBe(7);
    expect(filesIn(store).filter((name) => name.startsWith("keys/0/00000000"))).toEqual([]);
  });

  test("two entries that claim one key are both reported, and each can be had by its id", async () => {
    const store = await storeWith({ id: false }, [full, shader(6).bytes]);
    const { entries } = cli(["store", "list", store, "--json"]).json();
    const twins = entries[0].hashes.sha256 === entries[1].hashes.sha256;
    const { status, stderr } = cli(["lookup", withNoId, ids.sum, "--store", store]);
    expect([twins, status, stderr]).toEqual([true, 2, expect.stringMatching(/2 entries.*0\.spv.*1\.spv/)]);
    expect(cli(["store", "list", store]).stderr).toMatch(/claimed by 0\.spv.*1\.spv/);
    expect([await lineIn(entries[0].id, store), await lineIn(entries[1].id, store)]).toEqual([5, 6]);
  });

  test.each([true, false])(
    "an alias that is given by file leads to the debug info (which came first: %s)",
    async (isFirst) => {
      const store = path(`aliased-${isFirst}`);
      const steps = [
        () => addToStore(store, [shippedFile, path("aliased.side", sidecar)]),
        () => addToStore(store, [shippedFile], { aliases: ["abcdef0123456789"] }),
      ];
      const [first, second] = isFirst ? steps : steps.toReversed();
      await first();
      const unstrip = () => cli(["unstrip", "abcdef01", "--store", store, "-o", path("aliased.spv")]);
      if (!isFirst) expect(unstrip()).toMatchObject({ status: 2, stderr: expect.stringContaining("no debug info") });
      await second();
      expect([await lineIn("0xabcdef0123456789.comp", store), unstrip().status]).toEqual([5, 0]);
      expect(readFileSync(path("aliased.spv")).equals(full)).toBe(true);
      expect((await shadersIn(openStoreAt(store))).map(({ keys }) => keys.includes("abcdef0123456789"))).toEqual([
        true,
      ]);
    },
  );

  test("a log about a module that has two builds lists both, and the other modules still answer", async () => {
    const other = shader(7, 1);
    const store = await storeWith({ id: false }, [full, shader(6).bytes, other.bytes]);
    const about = (name: string) =>
      `Validation Error: [ x ]\nShader Module (${name})(0x${name.length})\nSPIR-V Instruction: %${ids.sum} = OpFAdd %${ids.float} %${ids.one} %${ids.one}\n\n`;
    const files = [withNoId, path("other.spv", strip(other.bytes, { id: false }).bytes)];
    const { stdout, status } = await cliAsync(
      ["symbolize", ...files, "--store", store, "--json"],
      about("shipped") + about("other"),
    );
    const lines = stdout
      .trim()
      .split("\n")
      .map((each) => JSON.parse(each));
    expect(lines.flatMap(({ candidates = [] }) => candidates.map(({ locations }) => locations[0].line)).sort()).toEqual(
      [5, 6],
    );
    expect([placesIn(stdout), status]).toEqual([["main.comp:7"], 0]);
  });

  test("a missing module is an error, unless it has lines of its own or the store is only the default", async () => {
    const store = await storeOf(shader(5, 3).bytes);
    for (const file of [shippedFile, "deadbeef"])
      await expect(lineIn(file, store)).rejects.toMatchObject({ code: "not-in-store" });
    expect(await lineIn(path("full.spv", full), store)).toBe(5);
    const env = { SPIRV_DEBUGINFO_STORE: `${store};${await storeOf(full)}` };
    expect((await cliAsync(["lookup", shippedFile, ids.sum], "", env)).stdout).toContain("main.comp:5");
    expect((await cliAsync(["lookup", shippedFile, ids.sum], "", { SPIRV_DEBUGINFO_STORE: store })).status).toBe(0);
  });
});

describe("adding", () => {
  test("sidecars and twins are paired by content, and a stray sidecar is reported", async () => {
    const twin = shader(9, 1).bytes;
    const files = {
      a: shipped,
      b: twin,
      "deep/c": sidecar,
      d: strip(twin).bytes,
      e: strip(shader(1, 2).bytes).sidecar,
      notes: "text",
    };
    for (const [name, bytes] of Object.entries(files)) path(`mixed/${name}`, bytes);
    const { status, stderr } = cli(["store", "add", path("paired"), path("mixed")]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/mixed.e was not made from/)]);
    expect([await lineIn(path("mixed/a"), path("paired")), await lineIn(path("mixed/d"), path("paired"))]).toEqual([
      5, 9,
    ]);
    expect(await openStoreAt(path("paired")).list()).toMatchObject([{ names: ["a"] }, { names: ["d"] }]);
  });

  test("again, by either command, changes nothing", async () => {
    const store = await storeOf(full);
    const before = filesIn(store);
    await addToStore(store, [path("again/0.spv", shipped), path("again/side", sidecar)]);
    await stripFiles([path("again-in/0.spv", full)], path("again-out"), { store });
    expect(filesIn(store)).toEqual(before);
  });

  test("a container's modules go in without its weights", async () => {
    const graph = graphModule(NAMED);
    const model = Buffer.concat([vgf([{ code: graph.bytes }, { code: full }]), Buffer.alloc(100_000, "weight")]);
    cli(["strip", path("model.vgf", model), "-o", path("shipped.vgf"), "--store", path("models")]);
    const { modules } = await decodeFile(path("shipped.vgf"), { store: path("models") });
    expect([modules[0].lookup(graph.ids.abs)?.layer, modules[1].lookup(ids.sum)?.line]).toEqual(["net/front/Abs", 5]);
    expect(
      filesIn(path("models")).filter(
        (name) =>
          /^(objects|texts)/.test(name) && gunzipSync(readFileSync(path(`models/${name}`))).includes("weightweight"),
      ),
    ).toEqual([]);
    cli(["unstrip", path("shipped.vgf"), "--store", path("models"), "-o", path("back.vgf")]);
    expect(extractModules(readFileSync(path("back.vgf")))).toEqual([graph.bytes, full]);
  });

  test("a folder that holds other things is not made a store", () => {
    const { status, stderr } = cli(["store", "add", path("mixed"), shippedFile]);
    expect([status, stderr, existsSync(path("mixed/store.json"))]).toEqual([
      2,
      expect.stringContaining("not a symbol store"),
      false,
    ]);
  });

  const build = (name: string, count: number, from = 0) => {
    for (let at = from; at < from + count; at++) path(`${name}/${at}.spv`, shader(5, at).bytes);
    return path(name);
  };

  test("parallel jobs, some with the same modules, lose nothing", { tags: "stress" }, async () => {
    const jobs = [0, 20, 40, 0].map((from, job) => [
      "strip",
      build(`job-${job}`, 40, from),
      "-o",
      path(`job-${job}-out`),
      "--store",
      path("parallel"),
    ]);
    expect((await Promise.all(jobs.map((job) => cliAsync(job)))).map(({ stderr }) => stderr)).toEqual(["", "", "", ""]);
    const store = openStoreAt(path("parallel"));
    const entries = await store.list();
    expect(entries).toHaveLength(80);
    for (const entry of entries)
      expect((await store.find(entry.hashes.blake3)).map(({ id }) => id)).toEqual([entry.id]);
  });

  test("a job that is killed leaves a sound store, with the debug info of every file that it wrote", {
    tags: "stress",
  }, async () => {
    const words = ["strip", build("killed", 700), "-o", path("killed-out"), "--store", path("killed-store")];
    const child = spawn(process.execPath, [CLI, ...words]);
    const exited = once(child, "exit");
    await expect.poll(() => existsSync(path("killed-out/1.spv")), { interval: 1, timeout: 60_000 }).toBe(true);
    child.kill("SIGKILL");
    await exited;
    const store = openStoreAt(path("killed-store"));
    for (const entry of await store.list()) await store.read(entry);
    for (const name of readdirSync(path("killed-out")).filter((each) => each.endsWith(".spv")))
      expect(await lineIn(path(`killed-out/${name}`), store.location)).toBe(5);
    expect([cli(words).status, (await store.list()).length]).toEqual([0, 700]);
  });
});

describe("strip, on many files,", () => {
  test("keeps their relative paths, goes on past a bad one, and finds them by content", () => {
    const files = {
      "a/x.spv": full,
      "b/x.spv": shader(6, 1).bytes,
      "b/0xab.comp": full,
      "bad.spv": "junk",
      "x.comp": "#version 450",
    };
    for (const [name, bytes] of Object.entries(files)) path(`tree/${name}`, bytes);
    for (let run = 0; run < 2; run++) {
      const { status, stderr } = cli(["strip", path("tree"), "-o", path("tree/out"), "--store", path("tree/symbols")]);
      expect([status, stderr, filesIn(path("tree/out"))]).toEqual([
        2,
        expect.stringContaining("bad.spv"),
        ["a/x.spv", "b/0xab.comp", "b/x.spv"],
      ]);
    }
    cli(["strip", path("tree/a/x.spv"), path("tree/b/x.spv"), "-o", path("two")]);
    expect([filesIn(path("two")), readFileSync(path("two/a/x.spv"))]).toEqual([
      ["a/x.spv", "b/x.spv"],
      readFileSync(withNoId),
    ]);
  });

  test.skipIf(process.platform === "win32")(
    "on several threads, leaves no temporary file at Ctrl-C",
    { tags: "stress" },
    async () => {
      const [out, store] = [path("interrupted-out"), path("interrupted-store")];
      for (let at = 1; at <= 1500; at++) path(`interrupted/${at}.spv`, shader(at).bytes);
      const words = ["strip", path("interrupted"), "-o", out, "--store", store, "--jobs", "2"];
      const child = spawn(process.execPath, [CLI, ...words]);
      const exit = once(child, "exit");
      await expect.poll(() => existsSync(join(store, "objects")), { interval: 2, timeout: 20_000 }).toBe(true);
      child.kill("SIGINT");
      expect(await exit).toEqual([null, "SIGINT"]);
      const written = existsSync(out) ? readdirSync(out) : [];
      expect([written.filter((name) => !name.endsWith(".spv")), readdirSync(join(store, "tmp"))]).toEqual([[], []]);
      expect(await repairStore(store)).toEqual({ entries: written.length, relisted: 0, errors: [] });
    },
  );

  test("gives the same on several threads, with a gzipped file and a bad one among them", async () => {
    for (let size = 0; size < 40; size++) path(`threads/${size}.spv`, shader(5, size).bytes);
    const inputs = [
      path("threads"),
      path("threads/packed.spv.gz", gzipSync(full)),
      path("threads/cut.spv", full.subarray(0, 22)),
    ];
    const [one, three] = [1, 3].map((jobs) =>
      cli([
        "strip",
        ...inputs,
        "-o",
        path("threads-out"),
        "--store",
        path(`threads-${jobs}`),
        "--jobs",
        jobs,
        "--json",
      ]),
    );
    expect([three.status, three.json().files]).toEqual([2, one.json().files]);
    expect(three.json().files.filter(({ error }) => !error)).toHaveLength(41);
    expect(await openStoreAt(path("threads-3")).list()).toHaveLength(40);
  });

  test("can replace them, and a second time loses nothing", async () => {
    const file = path("in-place/a.spv", full);
    for (let run = 0; run < 2; run++)
      cli(["strip", path("in-place"), "-o", path("in-place"), "--store", path("in-place-store")]);
    expect([readFileSync(file), await lineIn(file, path("in-place-store"))]).toEqual([Buffer.from(shipped), 5]);
  });

  test("writes nothing if one output would replace another input, or the store cannot be written", () => {
    path("nested/x.spv", full);
    path("nested/nested/x.spv", full);
    expect(cli(["strip", path("nested"), "-o", path("")]).stderr).toContain("would replace the input");
    expect([
      cli(["strip", path("nested"), "-o", path("nested"), "--store", shippedFile]).status,
      readFileSync(path("nested/x.spv")),
    ]).toEqual([2, Buffer.from(full)]);
  });
});

describe("damage", () => {
  test("to any file is reported, and adding the module again mends it", async () => {
    const sound = await storeOf(full);
    for (const [at, name] of filesIn(sound).entries()) {
      // A folder is listed, so its indexes are not read.
      if (name.endsWith("index.json")) continue;
      for (const damage of [(bytes) => bytes.with(bytes.length >> 1, 1), (bytes) => bytes.subarray(0, -2), () => ""]) {
        const store = path(`damaged-${at}`);
        rmSync(store, { recursive: true, force: true });
        cpSync(sound, store, { recursive: true });
        writeFileSync(join(store, name), damage(readFileSync(join(sound, name))));
        const use = async () =>
          /^(pages|builds)/.test(name)
            ? (await openStoreAt(store).list()).length && 5
            : lineIn(name.startsWith("keys") ? name.slice(7) : shippedFile, store);
        await expect(use(), name).rejects.toMatchObject({ code: "bad-store" });
        if (name === "store.json") continue;
        await stripFiles([path("mend/0.spv", full)], path("mended"), { store });
        expect(await use()).toBe(5);
      }
    }
  });

  const first = (store: string, kind: string) =>
    join(
      store,
      filesIn(store).find((name) => name.startsWith(kind)),
    );
  test.each([
    ["an empty page", (store) => writeFileSync(first(store, "pages"), "")],
    ["a missing page", (store) => rmSync(first(store, "pages"))],
    ["a build with no name", (store) => writeFileSync(first(store, "builds"), "")],
    ["an empty marker", (store) => writeFileSync(join(store, "store.json"), "")],
  ])("by %s is reported, and repaired from the objects", async (_, damage) => {
    const store = await storeOf(...[0, 1, 2, 3, 4].map((size) => shader(5, size).bytes));
    const listed = async () =>
      (await openStoreAt(store).list())
        .map(({ names: _, ...entry }) => entry)
        .sort((a, b) => a.moduleBytes - b.moduleBytes);
    const before = await listed();
    damage(store);
    await expect(listed()).rejects.toMatchObject({ code: "bad-store" });
    expect(cli(["store", "repair", store, "--json"]).json()).toMatchObject({ entries: 5, errors: [] });
    expect(await listed()).toEqual(before);
  });

  test("is not found in a sound store, which a repair leaves as it is", async () => {
    const store = await storeOf(full, shader(9, 1).bytes);
    const files = () => readdirSync(store, { recursive: true }).sort();
    const before = files();
    expect([await repairStore(store), files()]).toEqual([{ entries: 2, relisted: 0, errors: [] }, before]);
  });

  test("to keys is repaired from the pages, and to an object is reported", async () => {
    const store = await storeOf(full, shader(9, 1).bytes);
    const [, { id }] = await openStoreAt(store).list();
    rmSync(join(store, "keys"), { recursive: true });
    rmSync(join(store, "objects", id[0], id));
    expect(await repairStore(store)).toMatchObject({ relisted: 0, errors: [{ code: "bad-store" }] });
    expect(await lineIn(shippedFile, store)).toBe(5);
    await expect(repairStore(path("no-id"))).rejects.toThrow(/is not a symbol store/);
  });

  test("a later version is refused, for reading and for writing", async () => {
    const store = await storeOf(full);
    writeFileSync(join(store, "store.json"), '{"format":"spirv-debuginfo-store","version":3}');
    for (const use of [() => lineIn(shippedFile, store), () => addToStore(store, [shippedFile])])
      await expect(use()).rejects.toThrow("has version 3");
  });

  test.skipIf(process.platform === "win32")("no path, link or pipe in a store leads outside it", async () => {
    const [store, outside] = [await storeOf(full), await storeOf(full)];
    const keyFile = `keys/${sha256(shipped)[0]}/${sha256(shipped).slice(0, 16)}`;
    const forged = readFileSync(join(store, keyFile), "utf8").replace(/"id":"\w+"/, '"id":"../../../shipped.spv"');
    const replacements = [
      (file) => writeFileSync(file, forged),
      (file) => symlinkSync(join(outside, keyFile), file),
      (file) => execFileSync("mkfifo", [file]),
    ];
    for (const replace of replacements) {
      rmSync(join(store, keyFile));
      replace(join(store, keyFile));
      await expect(lineIn(shippedFile, store)).rejects.toMatchObject({ code: "bad-store" });
    }
    rmSync(join(store, "objects"), { recursive: true });
    mkdirSync(path("elsewhere"));
    symlinkSync(path("elsewhere"), join(store, "objects"));
    await expect(addToStore(store, [shippedFile])).rejects.toMatchObject({ code: "bad-store" });
    expect(readdirSync(path("elsewhere"))).toEqual([]);
  });
});

describe("over HTTP", () => {
  test("one answer takes the same four requests, however many entries there are", async () => {
    for (const count of [1, 30]) {
      const { address, requests } = await serveFolder(
        await storeOf(...Array.from({ length: count }, (_, at) => shader(5, at).bytes)),
      );
      expect([(await decode(shipped, { store: address })).modules[0].lookup(ids.sum)?.line, requests.length]).toEqual([
        5, 4,
      ]);
    }
  });

  test.each([
    ["http-error", "HTTP 500", (response) => response.writeHead(500).end()],
    ["http-error", "HTTP 429", (response) => response.writeHead(429, { "retry-after": "3600" }).end()],
    ["source-failed", "redirects more", (response) => response.writeHead(302, { location: "/objects" }).end()],
    ["source-failed", "sent nothing", () => true],
    [
      "source-failed",
      "dropped",
      (response) => response.writeHead(200, { "content-length": 999 }).write("x", () => response.destroy()) || true,
    ],
    ["bad-store", "does not have its hash", (response) => response.end("junk")],
    ["bad-store", "is not there", (response) => response.writeHead(404).end()],
  ])("a failing server gives %s: %s", async (code, text, answer) => {
    skipPauses();
    const { address } = await serveFolder(
      await storeOf(full),
      (url, response) => url.includes("objects") && (answer(response) || true),
    );
    const store = openStore(address, { timeout: text === "sent nothing" ? 1000 : undefined });
    await expect(decode(shipped, { store })).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
  });

  test("an object store's 403 for what it lacks is a missing entry, and one for the marker is a refusal", async () => {
    const folder = await storeOf(full);
    const hiding = await serveFolder(
      folder,
      (url, response) => !existsSync(join(folder, url.slice(8))) && response.writeHead(403).end(),
    );
    expect(await lineIn(shippedFile, hiding.address)).toBe(5);
    await expect(lineIn("deadbeef".repeat(2), hiding.address)).rejects.toMatchObject({ code: "not-in-store" });
    await expect(lineIn("deadbeef", `${hiding.address}/other`)).rejects.toMatchObject({ code: "http-error" });
  });

  test("a server that answers a missing file with its front page, redirects, and is busy once, serves a store", async () => {
    const folder = await storeWith({ id: false }, [full]);
    await repairStore(folder);
    const busy = new Set<string>();
    const { address } = await serveFolder(folder, (url, response) => {
      if (url.startsWith("/old")) return response.writeHead(301, { location: url.replace("/old", "/symbols") }).end();
      if (!existsSync(join(folder, url.slice(8)))) return response.end("\n<!doctype html><title>Home</title>");
      return url.includes("objects") && !busy.has(url) && busy.add(url) && response.writeHead(503).end();
    });
    const store = address.replace("/symbols", "/old");
    expect(placesIn((await cliAsync(["symbolize", "--store", store, "--json"], `%${ids.sum}\n`)).stdout)).toEqual([
      "main.comp:5",
    ]);
    expect(await lineIn(withNoId, store)).toBe(5);
    await expect(lineIn("deadbeef", store)).rejects.toMatchObject({ code: "not-in-store" });
  });

  test.each(["objects", "pages", "store.json"])("symbolize still copies the log when %s fails", async (part) => {
    const folder = await storeOf(full);
    await repairStore(folder);
    const { address } = await serveFolder(
      folder,
      (url, response) => url.includes(part) && response.writeHead(503, { "retry-after": "3600" }).end(),
    );
    const log = `before\n%${ids.sum}\nafter\n`;
    expect(await cliAsync(["symbolize", "--store", address], log)).toEqual({
      status: 2,
      stdout: log,
      stderr: expect.stringContaining("503"),
    });
  });
});

describe("a function in place of a store", () => {
  test("is given the hashes, and may give a sidecar, a twin or nothing", async () => {
    for (const [found, expected] of [
      [sidecar, 5],
      [new Blob([full]), 5],
      [null, null],
    ] as const) {
      const store = async (module) => (module.sha256 === sha256(shipped) ? found : undefined);
      expect((await decode(shipped, { store })).modules[0].lookup(ids.sum)?.line).toBe(expected);
    }
  });

  test("does not hold up an abort", async () => {
    const controller = new AbortController();
    const store = () => new Promise<null>(() => controller.abort("enough"));
    await expect(decode(shipped, { store, signal: controller.signal })).rejects.toBe("enough");
  });

  test("never keeps a loader waiting", async () => {
    let answer: (found: Uint8Array) => void;
    const found = new Promise<Uint8Array>((resolve) => (answer = resolve));
    const tap = new DebugInfoStream({ store: () => found });
    const file = vgf([{ code: shipped }]);
    expect((await new Response(new Blob([file]).stream().pipeThrough(tap)).arrayBuffer()).byteLength).toBe(file.length);
    answer(sidecar);
    expect((await tap.model).modules[0].lookup(ids.sum)?.line).toBe(5);
  });
});
