import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { dump } from "../../src/entry/reports.js";
import { cli, scratch } from "../support/command.js";
import { bpte, constantSection, pte, vgf } from "../support/containers.js";
import { convolutions, operatorsModule } from "../support/modules.js";
import { asJson } from "../support/streams.js";

const path = scratch();
const { bytes: code, ids } = convolutions();
const GLSL = "#version 460\nvoid main() {}\n";
const kernels = [new Uint8Array(576).fill(1), new Uint8Array(512).fill(2)];
const inner = vgf(
  [
    { name: "../blur", code: GLSL },
    { name: "net", code },
    { name: "tone", code: "void f() {}", hlsl: true },
  ],
  {
    segments: [
      { name: "convolve", tableIndex: 1, inputs: [0], outputs: [1] },
      { name: "soften", tableIndex: 0, inputs: [1], workgroups: [2, 1, 1] },
    ],
    resources: [
      [100, [1, 8, 8, 4]],
      [100, [1, 4, 4, 8]],
    ],
    weights: constantSection(kernels, true),
  },
);
const bytes = bpte(
  pte([new Uint8Array(4), inner], {
    delegates: [
      ["Other", 0],
      ["VgfBackend", 1],
    ],
  }),
);
const file = path("models/model.bpte", bytes);
const place = Buffer.from(bytes).indexOf(kernels[0].subarray(0, 99));

test("info lists segments and every module, with the table index, method and delegate", () => {
  const { stdout } = cli(["info", path("models")]);
  expect(stdout).toContain("model.bpte: pte, 1 module, and 2 with no SPIR-V");
  expect(stdout).toMatch(/bound \d+; table index 1, in delegate 1 of forward\n/);
  expect(stdout).toMatch(/HLSL compute module tone: 11 bytes at \d+; table index 2/);
  expect(stdout).toMatch(
    /in run order:\n +convolve: graph, module 0,.*\n +reads resource 0: 1x8x8x4 float32\n.*\n +soften: compute, GLSL/,
  );
  expect(cli(["info", file, "--json"]).json()).toMatchObject({
    modules: [{ index: 0, tableIndex: 1, method: "forward", delegate: 1 }],
    otherModules: [{ language: "GLSL" }, { language: "HLSL" }],
  });
});

test("dump has segments, attributes and weights, as the library's does", () => {
  const json = cli(["dump", file, "--json"]).json();
  expect(json.segments).toMatchObject([
    { name: "convolve", kind: "graph", language: "SPIR-V", tableIndex: 1, module: 0 },
    { name: "soften", kind: "compute", language: "GLSL", tableIndex: 0, module: null },
  ]);
  expect(json.modules[0].graphs[0].operations[3].attributes.stride).toEqual([2, 2]);
  expect(json.modules[0].weights[0].fileOffset).toBe(place);
  expect(json).toEqual(asJson(dump(decodeSync(bytes, { locateWeights: true }))));
});

test.each(["text", "dot", "model-explorer"])("the %s export carries attributes and weights", (format) => {
  const { stdout } = cli(["dump", file, "--format", format]);
  expect(stdout).toMatch(/stride\W+(value\W+)?2, 2\]/);
  expect(stdout).toMatch(new RegExp(`4x3x3x4 float32.* 576 bytes, at byte ${place} of the file`));
});

test("lookup gives an operator's settings, and a weight's users", () => {
  const { stdout } = cli(["lookup", file, ids.third, ids.shared]);
  expect(stdout).toContain(
    `weight %${ids.own} (8x2x2x4 float32), bias %${ids.zero} (1 float32)\n  with pad [0, 0, 0, 0], stride [2, 2]`,
  );
  expect(stdout).toContain(`at byte ${place} of the file (constant 0)\n  used by net/a/first, net/a/second\n`);
  expect(cli(["lookup", file, ids.clamp, ids.own, "--json"]).json()).toMatchObject([
    { attributes: { max_val: 6 } },
    { weight: { layers: ["net/b/third"], operations: [ids.third] } },
  ]);
});

test("sources and extract give the shaders, and extract the VGFs", () => {
  const contents = (...args: string[]) =>
    Object.fromEntries(
      cli([...args, "--json"])
        .json()
        .map(({ path }) => [basename(path), readFileSync(path)]),
    );
  const shaders = { "table-0-___blur.glsl": Buffer.from(GLSL), "table-2-tone.hlsl": Buffer.from("void f() {}") };
  expect(contents("sources", file, "-o", path("sources"))).toEqual(shaders);
  expect(contents("extract", file, "-o", path("modules"))).toEqual({ "0-net.spv": Buffer.from(code), ...shaders });
  expect(contents("extract", file, "--vgf", "-o", path("vgfs"))).toEqual({ "0-forward-1.vgf": Buffer.from(inner) });
});

test("size prints a table, says what it could not count, and compares", () => {
  const { stdout, stderr } = cli(["size", file, "--by", "op"]);
  expect(stdout).toMatch(
    /^ +MACs +share +weight bytes +activation bytes +instructions +op\n20,480 +100\.0% +1,108 +2,560 +3 +CONV2D\n/,
  );
  expect(stderr).toContain("2 modules with no SPIR-V");
  const dynamic = path("dynamic.spv", operatorsModule("%y = float[?] ABS %x").bytes);
  expect(cli(["size", dynamic]).stdout).toMatch(/0 +0 +unknown .* total/);
  expect(cli(["size", dynamic, "--json"]).json()).toMatchObject({
    by: "op",
    total: { macs: 0, activationBytes: null },
    rows: [{ name: "ABS" }],
  });
  expect(cli(["size", file, dynamic, "--by", "op"]).stdout).toMatch(
    /20,480 +0 +-20,480 +-100\.0% +-1,108 +unknown +-3 +total/,
  );
  expect(cli(["size", file, dynamic, "--format", "folded"]).status).toBe(2);
});

test("size of a sound file with no SPIR-V is a success, with advice", () =>
  expect(cli(["size", path("empty.vgf", vgf([{}])), "--json"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"rows": []'),
    stderr: expect.stringContaining("no SPIR-V"),
  }));
