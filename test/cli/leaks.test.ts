// Secrets stay out of messages, away from other servers, and out of files that everyone can read.
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decode } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { stripFile } from "../../src/node/index.js";
import { cli, cliAsync, scratch } from "../support/command.js";
import { serveFolder } from "../support/logs.js";
import { serve } from "../support/server.js";
import { filesIn, shader } from "../support/stores.js";

const path = scratch();
const posix = test.skipIf(process.platform === "win32");
const { bytes: full, ids } = shader(5);
const { bytes: shipped, sidecar } = strip(full);
const file = path("shipped.spv", shipped);

describe("an address's password and query", () => {
  test("are in nothing that a command prints", async () => {
    const { url } = await serve(full, ({ request, response, send }) =>
      request.url?.includes("model") ? send() : response.writeHead(404).end(),
    );
    const at = (name: string) => `http://me:hunter2@${url.host}/${name}?token=hunter2`;
    const broken = "http://me:hunter2/x@[bad/a?token=hunter2";
    const commands = [at("none"), broken].flatMap((address) => [
      ["info", address, file],
      ["lookup", file, "1", "--store", address],
      ["lookup", file, "1", "--sidecar", address],
      ["strip", file, "-o", path("out.spv"), "--store", address],
      ["store", "add", path("store"), address],
    ]);
    commands.push(
      ["info", at("model"), file],
      ["symbolize", at("model"), file],
      ["extract", at("model"), "--vgf", "-o", path("parts")],
    );
    for (const words of commands) {
      const { stdout, stderr } = await cliAsync([...words, "--json"], `%${ids.sum}\n`);
      expect(stdout).not.toBe("");
      expect(stdout + stderr).not.toContain("hunter2");
    }
  });

  test("are not in the names that a store records", async () => {
    const { url } = await serve(full);
    const address = `http://me:hunter2@${url.host}/a.spv?token=hunter2`;
    expect((await cliAsync(["store", "add", path("named"), address])).status).toBe(0);
    expect((await cliAsync(["strip", address, "-o", "-", "--store", path("named")])).status).toBe(0);
    const { stdout } = cli(["store", "list", path("named"), "--json"]);
    expect([stdout.includes("a.spv"), stdout.includes("hunter2")]).toEqual([true, false]);
  });

  test("are sent to the server", async () => {
    const { url, seen } = await serve(full);
    await decode(new URL(`http://me:p%40ss@${url.host}/a?token=1`));
    expect(seen.requests[0]).toMatchObject({
      url: "/a?token=1",
      headers: { authorization: `Basic ${btoa("me:p@ss")}` },
    });
  });
});

describe("a header", () => {
  const keysSeenBy = ({ seen }) => [...new Set(seen.requests.map(({ headers }) => headers["x-key"]))];
  async function storeServer() {
    await stripFile(path("full.spv", full), path("again.spv"), { store: path("symbols") });
    const keys = new Set();
    const { address } = await serveFolder(
      path("symbols"),
      (_, response) => void keys.add(response.req.headers["x-key"]),
    );
    return { address, keys };
  }

  test("goes to the file's origin, and not to a store or sidecar on another", async () => {
    const [model, side, store] = [await serve(shipped), await serve(sidecar), await storeServer()];
    for (const from of [
      ["--store", store.address],
      ["--sidecar", side.url.href],
    ])
      expect((await cliAsync(["lookup", model.url.href, ids.sum, ...from, "--header", "x-key: 1"])).stdout).toContain(
        "main.comp:5",
      );
    await decode(model.url, { store: store.address, headers: { "x-key": "1" } });
    await decode(model.url, { sidecar: side.url, headers: { "x-key": "1" } });
    expect([keysSeenBy(model), keysSeenBy(side), [...store.keys]]).toEqual([["1"], [undefined], [undefined]]);
  });

  test("goes to the store if that is the first address, or if it names the store's origin", async () => {
    const [model, store] = [await serve(shipped), await storeServer()];
    await cliAsync(["lookup", file, ids.sum, "--store", store.address, "--header", "x-key: 2"]);
    await cliAsync([
      "lookup",
      model.url.href,
      ids.sum,
      "--store",
      store.address,
      "--header",
      `${store.address} x-key: 3`,
    ]);
    expect([keysSeenBy(model), [...store.keys]]).toEqual([[undefined], ["2", "3"]]);
  });

  test("follows a redirect only within its origin", async () => {
    const other = await serve(full);
    const first = await serve(full, ({ request, response }) =>
      response.writeHead(302, { location: request.url === "/moved" ? other.url.href : "/moved" }).end(),
    );
    const { modules } = await decode(new URL(`http://me:secret@${first.url.host}/`), { headers: { "x-key": "1" } });
    expect([modules.length, keysSeenBy(first), keysSeenBy(other)]).toEqual([1, ["1"], [undefined]]);
    expect(other.seen.requests[0].headers.authorization).toBeUndefined();
  });
});

posix("what is made from private debug info is private, even in place of a file that was not", () => {
  const [input, output, side, store] = ["in.spv", "out.spv", "side", "store"].map((name) => path(`private/${name}`));
  chmodSync(path("private/in.spv", full), 0o600);
  for (const kept of [
    ["--sidecar", side],
    ["--store", store],
  ]) {
    cli(["strip", input, "-o", output, ...kept]);
    chmodSync(output, 0o644);
    const folder = path(`private/made${kept[0]}`);
    cli(["sources", output, ...kept, "--out", folder]);
    cli(["view", output, ...kept, "-o", join(folder, "page.html")]);
    cli(["unstrip", output, ...kept, "-o", join(folder, "full.spv")]);
    cli(["unstrip", output, ...kept, "-o", output]);
    const made = [...filesIn(folder).map((name) => join(folder, name)), output];
    expect(made.map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600, 0o600, 0o600]);
  }
  const held = filesIn(store).filter((name) => /^(objects|texts|pages)/.test(name));
  expect(held.map((name) => statSync(join(store, name)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});

posix("a linked subfolder is stripped too, and a link that leads back up is not followed", () => {
  path("linked/shared/a.spv", full);
  path("linked/outside.spv", full);
  mkdirSync(path("linked/build"));
  for (const [target, name] of [
    ["../shared", "common"],
    [".", "loop"],
    ["..", "up"],
  ])
    symlinkSync(target, path(`linked/build/${name}`));
  const { status, stderr } = cli(["strip", path("linked/build"), "-o", path("linked-out")]);
  expect([status, stderr, filesIn(path("linked-out"))]).toEqual([
    0,
    expect.stringContaining("up was passed over"),
    ["common/a.spv"],
  ]);
});

describe("an address that cannot be written to", () => {
  test("stops a strip in place when it is the only store of SPIRV_DEBUGINFO_STORE", async () => {
    const input = path("only-address/a.spv", full);
    const env = { SPIRV_DEBUGINFO_STORE: "https://symbols.invalid/" };
    for (const each of [input, path("only-address")])
      expect((await cliAsync(["strip", each, "-o", each], "", env)).status).toBe(2);
    expect(readFileSync(input).equals(full)).toBe(true);
    expect(await cliAsync(["strip", input, "-o", path("copy.spv")], "", env)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("not kept"),
    });
  });

  test.each([
    "strip IN -o OUT --store s3://b/x",
    "strip IN IN -o s3://b/x",
    "store add gs://b IN",
    "extract IN -o s3://b/x",
    "lookup IN 1 --store s3://b",
  ])("makes no folder: %s", (command) => {
    const words = command.split(" ").map((word) => ({ IN: file, OUT: path("never.spv") })[word] ?? word);
    expect([cli(words).status, existsSync("s3:"), existsSync("gs:"), existsSync(path("never.spv"))]).toEqual([
      2,
      false,
      false,
      false,
    ]);
  });
});

posix("a saved page is as private as the store that an earlier model's names came from", () => {
  const earlier = path("earlier/private.pte", readFileSync("examples/accuracy/sound.pte"));
  chmodSync(earlier, 0o600);
  cli(["strip", earlier, "-o", path("earlier/shipped.pte"), "--store", path("earlier/store")]);
  chmodSync(path("earlier/shipped.pte"), 0o644);
  const words = ["examples/accuracy/miscalibrated.pte", "--against", path("earlier/shipped.pte")];
  expect(cli(["view", ...words, "--store", path("earlier/store"), "-o", path("earlier/page.html")]).status).toBe(0);
  expect(statSync(path("earlier/page.html")).mode & 0o077).toBe(0);
});
