import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { coverage, diff } from "../../src/entry/reports.js";
import { strip } from "../../src/entry/write.js";
import { graphModule, inlinedShader, line, NAMED, shaderModule } from "../support/modules.js";

const moduleOf = ({ bytes }: { bytes: Uint8Array }) => decodeSync(bytes).modules[0];
const shader = (...lines: string[]) => shaderModule(["DebugScope %dMain", ...lines].join("\n"));

function changes(before: { bytes: Uint8Array }, after: { bytes: Uint8Array }) {
  const result = diff(moduleOf(before), moduleOf(after));
  return (["lost", "uncertain", "removed"] as const).flatMap((verb) =>
    result[verb].map(({ kind, name }) => `${verb} ${kind} ${name}`),
  );
}

test("coverage counts operators, instructions and variables", () => {
  expect(coverage(moduleOf(graphModule(NAMED))).operators).toEqual({ covered: 4, total: 5, percent: 80 });
  expect(coverage(moduleOf(shader("OpFAdd %float %one %one", line(3))))).toMatchObject({
    operators: { total: 0, percent: null },
    instructions: { covered: 1, total: 2 },
    variables: { covered: 0, total: 1 },
  });
});

const ADD = "%a = OpFAdd %float %one %one";
const MUL = "%b = OpFMul %float %a %a";
const base = shader(line(3), ADD, line(4), MUL, line(5));

test.each([
  [
    "renumbering",
    shaderModule(
      `DebugScope %dMain\n${line(3)}\n%700 = OpFAdd %float %one %one\n${line(4)}\n%7 = OpFMul %float %700 %700\n${line(5)}`,
    ),
    [],
  ],
  ["removing a line's code", shader(line(3), ADD, line(5)), ["removed line main.comp:4"]],
  ["new code with no line", shader("OpFNegate %float %one", line(3), ADD, line(4), MUL, line(5)), []],
  ["code that falls under the line before", shader(line(3), ADD, MUL, line(5)), ["lost line main.comp:4"]],
  [
    "rewritten code with no line",
    shader(line(3), ADD, "DebugNoLine", "OpFMul %float %a %one", line(5)),
    ["uncertain line main.comp:4"],
  ],
  [
    "a dropped scope",
    shader(line(3), ADD, "DebugNoScope", line(4), MUL, line(5)),
    ["lost scope main at main.comp:1:1"],
  ],
])("diff after %s", (_, after, expected) => expect(changes(base, after)).toEqual(expected));

test("stripping loses everything, and removes nothing", () => {
  expect(changes(inlinedShader(), strip(inlinedShader().bytes)).sort()).toEqual([
    "lost line lib/util.glsl:42",
    "lost line main.comp:5",
    "lost line main.comp:8",
    "lost scope helper at lib/util.glsl:1:1",
    "lost scope main at main.comp:1:1",
    "lost variable foo",
  ]);
});

test("a member is lost if its value survives, and removed if not", () => {
  const [a, v] = ["DebugValue %foo %a %expr #0", "DebugValue %foo %b %expr #1"];
  const before = shader(line(3), ADD, a, MUL, v);
  expect(changes(before, shader(line(3), ADD, a, MUL))).toEqual(["lost member foo.v"]);
  expect(changes(before, shader(line(3), ADD, a))).toEqual(["removed member foo.v"]);
});

test("layers may be fused but not dropped", () => {
  const fused = NAMED.replace('$"net/front/Abs" %abs', '$"net/front/Abs;net/back/Add" %abs');
  expect(changes(graphModule(NAMED), graphModule(fused))).toEqual([]);
  expect(changes(graphModule(NAMED), graphModule(NAMED.replace("%add %ceil", "%add")))).toEqual([
    "lost layer net/back/Add",
  ]);
  expect(changes(graphModule(NAMED), graphModule(NAMED.replace('DebugTensor %in $"signal"', "")))).toEqual([
    "lost tensor signal",
  ]);
});
