// Unmodified programs under `probe`, on lavapipe and the validation layer. What they should show is worked out from their sources.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, cli, scratch } from "../support/command.js";
import { buildDispatcher } from "../support/layers.js";
import { complaintsIn, lineIn, programsIn } from "../support/programs.js";
import { LAVAPIPE, TOOLCHAINS } from "../support/toolchains.js";
import { mustRun } from "../support/tools.js";

const path = scratch();
const { env, run, probe, probeJson, compile } = programsIn(path);
const SHADE = resolve("examples/sources/shade.comp");
const shadeLine = (text: string) => lineIn(readFileSync(SHADE, "utf8"), text);
const countsIn = (...folders: string[]) =>
  Object.fromEntries(
    cli(["profile", ...folders.map((each) => path(each)), "--json"])
      .json()
      .rows.map(({ name, executions }) => [name, executions]),
  );

beforeAll(() => {
  buildDispatcher(path("program"), "test/toolchains/program.c");
  buildDispatcher(path("run-shader"), "examples/run-shader.c");
});

/** Eight threads run three passes each, and thread 0 divides 0 by 0 in every one. */
function expectShade(summary: { findings: unknown[] }, folder: string, runs: number) {
  const line = shadeLine("distance / radius");
  expect(summary.findings).toMatchObject([{ subject: "NaN", file: "shade.comp", line, count: 3 * runs }]);
  expect(countsIn(folder)).toMatchObject({
    [`shade.comp:${line}`]: 24 * runs,
    [`shade.comp:${shadeLine("for (")}`]: 32 * runs,
    [`shade.comp:${shadeLine("float total")}`]: 8 * runs,
  });
}

test.each([
  [["vulkan-1.0"], 1],
  [[], 1],
  [["inline"], 1],
  [["object"], 1],
  [["two-devices"], 4],
  [["two-devices", "vulkan-1.0"], 4],
])("a program that is %j keeps its output, and gives the NaN's line and the counts", (words, runs) => {
  const command = ["./program", compile(SHADE, [words.includes("vulkan-1.0") ? "-g" : "-gVS"]), ...words];
  const [original, probed] = [run(command), probeJson(["--nan", "--counts", "-o", "run"], command)];
  expect([original.status, complaintsIn(original)]).toEqual([0, []]);
  expect([probed.exit, probed.stdout, complaintsIn(probed)]).toEqual([1, original.stdout, []]);
  expect(probed).toMatchObject({ unprobed: [], loops: [], shaders: [{ hasRun: true }] });
  expectShade(probed, "run", runs);
  // Each run replaces the last.
  expect(readdirSync(path("run"))).toHaveLength(3);
});

describe("a vertex and a fragment shader", () => {
  const VERTEX = `#version 460
layout(location = 0) out float cover;
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    cover = corner.x;
    gl_Position = vec4(corner, 0.0, 1.0);
}`;
  const FRAGMENT = `#version 460
layout(location = 0) in float cover;
layout(binding = 0) buffer B { float v[]; };
void main() {
    float root = sqrt(cover);
    v[int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x)] = root;
}`;
  const stages = () => [compile(path("root.frag", FRAGMENT)), compile(path("root.vert", VERTEX))];
  const COUNTS = { "root.frag:5": 16, "root.vert:4": 3 };

  test("of a program: the left half of 4 by 4 pixels takes the root of a negative number", () => {
    const command = ["./run-shader", ...stages()];
    const original = [run(command).stdout, readFileSync(path("buffer-0.bin"))];
    const probed = probeJson(["--nan", "--counts", "-o", "drawn"], command);
    expect([probed.stdout, readFileSync(path("buffer-0.bin"))]).toEqual(original);
    expect(complaintsIn(probed)).toEqual([]);
    expect(probed.findings).toMatchObject([{ subject: "NaN", file: "root.frag", line: 5, count: 8 }]);
    expect(countsIn("drawn")).toMatchObject(COUNTS);
    cpSync(path("drawn"), path("drawn-again"), { recursive: true });
    expect(countsIn("drawn", "drawn-again")).toMatchObject({ "root.frag:5": 32 });
  });

  test("of a folder share one binding and one buffer", () => {
    const [fragment, vertex] = stages().map((file, at) => path(`built/${at}.spv`, readFileSync(file)));
    const { counts } = cli(["probe", path("built"), "-o", path("probed"), "--counts", "--json"]).json();
    expect(counts).toMatchObject({ set: 0, binding: 1 });
    const result = run(["./run-shader", ...[fragment, vertex].map((file) => file.replace("/built/", "/probed/"))]);
    expect(complaintsIn(result)).toEqual([]);
    expect(countsIn("probed", "buffer-1.bin")).toMatchObject(COUNTS);
  });

  test("only the one that has the line prints, and the summary says so", () => {
    const flags = ["--print", "root", "--at", "root.frag:6", "--invocation", "3,1"];
    const { findings, unprobed, exit } = probeJson(flags, ["./run-shader", ...stages()]);
    expect(findings).toMatchObject([{ subject: "root", count: 1, first: [{ invocation: [3, 1, 0] }] }]);
    expect(Number(findings[0].first[0].text.split("= ")[1])).toBeCloseTo(Math.sqrt(0.75));
    expect([exit, unprobed]).toMatchObject([0, [{ label: expect.stringContaining("root.vert") }]]);
  });
});

test("a wgpu program's two shaders have no file name, and are kept apart", () => {
  const shaderOf = (statement: string) => `@group(0) @binding(0) var<storage, read_write> results: array<f32>;
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = f32(id.x % 4u);
    ${statement}
}`;
  const shaders = ["results[id.x] = results[id.x] / size;", "if (id.x < 3u) {\n results[id.x] = size + 1.0; }"];
  const script = resolve("test/toolchains/python/run_wgpu.py");
  const command = [
    `${TOOLCHAINS}/wgpu/bin/python`,
    script,
    ...shaders.map((text, at) => path(`${at}.wgsl`, shaderOf(text))),
  ];
  const [original, probed] = [run(command), probeJson(["--nan", "--counts", "-o", "wgpu"], command)];
  const results = ({ stdout }) => stdout.match(/^\[.*\]$/gm);
  expect([results(probed), complaintsIn(probed)]).toEqual([results(original), complaintsIn(original)]);
  expect(results(probed)).toHaveLength(2);
  expect(probed.findings).toMatchObject([{ subject: "NaN", file: "", line: 5, count: 2 }]);
  const counts = Object.entries(countsIn("wgpu")).filter(([name]) => /^(#\d+)?:[56]$/.test(name));
  expect(counts.map(([, count]) => count).sort()).toEqual([3, 8, 8]);
  expect(cli(["profile", path("wgpu")]).stderr).not.toContain("-gVS");
  expect(probe(["--nan", "--ignore", ":5"], command).status).toBe(0);
  expect(probe(["--print", "size", "--at", ":5"], command).stderr).toContain("naga records no name");
});

test("Debian's vkcube runs", () => {
  const command = ["xvfb-run", "-a", "vkcube", "--c", "10"];
  const [original, probed] = [run(command), probeJson(["--nan", "--inf"], command)];
  expect([original.status, probed.exit, complaintsIn(probed)]).toEqual([0, 0, complaintsIn(original)]);
  expect(probed).toMatchObject({ unprobed: [], findings: [], shaders: [{ hasRun: true }, { hasRun: true }] });
});

describe("the results so far are kept", () => {
  test.each([
    ["crash", 134],
    ["abandon", 1],
  ])("after %s", (word, exit) => {
    const probed = probeJson(["--nan", "--counts", "-o", word], ["./program", compile(SHADE), word]);
    expect(probed.exit).toBe(exit);
    expectShade(probed, word, 1);
  });

  test("after a lost device", () => {
    mustRun("cc", ["-shared", "-fPIC", `-I${LAVAPIPE.CPATH}`, "test/toolchains/lose-device.c", "-o", path("lose.so")]);
    const layer = { name: "VK_LAYER_lose", type: "GLOBAL", library_path: path("lose.so"), api_version: "1.4.0" };
    const about = { implementation_version: "1", description: "" };
    path("layers/lose.json", JSON.stringify({ file_format_version: "1.1.2", layer: { ...layer, ...about } }));
    const settings = { VK_LAYER_PATH: path("layers"), VK_INSTANCE_LAYERS: layer.name };
    const probed = probeJson(["--nan", "--counts", "-o", "lost"], ["./program", compile(SHADE)], settings);
    expect(probed).toMatchObject({ exit: 3, isDeviceLost: true });
    expectShade(probed, "lost", 1);
  });

  test.each([false, true])("after Ctrl-C, with the loop that hangs; optimised: %s", async (isOptimised) => {
    const source = `#version 460
layout(local_size_x = 8) in;
layout(binding = 0) volatile buffer B { float v[]; };
void main() {
    for (int i = 0; i < 3; i++) {
        if (v[2 + i] > 5.0) return;
    }
    while (v[0] == 0.0) {
        v[1] += 1.0;
    }
}`;
    const shader = compile(path("hang.comp", source), ["-gVS"], isOptimised);
    const words = [CLI, "probe", "--counts", "--", "./program", shader, "many-groups"];
    const child = spawn(process.execPath, words, {
      cwd: path(""),
      env: { ...env, VK_INSTANCE_LAYERS: "" },
      detached: true,
    });
    const summary = child.stderr.toArray();
    await once(child.stdout, "data");
    await setTimeout(1500);
    process.kill(-(child.pid ?? 0), "SIGINT");
    expect((await once(child, "exit"))[0]).toBe(130);
    const text = (await summary).join("");
    expect(text.match(/a loop was still running: .*/g)).toEqual(["a loop was still running: main at hang.comp:8"]);
    expect(text).toContain("ended by SIGINT");
  });
});

test("a driver's binary brings no unprobed shader back unnoticed, and no probed one into a later run", () => {
  const command = ["./program", compile(SHADE), "object", "binary"];
  const original = run(command);
  expect(probeJson(["--nan"], command)).toMatchObject({
    exit: 2,
    unprobed: [{ reason: expect.stringContaining("clear that cache") }],
  });
  rmSync(path("shader.cache"));
  for (const _ of [1, 2]) expectShade(probeJson(["--nan", "--counts", "-o", "cached"], command), "cached", 1);
  expect(run(command)).toMatchObject({ status: 0, stdout: original.stdout });
});

test("a stripped shader gets its lines from a store that a flag names, and the results are as private as that", () => {
  const original = path("secret/shade.spv", readFileSync(compile(SHADE)));
  mustRun("chmod", ["600", original]);
  cli(["strip", original, "-o", path("shipped.spv"), "--store", path("symbols")]);
  const command = ["./program", "shipped.spv", "vulkan-1.0"];
  const probed = probeJson(["--nan", "--counts", "--store", "symbols", "-o", "stored"], command);
  expect(complaintsIn(probed)).toEqual([]);
  expectShade(probed, "stored", 1);
  expect(readdirSync(path("stored")).map((name) => statSync(path(`stored/${name}`)).mode & 0o7)).toEqual([0, 0, 0]);
  const bare = probeJson(["--nan", "--counts"], command, { SPIRV_DEBUGINFO_STORE: "symbols" });
  expect(bare.findings).toMatchObject([{ subject: "NaN", line: null, count: 3 }]);
  expect(bare.shaders[0].warnings.join()).toContain("nothing is counted");
});

test("--ignore silences a known place, and says so", () => {
  const command = ["./program", compile(SHADE)];
  const { status, stderr } = probe(
    ["--nan", "--ignore", `shade.comp:${shadeLine("distance / radius")}`, "--ignore", "a.comp:1"],
    command,
  );
  expect([status, stderr.includes("OpFDiv")]).toEqual([0, false]);
  expect(stderr).toMatch(/0 findings in the \d+ places that they test, and 1 more that --ignore leaves out/);
  expect(stderr).toContain("--ignore a.comp:1 fits no finding");
});

test("a run in which nothing is probed is no clean run", () => {
  expect(probe(["--nan"], ["true"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("made no Vulkan device"),
  });
  expect(probe(["--nan"], ["sh", "-c", "exit 7"]).status).toBe(7);
  expect(probe(["--nan"], ["./nothing"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such program"),
  });
  const { stdout, stderr, status } = probe(["--counts"], ["./program", compile(SHADE, [])]);
  expect([status, stdout]).toEqual([2, run(["./program", compile(SHADE, [])]).stdout]);
  expect(stderr).toMatch(/not probed: .*GLCompute.*: no .*compile with/);
});

test("a child that outlives the command runs its own modules", async () => {
  const script = `(sleep 1; ./program ${compile(SHADE)} > late.tmp; mv late.tmp late.txt) > /dev/null 2>&1 &`;
  expect(probe(["--nan"], ["sh", "-c", script]).status).toBe(2);
  await expect.poll(() => existsSync(path("late.txt")), { timeout: 20_000 }).toBe(true);
  expect(readFileSync(path("late.txt"), "utf8")).toBe(run(["./program", compile(SHADE)]).stdout);
});

test.each([
  [{ CC: "no-such-compiler" }, "install gcc or clang"],
  [{ CC: "cc -nostdinc -isystem /nowhere -include vulkan/vk_layer.h", CPATH: "" }, "install libvulkan-dev"],
])("with %j, the message says what to install", (settings, advice) => {
  expect(probe(["--nan"], ["true"], settings)).toMatchObject({ status: 2, stderr: expect.stringContaining(advice) });
});
