import { describe, expect, test } from "vitest";
import { decodeSync, parseName } from "../../src/entry/index.js";
import { describeLocation, info, ownFrame, profile, toModelExplorer, toSourceMap } from "../../src/entry/reports.js";
import { cli } from "../support/command.js";
import { graphModule, torchName } from "../support/modules.js";
import { EXPECTED, expectAnswersBothWays, lineOf, streamedThroughWasm } from "../support/torch-models.js";

const SMALL = "test/fixtures/small.inline.pte";
const QUANTISED = "test/fixtures/small-int8.segmented.pte";

describe("a real export", () => {
  test.each([
    ["small", SMALL],
    ["small-int8", QUANTISED],
    ["transformer", "test/fixtures/transformer.segmented.pte"],
  ])("answers both ways: %s", (name, file) => expectAnswersBothWays(file, EXPECTED[name]));

  test("is found by an enclosing module, and by the node's name in the exported model", async () => {
    const module = await streamedThroughWasm(SMALL);
    const ops = (text: string) => module.find(text).map(({ op, layer }) => `${op} ${layer}`);
    expect(ops("blocks")).toEqual(
      [0, 1].flatMap((at) => [`CONV2D blocks.${at}.conv`, `CLAMP blocks.${at}.act`, `ADD blocks.${at}`]),
    );
    expect(ops("conv2d_2")).toEqual(["CONV2D blocks.1.conv"]);
  });

  test("is printed as a layer, a node and the user's own line", () => {
    const { stdout } = cli(["find", SMALL, "blocks.0.conv", "--source-root", "test/toolchains/python"]);
    expect(stdout.split("\n").slice(1)).toEqual([
      "  layer blocks.0.conv",
      expect.stringMatching(/^ {2}node \w+, from conv2d_1, lowered by the pass at rewrite_conv_pass.py:\d+$/),
      `  forward at models.py:${lineOf("y = self.conv(x)")}`,
      `   (called from) forward at models.py:${lineOf("x = self.blocks(x)")}`,
      expect.stringMatching(/\| +y = self.conv\(x\)$/),
      "",
    ]);
    for (const format of ["text", "dot", "model-explorer"])
      expect(cli(["dump", SMALL, "--format", format]).stdout).not.toContain("aten_info");
    expect(JSON.parse(cli(["find", SMALL, "stem", "--json"]).json()[0].names[0])).toHaveProperty("aten_info");
  });

  test("charges time and source maps to the model, and a pass's own operator to no line", async () => {
    const module = await streamedThroughWasm(QUANTISED);
    const timings = module.graphs[0].operations.map(({ id, op }) => `${id},${op === "TABLE" ? 100 : 1}`);
    const { rows } = profile(module, ["id,cycles", ...timings].join("\n"), { by: "line" });
    expect(rows[0]).toMatchObject({ name: null, time: 100 });
    expect(rows.slice(1).map(({ name }) => name?.split(":")[0])).toEqual(new Array(5).fill("models.py"));
    expect(toSourceMap(module).sources).toEqual(["models.py"]);
  });

  test("has its ports labelled by the VGF's names, not by the graph's or an operator's", async () => {
    const { nodes } = toModelExplorer([await streamedThroughWasm(SMALL)], "").graphs[0];
    expect([nodes[0].label, nodes.at(-1)?.label]).toEqual(["input_0", "output_0"]);
  });
});

function named(...names: string[]) {
  const targets = ["%abs", "%add", "%ceil"];
  const { bytes, ids } = graphModule(
    names.map((name, at) => `DebugOperation 0 $${JSON.stringify(name)} ${targets[at]}`).join("\n"),
  );
  const model = decodeSync(bytes);
  return { model, module: model.modules[0], ids };
}

describe("a Python stack", () => {
  const OWN: [string, number, string] = ["/src/net.py", 10, "forward"];
  test.each<[string, number, string]>([
    ["/src/executorch/backends/arm/_passes/rewrite_conv_pass.py", 904, "call"],
    ["C:\\env\\Lib\\site-packages\\executorch\\exir\\pass_base.py", 46, "__call__"],
    ["/env/site-packages/torch/fx/passes/runtime_assert.py", 24, "insert_deferred_runtime_asserts"],
    ["/src/fuse.py", 5, "call_operator"],
    ["/src/my_passes.py", 5, "call"],
    ["<eval_with_key>.12", 9, "forward"],
  ])("loses the frame in %s", (...frame) => {
    const { module, ids } = named(torchName(0, "a", "stem", [OWN, frame]));
    expect(module.lookup(ids.abs)).toMatchObject({ file: "/src/net.py", line: 10, callers: [] });
  });

  test.each<[string, number, string]>([
    ["/src/executorch/examples/models/llama/attention.py", 7, "rotate"],
    ["/src/executorch/backends/arm/test/models/net.py", 7, "helper"],
    ["/home/torch/bypass.py", 7, "forward"],
  ])("keeps the model's frame in %s", (...frame) => {
    const { module, ids } = named(torchName(0, "a", "stem", [OWN, frame]));
    expect(module.find("stem").map(ownFrame)).toMatchObject([{ id: ids.abs, file: frame[0], line: 7 }]);
  });

  test("of an installed model is charged to that model, not to torch", () => {
    const stack: [string, number, string][] = [
      ["/env/site-packages/torchvision/models/resnet.py", 92, "forward"],
      ["/env/site-packages/torch/nn/modules/conv.py", 565, "forward"],
    ];
    expect(
      named(torchName(0, "a", "stem", stack))
        .module.find("stem")
        .map(ownFrame),
    ).toMatchObject([{ line: 92 }]);
  });
});

test("a node's name is its layer in MLIA's short form, and where the module is torch's placeholder", () => {
  const { module } = named(
    '{"node_name": "aten_abs"}',
    torchName(1, "aten_add", "_empty_nn_module_stack_from_metadata_hook"),
  );
  expect(module.graphs[0].layers.map(({ name }) => name)).toEqual(["aten_abs", "aten_add"]);
  expect(module.find("aten_abs").map((each) => describeLocation(each))).toEqual([["layer aten_abs", "node aten_abs"]]);
});

test("TFLite layers that differ by a repeated part stay apart", () => {
  const names = ["BN;Bias;Conv2D;Conv2D", "BN;Bias;Conv2D"];
  expect(named(...names).module.graphs[0].layers.map(({ name }) => name)).toEqual(names);
  expect(parseName(`${torchName(0, "a", "stem")};${torchName(1, "b", "stem")}`).layer).toBe("stem");
});

test("names that are all empty are not reported as layers", () => {
  expect(info(named("", "").model).modules[0]).toMatchObject({
    debugInfo: [],
    advice: expect.stringContaining("names are all empty"),
  });
});
