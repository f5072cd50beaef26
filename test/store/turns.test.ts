// Jobs that add to a store while another deletes from it.
// @module-tag stress
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { removeBuild, repairStore, stripFile, stripFiles } from "../../src/node/index.js";
import { CLI, scratch } from "../support/command.js";
import { jobsIn } from "../support/jobs.js";
import { beforeEachCall } from "../support/spy-on-files.js";
import { lineIn, shader } from "../support/stores.js";

const path = scratch();
const { revision } = jobsIn(path);
const TIDIERS = { remove: (store: string) => removeBuild(store, "r5"), repair: repairStore };
const foreignJob = (store: string, purpose: string) => `${store}/tmp/${purpose}.${"0".repeat(16)}.1.${randomUUID()}`;

function blockUntil(isDone: () => boolean, milliseconds: number) {
  for (let waited = 0; waited < milliseconds && !isDone(); waited += 10)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}

test.each(["remove", "repair"])("a strip that starts in the middle of a %s loses nothing", async (name) => {
  const { store } = await revision(5);
  for (let at = 0; at < 20; at++) path(`${name}/in/${at}.spv`, shader(30 + at, at).bytes);
  let exit: Promise<unknown[]> | undefined;
  // By its first look at the keys, the tidier has decided what is in use.
  beforeEachCall("readdirSync", (folder) => {
    if (exit || !folder.includes("keys")) return;
    const words = ["strip", path(`${name}/in`), "-o", path(`${name}/out`), "--store", store, "--jobs", "2"];
    const touchedAt = () => statSync(`${store}/tmp`).mtimeMs;
    const before = touchedAt();
    exit = once(spawn(process.execPath, [CLI, ...words]), "exit");
    // The tidier stands still until the strip has reached the store, and has had the time to write to it.
    blockUntil(() => touchedAt() !== before, 20_000);
    blockUntil(() => existsSync(path(`${name}/out/9.spv`)), 1500);
  });
  await TIDIERS[name](store);
  expect((await exit)[0]).toBe(0);
  for (let at = 0; at < 20; at++) expect(await lineIn(path(`${name}/out/${at}.spv`), store)).toBe(30 + at);
});

test("a remove waits for a strip that has begun, and other strips do not", async () => {
  const { store } = await revision(5);
  const output = path("slow.spv");
  const slow = spawn(process.execPath, [CLI, "strip", "-", "-o", output, "--store", store, "--build", "slow"]);
  await vi.waitUntil(() => readdirSync(`${store}/tmp`).length > 0, { timeout: 20_000 });
  await revision(6, { store });
  const removal = removeBuild(store, "r5");
  expect(await Promise.race([removal, setTimeout(300, "waiting")])).toBe("waiting");
  slow.stdin.end(shader(5).bytes);
  expect(await removal).toEqual({ build: "r5", removed: 0, kept: 2 });
  expect([await lineIn(output, store, "slow"), readdirSync(`${store}/tmp`)]).toEqual([5, []]);
});

test("a remove that is killed at any step blocks nothing, harms no other build, and can be run again", async () => {
  for (const step of [1, 4, 6, 7, 8, 9]) {
    const { store } = await revision(5, { id: false });
    const kept = await revision(6, { id: false, store });
    const program = `
      import fs from "node:fs";
      import { syncBuiltinESMExports } from "node:module";
      const { rmSync } = fs;
      let calls = 0;
      fs.rmSync = (...args) => (++calls === ${step} ? process.kill(process.pid, "SIGKILL") : rmSync(...args));
      syncBuiltinESMExports();
      await (await import("${pathToFileURL(resolve("dist/node.js"))}")).removeBuild(process.argv[1], "r5");`;
    expect(spawnSync(process.execPath, ["--input-type=module", "-e", program, store]).status).not.toBe(0);
    expect(await lineIn(kept.out(), store, "r6")).toBe(6);
    await revision(7, { store });
    await removeBuild(store, "r5").catch((error) => expect(error.message).toContain("no build called"));
    expect(await repairStore(store)).toEqual({ entries: 4, relisted: 0, errors: [] });
  }
});

test("a job on another machine is waited for until it has been silent for half a minute", async () => {
  const { store } = await revision(5);
  writeFileSync(foreignJob(store, "tidying"), "");
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const input = path("patient.spv", shader(7).bytes);
  await expect(stripFile(input, input, { store, signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const stripping = stripFile(input, input, { store });
  expect(await Promise.race([stripping, setTimeout(200, "waiting")])).toBe("waiting");
  vi.setSystemTime(Date.now() + 31_000);
  await stripping;
  expect([await lineIn(input, store), readdirSync(`${store}/tmp`)]).toEqual([7, []]);
});

test("a strip that was taken for dead fails, and keeps its input", async () => {
  const { store } = await revision(5);
  const input = path("stalled/a.spv", shader(7).bytes);
  beforeEachCall("renameSync", () => {
    for (const name of readdirSync(`${store}/tmp`)) if (name.startsWith("adding")) rmSync(`${store}/tmp/${name}`);
  });
  await expect(stripFiles([path("stalled")], path("stalled"), { store })).rejects.toThrow(/took over the store/);
  expect(readFileSync(input)).toEqual(Buffer.from(shader(7).bytes));
});
