import fc from "fast-check";
import { decodeSync } from "spirv-debuginfo";
import { expect, test } from "vitest";
import { graphModule, inlinedShader, NAMED, shaderModule } from "../support/modules.js";
import { spirvVal } from "../support/tools.js";

test("the modules that unit tests start from are valid", () =>
  expect([graphModule(), graphModule(NAMED), inlinedShader()].map(({ bytes }) => spirvVal(bytes))).toEqual([
    "",
    "",
    "",
  ]));

const TYPES = `%int = OpTypeInt 32 1
  %signed = OpConstant %int 1
  %nullIndex = OpConstantNull %uint
  %special = OpSpecConstant %uint 1
  %mixedType = OpTypeStruct %tensor %uint
  %mixed = OpUndef %mixedType
  %arrayType = OpTypeArray %tensor #3
  %array = OpUndef %arrayType
  %inline = OpConstantNull %tensor`;
const SOUND = [
  'DebugGraph %other $"b"',
  'DebugOperation %g $"x" %abs',
  'DebugOperation %g $"" %add %ceil %add',
  'DebugOperation %g $"x" %in %real',
  'DebugTensor %in $"t"',
  'DebugTensor %inline $"t"',
  'DebugTensor %fft $"t" #1',
  'DebugTensor %array $"t" #0',
];
const OPERANDS =
  '%graph %other %g %late %abs %floor %fft %in2 %weights %tensor %inVar %mixed %array %signed %nullIndex %special %false %void %900 #0 #8 $"y"'.split(
    " ",
  );

/** A sound record, or one with an operand replaced, dropped or added, or with the wrong result type. */
const record = fc
  .tuple(fc.constantFrom(...SOUND), fc.nat(9), fc.nat(), fc.constantFrom(...OPERANDS))
  .map(([text, fault, where, operand]) => {
    const tokens = text.split(" ");
    const at = 1 + (where % (tokens.length - 1));
    if (fault < 4) tokens[at] = operand;
    else if (fault === 4) tokens.pop();
    else if (fault === 5) tokens.push(operand);
    return fault === 6 && where % 3 === 0 ? `OpExtInst %uint %dbg ${tokens.join(" ")}` : tokens.join(" ");
  });

test("check agrees with spirv-val on 500 valid and broken graph modules", () => {
  const header = fc.oneof(
    { weight: 20, arbitrary: fc.constant({}) },
    {
      weight: 1,
      arbitrary: fc.constantFrom(
        { version: 0x10500 },
        { set: "NonSemantic.Graph.DebugInfo.0" },
        { set: "NonSemantic.Graph.DebugInfo.x" },
      ),
    },
  );
  const verdicts = fc.sample(fc.tuple(record, header), { seed: 7, numRuns: 500 }).map(([text, options]) => {
    const { bytes } = graphModule(`%g = DebugGraph %graph $"a"\n${text}\n%late = DebugGraph %graph $"late"`, {
      types: TYPES,
      ...options,
    });
    const errors = decodeSync(bytes).modules[0].diagnostics.filter(({ severity }) => severity === "error");
    return { text, options, theirs: spirvVal(bytes), ours: errors[0]?.message ?? "" };
  });
  expect(verdicts.filter(({ theirs, ours }) => !theirs !== !ours)).toEqual([]);
  expect(verdicts.filter(({ theirs }) => theirs).length).toBeGreaterThan(150);
  expect(verdicts.filter(({ theirs }) => !theirs).length).toBeGreaterThan(150);
});

test("check agrees with spirv-val on lines that #line numbers past the text", () => {
  const renumbered = `#line 100\n${"code;\n".repeat(38)}last;`;
  const texts = [renumbered, `${renumbered}\n`, `${renumbered}\n\n`, renumbered.replaceAll("\n", "\r\n")];
  const verdicts = texts.flatMap((text) =>
    [40, 41, 42, 100].flatMap((line) =>
      [
        shaderModule(`DebugLine %src #${line} #${line} #0 #0`, { text }),
        shaderModule("", { text, records: `DebugLocalVariable $"x" %dFloat %src #${line} #0 %dMain #0` }),
      ].map(({ bytes }) => {
        const errors = decodeSync(bytes).modules[0].diagnostics.filter(({ severity }) => severity === "error");
        return { text, line, theirs: spirvVal(bytes), ours: errors[0]?.code ?? "" };
      }),
    ),
  );
  expect(verdicts.filter(({ theirs, ours }) => ours !== (theirs && "line-outside-text"))).toEqual([]);
  expect(new Set(verdicts.map(({ ours }) => ours)).size).toBe(2);
});

test("check agrees with spirv-val on line 0", () => {
  const verdicts = [
    shaderModule("DebugLine %src #0 #0 #0 #0"),
    shaderModule("DebugLine %src #0 #1 #0 #0"),
    shaderModule("", { records: 'DebugLocalVariable $"x" %dFloat %src #0 #0 %dMain #0' }),
  ].map(({ bytes }) => [!!spirvVal(bytes), decodeSync(bytes).modules[0].diagnostics.map(({ code }) => code)]);
  expect(verdicts).toEqual([
    [true, ["line-range"]],
    [true, ["line-range"]],
    [false, []],
  ]);
});
