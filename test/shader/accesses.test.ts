import { describe, expect, test } from "vitest";
import { accessAt, decodeSync, findBinding } from "../../src/entry/index.js";
import { assemble } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { inlinedShader, line, shaderModule } from "../support/modules.js";

const path = scratch();

// buffer Particles { Particle p[]; } particles;  uniform Grade { float gain; Node link; float idle; };
const { bytes, ids, offsets } = assemble(`
  ${Object.entries({
    particles: "particles",
    Particles: "Particles",
    Grade: "Grade",
    grade: "",
    i: "i",
    image: "albedo",
    pass: "tex",
    sample: "sample(s21;",
  })
    .map(([id, name]) => `OpName %${id} "${name}"`)
    .join("\n")}
  ${[
    ["Particles", 0, "p"],
    ["Particle", 0, "pos"],
    ["Particle", 1, "vel"],
    ["Grade", 0, "gain"],
    ["Grade", 1, "link"],
    ["Grade", 2, "idle"],
    ["Node", 0, "weight"],
  ]
    .map(([type, member, name]) => `OpMemberName %${type} ${member} "${name}"`)
    .join("\n")}
  ${["particles", "grade", "image"].map((id, binding) => `OpDecorate %${id} 34 1\nOpDecorate %${id} 33 ${binding}`).join("\n")}
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %float = OpTypeFloat 32
  CONSTANTS
  %vec = OpTypeVector %float 3
  %Particle = OpTypeStruct %vec %vec
  %array = OpTypeRuntimeArray %Particle
  %Particles = OpTypeStruct %array
  %Node = OpTypeStruct %float
  %toNode = OpTypePointer 5349 %Node
  %Grade = OpTypeStruct %float %toNode %float
  %Image = OpTypeImage %float 1 0 0 0 1 0
  ${["Particles", "Grade", "Image", "uint", "float"].map((type) => `%to_${type} = OpTypePointer 12 %${type}`).join("\n")}
  %particles = OpVariable %to_Particles 12
  %grade = OpVariable %to_Grade 2
  %image = OpVariable %to_Image 0
  %sample = OpFunction %void 0 %void
  %pass = OpFunctionParameter %to_Image
  OpLabel
  %handle = OpLoad %Image %pass
  %texel = OpImageFetch %vec %handle #0
  OpReturn
  OpFunctionEnd
  %main = OpFunction %void 0 %void
  OpLabel
  %i = OpVariable %to_uint 7
  %index = OpLoad %uint %i
  %chain = OpAccessChain %to_float %particles #0 %index #1
  %load = OpLoad %vec %chain
  %next = OpIAdd %uint %index #1
  %inner = OpAccessChain %to_float %particles #0 %next
  %outer = OpAccessChain %to_float %inner #0 #2
  %store = OpStore %outer %load
  %atomic = OpAtomicIAdd %uint %outer #1 #0 #1
  %toLink = OpAccessChain %to_float %grade #1
  %link = OpLoad %toNode %toLink
  %toWeight = OpAccessChain %to_float %link #0
  %weight = OpLoad %float %toWeight
  OpFunctionCall %void %sample %image
  OpReturn
  OpFunctionEnd`);
const [module] = decodeSync(bytes).modules;
const named = (locations: { offset: number }[]) =>
  locations.map(({ offset }) => Object.keys(offsets).find((name) => offsets[name] === offset));

test.each([
  ["load", "particles.p[i].vel", "particles", 0],
  ["store", `particles.p[%${ids.next}].pos.z`, "particles", 0],
  ["atomic", `particles.p[%${ids.next}].pos.z`, "particles", 0],
  ["link", "link", "grade", 1],
  ["weight", "link.weight", "grade", null],
  ["grade", "Grade", "grade", 1],
  ["texel", "tex", "image", 2],
  ["index", "i", "i", null],
])("%s touches %s", (name, spelled, variable, binding) =>
  expect(accessAt(module, offsets[name])).toEqual({
    kind: { store: "write", atomic: "update", grade: "declaration" }[name] ?? "read",
    path: spelled,
    variable: ids[variable],
    set: binding === null ? null : 1,
    binding,
  }),
);

test("the command prints it, and gives it as JSON", () => {
  const file = path("a.spv", bytes);
  expect(cli(["lookup", file, ids.load]).stdout).toContain("reads particles.p[i].vel (set 1, binding 0)");
  expect(
    cli(["lookup", file, ids.load, ids.next, "--json"])
      .json()
      .map(({ access }) => access?.binding ?? access),
  ).toEqual([0, null]);
  expect(named(cli(["find", file, "--binding", "1:2", "--json"]).json())).toEqual(["image", "handle", "texel"]);
  expect([["--binding", "0:2"], ["--binding", "2"], []].map((flags) => cli(["find", file, ...flags]).status)).toEqual([
    1, 2, 2,
  ]);
});

describe("find", () => {
  test.each([
    ["particles.p.vel", ["chain", "load"]],
    ["particles.p[i]", ["chain", "load"]],
    ["Particles.p[*].pos", ["outer", "store", "atomic"]],
    ["link.weight", ["toWeight", "weight"]],
    ["idle", ["grade"]],
    ["Grade", ["grade"]],
    ["particles", ["particles"]],
  ])("%s", (text, expected) => expect(named(module.find(text))).toEqual(expected));

  test("by binding leaves out what lies behind a buffer reference", () =>
    expect(named(findBinding(module, 1, 1))).toEqual(["grade", "toLink", "link"]));

  test("by function, with or without glslang's signature", () =>
    expect(["sample", "sample(s21;"].map((name) => module.find(name).length)).toEqual([7, 7]));

  test("by inlined call site, alone or beside the line's own code", () => {
    const shader = inlinedShader();
    const [inlined] = decodeSync(shader.bytes).modules;
    const found = (text: string, options = {}) => inlined.find(text, options).map(({ id }) => id);
    expect([found("main.comp:7"), found("helper")]).toEqual([[shader.ids.product], [shader.ids.product]]);
    expect([{}, { inlined: true }].map((options) => found("main", options).includes(shader.ids.product))).toEqual([
      false,
      true,
    ]);

    const body = `DebugScope %dMain\n${line(7)}\n%own = OpFNegate %float %one\nDebugScope %dHelper %call\n${line(2, "%lib")}\n%callee = OpFNegate %float %own\nDebugNoScope`;
    const both = shaderModule(body, { records: "%call = DebugInlinedAt #7 %dMain" });
    const file = path("both.spv", both.bytes);
    expect(
      [[], ["--inlined"]].map((flags) =>
        cli(["find", file, "main.comp:7", "--json", ...flags])
          .json()
          .map(({ id }) => id),
      ),
    ).toEqual([[both.ids.own], [both.ids.own, both.ids.callee]]);
  });
});

test("debug types name a path where there is no OpName, and an index by the variable that holds it there", () => {
  const records = `
    %vec = OpTypeVector %float 3
    %pair = OpTypeArray %float #2
    %Foo = OpTypeStruct %float %vec %pair
    %toFoo = OpTypePointer 7 %Foo
    %k = DebugLocalVariable $"k" %dFloat %src #1 #1 %dMain #0`;
  const shader = shaderModule(
    `%cell = OpVariable %toFoo 7
    DebugScope %dMain
    DebugDeclare %foo %cell %expr
    %old = OpIAdd %uint #1 #1
    DebugValue %k %old %expr
    %now = OpAccessChain %ptr %cell #2 %old
    DebugValue %k #1 %expr
    %later = OpAccessChain %ptr %cell #2 %old`,
    { records },
  );
  const [described] = decodeSync(shader.bytes).modules;
  expect([shader.offsets.now, shader.offsets.later].map((offset) => accessAt(described, offset)?.path)).toEqual([
    "foo.w[k]",
    `foo.w[%${shader.ids.old}]`,
  ]);
});

describe("LLVM's pointer arithmetic", () => {
  // struct T { uint a; uint b[4]; } *ts;
  const { bytes, offsets, ids } = assemble(`
    OpName %ts "ts"
    OpName %i "i"
    OpName %n "n"
    OpMemberName %T 1 "b"
    %uint = OpTypeInt 32 0
    CONSTANTS
    %four = OpTypeArray %uint #4
    %T = OpTypeStruct %uint %four
    %toT = OpTypePointer 5 %T
    %toAny = OpTypePointer 5 %uint
    %toLocal = OpTypePointer 7 %uint
    %kernel = OpFunction %uint 0 %uint
    %ts = OpFunctionParameter %toT
    %i = OpFunctionParameter %uint
    OpLabel
    %n = OpVariable %toLocal 7
    %holder = OpVariable %toLocal 7
    %element = OpInBoundsPtrAccessChain %toT %ts %i
    %member = OpInBoundsPtrAccessChain %toAny %element #0 #1
    %chained = OpInBoundsPtrAccessChain %toAny %member #0 #2
    %moved = OpInBoundsPtrAccessChain %toT %element #1
    %decayed = OpInBoundsPtrAccessChain %toAny %member #0 #0
    %indexed = OpInBoundsPtrAccessChain %toAny %decayed #3
    %first = OpInBoundsPtrAccessChain %toAny %ts #0 #1
    %old = OpLoad %uint %n 2 4
    OpFunctionCall %uint %kernel %ts %i
    %kept = OpInBoundsPtrAccessChain %toT %ts %old
    OpFunctionCall %uint %kernel %holder %i
    %escaped = OpInBoundsPtrAccessChain %toT %ts %old
    OpReturn
    OpFunctionEnd`);
  test.each([
    ["chained", "ts[i].b[2]"],
    ["moved", "ts[i + 1]"],
    ["indexed", "ts[i].b[3]"],
    ["first", "ts[0].b"],
    ["kept", "ts[n]"],
    ["escaped", `ts[%${ids.old}]`],
  ])("%s is %s", (name, expected) =>
    expect(accessAt(decodeSync(bytes).modules[0], offsets[name])).toMatchObject({ kind: "pointer", path: expected }),
  );
});

test("a member's offset comes from its decoration where its record gives no layout", () => {
  const records = `
    OpMemberDecorate %Block 0 35 0
    OpMemberDecorate %Block 1 35 16
    %Block = OpTypeStruct %float %float
    %toBlock = OpTypePointer 2 %Block
    %buffer = OpVariable %toBlock 2
    ${["p", "q"].map((name) => `%${name} = DebugTypeMember $"${name}" %dFloat %src #1 #1 #0 #0 #0`).join("\n")}
    %dBlock = DebugTypeComposite $"Block" #1 %src #1 #1 %unit $"Block" #0 #0 %p %q
    %dLoose = DebugTypeComposite $"Loose" #1 %src #1 #1 %unit $"Loose" #0 #0 %p %q
    DebugGlobalVariable $"b" %dBlock %src #1 #1 %unit $"b" %buffer #0`;
  const shader = shaderModule("", { records });
  const [described] = decodeSync(shader.bytes).modules;
  expect(
    ["dBlock", "dLoose", "dFoo"].map((name) =>
      described.type(shader.ids[name])?.members.map(({ bitOffset }) => bitOffset),
    ),
  ).toEqual([
    [0, 128],
    [null, null],
    [0, 32, 128],
  ]);
});
