import { describe, expect, test } from "vitest";
import { opcodeName } from "../../src/core/grammar/names.js";
import { decode, decodeSync } from "../../src/entry/index.js";
import { Instructions } from "../../src/entry/instructions.js";
import { type Editor, editModule, strip } from "../../src/entry/write.js";
import { assemble, bigEndian, instructionsOf } from "../support/builder.js";
import { graphModule, line, NAMED, shaderModule } from "../support/modules.js";

const LOOP = `
  OpCapability 1
  OpMemoryModel 0 1
  OpEntryPoint 5 %main "main"
  OpEntryPoint 5 %idle "idle"
  OpExecutionMode %main 17 1 1 1
  OpName %sum "sum"
  OpDecorate %strided 6 4
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %local = OpTypePointer 7 %uint
  CONSTANTS
  %strided = OpTypeArray %uint #9
  %main = OpFunction %void 0 %fn
  %start = OpLabel
  %call = OpFunctionCall %void %count
  OpReturn
  OpFunctionEnd
  %idle = OpFunction %void 0 %fn
  %nothing = OpLabel
  OpReturn
  OpFunctionEnd
  %count = OpFunction %void 0 %fn
  %entry = OpLabel
  %slot = OpVariable %local 7
  OpBranch %head
  %head = OpLabel
  %i = OpPhi %uint #0 %entry %next %head
  %j = OpPhi %uint #0 %entry %next %head
  %next = OpIAdd %uint %i #1
  %sum = OpIMul %uint %i #77
  %more = OpULessThan %bool %next #9
  OpLoopMerge %done %head 0
  OpBranchConditional %more %head %done
  %done = OpLabel
  OpReturn
  OpFunctionEnd`;

function edited(
  change: (edit: Editor, ids: Record<string, number>, row: (name: string) => number) => void,
  version = 0x10500,
) {
  const { bytes, ids, offsets: before } = assemble(LOOP, { version });
  const [module] = decodeSync(bytes).modules;
  const edit = editModule(module);
  change(edit, ids, (name) => ({ row: module.code.rowOf(ids[name]) }));
  const result = edit.finish();
  const all = instructionsOf(result.bytes).map((each) => ({ ...each, op: opcodeName(each.opcode) }));
  const ops = all.map(({ op }) => op).join(" ");
  return { ...result, ids, before, all, ops, named: (op: string) => all.filter((each) => each.op === op) };
}

test.each([false, true])("no edit gives the same bytes, big-endian or not: %s", (isBig) => {
  const little = assemble(LOOP).bytes;
  const bytes = isBig ? bigEndian(little) : little;
  expect(editModule(decodeSync(bytes).modules[0]).finish().bytes).toEqual(bytes);
});

test.each([
  ["", []],
  ["OpLine %file 1 0", ["OpString", "OpLine"]],
])("a removed OpSource takes its file's name along, unless that is still used: %j", (use, left) => {
  const [module] = decodeSync(assemble(`%file = OpString "a.comp"\nOpSource 2 450 %file "text"\n${use}`).bytes).modules;
  const edit = editModule(module);
  edit.remove({ row: module.code.rowsWith(3)[0] });
  expect(instructionsOf(edit.finish().bytes).map(({ opcode }) => opcodeName(opcode))).toEqual(left);
});

test("each addition goes in its section, once", () => {
  const { ops, named } = edited((edit, ids) => {
    edit.add("OpDecorate", ids.sum, "RelaxedPrecision");
    edit.add("OpName", ids.next, "next");
    edit.add("OpExecutionMode", ids.idle, "LocalSize", 1, 1, 1);
    edit.importSet("NonSemantic.DebugPrintf");
    edit.importSet("NonSemantic.DebugPrintf");
    edit.require("Int64", "Shader", "Int64");
    edit.declare("OpString", "text");
  });
  expect(ops).toMatch(
    /^(OpCapability ){2}OpExtension OpExtInstImport OpMemoryModel (OpEntryPoint ){2}(OpExecutionMode ){2}OpString (OpName ){2}(OpDecorate ){2}OpTypeVoid/,
  );
  expect(named("OpCapability").map(({ words }) => words[1])).toEqual([1, 11]);
});

test("types and constants are found, unless they are decorated", () => {
  edited((edit, ids) => {
    expect([edit.type("OpTypeInt", 32, 0), edit.uint(77), edit.type("OpTypePointer", "Function", ids.uint)]).toEqual([
      ids.uint,
      ids["#77"],
      ids.local,
    ]);
    expect(edit.type("OpTypeArray", ids.uint, edit.uint(9))).not.toBe(ids.strided);
  });
});

test.each([
  [["OpTypeInt", 16, 1], -2, [0xfffffffe]],
  [["OpTypeInt", 16, 0], -2, [0xfffe]],
  [["OpTypeInt", 64, 0], 2n ** 63n + 5n, [5, 0x80000000]],
  [["OpTypeFloat", 32], -1.5, [0xbfc00000]],
  [["OpTypeFloat", 64], 1, [0, 0x3ff00000]],
] as const)("a constant of %j has the specification's words", ([op, ...operands], value, words) => {
  const { named } = edited((edit) => edit.constant(edit.type(op, ...operands), value));
  expect(named("OpConstant").at(-1)?.words.slice(3)).toEqual(words);
});

describe("code goes", () => {
  const marker = (edit: Editor, ids: Record<string, number>) => ["OpNot", ids.uint, edit.uint(0)] as const;
  test.each([
    ["before", "i", "OpPhi OpPhi OpNot OpIAdd"],
    ["after", "i", "OpPhi OpPhi OpNot OpIAdd"],
    ["after", "head", "OpPhi OpPhi OpNot OpIAdd"],
    ["after", "count", "OpLabel OpVariable OpNot OpBranch"],
    ["before", "sum", "OpIAdd OpNot OpIMul"],
    ["after", "sum", "OpIMul OpNot OpULessThan"],
  ] as const)("%s %%%s", (side, name, expected) =>
    expect(edited((edit, ids, row) => edit[side](row(name)).add(...marker(edit, ids))).ops).toContain(expected),
  );

  test.each(["before", "after"] as const)("before the merge, when asked for %s the branch", (side) =>
    expect(
      edited((edit, ids, row) => edit[side]({ row: row("done").row - 1 }).add(...marker(edit, ids))).ops,
    ).toContain("OpNot OpLoopMerge OpBranchConditional"),
  );

  test("after one instruction first, and then before the next", () => {
    const { ops } = edited((edit, ids, row) => {
      edit.before(row("sum")).add("OpNot", ids.uint, ids.i);
      edit.after(row("next")).add("OpSNegate", ids.uint, ids.i);
    });
    expect(ops).toContain("OpIAdd OpSNegate OpNot OpIMul");
  });

  test("but a variable goes to the start of its function", () =>
    expect(edited((edit, ids, row) => edit.before(row("sum")).add("OpVariable", ids.local, "Function")).ops).toContain(
      "OpLabel OpVariable OpVariable OpBranch",
    ));
});

test("a removal takes what only it used, but not what an added instruction uses", () => {
  const values = (result: ReturnType<typeof edited>) => result.named("OpConstant").map(({ words }) => words[3]);
  const removed = edited((edit, _, row) => edit.remove(row("sum")));
  expect([values(removed).includes(77), removed.named("OpName")]).toEqual([false, []]);
  const replaced = edited((edit, ids, row) =>
    edit.replace(row("sum")).define(ids.sum, "OpISub", ids.uint, ids.i, ids["#77"]),
  );
  expect([values(replaced).includes(77), replaced.named("OpName").length]).toEqual([true, 1]);
});

test.each([
  [0x10500, "Private", true],
  [0x10300, "Private", false],
  [0x10300, "Input", true],
])("in version %d, a %s variable is listed by the entry points that reach it: %s", (version, storage, isListed) => {
  let variable = 0;
  const { named } = edited((edit, ids, row) => {
    variable = edit.add("OpVariable", edit.type("OpTypePointer", storage, ids.uint), storage);
    const helper = edit.atEnd().add("OpFunction", ids.void, "None", ids.fn);
    edit.atEnd().add("OpLabel");
    edit.atEnd().add("OpLoad", ids.uint, variable);
    edit.atEnd().add("OpReturn");
    edit.atEnd().add("OpFunctionEnd");
    edit.before(row("sum")).add("OpFunctionCall", ids.void, helper);
  }, version);
  expect(named("OpEntryPoint").map(({ words }) => words.slice(5))).toEqual([isListed ? [variable] : [], []]);
});

test("an extended instruction goes by its name", () => {
  const { named } = edited((edit, ids, row) =>
    edit.after(row("sum")).add("OpExtInst", ids.uint, edit.importSet("GLSL.std.450"), "UMin", ids.i, ids.sum),
  );
  expect(named("OpExtInst")[0].words[4]).toBe(38);
});

test("offsets lead from each kept instruction to its new place", () => {
  const { offsets, before, all, ids } = edited((edit, ids, row) => {
    edit.require("Int64");
    edit.before(row("next")).add("OpNot", ids.uint, edit.uint(123));
    edit.remove(row("sum"));
  });
  expect(offsets.has(before.sum)).toBe(false);
  for (const name of ["main", "i", "next", "more"])
    expect(offsets.get(before[name])).toBe(
      all.find(({ op, words }) => /Function|Phi|IAdd|Less/.test(op) && words[2] === ids[name])?.offset,
    );
});

test("in a graph, an operator goes before the outputs, and an output after them", () => {
  const { bytes, ids } = graphModule(NAMED);
  const [module] = decodeSync(bytes).modules;
  const edit = editModule(module);
  const place = edit.after({ row: module.code.rowOf(ids.ceil) + 1 });
  place.add("OpGraphSetOutputARM", ids.abs, edit.uint(1));
  place.add("OpCopyObject", ids.tensor, ids.abs);
  expect(
    instructionsOf(edit.finish().bytes)
      .map(({ opcode }) => opcodeName(opcode))
      .join(" "),
  ).toContain("OpCopyObject OpGraphSetOutputARM OpGraphSetOutputARM OpGraphEndARM");
});

test("a module that was read with a sidecar is edited with its debug info", () => {
  const original = shaderModule(`${line(7)}\n%x = OpFNegate %float %one`);
  const { bytes, sidecar } = strip(original.bytes);
  const result = editModule(decodeSync(bytes, { sidecar }).modules[0]).finish();
  expect(decodeSync(result.bytes).modules[0].lookup(original.ids.x)?.line).toBe(7);
});

test("dropped constants and mistaken operands are refused", async () => {
  const { bytes } = assemble(
    LOOP.replace("%main = ", `%long = OpConstantComposite %strided ${"#1 ".repeat(100)}\n%main = `),
  );
  const [streamed] = (await decode(new Blob([bytes]).stream())).modules;
  expect(() => editModule(streamed)).toThrow(/keepConstants/);
  const edit = editModule(decodeSync(bytes).modules[0]);
  expect(() => edit.add("OpNothing")).toThrow(/no instruction called OpNothing/);
  expect(() => edit.require("Int65")).toThrow(/Capability has no value called Int65/);
  expect(() => edit.add("OpName", "x", "x")).toThrow(/operand 1 of OpName must be a word/);
  expect(() => edit.uint(2 ** 32)).toThrow(/does not fit/);
  expect(() => edit.before({ row: -1 })).toThrow(/no instruction at row -1/);
  expect(() => edit.remove(new Instructions(decodeSync(shaderModule("").bytes).modules[0]).byId(1))).toThrow(
    /another module/,
  );
  for (const call of ["before", "after", "replace", "remove"]) expect(() => edit[call](5)).toThrow(/an id or a row/);
});

test.each([
  ["OpFMul", [1, 2], /needs more/],
  ["OpFMul", [1, 2, 3, 4], /takes 3 operands/],
  ["OpFMul", [1, 2, 3], null],
  ["OpLoad", [1, 2], null],
  ["OpLoad", [1, 2, "Aligned"], /needs more/],
  ["OpLoad", [1, 2, "Aligned", 4], null],
  ["OpLoad", [1, 2, "Volatile", 4], /takes 3 operands/],
  ["OpPhi", [1, 2, 3, 4], /needs more/],
  ["OpCompositeConstruct", [1], null],
  ["OpConstant", [1, 2, 3], null],
  ["OpReturn", [1], /takes 0 operands/],
])("the operands of %s %j are counted", (op, operands, fault) => {
  const place = editModule(decodeSync(assemble(LOOP).bytes).modules[0]).atEnd();
  if (fault) expect(() => place.add(op, ...operands)).toThrow(fault);
  else expect(() => place.add(op, ...operands)).not.toThrow();
});
