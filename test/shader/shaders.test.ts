import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { type Assembled, assemble } from "../support/builder.js";
import { graphModule, inlinedShader, line, shaderModule } from "../support/modules.js";

function load({ bytes, ids, offsets }: Assembled, options = {}) {
  const [module] = decodeSync(bytes, options).modules;
  const codes = () => module.diagnostics.map(({ code }) => code);
  return { module, ids, offsets, codes, found: (text: string) => module.find(text).map(({ id }) => id) };
}

const value = (name: string) => `%${name} = OpFAdd %float %one %one`;

test("an inlined instruction has its range, function and callers, and is found by path suffix", () => {
  const { module, ids, found, codes } = load(inlinedShader());
  const callers = [{ function: "main", file: "main.comp", line: 7 }];
  expect(module.lookup(ids.product)).toMatchObject({
    op: "OpFMul",
    file: "lib/util.glsl",
    line: 42,
    column: 3,
    endLine: 42,
    endColumn: 9,
    function: "helper",
    callers,
  });
  expect(["util.glsl:42", "./lib\\util.glsl:42", "til.glsl:42", "*.glsl:4?"].map(found)).toEqual([
    [ids.product],
    [ids.product],
    [],
    [ids.product],
  ]);
  expect(module.locations.map(({ op }) => op)).toEqual(["OpFAdd", "OpFMul", "OpFNegate", "OpReturn"]);
  expect(module.units).toMatchObject([{ file: "main.comp", language: "GLSL", version: 100, dwarfVersion: 4 }]);
  expect(codes()).toEqual([]);
});

test("a line lasts to the next, a NoLine or the block's end, and DebugLine wins over OpLine", () => {
  const filler = Array.from({ length: 100 }, (_, at) => value(`f${at}`)).join("\n");
  const body = [
    value("a"),
    line(3),
    'OpLine $"main.comp" 4 0',
    filler,
    value("b"),
    "DebugNoLine",
    value("c"),
    "OpNoLine",
    value("d"),
    line(0),
    value("e"),
    line(6),
    "OpBranch %next",
    "%next = OpLabel",
    value("f"),
  ];
  const { module, ids, offsets } = load(shaderModule(body.join("\n")));
  expect([..."abcdef"].map((name) => module.lookup(ids[name])?.line)).toEqual([null, 3, 4, null, null, null]);
  expect(module.lookupOffset(offsets.next - 1)).toMatchObject({ op: "OpBranch", line: 6 });
});

test("with only OpLine, functions and variables come from OpName", () => {
  const { module, ids, found } = load(
    assemble(`STRINGS
      OpSource 2 450 $"a.frag" "#include \\"b.h\\"\\nsec"
      OpSourceContinued "ond\\n"
      OpName %main "shade(vf3;"
      OpName %local "total"
      %main = OpFunction %void 0 %fn
      OpLabel
      %local = OpVariable %ptr 7
      OpLine $"./b.h" 2 5
      %x = OpLoad %float %local
      OpReturn
      OpFunctionEnd`),
  );
  expect(module.lookup(ids.x)).toMatchObject({ file: "./b.h", line: 2, column: 5, function: "shade(vf3;" });
  expect(module.sources).toMatchObject([
    { file: "a.frag", text: '#include "b.h"\nsecond\n', includes: ["./b.h"] },
    { file: "./b.h", text: null },
  ]);
  expect(module.units).toMatchObject([{ file: "a.frag", language: "GLSL", languageVersion: 450 }]);
  expect(found("total")).toEqual([ids.local]);
});

describe("dialects", () => {
  const dialect = (set: string, records: string, body: string) =>
    load(
      assemble(`%dbg = OpExtInstImport "${set}"
        STRINGS
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        CONSTANTS
        %none = DebugInfoNone
        %expr = DebugExpression
        ${records}
        %main = OpFunction %void 0 %fn
        OpLabel
        DebugScope %f %call
        OpLine $"k.cl" 9 2
        %x = OpIAdd %uint #1 #1
        ${body}
        OpReturn
        OpFunctionEnd`),
    );
  const openCl = `%src = DebugSource $"k.cl" $"//__CSK_MD5:02a5"
    %unit = DebugCompilationUnit 1 5 %src 3
    %f = DebugFunction $"f" %none %src 8 0 %unit $"f" 0 8 %main
    %call = DebugInlinedAt 20 %f
    %v = DebugLocalVariable $"v" %none %src 9 0 %f 0 1`;
  const legacy = `%unit = DebugCompilationUnit $"k.cl" 1 5
    %f = DebugFunction $"f" %none $"k.cl" 8 0 %unit $"f" 0 8 %main
    %call = DebugInlinedAt 20 %f
    %v = DebugLocalVariable $"v" %none $"k.cl" 9 0 %f 1`;
  const translator = `%src = DebugSource $"k.cl" #0 $"02a5"
    %unit = DebugCompilationUnit #1 #5 %src #3 $"clang"
    %f = DebugFunction $"f" %none %src #8 #0 %unit $"f" #0 #8
    %call = DebugInlinedAt #20 #4 %f
    %v = DebugLocalVariable $"v" %none %src #9 #0 %f #0 #1`;

  test.each([
    ["OpenCL.DebugInfo.100", openCl, "MD5:02a5"],
    ["SPIRV.debug", openCl, "MD5:02a5"],
    ["DebugInfo", legacy, null],
    ["NonSemantic.Shader.DebugInfo.200", translator, "MD5:02a5"],
  ])("%s gives the same answers", (set, records, checksum) => {
    const { module, ids, codes } = dialect(set, records, "DebugValue %v %x %expr");
    expect(module.lookup(ids.x)).toMatchObject({
      file: "k.cl",
      line: 9,
      function: "f",
      callers: [{ function: "f", file: "k.cl", line: 20 }],
    });
    expect(module.variables).toMatchObject([
      { name: "v", kind: "parameter", function: "f", line: 9, pieces: [{ path: "v", id: ids.x }] },
    ]);
    expect(module.sources).toMatchObject([{ file: "k.cl", text: null, checksum }]);
    expect([module.units[0].file, codes()]).toEqual(["k.cl", []]);
  });
});

describe("source text", () => {
  const text =
    '// preamble\r\n#line 1\r\nfirst\r\n/*\r\n#line 90\r\n*/\r\n#line 70 "gen.tmpl"\r\nmade\r\n#line 5 "main.comp"\r\nback\r\n';
  const { module } = load(shaderModule("", { text, records: 'DebugSource $"main.comp" $"second text"' }));

  test("honours #line", () => {
    const places = [
      ["main.comp", 1],
      ["gen.tmpl", 70],
      ["main.comp", 5],
      ["main.comp", 90],
      ["lib/util.glsl", 1],
    ] as const;
    expect(places.map(([file, number]) => module.sourceLine(file, number))).toEqual([
      "first",
      "made",
      "back",
      null,
      null,
    ]);
  });

  test("of a file declared twice is the first", () =>
    expect(module.sources.map((source) => source.text)).toEqual([text, null]));
});

describe("variables", () => {
  const records = `%deref = DebugOperation #0
    %derefExpr = DebugExpression %deref
    ${[
      [64, 32],
      [128, 64],
      [160, 32],
      [8, 8],
    ]
      .map(
        ([offset, size]) =>
          `%op${offset} = DebugOperation #9 #${offset} #${size}\n%bits${offset} = DebugExpression %op${offset}`,
      )
      .join("\n")}`;

  test.each([
    ["%expr", "foo"],
    ["%derefExpr #0", "foo.a"],
    ["%expr #1 #1", "foo.v.y"],
    ["%expr #2 #1", "foo.w[1]"],
    ["%bits64", "foo.v.y"],
    ["%bits128", "foo.w"],
    ["%bits160", "foo.w[1]"],
    ["%bits8", "foo.a{bits 8..15}"],
  ])("DebugValue %%foo %%x %s is %s", (operands, path) => {
    const binding = `DebugValue %foo %x ${operands}`;
    const { module, ids, found } = load(
      shaderModule([value("x"), binding, binding, "DebugValue %foo %none %expr"].join("\n"), { records }),
    );
    expect(module.variables[0].pieces).toEqual([{ path, id: ids.x }]);
    expect([found(path), found("foo"), found("fo")]).toEqual([[ids.x], [ids.x], []]);
  });

  test("in scope are those of the enclosing blocks that are declared by then, with this inlined copy's ids", () => {
    const scopes = `%block = DebugLexicalBlock %src #4 #1 %dMain
      DebugLocalVariable $"inner" %dFloat %src #4 #1 %block #0
      DebugLocalVariable $"later" %dFloat %src #20 #1 %dMain #0
      DebugGlobalVariable $"everywhere" %dFloat %src #1 #1 %unit $"" %none #0
      %arg = DebugLocalVariable $"arg" %dFloat %lib #1 #1 %dHelper #0 #1
      %call1 = DebugInlinedAt #7 %dMain
      %call2 = DebugInlinedAt #8 %dMain`;
    const copy = (n: number) => `DebugScope %dHelper %call${n}\n${value(`c${n}`)}\nDebugValue %arg %c${n} %expr`;
    const { module, ids, offsets } = load(
      shaderModule(
        [line(5), "DebugScope %block", value("a"), "DebugScope %dMain", value("b"), copy(1), copy(2)].join("\n"),
        { records: scopes },
      ),
    );
    const names = (name: string) => module.variablesAt(offsets[name]).map((variable) => variable.name);
    expect(["a", "b", "c1"].map(names)).toEqual([
      ["inner", "foo", "everywhere"],
      ["foo", "everywhere"],
      ["arg", "everywhere"],
    ]);
    expect(module.variablesAt(offsets.c2)[0].pieces).toEqual([{ path: "arg", id: ids.c2 }]);
  });

  test.each([
    ["DebugTypeMatrix %dVec #4 %none", "mat4x3<float>"],
    ["DebugTypeArray %dArray #3 #0", "float[3][][2]"],
    ["DebugTypeQualifier %dVec #0", "const vec3<float>"],
    ["DebugTypePointer %none #7 #0", "void*"],
    ['DebugTypedef $"real" %dFloat %src #1 #1 %unit', "real"],
    ['DebugTypeEnum $"Mode" %dFloat %src #1 #1 %unit #32 #0 #1 $"On"', "Mode"],
    ["DebugTypeTemplate %dFoo %p1 %p2", "Foo<float, 4>"],
    ["DebugTypeFunction #0 %dFloat %dFoo", "float(Foo)"],
  ])("%s reads as %s", (type, name) => {
    const types = `%p1 = DebugTypeTemplateParameter $"T" %dFloat %none %src #1 #1
      %p2 = DebugTypeTemplateParameter $"N" %dFloat #4 %src #1 #1
      %t = ${type}
      DebugLocalVariable $"x" %t %src #1 #1 %dMain #0`;
    expect(load(shaderModule("", { records: types })).module.variables[1].type).toBe(name);
  });

  test("a type may refer to itself through a pointer", () => {
    const types = `%link = OpExtInstWithForwardRefsKHR %void %dbg DebugTypePointer %node #7 #0
      %next = DebugTypeMember $"next" %link %src #1 #1 #0 #64 #0
      %node = DebugTypeComposite $"Node" #1 %src #1 #1 %unit $"" #64 #0 %next`;
    const { module, ids, codes } = load(shaderModule("", { records: types }));
    expect(module.type(ids.node)).toMatchObject({
      name: "Node",
      bitSize: 64,
      members: [{ name: "next", type: "Node*", typeId: ids.link }],
    });
    expect([module.type(ids.link)?.baseTypeId, codes()]).toEqual([ids.node, []]);
  });
});

test("raw records and the debug twin's keys are reachable", () => {
  const { module, ids, offsets } = load(
    shaderModule("", { records: '%id = DebugBuildIdentifier $"abc123" #1\nDebugStoragePath $"out/abc.spv"' }),
  );
  expect([module.buildIdentifier, module.storagePath]).toEqual(["abc123", "out/abc.spv"]);
  expect(module.record(ids.id)).toMatchObject({
    offset: offsets.id,
    name: "DebugBuildIdentifier",
    number: 105,
    operands: [
      { name: "Identifier", value: "abc123" },
      { name: "Flags", id: ids["#1"], value: 1 },
    ],
  });
  expect([[...module.records("DebugFunction")].map(({ id }) => id), module.record(ids.main)]).toEqual([
    [ids.dMain, ids.dHelper],
    undefined,
  ]);
});

describe("damage is a diagnostic", () => {
  const forward = "OpExtInstWithForwardRefsKHR %void %dbg";

  test.each([
    ["operand-kind", "", "%bad = DebugLine %dMain #1 #1 #0 #0"],
    ["operand-kind", "", "%bad = DebugScope %dFloat"],
    ["undefined-id", "", "%bad = DebugValue %foo %900 %expr"],
    ["operand-count", "", "%bad = DebugLine %src #1"],
    ["line-outside-text", "", `%bad = ${line(31)}`],
    ["line-range", "", "%bad = DebugLine %src #5 #4 #0 #0"],
    ["misplaced-record", "%bad = DebugScope %dMain", ""],
    ["orphan-continuation", '%bad = DebugSourceContinued $"more"', ""],
    ["forward-reference", "%bad = DebugTypePointer %later #7 #0\n%later = DebugTypeVector %dFloat #2", ""],
    [
      "cycle",
      `%s = ${forward} DebugLexicalBlock %src #1 #1 %bad\n%bad = DebugLexicalBlock %src #1 #1 %s`,
      "DebugScope %s",
    ],
    [
      "cycle",
      `%c = ${forward} DebugInlinedAt #1 %dMain %bad\n%bad = DebugInlinedAt #2 %dMain %c`,
      "DebugScope %dHelper %c",
    ],
    [
      "cycle",
      `%bad = ${forward} DebugTypeArray %bad #2\n%v = DebugLocalVariable $"v" %bad %src #1 #1 %dMain #0`,
      "DebugValue %v %one %expr #0",
    ],
  ])("%s: %s %s", (code, records, body) => {
    const { module, ids, offsets } = load(
      shaderModule([body, value("x"), "DebugScope %dMain", line(5), value("y")].join("\n"), { records }),
    );
    expect(module.diagnostics).toMatchObject([{ severity: "error", code, offset: offsets.bad }]);
    expect(module.lookup(ids.x)?.callers.length).toBeLessThan(3);
    expect(module.variablesAt(offsets.x).length).toBeLessThan(3);
    expect(module.toJSON().locations.find(({ id }) => id === ids.y)).toMatchObject({ line: 5, function: "main" });
  });
});

test("chains 30,000 deep overflow nothing, and the nesting limit cuts them", { tags: "stress" }, () => {
  const chain = (name: string, record: (previous: string) => string, first: string) =>
    Array.from({ length: 30_000 }, (_, at) => `%${name}${at} = ${record(at ? `%${name}${at - 1}` : first)}`).join("\n");
  const records = [
    chain("s", (parent) => `DebugLexicalBlock %src #1 #1 ${parent}`, "%dHelper"),
    chain("c", (outer) => `DebugInlinedAt #2 %s29999 ${outer}`, ""),
    chain("t", (base) => `DebugTypeQualifier ${base} #0`, "%dFoo"),
    '%v = DebugLocalVariable $"v" %t29999 %src #1 #1 %s0 #0',
  ].join("\n");
  const assembled = shaderModule(`DebugScope %s29999 %c29999\n${line(5)}\n${value("x")}\nDebugValue %v %x %expr #0`, {
    records,
  });
  const { module, ids, offsets, codes } = load(assembled);
  expect([module.lookup(ids.x)?.function, module.lookup(ids.x)?.callers.length, codes()]).toEqual([
    "helper",
    30_000,
    [],
  ]);
  expect(module.variablesAt(offsets.x)[0].pieces[0].path).toBe("v.a");
  const limited = load(assembled, { limits: { nesting: 10 } });
  expect([limited.module.lookup(ids.x)?.callers.length, limited.codes()]).toEqual([10, ["too-deep"]]);
});

test("a producer's OpLine that means no line gives none", () => {
  const producedBy = (tool: number, bytes: Uint8Array) => {
    new DataView(bytes.buffer).setUint32(8, tool << 16, true);
    return decodeSync(bytes).modules[0];
  };
  const { bytes, ids } = shaderModule('OpLine $"a.wgsl" 1 1\n%sum = OpFAdd %float %one %one');
  expect([8, 28].map((tool) => producedBy(tool, bytes).lookup(ids.sum)?.line)).toEqual([1, null]);

  const graph = graphModule("", {
    types: 'OpLine $"a.mlir" 3 1\n%port = OpVariable %pointer 0\n%later = OpConstant %uint 77',
  });
  const module = producedBy(22, graph.bytes);
  expect([graph.ids.port, graph.ids.later].map((id) => module.lookup(id)?.line)).toEqual([3, null]);
});
