// Many builds in one store: merged by copying, searched alone, and removed.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import {
  addToStore,
  decodeFile,
  openStoreAt,
  removeBuild,
  repairStore,
  stripFile,
  stripFiles,
} from "../../src/node/index.js";
import { assemble } from "../support/builder.js";
import { cli, cliAsync, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { jobsIn } from "../support/jobs.js";
import { placesIn, serveFolder } from "../support/logs.js";
import { graphModule, line, NAMED, shaderModule, torchName } from "../support/modules.js";
import { scaled, seeded } from "../support/random.js";
import { bytesIn, filesIn, lineIn, sha256, shader } from "../support/stores.js";

const path = scratch();
const { ids } = shader(5);

const { job, upload, revision } = jobsIn(path);

describe("stores that are copied into one folder", () => {
  test("give each revision its own lines, from the folder and from a server, by file and by any key", async () => {
    const revisions = await Promise.all([5, 6, 7].map((at) => revision(at)));
    const bucket = upload(...revisions);
    for (const store of [bucket, (await serveFolder(bucket)).address]) {
      for (const [at, { out }] of revisions.entries()) {
        const { hashes, debugId } = cli(["info", out(), "--json"]).json().modules[0];
        for (const key of [out(), debugId, ...Object.values<string>(hashes)])
          expect(await lineIn(key, store)).toBe(5 + at);
      }
      const log = `%${ids.sum} = OpFAdd %${ids.float} %${ids.one} %${ids.one}\nin a.spv\n`.replace("\n", " ");
      const { stdout } = await cliAsync(["symbolize", "--store", store, "--build", "r6", "--json"], `a.spv: ${log}`);
      expect(placesIn(stdout)).toEqual(["main.comp:6"]);
    }
  });

  test("differ in no file but their index", async () => {
    const [a, b] = await Promise.all([
      revision(5),
      job({ "other name.spv": shader(20, 1).bytes, "a.spv": shader(5).bytes }),
    ]);
    const common = filesIn(a.store).filter((name) => existsSync(join(b.store, name)));
    expect(common.length).toBeGreaterThan(10);
    expect(
      common.filter((name) => !readFileSync(join(a.store, name)).equals(readFileSync(join(b.store, name)))),
    ).toEqual(["index.json"]);
  });

  test("keep the entries of two jobs that chose one name, and a server has them all after a repair", async () => {
    const parts = [
      job({ "a.spv": shader(5).bytes }, { build: "x" }),
      job({ "b.spv": shader(6, 1).bytes }, { build: "x" }),
    ];
    const bucket = upload(...(await Promise.all(parts)));
    const namesIn = async (store: string) =>
      (await openStoreAt(store).ofBuild("x").list()).flatMap(({ names }) => names);
    expect(await namesIn(bucket)).toEqual(["a.spv", "b.spv"]);
    await repairStore(bucket);
    expect(await namesIn((await serveFolder(bucket)).address)).toEqual(["a.spv", "b.spv"]);
  });
});

describe("modules with no debug id", () => {
  test("that several builds fit are answered only where those agree, and otherwise the builds are named", async () => {
    const moved = (second: number) =>
      shaderModule(`${line(3)}\n%first = OpFAdd %float %one %one\n${line(second)}\n%second = OpFMul %float %one %one`);
    const { first, second } = moved(5).ids;
    const builds = await Promise.all(
      [5, 6].map((at) => job({ "a.spv": moved(at).bytes }, { build: `r${at}`, id: false })),
    );
    const [file, store] = [builds[0].out(), upload(...builds)];
    expect(readFileSync(file)).toEqual(readFileSync(builds[1].out()));
    expect(cli(["lookup", file, first, "--store", store])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("main.comp:3"),
    });
    for (const words of [
      ["lookup", file, second],
      ["dump", file],
      ["unstrip", file, "-o", "-"],
    ])
      expect(cli([...words, "--store", store])).toMatchObject({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(/--build.*build r5|--build.*build r6/),
      });
    expect(cli(["lookup", file, second, "--store", store, "--build", "r6"]).stdout).toContain("main.comp:6");
    const { stdout } = cli(["symbolize", file, "--store", store], `%${first}\n\n%${second}\n`);
    expect(stdout).toMatch(/main.comp:3[\s\S]*fits 2 shaders[\s\S]*build r5\): main at main.comp:5/);
  });

  test("agree when they were built in other folders, or exported again", async () => {
    const exported = (event: number, folder: string) =>
      graphModule(
        `%g = DebugGraph %graph $"net"\nDebugOperation %g $${JSON.stringify(torchName(event, "abs", "block.0", [[`${folder}/net.py`, 9, "forward"]]))} %abs`,
      );
    const builds = await Promise.all(
      [exported(1, "/a"), exported(2, "/b")].map(({ bytes }) => job({ "a.spv": bytes }, { id: false })),
    );
    const [module] = (await decodeFile(builds[0].out(), { store: upload(...builds) })).modules;
    expect(module.lookup(exported(1, "").ids.abs)).toMatchObject({ layer: "block.0", line: 9 });
  });

  test("are paired with their twins, however many differ only in a constant", async () => {
    for (let at = 1; at <= 25; at++) {
      const { bytes } = shaderModule(`${line(at)}\n%sum = OpFAdd %float %one %own`, {
        records: `%own = OpConstant %float ${1000 + at}`,
      });
      path(`permutations/full/${at}.spv`, bytes);
      path(`permutations/shipped/${at}.spv`, strip(bytes, { id: false }).bytes);
    }
    expect(await addToStore(path("permutations-store"), [path("permutations")])).toHaveLength(25);
    for (let at = 1; at <= 25; at++)
      expect(await lineIn(path(`permutations/shipped/${at}.spv`), path("permutations-store"))).toBe(at);
  });
});

test("a model whose blocks repeat gives each its own layers", async () => {
  const blocks = [0, 1, 2].map((at) => graphModule(NAMED.replace("net/front/Abs", `layers.${at}`)));
  const { store, out } = await job({ "model.pte": pte(blocks.map(({ bytes }) => vgf([{ code: bytes }]))) });
  const { modules } = await decodeFile(out("model.pte"), { store });
  expect(modules.map((module) => module.lookup(blocks[0].ids.abs)?.layer)).toEqual([
    "layers.0",
    "layers.1",
    "layers.2",
  ]);
});

describe("shared text", () => {
  const random = seeded(1);
  const include = Array.from({ length: 3000 }, () => `float v${random(1e9)} = ${random(1e9)};`).join("\n");
  /** As glslang writes SPIR-V 1.0, with each variant's flags ahead of its text. */
  const variant = (number: number) =>
    assemble(`
      OpCapability 1
      OpMemoryModel 0 1
      STRINGS
      OpSource 2 450 $"main.comp" ${JSON.stringify(`// OpModuleProcessed define-macro N=${number}\n#line 1\n${"void main() {}\n".repeat(99)}`)}
      OpSource 2 450 $"shared.glsl" ${JSON.stringify(include)}
      %float = OpTypeFloat 32
      OpConstant %float ${number}`).bytes;
  const variants = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`${at}.spv`, variant(at)]));

  test("is kept once, the store is at most 15% of its inputs, and the modules come back whole", async () => {
    const { store, out } = await job(variants);
    const holding = (text: string) =>
      filesIn(store).filter(
        (name) => /^(objects|texts)/.test(name) && gunzipSync(readFileSync(join(store, name))).includes(text),
      );
    expect([holding(include.slice(0, 99)).length, holding("void main").length]).toEqual([1, 1]);
    expect(bytesIn(store)).toBeLessThan(0.15 * 30 * variant(0).length);
    expect(cli(["unstrip", out("7.spv"), "--store", store, "-o", "-"]).bytes).toEqual(Buffer.from(variant(7)));
  });

  test("and everything else is shared by a build in which nothing changed", async () => {
    const { store } = await job(variants, { build: "monday" });
    const before = filesIn(store);
    await job(variants, { build: "tuesday", store });
    expect(filesIn(store).filter((name) => !before.includes(name) && !name.startsWith("builds/"))).toEqual([]);
  });
});

describe("removing a build", () => {
  test.each([true, false])("leaves the store that the others alone would have made (ids: %s)", async (id) => {
    const [old, current] = [await revision(5, { id }), await revision(6, { id })];
    const bucket = upload(current, old);
    await addToStore(bucket, [(await openStoreAt(old.store).list())[0].id], { aliases: ["abcdef0123456789"] });
    expect(cli(["store", "remove", bucket, "--build", "r5", "--json"]).json()).toEqual({
      build: "r5",
      removed: 1,
      kept: 1,
    });
    const contents = (store: string) => filesIn(store).map((name) => [name, sha256(readFileSync(join(store, name)))]);
    expect(contents(bucket)).toEqual(contents(current.store));
  });

  test("is refused for a name that the store lacks, or while another build cannot be read", async () => {
    const bucket = upload(await revision(5), await revision(6));
    for (const words of [
      ["store", "remove", bucket],
      ["symbolize", "--store", bucket],
    ])
      expect(cli([...words, "--build", "r7"], "")).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("builds r5, r6"),
      });
    for (const name of filesIn(bucket).filter((each) => each.startsWith("pages")))
      writeFileSync(join(bucket, name), "");
    const before = filesIn(bucket);
    await expect(removeBuild(bucket, "r5")).rejects.toMatchObject({ code: "bad-store" });
    expect(filesIn(bucket)).toEqual(before);
  });

  test("is still refused after a repair that could not bring another build's page back", async () => {
    const [old, fresh] = [await revision(5), await revision(6)];
    const bucket = upload(old, fresh);
    for (const name of filesIn(old.store).filter((each) => each.startsWith("pages"))) rmSync(join(bucket, name));
    expect((await repairStore(bucket)).errors).toMatchObject([{ message: expect.stringContaining("of build r5") }]);
    await expect(removeBuild(bucket, "r6")).rejects.toMatchObject({ code: "bad-store" });
    await removeBuild(bucket, "r5");
    expect(await lineIn(fresh.out("same.spv"), bucket)).toBe(20);
  });

  test("works whatever its name holds", async () => {
    const { store, out } = await revision(5, { build: "../release/1.0 é" });
    expect(await lineIn(out(), store, "../release/1.0 é")).toBe(5);
    await removeBuild(store, "../release/1.0 é");
    expect(filesIn(store)).toEqual(["index.json", "store.json"]);
  });
});

test("stripping in place lists a build in a few pages, and a repair joins those of a job for each file", async () => {
  for (let size = 0; size < scaled(20); size++) path(`in-place/${size}.spv`, shader(5, size).bytes);
  cpSync(path("in-place"), path("one-by-one"), { recursive: true });
  const pagesIn = (store: string) => filesIn(path(store)).filter((name) => name.startsWith("pages"));
  await stripFiles([path("in-place")], path("in-place"), { store: path("together") });
  expect(pagesIn("together").length).toBeLessThan(8);
  for (const name of filesIn(path("one-by-one")))
    await stripFile(path(`one-by-one/${name}`), path(`one-by-one/${name}`), { store: path("apart") });
  await repairStore(path("apart"));
  expect(pagesIn("apart")).toEqual(pagesIn("together"));
});

// Written by the first release that had stores, from examples/ripple.spv. Never rebuild it.
describe("a store of version 1", () => {
  const FIXTURE = "test/fixtures/store-1";
  const ORIGINAL = "df6ff1c34bb708ef4ab046bcf1d78548365e6f1f249986a5e02f297939329c63";
  const [{ id, hashes, names }] = JSON.parse(readFileSync(`${FIXTURE}/catalog/0`, "utf8").split("\n")[0]);
  async function expectWhole(store: string) {
    for (const key of [id, hashes.sha256, hashes.blake3.slice(0, 8), hashes.fossilize]) {
      const output = path("version-1.spv");
      expect((await cliAsync(["unstrip", key, "--store", store, "-o", output])).status).toBe(0);
      expect(sha256(readFileSync(output))).toBe(ORIGINAL);
    }
    const { stdout } = await cliAsync(["symbolize", "--store", store, "--json"], "%144 = OpFSub %44 %140 %143\n");
    expect(placesIn(stdout)).toEqual(["waves.glsl:11"]);
  }

  test("opens, from its folder and from a server", async () => {
    for (const store of [FIXTURE, (await serveFolder(FIXTURE)).address]) await expectWhole(store);
  });

  test("can be added to, or have a newer store copied over it, and no file of its own changes", async () => {
    const [added, merged] = [upload({ store: FIXTURE }), upload({ store: FIXTURE }, await revision(5))];
    const { out } = await revision(5, { store: added });
    for (const name of filesIn(FIXTURE))
      expect(readFileSync(join(added, name))).toEqual(readFileSync(join(FIXTURE, name)));
    for (const store of [added, merged]) {
      await expectWhole(store);
      expect([await lineIn(out(), store), (await openStoreAt(store).list()).length]).toEqual([5, 3]);
    }
  });

  test.each([
    ["as it is", [], 0, names],
    ["with no catalog", ["catalog"], 1, names],
    ["with only its object, as after a merge", ["catalog", "keys"], 1, []],
  ])("is brought up to date by a repair, %s", async (_, lost, relisted, kept) => {
    const store = upload({ store: FIXTURE });
    for (const folder of lost) rmSync(join(store, folder), { recursive: true });
    expect(await repairStore(store)).toEqual({ entries: 1, relisted, errors: [] });
    await expectWhole(store);
    expect(await openStoreAt(store).list()).toMatchObject([{ id, names: kept }]);
    expect(filesIn(store).filter((name) => name !== "store.json" && existsSync(join(FIXTURE, name)))).toEqual([]);
  });
});
