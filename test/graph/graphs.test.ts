import { describe, expect, test } from "vitest";
import { decodeSync, parseName } from "../../src/entry/index.js";
import { suggest } from "../../src/entry/reports.js";
import { graphModule, NAMED, torchName } from "../support/modules.js";

function load(...args: Parameters<typeof graphModule>) {
  const { bytes, ids, offsets } = graphModule(...args);
  const [module] = decodeSync(bytes).modules;
  return { module, ids, offsets, found: (text: string) => module.find(text).map(({ id }) => id) };
}

const naming = (...operations: [string, string][]) =>
  load(
    `%g = DebugGraph %graph $"net"\n${operations.map(([name, ids]) => `DebugOperation %g $${JSON.stringify(name)} ${ids}`).join("\n")}`,
  );

test("a model without debug info lists its operators, edges and shapes", () => {
  const { module, ids } = load();
  const type = { elementType: "float32", shape: [1, 8, 8] };
  expect(module.graphs[0]).toMatchObject({
    entryPoints: ["main"],
    inputs: [{ id: ids.in, position: 0, binding: 0, name: null, ...type }],
    outputs: [{ id: ids.ceil, position: 0, binding: 1, ...type }],
    constants: [{ id: ids.weights, constantId: 7, ...type }],
    operations: [
      { op: "ABS", names: [], inputs: [{ from: ids.in }], results: [type] },
      { op: "FFT2D", inputs: [{ operand: "input_real" }, { operand: "input_imag" }], results: [type, type] },
      {
        op: "ADD",
        inputs: [
          { from: ids.fft, index: 1 },
          { from: ids.weights, index: null },
        ],
      },
      { op: "CEIL" },
    ],
  });
  expect(module.lookup(ids.abs)).toMatchObject({
    op: "ABS",
    names: [],
    tensorNames: [],
    file: null,
    line: null,
    function: null,
    callers: [],
  });
});

test.each([
  ["#3 %replicated", [5, 5, 5]],
  ["#3 %zeros", [0, 0, 0]],
  ["#3 %specialized", [1, null, 8]],
  ["#2", [null, null]],
  ["", null],
])("the shape of OpTypeTensorARM %%float %s", (operands, shape) => {
  const types = `
    %replicated = OpConstantCompositeReplicateEXT %rank3 #5
    %zeros = OpConstantNull %rank3
    %size = OpSpecConstant %uint 4
    %specialized = OpSpecConstantComposite %rank3 #1 %size #8
    %type = OpTypeTensorARM %float ${operands}
    %value = OpGraphConstantARM %type 9`;
  expect(load('DebugTensor %value $"v"', { types }).module.graphs[0].tensors[0].shape).toEqual(shape);
});

describe("what MLIR tests", () => {
  test("file, line and column", () => {
    const { module, ids, found } = naming(["C:\\models\\m.mlir:3:4", "%abs"]);
    expect(module.lookup(ids.abs)).toMatchObject({ file: "C:\\models\\m.mlir", line: 3, column: 4 });
    expect(["m.mlir:3", "models/m.mlir:3:4", "m.mlir:3:5", "odels/m.mlir:3"].map(found)).toEqual([
      [ids.abs],
      [ids.abs],
      [],
      [],
    ]);
  });

  test("plain names", () => {
    const { module, ids } = load(NAMED);
    expect([ids.graph, ids.abs].map((id) => module.lookup(id)?.names)).toEqual([["net"], ["net/front/Abs"]]);
    expect(module.lookup(ids.in)?.tensorNames).toEqual(["signal"]);
  });

  test("two operators under one name", () => {
    const { module, ids, found } = naming(["one", "%ceil %add"]);
    expect(found("one")).toEqual([ids.add, ids.ceil]);
    expect(module.graphs[0].layers).toEqual([{ name: "one", ids: [ids.add, ids.ceil] }]);
  });

  test("two operators under two", () => {
    const { ids, found } = naming(["op_0", "%add"], ["op_1", "%ceil"]);
    expect([found("op_0"), found("op_1")]).toEqual([[ids.add], [ids.ceil]]);
  });

  test("a fused location", () => {
    const { module, ids, found } = naming(["op_0;source.cc:12:34;", "%abs"]);
    expect(module.lookup(ids.abs)).toMatchObject({
      names: ["op_0;source.cc:12:34;"],
      file: "source.cc",
      line: 12,
      column: 34,
    });
    for (const text of ["op_0", "source.cc:12:34", "source.cc:12", "op_0;source.cc:12:34;"])
      expect(found(text)).toEqual([ids.abs]);
  });
});

describe("what MLIR's reader refuses is a diagnostic, and the other records survive", () => {
  test.each([
    ["an undefined string", "DebugOperation %g %900 %abs", "undefined-id"],
    ["an undefined graph", 'DebugGraph %900 $"x"', "undefined-id"],
    ["an undefined DebugGraph", 'DebugOperation %900 $"x" %real', "undefined-id"],
    ["an undefined operation", 'DebugOperation %g $"x" %900', "undefined-id"],
    ["an undefined tensor", 'DebugTensor %900 $"x"', "undefined-id"],
    ["a DebugGraph with too few operands", "DebugGraph %graph", "operand-count"],

    ["a DebugOperation with no instruction", 'DebugOperation %g $"x"', "operand-count"],
    ["a DebugTensor with too few operands", "DebugTensor %in", "operand-count"],
    ["another graph's operator", 'DebugOperation %g $"x" %floor', "outside-graph"],
    ["a missing index", 'DebugTensor %fft $"x"', "tensor-index"],
  ])("%s", (_, record, code) => {
    const { module, ids, offsets } = load(`${NAMED}\n%bad = ${record}`);
    expect(module.diagnostics).toMatchObject([{ severity: "error", code, module: 0, offset: offsets.bad }]);
    expect(module.lookup(ids.abs)?.names).toEqual(["net/front/Abs"]);
    expect(module.graphs[0].tensors[0].names).toEqual(["signal"]);
  });

  test("too many operands, which spirv-val allows", () =>
    expect(load('DebugGraph %other $"x" #1').module.diagnostics).toMatchObject([
      { severity: "warning", code: "operand-count" },
    ]));

  test("the missing extension", () =>
    expect(load(NAMED, { version: 0x10500 }).module.diagnostics).toMatchObject([{ code: "missing-extension" }]));

  test("Arm's 0 for a DebugGraph keeps its names", () => {
    const { module, ids } = load('DebugOperation 0 $"kept" %abs');
    expect([module.lookup(ids.abs)?.names, module.diagnostics.length]).toEqual([["kept"], 1]);
  });
});

test("tensors are listed by index, under the graphs that use them or else the first", () => {
  const { module, ids } = load(
    `${NAMED}\nDebugTensor %in $"signal"\nDebugTensor %unused $"spare"\nDebugTensor %floor $"out"`,
  );
  expect(
    module.graphs.map(({ tensors }) => tensors.map(({ id, index, names, shape }) => [id, index, names, shape?.length])),
  ).toEqual([
    [
      [ids.in, null, ["signal"], 3],
      [ids.fft, 1, ["imaginary"], 3],
      [ids.weights, null, ["net/bias"], 3],
      [ids.unused, null, ["spare"], 3],
    ],
    [[ids.floor, null, ["out"], 3]],
  ]);
});

test("a later version's new records and operands are skipped", () => {
  const { module, ids } = load(`${NAMED}\nDebugGraph %other $"two" #1\nOpExtInst %void %dbg 9 %abs $"x"`, {
    set: "NonSemantic.Graph.DebugInfo.2",
  });
  expect([module.lookup(ids.abs)?.names, module.graphs[1].names]).toEqual([["net/front/Abs"], ["two"]]);
  expect(module.diagnostics.map(({ severity }) => severity)).toEqual(["warning", "warning"]);
});

test("the earlier draft is named and not misread", () => {
  const set = "NonSemantic.MLGraph.DebugInfo.1";
  const { module, ids } = load('OpExtInst %void %dbg 2 %graph $"x" %abs', { set });
  expect([module.debugSets, module.lookup(ids.abs)?.names, module.diagnostics[0].code]).toEqual([
    [set],
    [],
    "draft-set",
  ]);
});

describe("ExecuTorch's names", () => {
  const stack: [string, number, string][] = [
    ["/src/net.py", 42, "forward"],
    ["/lib/torch/nn/conv.py", 7, "_conv"],
  ];
  const names = [
    torchName(0, "aten_a", "features.0", stack),
    torchName(1, "aten_b", "features.0"),
    torchName(2, "aten_c", null),
  ];
  const { module, ids, found } = naming([names[0], "%abs"], [names[1], "%fft"], [`${names[2]};${names[1]}`, "%add"]);

  test("give the user's frames of the Python stack, and the whole of one that has none", () => {
    const installed: typeof stack = [["/env/site-packages/bert.py", 3, "forward"], stack[1]];
    const placeOf = (frames: typeof stack) => {
      const { module, ids } = naming([torchName(0, "a", "b", frames), "%abs"]);
      const location = module.lookup(ids.abs);
      return [location, ...location.callers].map((frame) => `${frame.function} ${frame.file}:${frame.line}`);
    };
    expect(placeOf([["/src/main.py", 5, "run"], installed[0], ...stack])).toEqual([
      "forward /src/net.py:42",
      "run /src/main.py:5",
    ]);
    expect(placeOf(installed)).toEqual(["_conv /lib/torch/nn/conv.py:7", "forward /env/site-packages/bert.py:3"]);
    expect(module.lookup(ids.abs)).toMatchObject({ names: [names[0]], column: null });
    expect(module.lookup(ids.fft)?.line).toBeNull();
  });

  test("are grouped by module path, or else by node", () =>
    expect(module.graphs[0].layers).toEqual([
      { name: "features.0", ids: [ids.abs, ids.fft] },
      { name: "aten_c;features.0", ids: [ids.add] },
    ]));

  test("are found by node, module path and line", () =>
    expect(["aten_b", "features.0", "net.py:42"].map(found)).toEqual([
      [ids.fft, ids.add],
      [ids.abs, ids.fft, ids.add],
      [ids.abs],
    ]));
});

test.each([
  ["", []],
  ["a;;b;", ["a", "b"]],
  ['{"a": "x;}"};{"b": {"c": ";"}};d', ['{"a": "x;}"}', '{"b": {"c": ";"}}', "d"]],
  ['{oops;{"a": ";"}', ["{oops", '{"a": ";"}']],
])("the parts of %j", (name, parts) => expect(parseName(name).parts.map(({ text }) => text)).toEqual(parts));

describe("find", () => {
  const { module, ids, found } = naming(
    ["m/block_1/Conv", "%abs"],
    ["m/block_2/Conv", "%fft"],
    ["m/*", "%add"],
    ["__proto__", "%ceil"],
  );

  test.each([
    ["*/block_1/*", [ids.abs]],
    ["m/block_?/Conv", [ids.abs, ids.fft]],
    ["m/block_[!1]/Conv", [ids.fft]],
    ["m/*", [ids.add]],
    ["M/BLOCK_1/CONV", []],
    ["Conv", []],
    ["__proto__", [ids.ceil]],
    ["constructor", []],
    [`${"*_".repeat(40)}x`, []],
  ])("%s", (text, expected) => expect(found(text)).toEqual(expected));

  test("near misses", () =>
    expect([suggest(module, "m/blok_2/conv")[0], suggest(module, "zzz")]).toEqual(["m/block_2/Conv", []]));
});

test("strings stay the producer's, and bad UTF-8 is replaced, alone or in bulk", () => {
  const { bytes, ids } = graphModule(
    '%g = DebugGraph %graph $"\uFEFFa\\r\\n"\nDebugOperation %g $"bad@@" %abs\nDebugOperation %g $"層" %add',
  );
  bytes.set([0xff, 0xe5], Buffer.from(bytes).indexOf("@@"));
  const [alone, bulk] = [0, 1].map(() => decodeSync(bytes).modules[0]);
  const expected = ["\uFEFFa\r\n", "bad\uFFFD\uFFFD", "層"];
  expect([ids.graph, ids.abs, ids.add].map((id) => alone.lookup(id)?.names[0])).toEqual(expected);
  expect([bulk.graphs[0].names[0], ...bulk.graphs[0].layers.map(({ name }) => name)]).toEqual(expected);
});
