// Where each kind of NaN and infinity is reported, and what awkward variables print as, from real runs on lavapipe.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { buildDispatcher, PRINTF, runUnderLayers } from "../support/layers.js";
import { programsIn } from "../support/programs.js";
import { mustRun, SHARED, spirvAs } from "../support/tools.js";

const path = scratch();
const { probe, probeJson, compile } = programsIn(path);
const FAULTS = `${SHARED}/faults/probes`;
const MODERN = ["-gVS", "--target-env", "vulkan1.3"];

beforeAll(() => buildDispatcher(path("run-shader"), "examples/run-shader.c"));

const findingsOf = (flags: string[], ...shaders: string[]) => probeJson(flags, ["./run-shader", ...shaders]).findings;
const placesOf = (flags: string[], ...shaders: string[]) =>
  findingsOf(flags, ...shaders).map(({ subject, line }) => `${subject} ${line}`);
/** Its first statement is on line 5. */
const shaderOf = (body: string, isOptimised = false) =>
  compile(
    path(
      "own.comp",
      `#version 460\nlayout(local_size_x = 1) in;\nlayout(binding = 0) coherent buffer B { float v[8]; uint bits[8]; };\nvoid main() {\n${body}\n}`,
    ),
    MODERN,
    isOptimised,
  );

function expectValid(shader: string, ...flags: string[]) {
  const result = cli(["probe", shader, "-o", path("probed.spv"), "--json", ...flags]).json();
  mustRun("spirv-val", ["--target-env", "vulkan1.3", path("probed.spv")]);
  return result;
}

describe.each([false, true])("optimised: %s", (isOptimised) => {
  test.each([
    ["inf-coopmat/gemm.comp", "infinity 12"],
    ["inf-pack-half/gather.comp", "infinity 6"],
    ["inf-subgroup-sum/norm.comp", "infinity 11"],
    ["nan-other-component/particles.comp", "NaN 10"],
    ["nan-uninitialised/volume.comp", "unset value 7"],
    ["nan-silence-misread/k.comp", "NaN operand 6"],
  ])("%s has only %s", (source, place) => {
    const shader = compile(`${FAULTS}/${source}`, MODERN, isOptimised);
    expect(placesOf(["--nan", "--inf"], shader)).toEqual([place]);
    expectValid(shader, "--nan", "--inf");
  });

  test("a NaN from memory is reported once, where it is computed with, with where it was read", () => {
    const body =
      "bits[0] = 0;\nv[0] = 0.0 / 0.0;\nmemoryBarrierBuffer();\nfloat got = v[bits[0]];\nv[1] = got * 2.0;\nv[2] = got + 1.0;";
    const shader = shaderOf(body, isOptimised);
    expect(findingsOf(["--nan"], shader)).toMatchObject([
      { subject: "NaN operand", line: 9, count: 1, origin: "it had read a NaN at own.comp:8" },
    ]);
    expectValid(shader, "--nan");
    const log = runUnderLayers(PRINTF, [path("run-shader"), path("probed.spv")], path(""));
    expect(cli(["symbolize", path("probed.spv")], log).stdout).toContain("it had read a NaN at own.comp:8");
  });

  test("a local that is set on the path that runs, and a NaN that is only copied, are no findings", () => {
    const body =
      "float x;\nif (v[0] == 0.0) x = 1.0;\nif (v[1] == 0.0) v[2] = x * 2.0;\nv[3] = 0.0 / 0.0;\nmemoryBarrierBuffer();\nv[4] = v[3];";
    expect(placesOf(["--nan", "--inf"], shaderOf(body, isOptimised))).toEqual([]);
  });
});

test.each([
  ["float w[4]; w[0] = 1.0;\nv[0] = w[bits[0]] * v[1];\nv[1] = w[bits[0] + 1] * v[1];", ["unset value 7"]],
  ["vec3 p; p.xy = vec2(v[0]);\nv[1] = p.x + p.y;\nv[2] = length(p);", ["unset value 7"]],
  ["vec2 p; p.x = v[0]; p.y = v[1];\nv[2] = length(p);", []],
  ["v[0] = v[1] / v[2];\nv[3] = 0.0 / 0.0; memoryBarrierBuffer();\nv[4] = v[3] * 2.0;", ["NaN 5", "NaN operand 7"]],
])("%j has %j", (body, places) => {
  expect(placesOf(["--nan"], shaderOf(body))).toEqual(places);
  expectValid(shaderOf(body), "--nan");
});

test("Slang's statement after a choice runs in every thread, and what can be printed is", () => {
  const source = `[[vk::binding(0)]] RWStructuredBuffer<float> o;
[shader("compute")][numthreads(8, 1, 1)]
void main(uint3 id: SV_DispatchThreadID) {
    float r = 0;
    if (id.x < 6) r = 1;
    if (id.x == 7) r = 2;
    o[id.x] = r;
}`;
  mustRun("slangc", [path("join.slang", source), "-target", "spirv", "-g2", "-O0", "-o", path("join.spv")]);
  const flags = ["--counts", "--print", "nothing", "--print", "r", "--at", "join.slang:6", "-o", "join"];
  expect(findingsOf(flags, path("join.spv"))).toMatchObject([{ subject: "r", count: 8 }]);
  const { rows } = cli(["profile", path("join"), "--json"]).json();
  expect(rows.filter(({ line }) => line >= 5 && line <= 7).map(({ executions }) => executions)).toEqual([8, 8, 8]);
});

test("of two days' runs, lcov has the text that is under --source-root", () => {
  for (const [day, statement] of ["v[0] = 1.0;", "v[1] = 2.0;\nv[2] = 3.0;"].entries())
    probe(["--counts", "-o", `day-${day}`], ["./run-shader", shaderOf(statement)]);
  const { stdout } = cli(["profile", path("day-0"), path("day-1"), "--format", "lcov", "--source-root", path("")]);
  expect(stdout.match(/^(SF:.*|DA:[56],.*)/gm)).toEqual([`SF:${path("own.comp")}`, "DA:5,1", "DA:6,1"]);
});

test("each element of a matrix product is held to its own row and column", () => {
  const body =
    "v[0] = 0.0 / 0.0; v[1] = 1.0 / 0.0;\nmemoryBarrierBuffer();\nmat2 m = mat2(v[0], v[1], 1, 1);\nvec2 made = m * vec2(v[2], 1);\nv[3] = made.x; v[4] = made.y;";
  expect(placesOf(["--nan"], shaderOf(body))).toEqual(["NaN 8"]);
  expect(placesOf(["--nan"], shaderOf(body.replace("v[1] = 1.0 / 0.0;", "")))).toEqual(["NaN operand 8"]);
});

test("a derivative reports the NaN that it takes from a helper invocation", () => {
  const stages = ["h.frag", "h.vert"].map((name) => compile(`${FAULTS}/nan-silence-misread/${name}`, MODERN));
  expect(placesOf(["--nan"], ...stages)).toEqual(["NaN 6"]);
});

test("a conversion to E4M3 can make a NaN", () => {
  expect(expectValid(compile(`${FAULTS}/fp8-conversion-nan/f8.comp`, MODERN), "--nan").reports).toBeGreaterThan(0);
});

test("a module with a default for fast math stays valid, and one function for two stages is refused", () => {
  const assembled = (name: string, version: string) =>
    path("given.spv", spirvAs(readFileSync(`${FAULTS}/${name}`), version));
  expect(expectValid(assembled("float-controls2-invalid/fc.spvasm", "1.6"), "--nan", "--inf").reports).toBeGreaterThan(
    0,
  );
  const { stderr } = cli([
    "probe",
    assembled("shared-entry-function/se.spvasm", "1.5"),
    "-o",
    path("probed.spv"),
    "--nan",
  ]);
  expect(stderr).toContain("share one function");
});

describe("a print", () => {
  const printed = (shader: string, name: string, at: string) => {
    expectValid(shader, "--print", name, "--at", at);
    return findingsOf(["--print", name, "--at", at], shader).flatMap(({ first }) => first.map(({ text }) => text));
  };

  test("takes a variable as an index, and reads nothing out of range", () => {
    const shader = compile(`${FAULTS}/print-variable-index/lamps.comp`, MODERN);
    expect(printed(shader, "power[i]", "lamps.comp:8")).toEqual([1.5, 2.5, 3.5].map((value) => `power[i] = ${value}`));
    const guarded = shaderOf("for (int i = 7; i < 10; i++)\nif (i < 8) v[i] = 1.0;");
    expect(printed(guarded, "v[i]", "own.comp:6")).toEqual(["v[i] = 0"]);
  });

  test("gives the rows and columns of a matrix that Slang stores by columns", () => {
    const shader = compile(`${FAULTS}/slang-column-major-print/m.comp`, MODERN);
    expect(printed(shader, "b.m[0][1]", "m.comp:8")).toEqual(["b.m[0][1] = 2"]);
    expect(printed(shader, "b.m[1]", "m.comp:8")).toEqual(["b.m[1][0] = 3, b.m[1][1] = 4"]);
  });

  test.each([1, 3])("gives an array the length of %i that it is specialised to", (length) => {
    const source = readFileSync(`${FAULTS}/spec-constant-array-print/sp.comp`, "utf8");
    expectValid(compile(path("sp.comp", source), MODERN), "--print", "w", "--at", "sp.comp:8");
    mustRun("spirv-opt", [
      "--set-spec-const-default-value",
      `0:${length}`,
      path("probed.spv"),
      "-o",
      path("special.spv"),
    ]);
    const log = runUnderLayers(PRINTF, [path("run-shader"), path("special.spv")], path(""));
    expect(log.match(/w\[\d+\] = \S+/g)).toEqual(Array.from({ length }, (_, at) => `w[${at}] = ${at + 1}`));
  });

  test("of 256 scalars takes several reports, which symbolize knows", () => {
    const shader = compile(`${FAULTS}/print-over-255-scalars/big16.comp`, MODERN);
    expect(
      printed(shader, "bones", "big16.comp:7")
        .join()
        .match(/bones\[\d+\] = \(\(\d+/g),
    ).toEqual(Array.from({ length: 16 }, (_, at) => `bones[${at}] = ((${at}`));
    const log = runUnderLayers(
      [...PRINTF, "VK_LAYER_PRINTF_BUFFER_SIZE=100000"],
      [path("run-shader"), path("probed.spv")],
      path(""),
    );
    const { stdout } = cli(["symbolize", path("probed.spv")], log);
    expect([log.includes("bones[15] = ((15"), stdout.includes("not given"), stdout.includes("big16.comp:7")]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

test.each([false, true])(
  "overloads are counted apart, and each function has a line in lcov; optimised: %s",
  (isOptimised) => {
    probe(
      ["--counts", "-o", "overloads"],
      ["./run-shader", compile(`${FAULTS}/lcov-overloads-merged/c.comp`, MODERN, isOptimised)],
    );
    const { stdout } = cli(["profile", path("overloads"), "--format", "lcov"]);
    expect(stdout.match(/^FNDA:\d+,f\b.*/gm)).toEqual(["FNDA:0,f:4", "FNDA:4,f:6"]);
    for (const [, line] of stdout.matchAll(/^FN:(\d+)/gm)) expect(stdout).toContain(`\nDA:${line},`);
  },
);

test("symbolize says when no report arrived, and why", () => {
  buildDispatcher(path("program"), "test/toolchains/program.c");
  cli(["probe", compile("examples/sources/shade.comp", ["-g"]), "-o", path("old.spv"), "--nan"]);
  const log = runUnderLayers(
    [...PRINTF, "VK_LAYER_REPORT_FLAGS=error,warn"],
    [path("program"), path("old.spv"), "vulkan-1.0"],
    path(""),
  );
  expect(cli(["symbolize", path("old.spv")], log).stderr).toContain(
    "no report arrived: the log says that debug printf was turned off",
  );
  expect(cli(["symbolize", path("old.spv")], "all done\n").stderr).toContain("no report arrived: either");
  expect(cli(["symbolize", "examples/shade.spv"], "all done\n").stderr).toBe("");
});
