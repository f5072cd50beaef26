// What diff may call lost, and what it may not.
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { diff } from "../../src/entry/reports.js";
import { strip } from "../../src/entry/write.js";
import { type Assembled, assemble } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { graphModule, line, NAMED, shaderModule } from "../support/modules.js";
import { seeded } from "../support/random.js";
import { thrownBy } from "../support/streams.js";

const path = scratch();

function changes(before: { bytes: Uint8Array }, after: { bytes: Uint8Array }): string[] {
  const result = diff(decodeSync(before.bytes), decodeSync(after.bytes));
  return (["lost", "uncertain", "removed"] as const).flatMap((verdict) =>
    result[verdict].map(({ kind, name }) => `${verdict} ${kind} ${name}`),
  );
}

const local = (name: string, type = "%dFloat"): string =>
  `%${name} = DebugLocalVariable $"${name}" ${type} %src #1 #1 %dMain #0`;
const global = (name: string, holder: string): string =>
  `DebugGlobalVariable $"${name}" %dFloat %src #1 #1 %unit $"${name}" ${holder} #8`;
const DECLARATIONS = `%two = OpConstant %float 0x40000000
  %vec = OpTypeVector %float 3
  %vecPtr = OpTypePointer 7 %vec
  %gone = OpUndef %float
  %inPtr = OpTypePointer 1 %float
  %outPtr = OpTypePointer 3 %float
  %in = OpVariable %inPtr 1
  %out = OpVariable %outPtr 3
  ${local("x")}
  ${local("v", "%dVec")}`;

/** A shader with an input and an output. Instructions are split at "|", and "@7" is a DebugLine. */
function shader(body: string, records = "", head = ""): Assembled {
  const text = body.replaceAll("|", "\n").replace(/@(\d+)/g, (_, number) => `${line(Number(number))}\n`);
  return shaderModule(text, { records: `${DECLARATIONS}\n${records}`, head });
}

const VIA_X = "%m = OpVariable %ptr 7|DebugDeclare %x %m %expr|@3 %a = OpLoad %float %in";
const SQUARE = `${VIA_X}|%b = OpFMul %float %a %two|OpStore %m %b|@4 %c = OpLoad %float %m|%d = OpFMul %float %c %two|@5 OpStore %out %d`;
const squared = (record: string, fourth = "@4"): Assembled =>
  shader(
    `@3 %a = OpLoad %float %in|%b = OpFMul %float %a %two|${record}|${fourth}|%d = OpFMul %float %b %two|@5 OpStore %out %d`,
  );

describe("a correct pass raises no alarm", () => {
  test("when a local's store goes, and a store that never had a line stays", () =>
    expect(
      changes(
        shader(
          "%m = OpVariable %ptr 7|%a = OpLoad %float %in|@6 OpStore %m %a|DebugNoLine|%b = OpLoad %float %m|OpStore %out %b",
        ),
        shader("%a = OpLoad %float %in|OpStore %out %a"),
      ),
    ).toEqual(["removed line main.comp:6"]));

  test("when an uncalled function goes, and new code looks like it", () => {
    const uncalled =
      "OpReturn|OpFunctionEnd|%idle = OpFunction %void 0 %fn|OpLabel|@9 OpFAdd %float %one %two|DebugNoLine";
    expect(changes(shader(uncalled), shader("OpFAdd %float %one %two|OpFNegate %float %one"))).toEqual([
      "removed line main.comp:9",
    ]);
  });

  test("when one of two globals of a type goes", () => {
    const kept = `%second = OpVariable %outPtr 3\n${global("kept", "%second")}`;
    const [body, place] = ["OpStore %second %one", "OpDecorate %second 30 2"];
    const both = `%first = OpVariable %outPtr 3\n${global("idle", "%first")}\n${kept}`;
    expect(changes(shader(body, both, `OpDecorate %first 30 1\n${place}`), shader(body, kept, place))).toEqual([
      "removed variable idle",
    ]);
  });

  test("when a variable moves from memory to a value", () =>
    expect(changes(shader(SQUARE), squared("DebugValue %x %b %expr"))).toEqual([]));

  test.each(["DebugValue %x %gone %expr", ""])("when constants are folded past a variable, leaving %j", (record) =>
    expect(
      changes(
        shader(SQUARE),
        shader(
          `@3 %a = OpLoad %float %in|${record}|@4 %d = OpFMul %float %a %four|@5 OpStore %out %d`,
          "%four = OpConstant %float 0x40800000",
        ),
      ),
    ).toEqual(["uncertain variable x"]),
  );

  test("when a vector is never built, though a component lives on", () => {
    const before = `%m = OpVariable %vecPtr 7|DebugDeclare %v %m %expr|@3 %a = OpLoad %float %in
      %b = OpCompositeConstruct %vec %a %a %a|OpStore %m %b|@4 %p = OpAccessChain %ptr %m #0|%c = OpLoad %float %p|OpStore %out %c`;
    expect(changes(shader(before), shader("@3 %a = OpLoad %float %in|@4 OpStore %out %a"))).toEqual([
      "uncertain variable v",
    ]);
  });

  test("when one line's code is folded into the same as another's, and the two are merged", () => {
    const start = "@3 %a = OpLoad %float %in";
    const half = "%half = OpConstant %float 0x3f000000";
    expect(
      changes(
        shader(`${start}|%b = OpFDiv %float %a %half|@4 %c = OpFMul %float %a %two|@5 OpFAdd %float %b %c`, half),
        shader(`${start}|%b = OpFMul %float %a %two|@5 OpFAdd %float %b %b`),
      ),
    ).toEqual(["uncertain line main.comp:4"]);
  });
});

describe("in rewritten code, a loss is proved", () => {
  test("of a variable whose value is still computed", () => {
    for (const record of ["", "DebugValue %x %gone %expr"])
      expect(changes(shader(SQUARE), squared(record))).toEqual(["lost variable x"]);
  });

  test("of everything that is left, if the module is stripped too", () => {
    const after = shader("@4 OpFMul %float %one %two");
    expect(changes(shader("@4 OpFMul %float %one %one"), strip(after.bytes))).toEqual(["lost line main.comp:4"]);
  });

  test("of a line whose value is still computed", () =>
    expect(changes(shader(SQUARE), squared("DebugValue %x %b %expr", "DebugNoLine"))).toEqual([
      "lost line main.comp:4",
    ]));
});

test("a parameter's DebugDeclare is missed in a module that has no scopes", () => {
  const callee = (record: string): Assembled =>
    shader(
      `%m = OpVariable %ptr 7|OpFunctionCall %void %f %m|OpReturn|OpFunctionEnd
      %f = OpFunction %void 0 %takes|%p = OpFunctionParameter %ptr|OpLabel|${record}`,
      "%takes = OpTypeFunction %void %ptr",
    );
  expect(changes(callee("DebugDeclare %x %p %expr"), callee(""))).toEqual(["lost variable x"]);
});

test.each([1, 2, 3, 4, 5])("each record that is deleted from unchanged code is lost: seed %i", (seed) => {
  const random = seeded(seed);
  const steps: { text: string; loss?: string }[] = [
    { text: "%m = OpVariable %vecPtr 7" },
    { text: "DebugDeclare %v %m %expr", loss: "variable v" },
    { text: "%v0 = OpLoad %float %in" },
  ];
  // Lines and values come round again, so a record is seldom the only one of its subject.
  for (let at = 1, number = 0; at <= 12; at++) {
    number = (number + 1 + random(3)) % 4;
    const scope = at % 2 ? ["%dMain", "main at main.comp"] : ["%dHelper", "helper at lib/util.glsl"];
    steps.push(
      { text: `DebugScope ${scope[0]}`, loss: `scope ${scope[1]}:1:1` },
      { text: `@${number + 1}`, loss: `line main.comp:${number + 1}` },
      { text: `%v${at} = ${["OpFAdd", "OpFMul"][random(2)]} %float %v${random(at)} %v${random(at)}` },
      { text: `DebugValue %x %v${random(at + 1)} %expr`, loss: "variable x" },
    );
  }
  const build = (without?: object, records = global("result", "%out")): Assembled =>
    shader(steps.flatMap((step) => (step === without ? [] : step.text)).join("|"), records);
  for (const step of steps) if (step.loss) expect(changes(build(), build(step))).toEqual([`lost ${step.loss}`]);
  expect(changes(build(), build(undefined, ""))).toEqual(["lost variable result"]);
});

describe("whole files", () => {
  const [named, bare] = [graphModule(NAMED), graphModule()].map(({ bytes }) => bytes);

  test("a model is compared as its modules are", () => {
    const [before, after] = [named, bare].map((bytes) => decodeSync(bytes));
    expect(diff(before, after).lost).toContainEqual(expect.objectContaining({ module: 0, name: "net/front/Abs" }));
    expect(diff(before, after)).toEqual(diff(before.modules[0], after.modules[0]));
  });

  test.each([[named], [undefined], ["a.spv"], [{ modules: [] }]])("anything else is a typed error: %#", (other) =>
    expect(thrownBy(() => diff(decodeSync(named), other as never))).toMatchObject({ code: "which-module" }),
  );

  test("with no debug info there is nothing to compare, which is no pass", () => {
    const files = [path("bare.spv", bare), path("other.spv", assemble("OpCapability 1").bytes)];
    expect(cli(["diff", ...files])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("nothing to compare"),
    });
    const result = cli(["diff", ...files, "--json"]);
    expect([result.status, result.json()]).toEqual([2, { lost: [], removed: [], uncertain: [], unchecked: [0] }]);
  });

  test("a guess is printed, and exits 0", () => {
    const [before, after] = ["@4 OpFMul %float %one %one|@5", "OpFMul %float %one %two|@5"].map((body) => shader(body));
    expect(cli(["diff", path("before.spv", before.bytes), path("after.spv", after.bytes)])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(
        /^main.comp:4: warning: uncertain line main.comp:4: .*\nno loss proved; 1 uncertain/,
      ),
    });
  });
});

describe("graphs that have the same code", () => {
  /** Graph N has operators %aN and %bN, named by `layers`. The first graph's first operator is `first`. */
  function twins(first: string, layers: string[], entryPoints: boolean, graphs = [0, 1, 2]) {
    const each = (text: (graph: number) => string) => graphs.map(text).join("\n");
    return assemble(`
      %dbg = OpExtInstImport "NonSemantic.Graph.DebugInfo.1"
      %tosa = OpExtInstImport "TOSA.001000.1"
      STRINGS
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      CONSTANTS
      %tensor = OpTypeTensorARM %uint
      %type = OpTypeGraphARM 1 %tensor %tensor
      ${each((n) => (entryPoints ? `OpGraphEntryPointARM %graph${n} "entry${n}"` : ""))}
      ${each(
        (n) => `%graph${n} = OpGraphARM %type
          %in${n} = OpGraphInputARM %tensor #0
          %a${n} = OpExtInst %tensor %tosa ${n === 0 ? first : "ABS"} %in${n}
          %b${n} = OpExtInst %tensor %tosa FLOOR %a${n}
          OpGraphSetOutputARM %b${n} #0
          OpGraphEndARM`,
      )}
      %g = DebugGraph %graph0 $"net"
      ${layers.map((layer) => `DebugOperation %g $"${layer}" %${layer}`).join("\n")}`);
  }
  const ALL = ["a0", "b0", "a1", "b1", "a2", "b2"];
  const without = (...gone: string[]) => ALL.filter((layer) => !gone.includes(layer));

  test.each([true, false])("a change to one does not hide a loss in another; entry points: %s", (named) => {
    const before = twins("ABS", ALL, named);
    expect(changes(before, twins("CEIL", without("b1"), named))).toEqual(["lost layer b1"]);
    expect(changes(before, twins("CEIL", without("a2", "b2"), named))).toEqual(["lost layer a2", "lost layer b2"]);
  });

  test("one that is gone is not taken for one that lost its names", () => {
    const after = twins("ABS", ["a0", "b0"], true, [0, 2]);
    expect(changes(twins("ABS", ALL, true), after)).toEqual([
      "lost layer a2",
      "lost layer b2",
      "removed layer a1",
      "removed layer b1",
    ]);
  });
});

test("a path that only loses its leading slash loses no line, and a lost line is shown with its slash", () => {
  const built = (file: string, lineRecord: string) =>
    shaderModule(`${lineRecord}\n%x = OpFAdd %float %one %one`, { records: `%other = DebugSource $"${file}"` });
  const before = built("/src/a.glsl", line(2, "%other"));
  expect(changes(before, built("src/a.glsl", line(2, "%other"))).filter((each) => each.includes(" line "))).toEqual([]);
  expect(changes(before, built("/src/a.glsl", ""))).toContain("lost line /src/a.glsl:2");
});
