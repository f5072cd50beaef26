// Probed shaders, run on lavapipe under the validation layers. What they should show is worked out from their sources.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { npy } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { PRINTF } from "../support/layers.js";
import { runShader, SOURCES } from "../support/toolchains.js";
import { mustRun, spirvOpt } from "../support/tools.js";

const path = scratch();
const SHADE = resolve("examples/sources/shade.comp");
const ROOMY = [...PRINTF, "VK_LAYER_PRINTF_BUFFER_SIZE=100000"];

function compile(source: string, isOptimised: boolean, ...flags: string[]) {
  const [name, output] = [basename(source), path(`${basename(source)}${isOptimised ? ".O" : ""}${flags.join("")}.spv`)];
  const isSlang = name.endsWith(".slang");
  const words = isSlang ? ["-target", "spirv", "-g2", isOptimised ? "-O2" : "-O0"] : ["--quiet", "-V", "-gVS"];
  mustRun(isSlang ? "slangc" : "glslang", [name, ...words, ...flags, "-o", output], undefined, dirname(source));
  return isOptimised && !isSlang ? path(basename(output), spirvOpt(readFileSync(output), "-O")) : output;
}

const lineOf = (source: string, text: string) =>
  readFileSync(source, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

/** Runs a shader with some probes, and holds its results to the original's. */
function probed(shader: string, flags: string[], options = {}) {
  const output = `${shader}.probed.spv`;
  const { counts } = cli(["probe", shader, "-o", output, "--json", ...flags]).json();
  mustRun("spirv-val", ["--target-env", "vulkan1.3", output]);
  const run = runShader(output, 64, {
    counts: counts ? { size: counts.bytes } : undefined,
    settings: counts ? [] : ROOMY,
    ...options,
  });
  const floats = ({ buffer }: typeof run) => [...new Float32Array(buffer.buffer)];
  const original = runShader(shader, 64, { vertex: options.vertex });
  expect(floats(run)).toEqual(floats(original));
  // The layers complain of the runner itself, and of what a newer spirv-opt writes.
  const complaints = run.log.match(/VUID-[\w-]+|PRINTF-FORMATTING/g) ?? [];
  expect(complaints.filter((each) => !original.log.includes(each))).toEqual([]);
  const reports = cli(["symbolize", output, "--json"], run.log)
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ count }) => count)
    .map(({ text, locations: [location] }) => ({
      ...location,
      said: text.replace(/.* invocation /, "").replaceAll("-nan", "nan"),
    }));
  const executions = (by = "line") =>
    Object.fromEntries(
      cli(["profile", output, run.counts, "--json", "--by", by])
        .json()
        .rows.map((row) => [by === "line" ? row.line : row.name, row.executions]),
    );
  return { ...run, output, reports, said: reports.map(({ said }) => said).sort(), executions };
}

describe.each(
  [SHADE, `${SOURCES}/shade.slang`].flatMap((source) =>
    [false, true].map((isOptimised) => ({ source, name: basename(source), isOptimised })),
  ),
)("$name, optimised: $isOptimised", ({ source, name, isOptimised }) => {
  const shader = () => compile(source, isOptimised);
  const line = (text: string) => lineOf(source, text);

  test("the NaN starts at the division in thread 0, and the infinity there in thread 4", () => {
    const { reports, said } = probed(shader(), ["--nan", "--inf"]);
    expect(said).toEqual([
      ...new Array(3).fill("0,0,0: NaN: nan = OpFDiv 0, 0"),
      ...[12, 4, 8].map((distance) => `4,0,0: infinity: inf = OpFDiv ${distance}, 0`),
    ]);
    for (const report of reports) {
      expect(report).toMatchObject({ op: "OpFDiv", function: "falloff", line: line("distance / radius") });
      if (isOptimised) expect(report.callers).toMatchObject([{ function: "main", line: line("total +=") }]);
    }
  });

  test("a variable is printed before its line runs, in one thread", () => {
    const at = (text: string) => ["--at", `${name}:${line(text)}`, "--invocation", "2"];
    const { said, reports } = probed(shader(), ["--print", "total", "--print", "lamp", ...at("total +=")]);
    expect(said).toEqual(
      ["lamp = 1", "lamp = 2", "lamp = 3", "total = -1", "total = 0", "total = 0"].map((text) => `2,0,0: ${text}`),
    );
    expect(reports.map((report) => report.line)).toEqual(new Array(6).fill(line("total +=")));
    expect(probed(shader(), ["--print", "radius", ...at("float radius =")]).said).toEqual(["2,0,0: radius = 2"]);
  });

  test("each line has its count, and genhtml takes the coverage", () => {
    const { executions, output, counts } = probed(shader(), ["--counts"]);
    const wanted = {
      "float radius =": 8,
      "for (": 32,
      "total +=": 24,
      "distance / radius": 24,
      "thread > 100": 8,
      "= total": 8,
    };
    const byLine = executions();
    expect(Object.keys(wanted).map((text) => byLine[line(text)])).toEqual(Object.values(wanted));
    // The optimiser turns one shader's branch into a selection, which leaves that line with no code.
    expect(byLine[line("thread > 100") + 1]).toBe(isOptimised && source === SHADE ? undefined : 0);
    expect(executions("function")).toEqual({ main: 8, falloff: 24 });
    const coverage = path(
      "coverage.info",
      cli(["profile", output, counts, counts, "--format", "lcov", "--source-root", dirname(source)]).stdout,
    );
    expect(readFileSync(coverage, "utf8")).toContain(`DA:${line("total +=")},48\n`);
    expect(mustRun("genhtml", [coverage, "-o", path("html")]).log).toMatch(/functions\.+: 100.0% \(2 of 2/);
  });
});

describe.each([false, true])("a fragment shader, optimised: %s", (isOptimised) => {
  const source = `${SOURCES}/pixels.frag`;
  const run = (...flags: string[]) =>
    probed(compile(source, isOptimised), flags, { vertex: compile(`${SOURCES}/pixels.vert`, false) });

  test("the pixel under the light normalises a vector of zeros", () =>
    expect(run("--nan").reports).toMatchObject([
      { line: lineOf(source, "normalize"), said: "1,2,0: NaN: (nan, nan) = Normalize (0, 0)" },
    ]));

  test("a struct and its member are printed in each call", () => {
    const at = ["--at", `pixels.frag:${lineOf(source, "return light")}`, "--invocation", "3,1"];
    expect(run("--print", "light", ...at).said).toEqual(
      [1, 9].map((x) => `3,1,0: light.place = (${x}, 2), light.power = 3.5`),
    );
    expect(run("--print", "light.place.x", ...at).said).toEqual([1, 9].map((x) => `3,1,0: light.place.x = ${x}`));
  });

  test("the row that is discarded is not counted after the call that discards it", () => {
    const { executions } = run("--counts");
    const texts = ["floor(", "pixel.y > 2.5", "discard", "Light light =", "normalize", "= sum"];
    expect(texts.map((text) => executions()[lineOf(source, text)])).toEqual([16, 16, 4, 12, 24, 12]);
    expect(executions("function")).toMatchObject({ main: 16, lit: 24, clip: 16 });
  });
});

test("a vertex shader reports its vertex", () => {
  const vertex = path("vertex.spv");
  cli([
    "probe",
    compile(`${SOURCES}/pixels.vert`, false),
    "-o",
    vertex,
    "--print",
    "corner",
    "--at",
    "pixels.vert:5",
    "--invocation",
    "2",
  ]);
  const { log } = runShader(compile(`${SOURCES}/pixels.frag`, false), 64, { vertex, settings: ROOMY });
  expect(log.match(/invocation \d.*/g)).toEqual(["invocation 2,0,0: corner = (0, 1)"]);
});

test("every width of float is tested, in scalars, vectors and matrices", () => {
  const source = `${SOURCES}/widths.comp`;
  const { reports } = probed(compile(source, false), ["--nan", "--inf"]);
  expect(reports.map(({ line, said }) => [line, /NaN|infinity/.exec(said)?.[0]])).toEqual([
    [lineOf(source, "f16vec2 halves"), "NaN"],
    [lineOf(source, "double wide"), "NaN"],
    [lineOf(source, "float16_t large"), "infinity"],
    [lineOf(source, "mat2 big"), "infinity"],
    [lineOf(source, "mat2 spoilt"), "NaN"],
  ]);
  const prints = ["halves", "wide", "count", "isSmall", "zero"].flatMap((name) => ["--print", name]);
  expect(
    probed(compile(source, false), [...prints, "--at", `widths.comp:${lineOf(source, "results[0] =")}`]).said,
  ).toEqual(
    ["count = -5000000000", "halves = (nan, 0.5)", "isSmall = 1", "wide = nan", "zero = 0"].map(
      (text) => `0,0,0: ${text}`,
    ),
  );
});

test("a counter carries into its high word", () => {
  const { output } = probed(compile(SHADE, true), ["--counts", "--function", "falloff"]);
  const nearlyFull = npy("|i1", [16], new Int8Array(Uint32Array.of(0, 0, 2 ** 32 - 4, 0).buffer));
  const { counts } = runShader(output, 64, { counts: { size: 16, src: path("full.npy", nearlyFull) } });
  expect(cli(["profile", output, counts, "--json"]).json().rows).toContainEqual(
    expect.objectContaining({ line: lineOf(SHADE, "distance / radius"), executions: 2 ** 32 - 4 + 24 }),
  );
});

test("many reports become one note, which says that the layer's buffer overflowed", () => {
  const { output } = probed(compile(SHADE, true), ["--inf"]);
  const notesWith = (size: number) =>
    cli(
      ["symbolize", output],
      runShader(output, 8000, { groups: 250, settings: [...PRINTF, `VK_LAYER_PRINTF_BUFFER_SIZE=${size}`] }).log,
    ).stdout;
  // A quarter of the threads have no radius. All of those but thread 0 divide a distance by it, for three lamps.
  expect(notesWith(1e6)).toContain(
    `↳ 1,497 reports of infinity: falloff at shade.comp:${lineOf(SHADE, "distance / radius")}`,
  );
  expect(notesWith(4000)).toMatch(/↳ at least \d+ reports of infinity.*buffer overflowed/s);
});
