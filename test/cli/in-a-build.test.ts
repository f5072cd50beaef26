// Findings that CI can parse, budgets, and folders.

import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import { cli, scratch } from "../support/command.js";
import { convolutions, graphModule, inlinedShader, line, NAMED, shaderModule } from "../support/modules.js";

const path = scratch();
const shader = inlinedShader();
const graph = graphModule(NAMED);
const sums = (...lines: number[]) =>
  shaderModule(lines.map((at) => `${at ? line(at) : "DebugNoLine"}\nOpFAdd %float %one %one`).join("\n")).bytes;

describe("check", () => {
  const broken = shaderModule(
    Array.from({ length: 16 }, (_, at) => `${line(3 + (at >> 1))}\nDebugValue %foo %${900 + at} %expr`).join("\n"),
  ).bytes;
  for (const name of ["a", "b", "c"]) path(`broken/${name}.spv`, broken);

  test("starts a finding with its source line, and groups repeats", () => {
    const { status, stdout } = cli(["check", path("broken")]);
    expect(stdout.match(/^\S+:\d+: error/gm)).toEqual([3, 4, 5, 6, 7].map((at) => `main.comp:${at}: error`));
    expect(stdout).toMatch(/and 5 more times\) \[undefined-id\]\n {2}and 3 more like these/);
    expect([status, stdout.match(/16 errors/g).length]).toEqual([1, 3]);
    expect(cli(["check", path("broken"), "--all"]).stdout.match(/: error: /g)).toHaveLength(48);
  });

  test("starts one that has no line with its file", () => {
    const file = path("tensor.spv", graphModule('DebugTensor %900 $"x"').bytes);
    expect(cli(["check", file]).stdout.startsWith(`${file}: error: `)).toBe(true);
  });

  test("writes SARIF", () => {
    const result = cli(["check", path("broken"), "--format", "sarif"]);
    const { version, runs } = result.json();
    expect([result.status, version, runs[0].tool.driver.rules]).toEqual([1, "2.1.0", [{ id: "undefined-id" }]]);
    expect(runs[0].results).toMatchObject(
      [3, 4, 5, 6, 7, 8, 9, 10].map((startLine) => ({
        level: "error",
        occurrenceCount: 6,
        locations: [{ physicalLocation: { artifactLocation: { uri: "main.comp" }, region: { startLine } } }],
      })),
    );
  });
});

test("SARIF gives a path from the current folder", () => {
  const file = `${process.cwd()}/a/../inc/u.glsl`;
  const { bytes } = shaderModule(`${line(3, "%far")}\nDebugValue %foo %900 %expr`, {
    records: `%far = DebugSource $${JSON.stringify(file)}`,
  });
  const [result] = cli(["check", path("far.spv", bytes), "--format", "sarif"]).json().runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("inc/u.glsl");
});

describe("diff", () => {
  path("before/x/a.spv", sums(4, 5));
  path("after/x/a.spv", sums(4, 0));
  for (const side of ["before", "after"]) path(`${side}/b.spv`, graph.bytes);

  test("pairs two folders' files by path, and gives a loss its line", () => {
    const words = ["diff", path("before"), path("after")];
    expect(cli(words)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^main.comp:5: error: lost line/) });
    expect(cli([...words, "--json"]).json().files).toMatchObject([
      { lost: [] },
      { lost: [{ file: "main.comp", line: 5 }] },
    ]);
    expect(cli([...words, "--format", "sarif"]).json().runs[0].results).toMatchObject([{ ruleId: "lost-line" }]);
  });

  test("does not pass a folder that lacks a file", () => {
    path("fewer/b.spv", graph.bytes);
    expect(cli(["diff", path("before"), path("fewer")])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("a.spv"),
    });
  });

  test("says that two unrelated models have nothing in common", () => {
    const result = cli(["diff", path("before/b.spv"), path("other.spv", convolutions().bytes), "--json"]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing in common") });
    expect(result.json()).toMatchObject({ lost: [], unchecked: [0], unrelated: [0] });
  });

  test("and says so of a stripped one, which would otherwise pass", () => {
    const other = path("other.stripped.spv", strip(convolutions().bytes).bytes);
    expect(cli(["diff", path("before/b.spv"), other, "--json"]).json().unrelated).toEqual([0]);
  });

  test("puts what it could not compare in its SARIF", () => {
    const [{ invocations }] = cli(["diff", path("before"), path("fewer"), "--format", "sarif"]).json().runs;
    expect(invocations).toMatchObject([
      {
        executionSuccessful: false,
        toolExecutionNotifications: [{ message: { text: expect.stringContaining("a.spv") } }],
      },
    ]);
  });

  test("still reports a pass that renames every layer of the same code", () => {
    const renamed = path("renamed.spv", graphModule(NAMED.replace(/net\/[^"]*/g, "generated")).bytes);
    expect(cli(["diff", path("before/b.spv"), renamed]).status).toBe(1);
  });
});

describe("a folder", () => {
  const files = { "one.spv": shader.bytes, "sub/two.spv": sums(5, 6) };
  for (const [name, bytes] of Object.entries(files)) path(`both/${name}`, bytes);
  const total = shader.bytes.length + sums(5, 6).length;

  test("is searched by find", () => {
    const lines = ({ locations }) => locations.map((each) => each.line);
    expect(
      cli(["find", path("both"), "util.glsl:42", "--json"])
        .json()
        .files.map(lines),
    ).toEqual([[42], []]);
    expect(cli(["find", path("both"), "main.comp:6"]).stdout).toMatch(/ in .*two.spv\n/);
    expect(cli(["find", path("both"), "nothing"]).status).toBe(1);
  });

  test("has a size for each file, or for each group in all of them", () => {
    const rows = (...flags: string[]) =>
      Object.fromEntries(
        cli(["size", path("both"), "--json", ...flags])
          .json()
          .rows.map((row) => [row.name, row.bytes]),
      );
    expect(rows()).toEqual({ "one.spv": shader.bytes.length, "sub/two.spv": sums(5, 6).length });
    expect(rows("--by", "op").OpFAdd).toBe(3 * 20);
  });

  test.each([
    [`bytes=${total}`, 0],
    [`bytes=${total - 1}`, 1],
    ["bytes=1MiB,instructions=1", 1],
    ["macs=5", 2],
    ["speed=5", 2],
  ])("with --max %s exits with %i", (budget, status) =>
    expect(cli(["size", path("both"), "--max", budget]).status).toBe(status),
  );
});

test.each([
  ["ms=2.5", 0],
  ["ms=2.4", 1],
  ["cycles=100", 2],
])("profile --max %s exits with %i", (budget, status) => {
  const timings = path("times.csv", `id,time_us\n${graph.ids.abs},2000\n${graph.ids.add},500\n`);
  expect(cli(["profile", path("graph.spv", graph.bytes), timings, "--max", budget]).status).toBe(status);
});

test("lookup and vars --at take a line", () => {
  const file = path("shader.spv", shader.bytes);
  expect(cli(["lookup", file, "util.glsl:42", "main.comp:29", "--json"]).json()).toMatchObject([
    { id: shader.ids.product },
    null,
  ]);
  expect(cli(["lookup", file, "--json"], "util.glsl:42\n").json().id).toBe(shader.ids.product);
  expect(cli(["vars", file, "--at", "main.comp:8"])).toEqual({
    ...cli(["vars", file, "--at", shader.ids.last]),
    json: expect.anything(),
  });
});

test("coverage can ask for one share", () => {
  const file = path("no values.spv", sums(4, 5));
  expect(["90", "instructions=90"].map((min) => cli(["coverage", file, "--min", min]).status)).toEqual([1, 0]);
});

test("--help has every command, under its job", () => {
  const commands = /: (.*); or --help/.exec(cli([]).stderr)[1].replace(/.*: /, "").split(", ");
  expect(
    cli(["--help"])
      .stdout.match(/(?<=^ {2})\w+(?= {2})/gm)
      .sort(),
  ).toEqual(commands.sort());
});
