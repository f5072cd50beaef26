import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { removeBuild, stripFile, stripFiles } from "../../src/node/index.js";
import { cli, cliAsync, scratch } from "../support/command.js";
import { jobsIn } from "../support/jobs.js";
import { shaderModule } from "../support/modules.js";
import { scaled } from "../support/random.js";
import { beforeEachCall } from "../support/spy-on-files.js";
import { shader } from "../support/stores.js";

const path = scratch();
const { job } = jobsIn(path);

test("a store among the files to ship is refused, however it is named", async () => {
  const input = path("in/a.spv", shader(5).bytes);
  const words = ["strip", path("in"), "-o", path("shipped")];
  const refusal = { status: 2, stderr: expect.stringContaining("put the store outside") };
  for (const store of ["shipped", "shipped/symbols", "in/../shipped/a/b"])
    expect(cli([...words, "--store", `${path("")}/${store}`])).toMatchObject(refusal);
  expect(await cliAsync(words, "", { SPIRV_DEBUGINFO_STORE: path("shipped/symbols") })).toMatchObject(refusal);
  expect(existsSync(path("shipped"))).toBe(false);
  mkdirSync(path("shipped"));
  symlinkSync(path("shipped"), path("link"), "junction");
  await expect(stripFiles([input], path("shipped"), { store: path("link/a/b") })).rejects.toThrow(/outside/);
  expect(cli([...words, "--store", path("shipped-symbols")]).status).toBe(0);
});

test.each([
  ["ENOSPC", "the disk is full"],
  ["EROFS", "read-only"],
])("a folder of the store that cannot be made is reported by its cause: %s", async (code, reason) => {
  const input = path(`${code}/a.spv`, shader(5).bytes);
  beforeEachCall("mkdirSync", (folder, options) => {
    // Node's recursive mkdir gives ENOENT for both.
    if (folder.includes("keys")) throw Object.assign(new Error(), { code: options?.recursive ? "ENOENT" : code });
  });
  await expect(stripFile(input, input, { store: path(`${code}/store`) })).rejects.toMatchObject({
    code: "cannot-write",
    message: expect.stringContaining(reason),
  });
});

test("a text that could not be written is not taken to be there, and the other files are still stripped", async () => {
  const text = JSON.stringify("// shared\n".repeat(40));
  const variant = (at: number) =>
    shaderModule("OpNop\n".repeat(at), { records: `DebugSource $"shared.glsl" $${text}` }).bytes;
  const files = [1, 2].map((at) => path(`texts/in/${at}.spv`, variant(at)));
  let failures = 0;
  beforeEachCall("renameSync", (_, to) => {
    if (/store.texts/.test(to) && failures++ === 0) throw Object.assign(new Error(), { code: "ENOSPC" });
  });
  const results = await stripFiles([path("texts/in")], path("texts/in"), { store: path("texts/store") });
  expect(results.map(({ error }) => error?.message)).toEqual([expect.stringContaining("the disk is full"), undefined]);
  expect(cli(["unstrip", files[1], "--store", path("texts/store"), "-o", "-"]).bytes).toEqual(Buffer.from(variant(2)));
});

test("removing a build opens each other build's index and name, and none of its other files", async () => {
  const files = Object.fromEntries(Array.from({ length: scaled(50) }, (_, at) => [`${at}.spv`, shader(5, at).bytes]));
  const { store } = await job(files, { build: "0" });
  for (const build of "123") await job(files, { build, store });
  const opened: string[] = [];
  beforeEachCall("openSync", (file) => opened.push(file));
  await removeBuild(store, "0");
  expect(opened.filter((file) => /builds\/\w+\/\w/.test(file)).length).toBe(4 + 3);
});
