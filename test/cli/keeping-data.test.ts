// No command may lose a file, or the only copy of some debug info, without being told to.

import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs, { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import { stripFile } from "../../src/node/index.js";
import { ModuleBuilder } from "../support/builder.js";
import { CLI, cli, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED, shaderModule, torchName } from "../support/modules.js";
import { smallShader } from "../write/hard-to-strip.js";

const path = scratch();
const graph = graphModule(NAMED);
const renamed = graphModule(NAMED.replace("net/front/Abs", "renamed"));
const shader = inlinedShader();
const two = vgf([{ code: graph.bytes }, { code: shader.bytes }]);
const posix = test.skipIf(process.platform === "win32");

const stripTo = (input: string, output: string, sidecar: string, ...flags: (string | number)[]) =>
  cli(["strip", input, "-o", output, "--sidecar", sidecar, ...flags]);
const found = (file: string, sidecar: string, id = graph.ids.abs, module = 0) =>
  cli(["lookup", file, id, "--module", module, "--sidecar", sidecar, "--json"]).json()[0];
const refused = { status: 2, stderr: expect.stringContaining("--force") };

describe("a sidecar", () => {
  test.each([
    ["vgf", two],
    ["pte", pte([two])],
  ])("is added to, as the modules of a %s are stripped one by one", (name, bytes) => {
    const [file, side] = [path(`each/t.${name}`, bytes), path(`each/${name}-side`)];
    for (const module of [0, 1, 0]) expect(stripTo(file, file, side, "--module", module).status).toBe(0);
    expect(readFileSync(file).includes("net/")).toBe(false);
    expect([found(file, side).layer, found(file, side, shader.ids.product, 1).line]).toEqual(["net/front/Abs", 42]);
  });

  test("is added to along a chain of files, and the chain can be built again", () => {
    const [first, second, side] = ["first", "second", "side"].map((name) => path(`chain/${name}`));
    for (const [code, layer] of [
      [graph.bytes, "net/front/Abs"],
      [renamed.bytes, "renamed"],
    ] as const) {
      const input = path("chain/input", vgf([{ code }, { code: shader.bytes }]));
      expect(stripTo(input, first, side, "--module", 0).status).toBe(0);
      expect(stripTo(first, second, side, "--module", 1).status).toBe(0);
      expect([found(second, side).layer, found(second, side, shader.ids.product, 1).line]).toEqual([layer, 42]);
    }
  });

  test("keeps what it held for a module from which more is now removed", () => {
    const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest();
    const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
    // OpName %2 "n" is still in the module; OpString %1 "a.c" and an OpLine are in the sidecar.
    const module = words(0x07230203, 0x10000, 0, 3, 0, (3 << 16) | 5, 2, 0x6e, (2 << 16) | 19, 2);
    const runs = words(5, 3, (3 << 16) | 7, 1, 0x632e61, 8, 4, (4 << 16) | 8, 1, 42, 7);
    const body = Buffer.concat([Buffer.from("SPVDEBUG"), words(1, 1, 0, 2), sha256(module), runs]);
    const [file, side] = [path("more/t", module), path("more/s", Buffer.concat([body, sha256(body)]))];
    expect(stripTo(file, file, side, "--no-id", "--json").json().removedBytes).toBe(12);
    expect(found(file, side, 2)).toMatchObject({ file: "a.c", line: 42, offset: 20 });
    expect(cli(["disasm", file, "--sidecar", side, "--raw-id"]).stdout).toContain('OpName %2 "n"');
  });

  test.each([
    ["other code", shader.bytes],
    ["the same code under other names", renamed.bytes],
    ["no debug info", strip(shader.bytes).bytes],
  ])("of one file is not replaced for a file with %s, unless by force", (name, other) => {
    const [a, b, side] = [path(`${name}/a`, graph.bytes), path(`${name}/b`, other), path(`${name}/side`)];
    stripTo(a, a, side);
    expect(stripTo(b, b, side)).toMatchObject(refused);
    expect([found(a, side).layer, readFileSync(b).equals(other)]).toEqual(["net/front/Abs", true]);
    expect(stripTo(b, b, side, "--force").status).toBe(0);
  });

  test.each(["in", "out"])("is replaced by a rebuild to the same paths, with %s as the output", (name) => {
    const [input, output, side] = ["in", name, "symbols/side"].map((each) => path(`rebuild-${name}/${each}`));
    path(`rebuild-${name}/symbols/side`, "");
    for (const bytes of [graphModule(NAMED.replace("net/back", "old")).bytes, graph.bytes, renamed.bytes]) {
      fs.rmSync(output, { force: true });
      fs.writeFileSync(input, bytes);
      expect(stripTo(input, output, side).status).toBe(0);
    }
    expect(found(output, side).layer).toBe("renamed");
  });

  const compiled = (file: string, text: string) =>
    smallShader({
      sources: `OpSource 2 450 $"${file}" ${JSON.stringify(text)}\nOpSource 2 450 $"common.glsl" "shared"`,
    }).bytes;
  const TEXT = "#version 450\na\nb\nc\nd\ne\nf\ng";
  test.each([
    ["an edit", "/ci/1/post/main.comp", "all new", 0],
    ["a small edit in another build folder", "/ci/2/post/main.comp", TEXT.replace("d", "x"), 0],
    ["another shader that includes the same", "/ci/1/post/blur.comp", TEXT, 2],
    ["another shader of the same name", "/ci/1/sky/main.comp", "#version 450\nx\ny\nz", 2],
  ])("at the same two paths is replaced only for the same source: %s", (name, file, text, status) => {
    const [output, side] = [path(`${name}/out`), path(`${name}/side`)];
    stripTo(path(`${name}/in`, compiled("/ci/1/post/main.comp", TEXT)), output, side);
    const before = readFileSync(side);
    expect(stripTo(path(`${name}/in`, compiled(file, text)), output, side).status).toBe(status);
    expect(readFileSync(side).equals(before)).toBe(status === 2);
  });

  test("is not replaced by another model of the same Python file", () => {
    const model = (...layers: string[]) => {
      const names = layers.map((layer, at) =>
        JSON.stringify(torchName(at, "node", layer, [["/net.py", 5, "forward"]])),
      );
      const records = ["abs", "add"].map((id, at) => `DebugOperation %g $${names[at]} %${id}`);
      return path("models/in", graphModule(`%g = DebugGraph %graph $"g"\n${records.join("\n")}`).bytes);
    };
    const statusOf = (...layers: string[]) => stripTo(model(...layers), path("models/out"), path("models/side")).status;
    expect([statusOf("stem", "head"), statusOf("stem", "tail"), statusOf("encoder", "decoder")]).toEqual([0, 0, 2]);
  });

  test("says so when it gets nothing, because the module was stripped already", () => {
    const once = path("twice/once", strip(shader.bytes).bytes);
    expect(stripTo(once, path("twice/out"), path("twice/side")).stderr).toContain("stripped already");
  });

  test("of one module leaves the others stripped, and unstrip says so", () => {
    const file = path("some/t.vgf", two);
    for (const module of [0, 1]) stripTo(file, file, path(`some/side-${module}`), "--module", module);
    expect(cli(["unstrip", file, "--sidecar", path("some/side-1"), "-o", path("some/back.vgf")]).stderr).toMatch(
      /module 0.*still be stripped/,
    );
  });

  test("that names no file is the output's if it fits it, or is named after it", () => {
    const old = strip(graph.bytes);
    const input = path("old/in.spv", renamed.bytes);
    expect(stripTo(input, path("old/out.spv", old.bytes), path("old/fits", old.sidecar)).status).toBe(0);
    expect(stripTo(input, path("old/b.spv"), path("old/b.spvdebug", old.sidecar)).status).toBe(0);
    expect(stripTo(input, path("old/c.spv"), path("old/other", old.sidecar))).toMatchObject(refused);
  });

  test("replaces no other kind of file, and no output replaces it", () => {
    const input = path("kinds/in", graph.bytes);
    expect(stripTo(input, path("kinds/out"), path("kinds/notes", "my notes"))).toMatchObject(refused);
    expect(cli(["strip", input, "-o", path("kinds/side", strip(shader.bytes).sidecar)])).toMatchObject(refused);
    expect([readFileSync(path("kinds/notes"), "utf8"), existsSync(path("kinds/out"))]).toEqual(["my notes", false]);
  });

  test("is not needed", () => {
    const input = path("plain/in", graph.bytes);
    for (const output of [path("plain/out"), path("plain/out"), input])
      expect(cli(["strip", input, "-o", output])).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("no output replaces an input or another output", () => {
  const bare = strip(graph.bytes);
  const files = {
    "d/model": bare.bytes,
    "d/side": bare.sidecar,
    "d/timings": `id,cycles\n${graph.ids.abs},1`,
    "d/names": '{"graphs":[]}',
    "d/0-module.spv": graph.bytes,
    "d/main.comp": shader.bytes,
    "d/lib/util.glsl": "text of a line;\n".repeat(50),
  };
  for (const [name, contents] of Object.entries(files)) path(name, contents);
  symlinkSync(path("d"), path("e"), "junction");

  test.each([
    "strip d/model -o d/x --sidecar e/x",
    "strip d/model -o d/x --sidecar e/model --force",
    "view d/model -o e/model",
    "view d/model --sidecar d/side -o e/side",
    "view d/model --timings d/timings -o e/timings",
    "annotate d/model --names d/names -o e/names",
    "extract d/0-module.spv -o e/",
    "sources d/main.comp --out e/ --force",
    "sources d/main.comp --embed --source-root d/ -o e/lib/util.glsl",
  ])("%s", (command) => {
    const result = cli(command.split(" ").map((word) => (word.includes("/") ? path(word) : word)));
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("would replace") });
    for (const [name, contents] of Object.entries(files))
      expect(readFileSync(path(name))).toEqual(Buffer.from(contents));
    expect(existsSync(path("d/x"))).toBe(false);
  });
});

test("extract replaces a file that differs only by force", () => {
  const words = ["extract", path("parts/model.vgf", two), "-o", path("parts/out")];
  const [{ path: first }] = cli([...words, "--json"]).json();
  expect(cli(words).status).toBe(0);
  fs.writeFileSync(first, "edited");
  expect([cli(words), readFileSync(first, "utf8")]).toMatchObject([refused, "edited"]);
  expect([cli([...words, "--force"]).status, readFileSync(first)]).toEqual([0, Buffer.from(graph.bytes)]);
});

posix("text past the limit is refused before it is read", { tags: "stress" }, () => {
  const [file, huge] = [path("limit/model", graph.bytes), path("limit/timings.csv", "")];
  fs.truncateSync(huge, 2 ** 40);
  for (const words of [
    ["profile", file, huge],
    ["annotate", file, "--names", huge, "-o", path("limit/out")],
    ["profile", file, "/dev/zero"],
  ])
    expect(cli([...words, "--json"]).json().error.code).toBe("limit-exceeded");
});

describe("sources --out", () => {
  test("replaces a file that differs only by force, and writes nothing else until then", () => {
    const file = path("src.spv", shaderModule("", { records: 'DebugSource $"b.h" $"embedded"' }).bytes);
    const edited = path("src/b.h", "edited");
    expect(cli(["sources", file, "--out", path("src")])).toMatchObject(refused);
    expect([readFileSync(edited, "utf8"), readdirSync(path("src"))]).toEqual(["edited", ["b.h"]]);
    for (const flags of [["--force"], []])
      expect(cli(["sources", file, "--out", path("src"), ...flags]).status).toBe(0);
    expect(readFileSync(edited, "utf8")).toBe("embedded");
  });

  test("writes the bytes that were embedded", () => {
    const text = Buffer.from("// caf\xe9\n", "latin1");
    const builder = new ModuleBuilder();
    builder.op("OpSource", 2, 450, builder.def("OpString", 0, "menu.comp"), text);
    cli(["sources", path("menu.spv", builder.build()), "--out", path("menu")]);
    expect(readFileSync(path("menu/menu.comp"))).toEqual(text);
  });
});

posix.each(["-", "/dev/stdout", "/dev/fd/1"])("-o %s gives the file alone, to a pipe or a file", (output) => {
  const args = ["strip", path("stdout/in", graph.bytes), "-o", output];
  const expected = graphModule().bytes.length;
  expect(cli(args).bytes.length).toBe(expected);
  const descriptor = fs.openSync(path("stdout/file", "head"), "a");
  spawnSync(process.execPath, [CLI, ...args], { stdio: ["ignore", descriptor, "ignore"] });
  fs.closeSync(descriptor);
  expect(statSync(path("stdout/file")).size).toBe(4 + expected);
  expect(cli([...args, "--sidecar", "/dev/stdout"]).status).toBe(2);
});

describe("who may read", () => {
  posix("what is made from a private file is private", () => {
    const file = path("private/in", shader.bytes);
    fs.chmodSync(file, 0o600);
    fs.chmodSync(path("private/old-side", ""), 0o644);
    cli(["sources", file, "--out", path("private")]);
    cli(["extract", file, "-o", path("private")]);
    cli(["view", file, "-o", path("private/page")]);
    stripTo(file, path("private/out"), path("private/old-side"));
    stripTo(file, file, path("private/side"));
    expect(readdirSync(path("private")).map((name) => statSync(path(`private/${name}`)).mode & 0o777)).toEqual(
      new Array(7).fill(0o600),
    );
  });

  test.skipIf(process.getuid?.() !== 0)("a file that is written in place keeps its owner", () => {
    const file = path("owned/in", graph.bytes);
    fs.chownSync(file, 1234, 5678);
    fs.chmodSync(file, 0o640);
    stripTo(file, file, path("owned/side"));
    for (const each of [file, path("owned/side")])
      expect(statSync(each)).toMatchObject({ uid: 1234, gid: 5678, mode: 0o100640 });
  });
});

describe("while a large file is being copied", () => {
  const WEIGHTS = 2 ** 33;
  /** The weights are a hole, which takes no room. */
  function largeModel(folder: string): string {
    const head = vgf([{ code: graph.bytes }], { weightBytes: WEIGHTS });
    const file = path(`${folder}/model`, head);
    fs.truncateSync(file, head.length + WEIGHTS);
    return file;
  }
  async function untilCopying(folder: string): Promise<void> {
    while (!readdirSync(path(folder)).some((name) => name.startsWith(".out"))) await delay(1);
  }

  posix.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
    "%s ends the command, and leaves nothing behind",
    async (signal) => {
      const args = ["strip", largeModel(signal), "-o", path(`${signal}/out`), "--sidecar", path(`${signal}/side`)];
      const child = spawn(process.execPath, [CLI, ...args]);
      await untilCopying(signal);
      child.kill(signal);
      expect([await once(child, "exit"), readdirSync(path(signal))]).toEqual([[null, signal], ["model"]]);
    },
  );

  posix.each(["out", "out.gz"])("an abort of %s rejects with its reason, and leaves nothing behind", async (name) => {
    const controller = new AbortController();
    const reason = new Error("enough");
    const listeners = process.listenerCount("SIGINT");
    const done = stripFile(largeModel(name), path(`${name}/${name}`), { signal: controller.signal });
    await untilCopying(name);
    controller.abort(reason);
    await expect(done).rejects.toBe(reason);
    expect([readdirSync(path(name)), process.listenerCount("SIGINT")]).toEqual([["model"], listeners]);
  });
});

posix("a huge file that is given as a sidecar is refused by its first bytes", () => {
  const [file, huge] = [path("huge/model", graph.bytes), path("huge/weights", "not one")];
  fs.truncateSync(huge, 3 * 2 ** 30);
  for (const command of [["dump"], ["view", "-o", path("huge/page")], ["unstrip", "-o", path("huge/full")]])
    expect(cli([...command, file, "--sidecar", huge]).stderr).toContain('does not start with "SPVDEBUG"');
  expect(stripTo(file, path("huge/out"), huge)).toMatchObject(refused);
});

describe("the only copy of some debug info", () => {
  test("is not replaced by stripping a file that has none", () => {
    const [file, side] = [path("none/t", shader.bytes), path("none/s")];
    expect(stripTo(file, file, side).status).toBe(0);
    const kept = readFileSync(side);
    expect(stripTo(path("none/t", strip(graph.bytes).bytes), file, side)).toMatchObject(refused);
    expect(readFileSync(side)).toEqual(kept);
  });

  test("is not replaced by another file that also goes to standard output", () => {
    const [first, second, side] = [path("piped/a", shader.bytes), path("piped/b", graph.bytes), path("piped/s")];
    for (const _ of [1, 2]) expect(stripTo(first, "-", side).status).toBe(0);
    expect(stripTo(second, "-", side)).toMatchObject(refused);
  });

  test("is no command's output", () => {
    const { sidecar } = strip(graph.bytes);
    const [file, side] = [path("output/t", graph.bytes), path("output/s", sidecar)];
    const names = path("output/names.json", '{"graphs": []}');
    for (const words of [
      ["view", file],
      ["annotate", file, "--names", names],
      ["sources", file, "--embed", "--source-root", "."],
    ])
      expect(cli([...words, "-o", side])).toMatchObject({ status: 2, stderr: expect.stringContaining("is a sidecar") });
    expect(new Uint8Array(readFileSync(side))).toEqual(sidecar);
  });

  posix("goes where a link points, though nothing is there yet", () => {
    const [file, link, stored] = [path("dangling/t", graph.bytes), path("dangling/link"), path("dangling/stored")];
    symlinkSync("stored", link);
    expect(stripTo(file, stored, link).status).toBe(2);
    expect(stripTo(file, file, link).status).toBe(0);
    expect(found(file, stored).layer).toBe("net/front/Abs");
  });
});

test("a record that a sidecar put back does not take the access of the instruction after it", () => {
  const { bytes, ids } = shaderModule(
    "%slot = OpVariable %ptr 7\n%scope = DebugScope %dMain\n%x = OpLoad %float %slot",
  );
  const [file, side] = [path("access/t", bytes), path("access/s")];
  stripTo(file, file, side);
  expect([found(file, side, ids.scope).access, found(file, side, ids.x).access.kind]).toEqual([null, "read"]);
});
