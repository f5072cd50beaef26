import { describe, expect, test } from "vitest";
import { decode, decodeSync, parseQuery } from "../../src/entry/index.js";
import { instructionsOf, opcodeNamed } from "../../src/entry/instructions.js";
import { strip } from "../../src/entry/write.js";
import { assemble, bigEndian, instructionsOf as walk } from "../support/builder.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { chunked } from "../support/streams.js";

const { bytes, ids, offsets } = assemble(`
  OpCapability 1
  %glsl = OpExtInstImport "GLSL.std.450"
  %clspv = OpExtInstImport "NonSemantic.ClspvReflection.5"
  OpMemoryModel 0 1
  OpEntryPoint 5 %main "entry" %buffer
  OpExecutionMode %main 17 8 4 1
  OpName %helper "helper(f1;"
  OpMemberName %block 0 "first"
  OpDecorate %buffer 33 7
  OpMemberDecorate %block 0 35 16
  OpDecorate %group 34 2
  %group = OpDecorationGroup
  OpGroupDecorate %group %buffer
  %void = OpTypeVoid
  %float = OpTypeFloat 32
  %long = OpTypeInt 64 1
  %block = OpTypeStruct %float
  %pointer = OpTypePointer 12 %block
  %buffer = OpVariable %pointer 12
  %selector = OpConstant %long 0 0
  %fn = OpTypeFunction %void
  %helper = OpFunction %void 0 %fn
  %parameter = OpFunctionParameter %float
  OpFunctionEnd
  %main = OpFunction %void 0 %fn
  %entry = OpLabel
  %loaded = OpLoad %block %buffer 3 16
  %root = OpExtInst %float %glsl Sqrt %loaded
  %switch = OpSwitch %selector %exit 0xffffffff 0xffffffff %case 1 0 %case
  %case = OpLabel
  OpBranch %exit
  %exit = OpLabel
  OpReturn
  OpFunctionEnd
  %kernel = OpExtInst %void %clspv 1 %main`);
const [module] = decodeSync(bytes).modules;
const instructions = instructionsOf(module);

test("instructions are iterated, and found by id, offset and row", () => {
  expect([...instructions].map(({ offset, opcode, words }) => ({ offset, opcode, words: [...words] }))).toEqual(
    walk(bytes),
  );
  const root = instructions.byId(ids.root);
  expect(root).toMatchObject({
    op: "Sqrt",
    set: "GLSL.std.450",
    offset: offsets.root,
    type: { id: ids.float },
    isDebug: false,
  });
  expect([instructions.byOffset(offsets.root + 5)?.id, instructions.byRow(root?.row ?? 0)?.id]).toEqual([
    ids.root,
    ids.root,
  ]);
  expect([instructions.byId(9999), instructions.byOffset(0), instructions.byRow(-1), instructions.byRow(0.5)]).toEqual(
    new Array(4).fill(undefined),
  );
  expect([instructions.byId(ids.kernel)?.op, opcodeNamed("OpLoad"), instructions.byId(ids.void)?.type]).toEqual([
    "Kernel",
    61,
    null,
  ]);
});

test("operands follow the grammar, with an enumerant's parameters and a selector's width", () => {
  expect(instructions.byId(ids.loaded)?.operands).toMatchObject([
    { kind: "id", name: "Pointer", value: ids.buffer, word: 3 },
    { kind: "enum", name: "MemoryAccess", enumerants: ["Volatile", "Aligned"] },
    { kind: "number", value: 16 },
  ]);
  expect(instructions.byId(ids.root)?.operands).toMatchObject([{ kind: "id", value: ids.loaded }]);
  expect(instructions.byOffset(offsets.switch)?.operands.map(({ value }) => value)).toEqual([
    ids.selector,
    ids.exit,
    -1n,
    ids.case,
    1n,
    ids.case,
  ]);
  const graph = graphModule(NAMED);
  const add = instructionsOf(decodeSync(graph.bytes).modules[0]).byId(graph.ids.add);
  expect(add?.operands.map(({ name }) => name)).toEqual(["input1", "input2"]);
});

test.each<[string, number[], unknown]>([
  ["OpTypeInt 64 0", [0xffffffff, 0xffffffff], 2n ** 64n - 1n],
  ["OpTypeInt 64 1", [0xd5fa0e00, 0xfffffffe], -5_000_000_000n],
  ["OpTypeInt 8 1", [0xffffff80], -128],
  ["OpTypeInt 32 0", [0xffffffff], 2 ** 32 - 1],
  ["OpTypeFloat 32", [0x80000000], -0],
  ["OpTypeFloat 32", [0x3f800001], 1 + 2 ** -23],
  ["OpTypeFloat 64", [0x9999999a, 0x3fb99999], 0.1],
  ["OpTypeFloat 16", [0x7bff], 65504],
  ["OpTypeFloat 16", [0x0001], 2 ** -24],
  ["OpTypeFloat 16", [0xfc00], -Infinity],
  ["OpTypeFloat 16", [0x8000], -0],
  ["OpTypeFloat 16 0", [0x4049], 3.140625],
  ["OpTypeFloat 8 4214", [0x7e], 448],
  ["OpTypeFloat 8 4214", [0x7f], Number.NaN],
  ["OpTypeFloat 8 4215", [0x7b], 57344],
  ["OpTypeFloat 4 4225", [0x7], 6],
  ["OpTypeFloat 8 4226", [0x80], 2],
  ["OpTypeFloat 8 9999", [1], null],
])("a constant of %s and words %j is exact", (type, words, value) => {
  const constant = assemble(`%type = ${type}\n%value = OpConstant %type ${words.join(" ")}`);
  expect(instructionsOf(decodeSync(constant.bytes).modules[0]).byId(constant.ids.value)?.value).toBe(value);
});

test("functions have their parameters and blocks", () => {
  const [helper, main] = instructions.functions;
  expect(helper).toMatchObject({ name: "helper(f1;", parameters: [{ id: ids.parameter }], blocks: [] });
  expect(
    main.blocks.map(({ id, successors, predecessors }) => [
      id,
      ...[successors, predecessors].map((list) => list.map((each) => each.id)),
    ]),
  ).toEqual([
    [ids.entry, [ids.exit, ids.case], []],
    [ids.case, [ids.exit], [ids.entry]],
    [ids.exit, [], [ids.entry, ids.case]],
  ]);
  expect([...instructions.between(main.blocks[1])].map(({ op }) => op)).toEqual(["OpLabel", "OpBranch"]);
  expect([ids.root, ids.kernel].map((id) => instructions.functionAt(module.code.rowOf(id))?.id)).toEqual([
    ids.main,
    undefined,
  ]);
});

test("entry points, decorations and uses", () => {
  expect(instructions.entryPoints).toMatchObject([
    { name: "entry", executionModel: "GLCompute", id: ids.main, variables: [ids.buffer] },
  ]);
  expect(instructions.entryPoints[0].modes[0].operands.slice(2).map(({ value }) => value)).toEqual([8, 4, 1]);
  expect([ids.buffer, ids.block].flatMap((id) => instructions.decorationsOf(id))).toMatchObject([
    { name: "Binding", member: null, operands: [{ value: 7 }] },
    { name: "DescriptorSet", member: null, operands: [{ value: 2 }] },
    { name: "Offset", member: 0, operands: [{ value: 16 }] },
  ]);
  expect(instructions.memberName(ids.block, 0)).toBe("first");
  expect(instructions.usesOf(ids.buffer).map(({ op }) => op)).toEqual([
    "OpEntryPoint",
    "OpDecorate",
    "OpGroupDecorate",
    "OpLoad",
  ]);
  expect(instructions.usesOf(ids.case).map(({ op }) => op)).toEqual(["OpSwitch"]);
});

describe("a long constant", () => {
  const long = assemble(
    `OpName %all "all"\n%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n%all = OpConstantComposite %uint ${"%one ".repeat(100)}\nOpNop`,
  );
  const { bytes: shipped, sidecar } = strip(long.bytes);
  const membersIn = async (...args: Parameters<typeof decode>) => {
    const all = instructionsOf((await decode(...args)).modules[0]).byId(long.ids.all);
    return all?.isTruncated ? null : all?.operands.filter(({ value }) => value === long.ids.one).length;
  };

  test("is whole in a borrowed buffer, and wherever it is asked for", async () => {
    expect(await membersIn(long.bytes)).toBe(100);
    expect(await membersIn(chunked(bigEndian(long.bytes), 7), { keepConstants: true })).toBe(100);
    expect(await membersIn(chunked(shipped, 50), { keepConstants: true, sidecar })).toBe(100);
  });

  test("says so where a stream dropped it", async () =>
    expect([await membersIn(chunked(long.bytes, 50)), await membersIn(chunked(shipped, 50), { sidecar })]).toEqual([
      null,
      null,
    ]));
});

test("rows give lines and scopes", () => {
  const shader = inlinedShader();
  const [debugged] = decodeSync(shader.bytes).modules;
  const row = debugged.code.rowOf(shader.ids.product);
  expect([debugged.lineOf(row), debugged.scopeOf(row)]).toMatchObject([
    { file: "lib/util.glsl", line: 42 },
    { id: shader.ids.dHelper, function: "helper", isFunction: true, inlinedAt: shader.ids.call },
  ]);
  expect(debugged.code.recordRows("shader", "DebugFunction").map((each) => debugged.code.ids[each])).toEqual([
    shader.ids.dMain,
    shader.ids.dHelper,
  ]);
});

test.each([
  [" %12 ", { kind: "id", number: 12 }],
  ["@0x1F", { kind: "offset", number: 31 }],
  ["word:3", { kind: "offset", number: 12 }],
  ["INST:4", { kind: "instruction", number: 4 }],
  ["C:\\a.hlsl:3:9", { kind: "line", file: "C:\\a.hlsl", line: 3, column: 9 }],
  ["0x12", { kind: "name" }],
])("the query %j", (text, query) => expect(parseQuery(text)).toEqual(query));
