// Every shared sample gives its expected answers, through the built package.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { decode, decodeSync, type ModuleJson } from "spirv-debuginfo";
import { describe, expect, test } from "vitest";
import { cli } from "../support/command.js";
import { asJson, chunked } from "../support/streams.js";
import { sample, samplePath, samplesIn, spirvAs, spirvDis } from "../support/tools.js";

const expectedOf = (name: string) =>
  JSON.parse(readFileSync(samplePath(name.replace(/\.\w+$/, ".expected.json")), "utf8"));
const bytesOf = (name: string) => (name.endsWith(".spvasm") ? spirvAs(sample(name)) : sample(name));
const READS = [1, 3, 4096, "whole", "js"] as const;
const read = (bytes: Uint8Array, how: (typeof READS)[number]) =>
  typeof how === "number" ? decode(chunked(bytes, how)) : decode(bytes, { engine: how === "js" ? "js" : "wasm" });

function withSortedTensors(model) {
  for (const graph of model.modules.flatMap((module) => module.graphs))
    graph.tensors?.sort((a, b) => a.id - b.id || a.index - b.index);
  return model;
}

describe.each([...samplesIn("models", /\.(vgf|pte)$/), ...samplesIn("graphs", /\.spvasm$/)])("%s", (name) => {
  test.each(READS)("read as %s", async (how) => {
    const model = await read(bytesOf(name), how);
    expect(withSortedTensors(asJson(model))).toMatchObject(withSortedTensors(expectedOf(name)));
    expect(model.modules.flatMap((module) => module.diagnostics)).toEqual([]);
  });
});

describe.each(samplesIn("models/no-spirv", /./))("%s", (name) => {
  test.each(READS)("has no modules, read as %s", async (how) =>
    expect((await read(sample(name), how)).modules).toEqual([]),
  );
});

function expectShader(
  module: ModuleJson,
  { units = [], sources = [], locations = [], variables = [], unlocated = [] },
) {
  const sorted = (variable) =>
    variable.pieces ? { ...variable, pieces: variable.pieces.map(({ path, id }) => `${path} ${id}`).sort() } : variable;
  const hashed = module.sources.map((source) => ({
    ...source,
    sha256: source.text === null ? null : createHash("sha256").update(source.text).digest("hex"),
  }));
  const pairs = [
    [module.units, units],
    [hashed, sources],
    [module.locations, locations],
    [module.variables.map(sorted), variables.map(sorted)],
  ];
  for (const [actual, expected] of pairs)
    for (const entry of expected) expect(actual).toContainEqual(expect.objectContaining(entry));
  expect(module.locations.filter(({ id }) => unlocated.includes(id))).toEqual([]);
}

describe.each([...samplesIn("shaders", /\.spv$/), ...samplesIn("cases", /\.spv$/)])("%s", (name) => {
  const [module] = decodeSync(sample(name)).modules;

  test.each(READS)("read as %s", async (how) =>
    expectShader(asJson(await read(sample(name), how)).modules[0], expectedOf(name)),
  );

  test("through the command", () =>
    expectShader(cli(["dump", samplePath(name), "--json"]).json().modules[0], expectedOf(name)));

  test("in reverse, and through a source map", () => {
    const map = new TraceMap(cli(["dump", samplePath(name), "--format", "source-map"]).json());
    const { locations = [], variables = [] } = expectedOf(name);
    for (const { id, offset = module.lookup(id)?.offset, file, line } of locations) {
      expect(module.find(`${file}:${line}`).map((each) => each.offset)).toContain(offset);
      expect(originalPositionFor(map, { line: 1, column: offset })).toMatchObject({
        source: map.resolvedSources[map.sources.indexOf(file)],
        line,
      });
    }
    for (const { path, id } of variables.flatMap(({ pieces = [] }) => pieces))
      expect(module.find(path).map((each) => each.id)).toContain(id);
    expect(module.find("no such thing")).toEqual([]);
  });

  test("has errors only if it is the damaged one", () =>
    expect(module.diagnostics.some(({ severity }) => severity === "error")).toBe(name.includes("damaged")));
});

test.each([...samplesIn("shaders", /^(?!long).*\.spv$/), ...samplesIn("graphs", /\.spvasm$/)])(
  "every instruction of %s has the id, name and offset that spirv-dis gives",
  (name) => {
    const bytes = bytesOf(name);
    const [module] = decodeSync(bytes).modules;
    const text = spirvDis(bytes, "--raw-id", "--offsets").replace(/"(?:[^"\\]|\\.)*"/gs, "");
    const listed = Array.from(
      text.matchAll(/^(?:%(\d+) = )?(?:OpExtInst %\d+ %\d+ )?(\w+).*; (0x\w+)$/gm),
      ([, id, op, offset]) => ({ id: id ? Number(id) : null, op, offset: Number(offset) }),
    );
    expect(listed.map((_, at) => module.lookupInstruction(at + 1))).toMatchObject(listed);
    expect(module.lookupInstruction(listed.length + 1)).toBeUndefined();
  },
);

test.each(["lit.spv", "lit-opline.spv", "lit-optimized.spv"])(
  "the quoted lines of %s are those of its source files",
  (name) => {
    const [module] = decodeSync(sample(`shaders/${name}`)).modules;
    const linesOf = (file: string) => readFileSync(samplePath(`shaders/src/${file}`), "utf8").split("\n");
    const renumberedAt = linesOf("lit.frag").indexOf('#line 200 "tonemap.glsl"');
    expect(module.locations.length).toBeGreaterThan(40);
    for (const { file, line } of module.locations) {
      expect(module.sourceLine(file, line)).toBe(
        file === "tonemap.glsl" ? linesOf("lit.frag")[renumberedAt + 1 + line - 200] : linesOf(file)[line - 1],
      );
    }
  },
);

test("lookup and find answer for the named MobileNetV2", () => {
  const file = samplePath("models/mobilenet_v2.named.vgf");
  const { operations } = JSON.parse(readFileSync(samplePath("models/mobilenet_v2.names.json"), "utf8")).graphs[0];
  const block = operations.filter(({ name }) => name.includes("/block_3/"));
  expect(
    cli(["find", file, "*/block_3/*", "--json"])
      .json()
      .map(({ id }) => id),
  ).toEqual(block.flatMap(({ ids }) => ids));
  expect(cli(["lookup", "-", block[0].ids[0]], readFileSync(file)).stdout).toContain(`layer ${block[0].name}\n`);
});
