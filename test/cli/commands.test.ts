import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/command-table.js";
import { assemble, bigEndian } from "../support/builder.js";
import { CLI, cli, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED, shaderModule } from "../support/modules.js";

const path = scratch();
const graph = graphModule(NAMED);
const shader = inlinedShader();
const model = path("model.vgf", vgf([{ code: graph.bytes }], { names: ["audio", "scores"] }));
const spv = path("shader.spv", shader.bytes);
const { abs } = graph.ids;

test("the README's first command prints what the README shows", () => {
  const [, command, shown] =
    /node dist\/cli\.cjs (.+)\n```\s+```text\n([^`]+)```/.exec(readFileSync("README.md", "utf8")) ?? [];
  expect(cli(command.split(" "))).toMatchObject({ status: 0, stdout: expect.stringContaining(shown) });
});

test("--help lists every command with examples, and --version is the package's", () => {
  const { stdout } = cli(["--help"]);
  for (const name of Object.keys(COMMANDS)) expect(stdout).toContain(`\n  ${name} `);
  expect(cli(["lookup", "--help"]).stdout).toMatch(/--source-root[\s\S]*Examples:/);
  expect(cli(["--version"]).stdout.trim()).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});

test.each([
  [[]],
  [["nope"]],
  [["lookup"]],
  [["lookup", model, "abc"]],
  [["find", model, "x", "--nope"]],
  [["info", path("absent")]],
  [["dump", path("")]],
  [["dump", path("empty", "")]],
  [["strip", model]],
  [["dump", model, "--module", "4"]],
  [["dump", model, "--limit", "ids=3"]],
])("%j exits 2 with one line", (args) =>
  expect(cli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/^spirv-debuginfo: .*\n$/) }),
);

describe("lookup", () => {
  test("takes each form of query, and exits 1 on a miss", () => {
    const offset = graph.offsets.abs;
    const result = cli([
      "lookup",
      model,
      abs,
      `%${abs}`,
      `@${offset}`,
      `@0x${offset.toString(16)}`,
      `word:${offset / 4}`,
      "inst:1",
      9999,
      "--json",
    ]);
    expect([result.status, result.json().map((location) => location?.op ?? null)]).toEqual([
      1,
      [...new Array(5).fill("ABS"), "OpCapability", null],
    ]);
  });

  test("prints inlined frames and the line, from disk if need be", () => {
    path("root/lib/util.glsl", `${"\n".repeat(41)}return x * x;\n`);
    expect(
      cli(["lookup", spv, shader.ids.product, "--source-root", path("root")])
        .stdout.split("\n")
        .slice(1),
    ).toEqual(["  helper at lib/util.glsl:42:3", "   (inlined by) main at main.comp:7", "     42 | return x * x;", ""]);
  });

  test("answers each line of standard input as it comes, and is quiet when its reader leaves", async () => {
    const child = spawn(process.execPath, [CLI, "lookup", model, "--json"]);
    child.stdin.write(`\uFEFF${abs}\r\n`);
    expect(JSON.parse(String(await once(child.stdout, "data"))).layer).toBe("net/front/Abs");
    child.stdout.destroy();
    child.stdin.on("error", () => {}).end(`${abs}\n`.repeat(5000));
    expect([(await child.stderr.toArray()).join(""), child.exitCode ?? (await once(child, "exit"))[0]]).toEqual([
      "",
      0,
    ]);
  });

  test("never mixes modules", () => {
    const two = path(
      "two.vgf",
      vgf([
        { name: "a", code: graph.bytes },
        { name: "b", code: graph.bytes },
      ]),
    );
    expect(cli(["lookup", two, abs])).toMatchObject({ status: 2, stderr: expect.stringContaining("0 (a), 1 (b)") });
    expect(cli(["lookup", two, abs, "--module", "b", "--json"]).json()[0].module).toBe(1);
  });
});

test("find suggests near misses", () =>
  expect(cli(["find", model, "net/front/abs"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did you mean "net/front/Abs"'),
  }));

test.each([
  ["plain.vgf", vgf([{ code: graphModule().bytes }]), "--emit-debug-info"],
  ["plain.pte", pte([vgf([{ code: graphModule().bytes }])]), "dump_debug_info"],
  ["none.vgf", vgf([{}]), "no SPIR-V"],
])("info on %s says what to do", (name, bytes, advice) =>
  expect(cli(["info", path(name, bytes)])).toMatchObject({ status: 0, stdout: expect.stringContaining(advice) }),
);

test("vars lists what is in scope", () =>
  expect(cli(["vars", spv, "--at", shader.ids.last]).stdout).toMatch(
    new RegExp(`foo +Foo +local of main +main.comp:1 +foo.a=%${shader.ids.sum}`),
  ));

test("symbolize leaves the log's own bytes alone", () => {
  const log = Buffer.from(`caf\xe9\r\n%${abs}\r\nend`, "latin1");
  expect(cli(["symbolize", model], log).bytes).toEqual(
    Buffer.concat([log.subarray(0, -3), Buffer.from(`    ↳ %${abs}: layer net/front/Abs\r\nend`)]),
  );
});

test("escapes and newlines in a name never reach the terminal, and survive in JSON", () => {
  const name = "a\x1b[2J\nb\x9b\u202e";
  const { bytes, ids } = graphModule(
    `%g = DebugGraph %graph $${JSON.stringify(name)}\nDebugOperation %g $${JSON.stringify(name)} %abs`,
  );
  const file = path("escapes.spv", bytes);
  const timings = path("escapes.csv", `id,cycles\n${ids.abs},1`);
  for (const args of [
    ["info"],
    ["dump"],
    ["dump", "--json"],
    ["dump", "--format=dot"],
    ["lookup", ids.abs],
    ["find", "a*"],
    ["profile", timings],
    ["profile", timings, "--format=csv"],
  ]) {
    const { stdout } = cli([args[0], file, ...args.slice(1)]);
    expect([stdout.includes("[2J"), /[^\P{Cc}\n]|\u202e|\nb/u.test(stdout)]).toEqual([true, false]);
  }
  expect(cli(["lookup", file, ids.abs, "--json"]).json()[0].names).toEqual([name]);
});

describe("files as people keep them", () => {
  const hexWords = Array.from(
    new Uint32Array(shader.bytes.buffer),
    (word) => `0x${word.toString(16).padStart(8, "0")}`,
  ).join(",\n\t");
  const xxd = `unsigned char a_spv[] = {\n${Array.from(shader.bytes, (byte) => `0x${byte.toString(16)}`).join(", ")}\n};\nunsigned int a_spv_len = ${shader.bytes.length};\n`;
  const clean = cli(["dump", spv, "--json"]).stdout;

  test.each([
    ["gzip", gzipSync(shader.bytes)],
    ["big-endian", bigEndian(shader.bytes)],
    ["glslang -x", `\t// 1116.6.0\n\t${hexWords}\n`],
    ["glslang --vn", `\t// 1116.6.0\r\n\t #pragma once\r\nconst uint32_t a[] = {\r\n\t${hexWords}\r\n};\r\n`],
    ["xxd -i", xxd],
    ["xxd -i through PowerShell", Buffer.from(`\uFEFF${xxd}`, "utf16le")],
    ["dxc -Fh", `#if 0\n; SPIR-V {\n#endif\nconst unsigned char g_main[] = {\n${shader.bytes.join(", ")}\n};\n`],
  ])("%s, by path and on standard input", (_, contents) => {
    expect(cli(["dump", path("kept", contents), "--json"]).stdout).toBe(clean);
    expect(cli(["dump", "-", "--json"], contents).stdout).toBe(clean);
  });

  test.each([
    [xxd.replace(", 0x0,", ", 0xzz,"), /line 2: "0xzz"/],
    [xxd.replace(", 0x0,", ","), /the length is given as/],
    [xxd.slice(0, 500), /cut short/],
    [xxd + xxd, /second array/],
  ])("a damaged array is refused %#", (contents, message) =>
    expect(cli(["dump", path("bad.h", contents)])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) }),
  );

  test("a cut-short file is read with --partial", () => {
    const cut = path("cut.spv", shader.bytes.subarray(0, shader.offsets.last + 2));
    expect(cli(["dump", cut]).status).toBe(2);
    expect(cli(["dump", cut, "--partial", "--json"]).json()).toMatchObject({
      partial: true,
      modules: [{ locations: [{ line: 5 }, { line: 42 }] }],
    });
  });
});

describe("source files stay inside their folder", () => {
  const secret = path("secret.txt", "secret\n");

  test("when written", () => {
    const names = ["../../secret.txt", secret, "C:\\a\\b.h", "link/secret.txt", "filelink", "x", "x/y", "..", "./x"];
    const file = path(
      "names.spv",
      shaderModule("", {
        records: names.map((name, at) => `DebugSource $${JSON.stringify(name)} $"text ${at}"`).join("\n"),
      }).bytes,
    );
    path("a/out/keep", "");
    symlinkSync(path(""), path("a/out/link"));
    symlinkSync(secret, path("a/out/filelink"));
    const written = cli(["sources", file, "--out", path("a/out"), "--force", "--json"])
      .json()
      .slice(2);
    expect(written.map((each) => [each.path.startsWith(path("a/out/")), readFileSync(each.path, "utf8")])).toEqual(
      names.map((_, at) => [true, `text ${at}`]),
    );
    expect([readFileSync(secret, "utf8"), readdirSync(path("a"))]).toEqual(["secret\n", ["out"]]);
  });

  test("when read", () => {
    path("inside/ok.h", "fine\n");
    symlinkSync(secret, path("inside/link.h"));
    const file = path(
      "reads.spv",
      shaderModule("", {
        records: ["../secret.txt", secret, "link.h", "/build/ok.h"]
          .map((name) => `DebugSource $${JSON.stringify(name)}`)
          .join("\n"),
      }).bytes,
    );
    expect(
      cli(["sources", file, "--embed", "--source-root", path("inside"), "-o", file, "--json"]).json().embedded,
    ).toEqual(["/build/ok.h"]);
  });
});

describe("writing", () => {
  test("strip in place keeps the mode, and stripping twice keeps the sidecar", () => {
    const file = path("w/model.pte.gz", gzipSync(pte([vgf([{ code: graph.bytes }])])));
    const { mode } = statSync(file);
    for (const _ of [1, 2]) expect(cli(["strip", file, "-o", file, "--sidecar", path("w/side")]).status).toBe(0);
    expect([gunzipSync(readFileSync(file)).includes("net/"), statSync(file).mode, readdirSync(path("w"))]).toEqual([
      false,
      mode,
      ["model.pte.gz", "side"],
    ]);
    expect(cli(["lookup", file, abs, "--sidecar", path("w/side")]).stdout).toContain("net/front/Abs");
    expect(cli(["lookup", spv, 1, "--sidecar", path("w/side")])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not made from"),
    });
  });

  test("a failure leaves the output as it was", () => {
    const file = path("f/model.vgf", readFileSync(model));
    expect(
      cli(["annotate", file, "--names", path("bad.json", '{"graphs":[{"id":1,"name":""}]}'), "-o", file]).status,
    ).toBe(2);
    expect(cli(["strip", file, "-o", path("f/absent/out"), "--sidecar", path("f/side")]).status).toBe(2);
    expect([readFileSync(file), readdirSync(path("f"))]).toEqual([readFileSync(model), ["model.vgf"]]);
  });

  test("annotate reads what dump --format names writes, and extract gives the module", () => {
    const names = path("names.json", `\uFEFF${cli(["dump", model, "--format", "names"]).stdout}`);
    cli(["strip", model, "-o", path("bare.vgf")]);
    cli(["annotate", path("bare.vgf"), "--names", names, "-o", path("again.vgf")]);
    const [{ path: extracted }] = cli(["extract", path("again.vgf"), "-o", path("modules"), "--json"]).json();
    expect(cli(["diff", model, extracted])).toMatchObject({ status: 0, stdout: expect.stringContaining("no loss") });
    expect(cli(["diff", model, path("bare.vgf")])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("lost layer net/front/Abs"),
    });
  });
});

describe("many files", () => {
  for (let at = 0; at < 12; at++)
    path(`many/${at % 2}/${at}.spv`, at === 5 ? graphModule('DebugTensor %900 $"x"').bytes : shader.bytes);
  path("many/notes.txt", "not a model");

  test("give the same answers on threads as without", () => {
    const [alone, threaded] = [1, 3].map((jobs) => cli(["check", path("many"), "--json", "--jobs", jobs]));
    expect([alone.status, alone.json().files.length, threaded.status, threaded.stdout]).toEqual([
      1,
      12,
      1,
      alone.stdout,
    ]);
  });

  test("take nothing from the file before", () => {
    const cut = shader.bytes.subarray(0, shader.bytes.length - 4);
    for (const [at, bytes] of [shader.bytes, cut, assemble("OpCapability 1").bytes, graph.bytes].entries())
      path(`in-turn/${at}.spv`, bytes);
    expect(cli(["check", path("in-turn"), "--json"]).json().files).toMatchObject([
      { diagnostics: [] },
      { error: { code: "truncated" } },
      { diagnostics: [] },
      { diagnostics: [] },
    ]);
    expect(cli(["strip", path("in-turn"), "-o", path("out-of-turn")]).status).toBe(2);
    expect(readdirSync(path("out-of-turn"))).toEqual(["0.spv", "2.spv", "3.spv"]);
    // It has nothing to lose, and waits to be written while the next is read.
    expect(readFileSync(path("out-of-turn/2.spv"))).toEqual(readFileSync(path("in-turn/2.spv")));
  });

  test("go on past one that is unreadable", () => {
    const result = cli(["info", path("many/notes.txt"), spv, "--json"]);
    expect([result.status, result.json().files]).toMatchObject([
      2,
      [{ error: { code: "wrong-magic" } }, { container: "spv" }],
    ]);
  });

  test("go on past a folder that is unreadable", () => {
    // Permissions do not stop root, but a path that is too long does. Renaming from the inside out makes one.
    const parts = Array.from({ length: 24 }, () => "d");
    const long = "d".repeat(200);
    path(`deep/${parts.join("/")}/lost.spv`, shader.bytes);
    path("deep/z.spv", shader.bytes);
    const at = (depth: number, name: string) => path(["deep", ...parts.slice(0, depth), name].join("/"));
    for (let depth = parts.length - 1; depth >= 0; depth--) renameSync(at(depth, "d"), at(depth, long));
    const result = cli(["check", path("deep"), "--json"]);
    for (const depth of parts.keys()) renameSync(at(depth, long), at(depth, "d"));
    expect([result.status, result.json().files]).toMatchObject([
      2,
      [{ error: { code: "source-failed" } }, { file: path("deep/z.spv"), diagnostics: [] }],
    ]);
  });

  // The graph module names four of its five operators.
  test.each([
    ["80", 0],
    ["0.8", 0],
    ["1%", 0],
    ["1.5", 0],
    ["80.1%", 1],
    ["1.0", 1],
    ["1", 1],
    ["abc", 2],
  ])("coverage --min %s exits %i", (min, status) =>
    expect(cli(["coverage", model, spv, "--min", min]).status).toBe(status),
  );
});
