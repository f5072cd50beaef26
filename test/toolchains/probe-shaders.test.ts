// Probed shaders, run on lavapipe under the validation layers. What they should show is worked out from their sources.
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { npy } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { buildDispatcher, LAYERS, PRINTF, runUnderLayers } from "../support/layers.js";
import { runFolder, SOURCES } from "../support/toolchains.js";
import { mustRun, spirvOpt } from "../support/tools.js";

const path = scratch();
const SHADE = resolve("examples/sources/shade.comp");
const ROOMY = [...PRINTF, "VK_LAYER_PRINTF_BUFFER_SIZE=100000"];

beforeAll(() => buildDispatcher(path("run-shader"), "examples/run-shader.c"));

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

/** `second` is a number of workgroups, or the vertex shader. The scenario runner would crash now and then in the layer's printf. */
function run(shader: string, settings: string[], second = "1") {
  for (const name of ["buffer-0.bin", "buffer-1.bin"]) rmSync(path(name), { force: true });
  const log = runUnderLayers(settings, [path("run-shader"), shader, second], path(""));
  const counts = path(`${basename(shader)}.counts`, readFileSync(path("buffer-1.bin")));
  return {
    log,
    counts,
    floats: [...new Float32Array(Uint8Array.from(readFileSync(path("buffer-0.bin"))).buffer, 0, 16)],
  };
}

/** Runs a shader with some probes, and holds its results to the original's. */
function probed(shader: string, flags: string[], vertex?: string) {
  const output = `${shader}.probed.spv`;
  const { counts: buffer, error } = cli(["probe", shader, "-o", output, "--json", ...flags]).json();
  expect(error).toBeUndefined();
  mustRun("spirv-val", ["--target-env", "vulkan1.3", output]);
  const [original, { log, counts, floats }] = [
    run(shader, LAYERS, vertex),
    run(output, buffer ? LAYERS : ROOMY, vertex),
  ];
  expect([floats, floats.some(Boolean) || floats.includes(Number.NaN)]).toEqual([original.floats, true]);
  // The layers' own spirv-val is older than our spirv-opt, and complains of what that writes.
  const complaints = log.match(/VUID-[\w-]+|PRINTF-FORMATTING/g) ?? [];
  expect(complaints.filter((each) => !original.log.includes(each))).toEqual([]);
  const reports = cli(["symbolize", output, "--json"], log)
    .stdout.split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter(({ count }) => count)
    .map(({ text, locations: [location] }) => ({
      ...location,
      said: text.replace(/.* invocation /, "").replaceAll("-nan", "nan"),
    }));
  const executions = (by = "line") =>
    Object.fromEntries(
      cli(["profile", output, counts, "--json", "--by", by])
        .json()
        .rows.map((row) => [by === "line" ? row.line : row.name, row.executions]),
    );
  return { counts, output, reports, said: reports.map(({ said }) => said).sort(), executions };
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
    const again = path("again.bin", readFileSync(counts));
    const coverage = path(
      "coverage.info",
      cli(["profile", output, counts, again, "--format", "lcov", "--source-root", dirname(source)]).stdout,
    );
    expect(readFileSync(coverage, "utf8")).toContain(`DA:${line("total +=")},48\n`);
    expect(mustRun("genhtml", [coverage, "-o", path("html")]).log).toMatch(/functions\.+: 100.0% \(2 of 2/);
  });
});

describe.each([false, true])("a fragment shader, optimised: %s", (isOptimised) => {
  const source = `${SOURCES}/pixels.frag`;
  const drawn = (...flags: string[]) =>
    probed(compile(source, isOptimised), flags, compile(`${SOURCES}/pixels.vert`, false));

  test("the pixel under the light normalises a vector of zeros", () =>
    expect(drawn("--nan").reports).toMatchObject([
      { line: lineOf(source, "normalize"), said: "1,2,0: NaN: (nan, nan) = Normalize (0, 0)" },
    ]));

  test("a struct and its member are printed in each call", () => {
    const at = ["--at", `pixels.frag:${lineOf(source, "return light")}`, "--invocation", "3,1"];
    // spirv-opt keeps no record of the member that the second call shares with the first.
    expect(drawn("--print", "light", ...at).said).toEqual([
      "3,1,0: light.place = (1, 2), light.power = 3.5",
      `3,1,0: light.place = (9, 2), light.power = ${isOptimised ? "?" : 3.5}`,
    ]);
    expect(drawn("--print", "light.place.x", ...at).said).toEqual([1, 9].map((x) => `3,1,0: light.place.x = ${x}`));
  });

  test("the row that is discarded is not counted after the call that discards it", () => {
    const { executions } = drawn("--counts");
    const texts = ["floor(", "pixel.y > 2.5", "discard", "Light light =", "normalize", "= sum"];
    expect(texts.map((text) => executions()[lineOf(source, text)])).toEqual([16, 16, 4, 12, 24, 12]);
    expect(executions("function")).toMatchObject({ main: 16, lit: 24, clip: 16 });
  });
});

describe("where the debug info leaves doubt", () => {
  const [glsl, slang] = ["comp", "slang"].map((kind) => `${SOURCES}/doubts.${kind}`);
  const flags = (source: string, name: string, text: string) =>
    `--print ${name} --at ${basename(source)}:${lineOf(source, text)} --invocation 2`.split(" ");
  const printed = (shader: string, ...rest: [string, string, string]) =>
    probed(shader, flags(...rest)).said.map((text) => text.split(" = ")[1]);
  const told = (shader: string, ...rest: [string, string, string]) =>
    cli(["probe", shader, "-o", path("told.spv"), ...flags(...rest)]).stderr;
  function withOnlyNames() {
    mustRun("glslang", ["--quiet", "-V", "-g", "doubts.comp", "-o", path("named.spv")], undefined, SOURCES);
    return path("named.spv");
  }

  test("of two variables with one name, the line's own is printed, or neither", () => {
    expect(printed(withOnlyNames(), glsl, "x", "thread + 4")).toEqual(["200"]);
    expect(printed(compile(slang, false), slang, "x", "id.x + 4")).toEqual(["200"]);
    expect(printed(compile(slang, false), slang, "x", "id.x + 8")).toEqual(["2.5"]);
    expect(told(compile(slang, false), slang, "x", "uint left")).toContain("several variables are called x");
  });

  test("a variable is not read before it is set", () => {
    expect(printed(withOnlyNames(), glsl, "late", "float late")).toEqual(["42.5"]);
    expect(told(withOnlyNames(), glsl, "late", "float chosen")).toContain("is not set yet");
  });

  test("a loop's header prints before each test, and an unrolled loop warns", () => {
    for (const shader of [withOnlyNames(), compile(glsl, false), compile(glsl, true)])
      expect(printed(shader, glsl, "pass", "for (")).toEqual(["0", "1", "2"]);
    expect(printed(compile(slang, false), slang, "left", "while (")).toEqual(["0", "1", "2"]);
    for (const isOptimised of [false, true])
      expect(told(compile(slang, isOptimised), slang, "sum", "sum +=")).toContain("unrolled loop");
  });

  test("the side of a choice that was not taken did not run", () => {
    for (const shader of [withOnlyNames(), compile(glsl, false)]) {
      const byLine = probed(shader, ["--counts"]).executions();
      const texts = ["float chosen", "? sqrt", ": never", "if (", "never(chosen)", "= 5.0", "float late"];
      expect(texts.map((text) => byLine[lineOf(glsl, text)])).toEqual([4, 4, 0, 4, 0, 0, 4]);
    }
  });

  test("the counts of two versions of a source are not added up", () => {
    const runs = ["", "// moved\n"].flatMap((added, at) => {
      path("day.comp", readFileSync(glsl, "utf8").replace("\n", `\n${added}`));
      mustRun("glslang", ["--quiet", "-V", "-gV", "day.comp", "-o", `day${at}.spv`], undefined, path(""));
      const { output, counts } = probed(path(`day${at}.spv`), ["--counts"]);
      return [output, counts];
    });
    expect(cli(["profile", ...runs]).stderr).toContain("not variants of one source");
  });

  test("a source is not overwritten, and a second place is not dropped", () => {
    const [shader, source] = [compile(glsl, false), path("mine.comp", "void main() {}")];
    expect(cli(["probe", shader, "--nan", "-o", source]).status).toBe(2);
    expect(readFileSync(source, "utf8")).toBe("void main() {}");
    const twice = [...flags(glsl, "x", "float late"), ...flags(glsl, "late", "late +=")];
    expect(cli(["probe", shader, "-o", path("twice.spv"), ...twice]).stderr).toContain("--at can be given only once");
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
  const { log } = run(compile(`${SOURCES}/pixels.frag`, false), ROOMY, vertex);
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
    ["count = -5000000000", "halves = (nan, 0.5)", "isSmall = 1", "wide = ~nan [fff80000 00000000]", "zero = 0"].map(
      (text) => `0,0,0: ${text}`,
    ),
  );
});

test("a counter carries into its high word, in the scenario runner's .npy", () => {
  const { output } = probed(compile(SHADE, true), ["--counts", "--function", "falloff"]);
  const src = path("full.npy", npy("|i1", [16], new Int8Array(Uint32Array.of(0, 0, 2 ** 32 - 4, 0).buffer)));
  const buffers = [
    { uid: "results", size: 64 },
    { uid: "counts", size: 16, src, dst: "counts.npy" },
  ];
  const bindings = buffers.map(({ uid }, id) => ({ set: 0, id, resource_ref: uid }));
  const scenario = {
    commands: [{ dispatch_compute: { shader_ref: "shader", rangeND: [1, 1, 1], bindings } }],
    resources: [
      { shader: { uid: "shader", src: output, type: "SPIR-V", entry: "main" } },
      ...buffers.map((buffer) => ({ buffer: { ...buffer, shader_access: "readwrite" } })),
    ],
  };
  runFolder(dirname(path("carry/scenario.json", JSON.stringify(scenario))));
  expect(cli(["profile", output, path("carry/counts.npy"), "--json"]).json().rows).toContainEqual(
    expect.objectContaining({ line: lineOf(SHADE, "distance / radius"), executions: 2 ** 32 - 4 + 24 }),
  );
});

test("many reports become one note, which says that the layer's buffer overflowed", () => {
  const { output } = probed(compile(SHADE, true), ["--inf"]);
  const notesWith = (size: number) =>
    cli(["symbolize", output], run(output, [...PRINTF, `VK_LAYER_PRINTF_BUFFER_SIZE=${size}`], "250").log).stdout;
  // A quarter of the threads have no radius. All of those but thread 0 divide a distance by it, for three lamps.
  expect(notesWith(1e6)).toContain(
    `↳ 1,497 reports of infinity: falloff at shade.comp:${lineOf(SHADE, "distance / radius")}`,
  );
  expect(notesWith(4000)).toMatch(/↳ at least \d+ reports of infinity.*buffer overflowed/s);
});
