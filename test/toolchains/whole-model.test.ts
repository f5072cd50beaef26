// A model of three segments from Arm's converter, held to its source, to vgf_dump, and to a real run.
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, cli, scratch } from "../support/command.js";
import { convert, python, runScenario, SOURCES, TOOLCHAINS, vgfDump } from "../support/toolchains.js";
import { mustRun, tool } from "../support/tools.js";

const path = scratch();
const json = (...args: string[]) => cli([...args, "--json"]).json();

function dumped(file: string, what: string, index: number): Buffer {
  mustRun("vgf_dump", ["-i", file, `--dump-${what}`, `${index}`, "-o", `${file}.part`]);
  return readFileSync(`${file}.part`);
}

/** Each weight's bytes, at the place that we give, against the entry that its segment binds in vgf_dump. */
function expectWeightsAsDumped(file: string, count: number) {
  const [bytes, { segments, modules }, theirs] = [readFileSync(file), json("dump", file), vgfDump(file)];
  const pairs = theirs.model_sequence.segments.flatMap(({ constant_bindings }, step) =>
    constant_bindings.map(({ graph_constant_id, constant_table_index }) => {
      const { fileOffset, byteLength, shape } = modules[segments[step].module].weights.find(
        ({ constantId }) => constantId === graph_constant_id,
      );
      const resource = theirs.resources[theirs.constants[constant_table_index].mrt_index];
      return [
        [shape, bytes.subarray(fileOffset, fileOffset + byteLength)],
        [resource.shape, dumped(file, "constant", constant_table_index)],
      ];
    }),
  );
  expect(pairs).toHaveLength(count);
  for (const [ours, expected] of pairs) expect(ours).toEqual(expected);
}

describe.each(["model-converter", "model-converter-0.10"])("from %s", (converter) => {
  const file = path(`${converter}.vgf`);
  beforeAll(() => void convert(`${SOURCES}/weighted-segments.mlir`, file, converter));

  test("its segments are vgf_dump's", () => {
    const { model_sequence, modules, resources } = vgfDump(file);
    const names = new Map(
      [...model_sequence.inputs, ...model_sequence.outputs].map(({ mrt_index, name }) => [mrt_index, name]),
    );
    const expected = model_sequence.segments.map(
      ({ name, type, module_index, inputs, outputs, descriptor_set_infos: [set], dispatch_shape }) => {
        const port = ({ mrt_index }) => ({
          resource: mrt_index,
          name: names.get(mrt_index) ?? null,
          shape: resources[mrt_index].shape,
          elementType: { VK_FORMAT_R32_SFLOAT: "float32" }[resources[mrt_index].vk_format],
          set: set.set_index,
          binding: set.bindings.find((each) => each.mrt_index === mrt_index).binding,
        });
        const { shader_type, entry_point, name: moduleName } = modules[module_index];
        return {
          name,
          kind: type.toLowerCase(),
          language: shader_type,
          tableIndex: module_index,
          moduleName,
          entryPoint: entry_point,
          inputs: inputs.map(port),
          outputs: outputs.map(port),
          workgroups: type === "COMPUTE" ? dispatch_shape : null,
        };
      },
    );
    expect(expected.map(({ kind }) => kind)).toEqual(["graph", "compute", "graph"]);
    for (const command of ["dump", "info"]) expect(json(command, file).segments).toMatchObject(expected);
    expect(json("info", file).modules.map(({ tableIndex }) => tableIndex)).toEqual([0, 2]);
  });

  test("its modules and weights are vgf_dump's, byte for byte", () => {
    const extracted = json("extract", file, "-o", `${file}.modules`).map(({ path }) => readFileSync(path));
    expect(extracted).toEqual([dumped(file, "spirv", 0), dumped(file, "spirv", 2), dumped(file, "glsl", 1)]);
    expectWeightsAsDumped(file, 4);
  });

  test("its attributes and sizes are those of its source", () => {
    const [dilated, strided, clamp] = json("dump", file).modules[1].graphs[0].operations.map(
      ({ attributes }) => attributes,
    );
    expect(dilated).toMatchObject({ pad: [2, 2, 2, 2], stride: [1, 1], dilation: [2, 2], acc_type: "FP32" });
    expect(strided).toMatchObject({ pad: [0, 0, 0, 0], stride: [2, 2], dilation: [1, 1] });
    expect(clamp).toEqual({ min_val: -0.5, max_val: 6, nan_mode: "IGNORE" });

    const { rows, total } = json("size", file);
    const [maps, bias] = [8 * 8 * 4, 4];
    expect(
      rows.map(({ name, macs, weightBytes, activationBytes }) => [name, macs, weightBytes, activationBytes]),
    ).toEqual([
      ["before/Conv2D", maps * 36, 4 * 144 + bias, 4 * maps],
      ["after/Dilated", maps * 36, 4 * 144 + bias, 4 * maps],
      ["before/Depthwise", maps * 9, 4 * 36 + bias, 4 * maps],
      ["after/Strided", 128 * 16, 4 * 128 + bias, 2 * 4 * 128],
    ]);
    // The kernel that both graphs use is stored once, and each module has its own copy of the bias.
    const stored = vgfDump(file).constants.map(({ index }) => dumped(file, "constant", index).length);
    expect(total.weightBytes).toBe(stored[0] + stored[1] + stored[2] + 2 * bias);
  });
});

test("a shader's buffers are joined to the graphs' tensors by their alias groups", () => {
  const text = readFileSync(`${SOURCES}/weighted-segments.mlir`, "utf8").replaceAll(
    "TYPE_TENSOR_ARM",
    "TYPE_STORAGE_BUFFER",
  );
  const file = convert(path("buffers.mlir", text), path("buffers.vgf"));
  const [before, shader, after] = json("info", file).segments;
  const ports = [before.outputs[0], shader.inputs[0], shader.outputs[0], after.inputs[0]];
  const groups = vgfDump(file).resources.map(({ alias_group_id }) => alias_group_id);
  expect(ports.map(({ storage }) => storage)).toEqual(ports.map(({ resource }) => groups.indexOf(groups[resource])));
  expect(ports.map(({ kind, storage }) => [kind, storage])).toEqual([
    ["tensor", ports[0].resource],
    ["buffer", ports[0].resource],
    ["buffer", ports[2].storage],
    ["tensor", ports[2].storage],
  ]);
});

test("a real run's folder gives one table, with each segment's timings on its own layers", () => {
  const file = convert(`${SOURCES}/weighted-segments.mlir`, path("run.vgf"));
  const { timings } = runScenario(file, 4);
  const [before, after] = timings.map((each) => JSON.parse(readFileSync(each, "utf8").replace("\0", "")).samples);
  const median = (samples, dispatch: number) =>
    samples
      .filter((each) => each.pipeline_index === dispatch && each.submission > 0)
      .map(({ time_ms }) => time_ms)
      .sort((a, b) => a - b)[1];
  const { rows, segments, runs } = json("profile", file, dirname(timings[0]), "--skip", "1", "--stat", "median");
  expect(Object.fromEntries(rows.map(({ name, time }) => [name, time]))).toEqual({
    "before/Depthwise": median(before, 0),
    "before/Conv2D": median(before, 1),
    "after/Dilated": median(after, 0),
    "after/Strided": median(after, 1) + median(after, 2),
  });
  expect([runs, median(before, 0) > 0]).toEqual([3, true]);
  expect(segments.map(({ name, file }) => [name, file])).toEqual([
    ["graph_segment_0", basename(timings[0])],
    ["compute_segment_0", null],
    ["graph_segment_1", basename(timings[1])],
  ]);
});

test("constants that Arm's encoder binds to other numbers are found", () => {
  const [module] = json("extract", "examples/tiny-net.vgf", "-o", path("tiny"));
  python("arm", "rebind_constants.py", module.path, path("rebound.vgf"));
  expect(vgfDump(path("rebound.vgf")).model_sequence.segments[0].constant_bindings[0]).toEqual({
    graph_constant_id: 0,
    constant_table_index: 3,
  });
  expectWeightsAsDumped(path("rebound.vgf"), 4);
});

test("a .pte's VGF, once extracted, is one that vgf_dump reads", () => {
  const [extracted] = json("extract", "test/fixtures/transformer.segmented.pte", "--vgf", "-o", path("delegates"));
  expectWeightsAsDumped(extracted.path, vgfDump(extracted.path).constants.length);
});

test("the Python example drives the command as a co-process", () => {
  const run = (model: string) =>
    tool("env", [
      `SPIRV_DEBUGINFO=${process.execPath} ${CLI}`,
      `${TOOLCHAINS}/arm/bin/python`,
      "-B",
      "examples/co_process.py",
      model,
      "65",
      "999",
    ]);
  expect(run("examples/tiny-net.vgf").text).toBe(
    "%65: AVG_POOL2D of 'tiny/head/Pool', stride [1, 1]\n%999: not found\n",
  );
  expect(run("missing.vgf").log).toContain("RuntimeError: cannot read missing.vgf");
});
