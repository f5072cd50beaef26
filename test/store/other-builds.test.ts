// A question is never answered from a build that it is not about.
import { cpSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import { addToStore, openStoreAt, removeBuild, repairStore } from "../../src/node/index.js";
import { cli, cliAsync, scratch } from "../support/command.js";
import { jobsIn } from "../support/jobs.js";
import { serveFolder } from "../support/logs.js";
import { filesIn, lineIn, sha256, shader } from "../support/stores.js";

const path = scratch();
const { job, upload, revision } = jobsIn(path);
const { ids } = shader(5);
const REFUSAL = { status: 2, stderr: expect.stringMatching(/--build.*store repair/) };

function withOtherGenerator(bytes: Uint8Array) {
  const copy = Buffer.from(bytes);
  copy[8] ^= 1;
  return copy;
}

describe("a server whose indexes may lack an upload", () => {
  test("refuses a module with no debug id, until the build is named or the store repaired", async () => {
    const builds = await Promise.all([5, 6].map((at) => revision(at, { id: false })));
    const bucket = upload(...builds);
    const { address } = await serveFolder(bucket);
    const hash = sha256(readFileSync(builds[0].out()));
    for (const file of [builds[0].out(), hash, hash.slice(0, 8)]) {
      const words = ["lookup", file, ids.sum, "--store", address];
      expect(await cliAsync(words)).toMatchObject({ ...REFUSAL, stdout: "" });
      expect((await cliAsync([...words, "--build", "r5"])).stdout).toContain("main.comp:5");
    }
    await repairStore(bucket);
    await expect(lineIn(builds[0].out(), address)).rejects.toMatchObject({ code: "ambiguous-key" });
    expect(await lineIn(builds[0].out("same.spv"), address)).toBe(20);
  });

  test("refuses again once a repaired store has been added to, or uploaded over", async () => {
    const first = await revision(5, { id: false });
    const [added, uploaded] = [upload(first), upload(first)];
    for (const bucket of [added, uploaded]) await repairStore(bucket);
    await revision(6, { id: false, store: added });
    cpSync((await revision(6, { id: false })).store, uploaded, { recursive: true });
    for (const bucket of [added, uploaded])
      await expect(lineIn(first.out(), (await serveFolder(bucket)).address)).rejects.toMatchObject({
        code: "incomplete-index",
      });
  });

  test("refuses an alias and a build identifier, which another build may claim too", async () => {
    const { store, out } = await job({ "a.spv": shader(5, 0, "feedc0de12345678").bytes });
    await addToStore(store, [out()], { aliases: ["abcdef0123456789"] });
    const { address } = await serveFolder(store);
    for (const key of ["abcdef0123456789", "feedc0de12345678"])
      await expect(lineIn(key, address)).rejects.toMatchObject({ code: "incomplete-index" });
    await repairStore(store);
    for (const key of ["abcdef0123456789", "feedc0de12345678"]) expect(await lineIn(key, address)).toBe(5);
  });

  test("refuses to search the whole store for a log, and says what its list covers", async () => {
    const bucket = upload(await revision(5), await revision(6));
    const { address } = await serveFolder(bucket);
    const log = `a.spv: %${ids.sum} = OpFAdd %${ids.float} %${ids.one} %${ids.one}\n`;
    expect(await cliAsync(["symbolize", "--store", address], log)).toMatchObject({ ...REFUSAL, stdout: log });
    expect((await cliAsync(["store", "list", address])).stderr).toContain("covers build r6");
    await repairStore(bucket);
    expect(await cliAsync(["symbolize", "--store", address], log)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/r6\): main at main.comp:6[\s\S]*r5\): main at main.comp:5/),
      stderr: "",
    });
  });

  test.each([true, false])("finds the modules of both jobs that shared a build's name (ids: %s)", async (id) => {
    const first = await job({ "a.spv": shader(5).bytes }, { build: "x", id });
    const bucket = upload(first, await job({ "b.spv": shader(6, 1).bytes }, { build: "x", id }));
    const { address } = await serveFolder(bucket);
    expect(await lineIn(first.out(), address, "x")).toBe(5);
    await expect(lineIn(first.out(), address, "y")).rejects.toThrow(/no build called "y"/);
  });
});

describe("a module that a later build found stripped already", () => {
  test.each([false, true])(
    "has its lines by its debug id, also once the first build is gone (merged: %s)",
    async (isMerged) => {
      const first = await revision(5);
      const shipped = readFileSync(first.out());
      for (const bytes of [shipped, withOtherGenerator(shipped)]) {
        const store = upload(first);
        const later = await job({ "a.spv": bytes }, { build: "later", ...(!isMerged && { store }) });
        const bucket = upload({ store }, later);
        expect(await lineIn(later.out(), bucket, "later")).toBe(5);
        await removeBuild(bucket, "r5");
        expect([await lineIn(later.out(), bucket), await lineIn(later.out(), bucket, "later")]).toEqual([5, 5]);
        await removeBuild(bucket, "later");
        expect(await openStoreAt(bucket).list()).toEqual([]);
      }
    },
  );

  test("has none in that build if it has no debug id, and the first build's are not deleted", async () => {
    const { store } = await revision(5, { id: false });
    const later = await job({ "a.spv": strip(shader(6).bytes, { id: false }).bytes }, { id: false, build: "B", store });
    const expectNoLine = () =>
      expect(cli(["lookup", later.out(), ids.sum, "--store", store, "--build", "B"])).toMatchObject({
        stdout: expect.not.stringContaining("main.comp"),
        stderr: expect.stringContaining("stripped and with no debug id"),
      });
    expectNoLine();
    await removeBuild(store, "r5");
    expectNoLine();
    expect(cli(["lookup", later.out(), ids.sum, "--store", store])).toMatchObject({
      stdout: expect.stringContaining("main.comp:5"),
      stderr: expect.stringMatching(/another build's: give --build/),
    });
    await repairStore(store);
    expectNoLine();
    await removeBuild(store, "B");
    expect(filesIn(store)).toEqual(["index.json", "store.json"]);
  });
});
