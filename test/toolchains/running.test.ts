// Models run by Arm's scenario runner and emulation layer, on lavapipe.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { convert, dumpedSpirv, runScenario, runShader, SOURCES, vgfDump } from "../support/toolchains.js";
import { mustRun, spirvDis, spirvVal } from "../support/tools.js";
import { lineOf } from "../support/torch-models.js";

const path = scratch();
const samplesOf = (file: string) => JSON.parse(readFileSync(file, "utf8").replace("\0", "")).samples;
const total = (samples) => samples.reduce((sum, { time_ms }) => sum + time_ms, 0);
const timesOf = (...args: string[]) =>
  Object.fromEntries(
    cli(["profile", ...args, "--json"])
      .json()
      .rows.map(({ name, time }) => [name, time]),
  );

function delegateOf(fixture: string): string {
  const bytes = readFileSync(`test/fixtures/${fixture}`);
  return path(`${fixture}.vgf`, bytes.subarray(bytes.indexOf("VGF1")));
}

describe("real timings", () => {
  test("go to each segment's layers, less the warm-up run", () => {
    const model = convert(`${SOURCES}/segments.mlir`, path("timed.vgf"));
    const { timings } = runScenario(model, 3);
    const mean = (file: string, op: string) =>
      expect.closeTo(total(samplesOf(file).filter((each) => each.operator_name === op && each.submission > 0)) / 2, 9);
    expect(timings.map((file) => timesOf(model, file, "--skip", "1"))).toEqual([
      { "before/Abs": mean(timings[0], "ABS"), "before/Exp": mean(timings[0], "EXP") },
      {
        "after/Tanh": mean(timings[1], "TANH"),
        "after/Concat": mean(timings[1], "CONCAT"),
        "after/Slice": mean(timings[1], "SLICE"),
      },
    ]);
  });

  test.each([
    ["small.inline.pte", "MAX_POOL2D", "x = self.pool(x)"],
    ["small-int8.segmented.pte", "MAX_POOL2D", "x = self.pool(x)"],
    ["transformer.segmented.pte", "MATMUL", "return weights @ values"],
  ])("of %s go to its Python lines", (fixture, op, statement) => {
    const [timings] = runScenario(delegateOf(fixture)).timings;
    const samples = samplesOf(timings);
    const times = timesOf(`test/fixtures/${fixture}`, timings, "--by", "line");
    expect(times[`models.py:${lineOf(statement)}`]).toBeCloseTo(
      samples.findLast((each) => each.operator_name === op).time_ms,
      9,
    );
    expect(Object.keys(times).filter((name) => !/^(models\.py:\d+|null)$/.test(name))).toEqual([]);
    expect(Object.values<number>(times).reduce((sum, time) => sum + time)).toBeCloseTo(total(samples), 6);
  });
});

describe.each([
  ["locations", "model-converter-0.10", [0]],
  ["segments", "model-converter", [0, 2]],
])("a VGF that we rewrite: %s from %s", (name, converter, graphEntries) => {
  test("reads the same in vgf_dump, and runs to the same tensors", () => {
    const original = convert(`${SOURCES}/${name}.mlir`, path(`${name}.vgf`), converter);
    const [stripped, annotated] = [path(`${name}-stripped.vgf`), path(`${name}-annotated.vgf`)];
    const [{ id, operations }] = cli(["dump", original, "--json"]).json().modules[0].graphs;
    const names = {
      graphs: [
        {
          id,
          name: "ours",
          operations: operations.map(({ id }) => ({ name: `ours/${"long".repeat(99)}/${id}`, ids: [id] })),
        },
      ],
    };
    expect(cli(["strip", original, "-o", stripped]).status).toBe(0);
    expect(
      cli(["annotate", stripped, "--module", 0, "--names", path("names.json", JSON.stringify(names)), "-o", annotated])
        .status,
    ).toBe(0);

    const tables = (file: string) =>
      JSON.stringify(vgfDump(file), (key, value) => (/size|offset/i.test(key) ? undefined : value));
    const { outputs } = runScenario(original);
    expect(new Set(outputs[0].subarray(-32)).size).toBeGreaterThan(1);
    for (const file of [stripped, annotated]) {
      expect(tables(file)).toBe(tables(original));
      for (const entry of graphEntries) expect(spirvVal(dumpedSpirv(file, entry))).toBe("");
      expect(spirvDis(dumpedSpirv(file, 0)).includes("DebugOperation")).toBe(file === annotated);
      expect(runScenario(file).outputs).toEqual(outputs);
    }
  });
});

test("a VGF with weights runs to the same tensors when stripped, with a debug id or without", () => {
  const original = delegateOf("small.inline.pte");
  const { outputs } = runScenario(original);
  for (const kept of [[], ["--store", path("symbols")]]) {
    const stripped = path(`weights-${kept.length}.vgf`);
    expect(cli(["strip", original, "-o", stripped, ...kept]).status).toBe(0);
    const module = dumpedSpirv(stripped, 0);
    expect([spirvVal(module), /OpSourceExtension "debug-id:/.test(spirvDis(module))]).toEqual(["", kept.length > 0]);
    expect(runScenario(stripped).outputs).toEqual(outputs);
  }
});

test("a compute shader with a debug id runs to the same buffer, and the validation layers have no complaint", () => {
  const source =
    "#version 450\nlayout(local_size_x = 8) in;\nlayout(binding = 0) buffer Data { uint v[]; };\nvoid main() { v[gl_LocalInvocationID.x] = 7 * gl_LocalInvocationID.x; }";
  const [full, shipped] = [path("sevens.spv"), path("sevens-shipped.spv")];
  mustRun("glslang", ["--quiet", "-gVS", "--target-env", "vulkan1.2", path("sevens.comp", source), "-o", full]);
  cli(["strip", full, "-o", shipped, "--store", path("symbols")]);
  expect(spirvDis(readFileSync(shipped))).toContain('OpSourceExtension "debug-id:');
  for (const file of [full, shipped]) {
    const { buffer, log } = runShader(file, 32);
    expect([...new Uint32Array(buffer.buffer)]).toEqual([0, 7, 14, 21, 28, 35, 42, 49]);
    expect(log).toContain("VK_LAYER_KHRONOS_validation");
    expect(log).not.toMatch(/VUID-\w*(Spirv|ShaderModule|Pipeline)/);
  }
});
