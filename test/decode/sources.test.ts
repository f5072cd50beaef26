// The ways to name a file, in both entry points.
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as main from "../../src/entry/index.js";
import * as lookup from "../../src/entry/lookup.js";
import { strip } from "../../src/entry/write.js";
import { decodeFile } from "../../src/node/index.js";
import { scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";
import { serve } from "../support/server.js";
import { shader } from "../support/stores.js";

const path = scratch();
const { bytes, ids } = shader(5);
const file = pathToFileURL(path("a b.spv", bytes));
const lineOf = async (model) => (await model).modules[0].lookup(ids.sum).line;

describe.each([
  ["spirv-debuginfo", main],
  ["spirv-debuginfo/lookup", lookup],
])("%s", (_, { decode, streamModules, DebugInfoStream }) => {
  test("reads an address as text, a promised response, and a file: URL", async () => {
    const { url } = await serve(bytes);
    for (const source of [() => url, () => url.href, () => fetch(url), () => file, () => file.href]) {
      expect(await lineOf(decode(source()))).toBe(5);
      expect((await streamModules(source()).next()).value.lookup(ids.sum).line).toBe(5);
    }
  });

  test.each([
    [() => "models/a.spv", /"models\/a.spv" is none; for a path/],
    [() => "C:\\a.spv", /is none; for a path/],
    [() => new URL("none.spv", file), /cannot read file:.*none.spv: .*no such file/],
    [() => Promise.reject(new Error("offline")), /the source failed: offline/],
  ])("says why a source cannot be opened: %#", (source, message) =>
    expect(decode(source())).rejects.toMatchObject({ code: "source-failed", message: expect.stringMatching(message) }),
  );

  test("gives what arrived of a download that broke off, if asked", async () => {
    const broken = async function* () {
      yield bytes.subarray(0, -4);
      throw new Error("reset");
    };
    await expect(decode(broken())).rejects.toMatchObject({ code: "source-failed" });
    const model = await decode(broken(), { partial: true });
    expect([model.partial, await lineOf(model)]).toEqual([true, 5]);
  });

  test("stops waiting for a promised response at an abort", () =>
    expect(decode(new Promise(() => {}), { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
      name: "TimeoutError",
    }));

  test("tells a stream's progress against the total that it is given", async () => {
    const onProgress = vi.fn();
    await new Response(
      new Blob([bytes]).stream().pipeThrough(new DebugInfoStream({ totalBytes: bytes.length, onProgress })),
    ).blob();
    expect(onProgress).toHaveBeenLastCalledWith({ bytesRead: bytes.length, totalBytes: bytes.length });
  });

  test("passes a loader's bytes on, even with an option that is wrong", async () => {
    const stream = new DebugInfoStream({ limits: { nothing: 1 } });
    expect((await new Response(new Blob([bytes]).stream().pipeThrough(stream)).blob()).size).toBe(bytes.length);
    await expect(stream.model).rejects.toThrow(/not a limit/);
  });

  test("needs neither setImmediate nor MessageChannel", async () => {
    onTestFinished(() => void vi.unstubAllGlobals());
    for (const name of ["setImmediate", "MessageChannel"]) vi.stubGlobal(name, undefined);
    const slow = async function* () {
      yield await new Promise((resolve) => setTimeout(resolve, 20, bytes));
    };
    expect(await lineOf(decode(slow()))).toBe(5);
  });

  test("quotes a file by the end of its path, unless two end so", async () => {
    const files = { "./a/waves.glsl": "one", "b\\\\util.glsl": "two", "c/util.glsl": "three" };
    const records = Object.entries(files).map(([name, text]) => `DebugSource $"${name}" $"${text}"`);
    const [module] = (await decode(shaderModule(line(1), { records: records.join("\n") }).bytes)).modules;
    const asked = ["waves.glsl", "a/waves.glsl", "ves.glsl", "util.glsl", "b/util.glsl", ""];
    expect(asked.map((name) => module.sourceLine(name, 1))).toEqual(["one", "one", null, null, "two", null]);
  });
});

test("a sidecar, and decodeFile's file, may be a file: URL", async () => {
  const stripped = strip(bytes);
  const [shipped, sidecar] = [path("shipped", stripped.bytes), path("side", stripped.sidecar)].map((each) =>
    pathToFileURL(each),
  );
  expect(await lineOf(main.decode(shipped, { sidecar }))).toBe(5);
  expect(await lineOf(decodeFile(shipped, { sidecar: sidecar.href }))).toBe(5);
  await expect(main.decode(shipped, { store: new URL(".", file) })).rejects.toThrow(/for a folder, use decodeFile/);
});

test("a file: URL is closed after a decode, and is not opened if an option is wrong", async () => {
  const [opened, closed] = [vi.spyOn(fs, "openSync"), vi.spyOn(fs, "closeSync")];
  onTestFinished(() => void vi.restoreAllMocks());
  await main.decode(file);
  await expect(main.decode(file, { store: new URL(".", file) })).rejects.toThrow(/for a folder/);
  await expect(main.decode(file, { limits: { nothing: 1 } })).rejects.toThrow(/not a limit/);
  expect([opened.mock.results.length, closed.mock.calls]).toEqual([1, [[opened.mock.results[0].value]]]);
});

test("the lookup entry point has four names, shares its error, and refuses what it would not read", async () => {
  expect(Object.keys(lookup).sort()).toEqual(["DebugInfoStream", "SpirvError", "decode", "streamModules"]);
  await expect(lookup.decode(new Uint8Array(0))).rejects.toBeInstanceOf(main.SpirvError);
  await expect(lookup.decode(bytes, { sidecar: bytes })).rejects.toThrow(/needs the entry point/);
});
