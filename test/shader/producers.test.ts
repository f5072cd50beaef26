// What real producers write, each as a small module of its own.

import { describe, expect, test } from "vitest";
import { currentVariables, decodeSync } from "../../src/entry/index.js";
import { SourceLines, symbolize, toSourceMap } from "../../src/entry/reports.js";
import { assemble, keeping } from "../support/builder.js";
import { line, shaderModule } from "../support/modules.js";

function open(body: string, options: Parameters<typeof shaderModule>[1] = {}, producer = 0) {
  const { bytes, ids, offsets } = shaderModule(body, options);
  new DataView(bytes.buffer).setUint32(8, producer << 16, true);
  return { module: decodeSync(bytes).modules[0], ids, offsets };
}
const SUM = "%sum = OpFAdd %float %one %one";
const CALL = "%call = DebugInlinedAt #7 %dMain";
const faults = (body: string, records = "", text?: string) =>
  open(body, { records, text }).module.diagnostics.map(({ severity, code }) => `${severity} ${code}`);

describe("a quoted line", () => {
  const quote = (text: string, number: number) =>
    new SourceLines(
      () => ["a"],
      () => text.replaceAll("|", "\n"),
    ).locate("a", number)?.text ?? null;
  test.each([
    ["#if 0|#line 7|#endif|four;", 4, "four;"],
    ["#if 0|#else|#line 7|#endif|eight;", 8, "eight;"],
    ["#ifdef X|#line 7|#endif|either;", 4, "either;"],
    ["#ifdef X|#line 7|#endif|either;", 8, "either;"],
    ["#ifdef X|#line 2|#endif|first;|second;", 4, null],
    ["#line 1 1|first;|#line 1 2|second;", 1, null],
    ["#line 1 1|first;|only;|#line 1 2|second;", 2, "only;"],
    ["// preamble|#define A|#line 1|first;|second;", 2, "second;"],
    ["#line 1|first;|#line 1|// nothing", 1, "first;"],
    ['first;|#line 1 "a"|second;', 1, null],
    ["first;|#line UNKNOWN|second;", 1, null],
    ["first;|#line 2 * 4|second;", 2, null],
    ["#line 010|ten or eight;", 10, null],
    ['first;|#line __LINE__ "b"|second;', 1, "first;"],
    ["first;|#line 1 UNKNOWN|second;", 1, null],
    ["first;|#line 9 UNKNOWN|second;", 1, "first;"],
    ["first;|#if 0|#line UNKNOWN|#endif|fifth;", 1, "first;"],
    ['first;|#line UNKNOWN|// no code|#line 9 "a"|ninth;', 9, "ninth;"],
    ["#ifdef X|#define L 9|#endif|#line L|either;", 9, null],
    ['#define L 9|#include "b"|#line L|either;', 9, null],
    ["#define L 9|#undef L|#line L|either;", 9, null],
    ['print("/*");|#line 9|ninth;', 9, "ninth;"],
  ])("of %j at %i is %j", (text, number, expected) => expect(quote(text, number)).toBe(expected));

  test("that is in doubt is not called missing, nor put in a source map", () => {
    const text = "#line 5\nfirst = 1234;\n#line 5\nsecond = 1234;\n\n\n";
    const { module } = open(`DebugLine %src #5 #5 #0 #0\n${SUM}`, { text });
    expect(module.diagnostics.filter(({ message }) => message.includes("line 5"))).toEqual([]);
    expect(toSourceMap(module).sourcesContent).toEqual([""]);
  });

  test("is whole where another record parts a source from its continuation", () => {
    const records = '%long = DebugSource $"long.slang" $"one\\ntw"\nDebugInfoNone\nDebugSourceContinued $"o\\n"';
    expect(open("", { records }).module.sourceLine("long.slang", 2)).toBe("two");
  });
});

test.each([
  ["D:/src/engine/build/../shaders/a.comp", "engine/shaders/a.comp", "file:///D:/src/engine/build/../shaders/a.comp"],
  ["../lib/lit#fog?.hlsl", "../lib/lit#fog?.hlsl", "../lib/lit%23fog%3F.hlsl"],
  ["dir\\100%.hlsl", "dir/100%.hlsl", "dir/100%25.hlsl"],
  ["javascript:alert", "javascript:alert", "javascript%3Aalert"],
])("the file %j is found as %j, and is the URL %j", (file, query, url) => {
  const { module, ids } = open(`OpLine $${JSON.stringify(file)} 3 1\n${SUM}`);
  expect([module.find(`${query}:3`)[0].id, toSourceMap(module).sources]).toEqual([ids.sum, [url]]);
});

describe("variables", () => {
  const records = `
    OpName %knobs "knobs"
    %cache = OpVariable %ptr 4
    %knobs = OpVariable %ptr 9
    %bias = OpVariable %ptr 6
    DebugGlobalVariable $"cache" %dFloat %src #7 #2 %unit $"cache" %cache #0
    %dBias = DebugLocalVariable $"bias" %dFloat %src #2 #1 %unit #0`;
  const { module, ids, offsets } = open(`DebugScope %dMain\nDebugDeclare %dBias %bias %expr\n${SUM}`, { records });

  test("a global has the place of its declaration, both ways", () => {
    expect(module.lookup(ids.cache)).toMatchObject({ file: "main.comp", line: 7, column: 2 });
    expect(module.find("main.comp:7").map(({ id }) => id)).toEqual([ids.cache]);
  });

  test("one that has only an OpName, and one whose scope is the unit, are globals", () =>
    expect(
      currentVariables(module, offsets.sum)
        .slice(1)
        .map(({ name, kind, current }) => [name, kind, current[0].id]),
    ).toEqual([
      ["cache", "global", ids.cache],
      ["bias", "global", ids.bias],
      ["knobs", "global", ids.knobs],
    ]));
});

test.each([
  ["%no = OpConstantFalse %uint\n%t = DebugTypeMatrix %dVec #4 %no", "mat3x4<float>"],
  ["%yes = OpConstantTrue %uint\n%t = DebugTypeMatrix %dVec #4 %yes", "mat4x3<float>"],
  ["%t = DebugTypeArray %dFloat #2147483647", "float[]"],
  ["%n = OpSpecConstant %uint 8\n%t = DebugTypeArray %dFloat %n", "float[]"],
  ["%t = DebugTypeArray %dFloat #4 %none", "float[4]"],
  ["%t = DebugTypeArray %dFloat #2 #3 %none %none", "float[2][3]"],
  ["%t = DebugTypeArray %dFloat #0 #3", "float[][3]"],
])("the type %j is %s", (records, name) => {
  const { module, ids } = open("", { records });
  expect(module.type(ids.t)?.name).toBe(name);
});

describe("the LLVM translator", () => {
  test("names a template's wrapper as a scope, and swaps two records", () => {
    const records = `${CALL}
      %parameter = DebugTypeTemplateParameter $"T" %dFloat %none %src #1 #1
      %pack = DebugTypeTemplateTemplateParameter $"Ts" %src #1 #1 %parameter %parameter
      %bag = DebugTypeTemplate %dFoo %pack
      %wrapper = DebugTypeTemplate %dHelper %parameter`;
    const { module, ids } = open(`DebugScope %wrapper %call\n${SUM}`, { records });
    expect(module.lookup(ids.sum)).toMatchObject({ function: "helper", callers: [{ function: "main", line: 7 }] });
    expect([module.type(ids.bag)?.name, module.diagnostics]).toEqual(["Foo<float, float>", []]);
  });

  test("gives a base class no size", () => {
    const records = `
      %base = DebugTypeComposite $"Base" #1 %src #1 #1 %unit $"Base" #32 #0 %mA
      %inherited = DebugTypeInheritance %base #0 #0 #0
      %der = DebugTypeComposite $"Der" #1 %src #1 #1 %unit $"Der" #128 #0 %inherited %mV
      %variable = DebugLocalVariable $"der" %der %src #1 #1 %dMain #0
      %fragment = DebugOperation #9 #0 #32
      %part = DebugExpression %fragment`;
    expect(open("DebugValue %variable %one %part", { records }).module.variables[1].pieces[0].path).toBe("der.Base.a");
  });

  test("has languages of its own, a padded import, and a placeholder for an identifier", () => {
    const records = 'DebugBuildIdentifier $"0" #1\nDebugCompilationUnit #1 #1 %lib #218';
    const { module } = open("", { records });
    expect([module.buildIdentifier, module.units[1].language]).toEqual([null, "C++17"]);
    const padded = assemble(`
      %dbg = OpExtInstImport "OpenCL.DebugInfo.100"
      STRINGS
      %void = OpTypeVoid
      %src = DebugSource $"a.cpp"
      %unit = DebugCompilationUnit 65536 5 %src 6
      DebugImportedEntity $"m" 0 0 %src %unit 3 0 %unit`);
    expect(decodeSync(padded.bytes).modules[0].diagnostics).toEqual([]);
  });
});

describe("code that has no scope", () => {
  const inlined = `DebugFunctionDefinition %dMain %main\nDebugScope %dHelper %call\n${line(4, "%lib")}\n${SUM}\nDebugNoScope`;

  test("is in the scope before it if it is a merge on the same line, as spirv-opt leaves it", () => {
    const merge = "%merge = OpSelectionMerge %next 0\n%branch = OpBranch %next\n%next = OpLabel";
    const same = open(`${inlined}\n${merge}`, { records: CALL });
    for (const offset of [same.offsets.merge, same.offsets.branch])
      expect(same.module.lookupOffset(offset)).toMatchObject({ function: "helper", callers: [{ line: 7 }] });
    const other = open(`${inlined}\n${line(9)}\n${merge}`, { records: CALL });
    expect(other.module.lookupOffset(other.offsets.merge)).toMatchObject({ function: "main", callers: [] });
  });

  test("does not keep the line of the call that has just ended, as Slang leaves it", () => {
    const { module, ids } = open(
      `${inlined}\n%stale = OpFNegate %float %sum\n${line(9)}\n%fresh = OpFNegate %float %sum`,
      { records: CALL },
      40,
    );
    expect([ids.stale, ids.fresh].map((id) => module.lookup(id))).toMatchObject([
      { line: null },
      { line: 9, function: "main" },
    ]);
  });
});

test.each([
  ["glslang", 8, "third"],
  ["shaderc", 13, "third"],
  ["Naga", 28, "third"],
  ["the LLVM translator", 6, "second"],
  ["Slang", 40, "second"],
])("a CR with no LF ends a line only if it does for %s", (_, producer, quoted) =>
  expect(open("", { text: "first\rsecond\nthird\n" }, producer).module.sourceLine("main.comp", 2)).toBe(quoted),
);

describe("check", () => {
  test("holds a column to its line's bytes, and one more", () => {
    const atColumn = (column: number) => faults(`DebugLine %src #2 #2 #1 #${column}`, "", "first\r\né;\r\n");
    expect([atColumn(4), atColumn(5)]).toEqual([[], ["error column-outside-text"]]);
    expect(faults("", 'DebugLocalVariable $"x" %dFloat %src #1 #99 %dMain #0')).toEqual(["error column-outside-text"]);
  });

  test("holds every source to a long text that they share", () => {
    const sources = Array.from({ length: 400 }, (_, at) => `%s${at} = DebugSource $"f${at}" %shared`).join("\n");
    const { bytes, offsets } = shaderModule(
      Array.from({ length: 400 }, (_, at) => `%l${at} = DebugLine %s${at} #1 #1 #2 #${at < 399 ? 2 : 9}`).join("\n"),
      { head: `%shared = OpString ${JSON.stringify("a;\n".repeat(70_000))}`, records: sources },
    );
    expect(decodeSync(bytes).modules[0].diagnostics).toMatchObject([
      { code: "column-outside-text", offset: offsets.l399 },
    ]);
  });

  test("finds each bad record among sound ones of its kind", () => {
    const [sound, wrongType, extra] = ["DebugNoLine", "OpExtInst %uint %dbg DebugNoLine", "DebugNoLine #1"];
    expect(faults([sound, wrongType, wrongType, sound, extra, extra, sound].join("\n"))).toEqual([
      "error result-type",
      "error result-type",
      "warning operand-count",
      "warning operand-count",
    ]);
  });

  test("wants the extension for a forward reference", () => {
    const { bytes } = shaderModule("", { records: "OpExtInstWithForwardRefsKHR %void %dbg DebugInfoNone" });
    const [module] = decodeSync(keeping(bytes, ({ opcode }) => opcode !== 10)).modules;
    expect(module.diagnostics.map(({ code }) => code)).toEqual(["missing-extension"]);
  });

  test.each(["#3", "#0 #0", "#1 #3", "#2 #2"])("notices that the indexes %s pick nothing", (indexes) =>
    expect(faults(`DebugValue %foo %one %expr ${indexes}`)).toEqual(["warning index-range"]),
  );

  test("lets a macro's source be a string", () =>
    expect(faults("", 'DebugMacroDef $"a.h" #1 $"SIZE" $"4"')).toEqual([]));
});

test("symbolize finds a store by its operands, and says when several read alike", () => {
  const store = (number: number) => `${line(number)}\nOpStore %cell %sum`;
  const notes = (...stores: string[]) => {
    const { module, ids } = open(["%cell = OpVariable %ptr 7", line(3), SUM, ...stores].join("\n"));
    return symbolize(module, `SPIR-V Instruction: OpStore %${ids.cell} %${ids.sum}`)
      .match(/(?<=↳ ).*/g)
      ?.map((note) => note.replace(/ @\w+|%\d+/, ""));
  };
  expect(notes(store(5))).toEqual(["OpStore: main at main.comp:5:3"]);
  expect(notes(store(5), store(6))).toEqual([
    "perhaps OpStore: main at main.comp:5:3",
    "perhaps OpStore: main at main.comp:6:3",
  ]);
});
