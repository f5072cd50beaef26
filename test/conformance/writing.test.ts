import { readFileSync } from "node:fs";
import { decodeSync } from "spirv-debuginfo";
import { sourcesUnder } from "spirv-debuginfo/node";
import { addUnits, annotate, embedSources, extractModules, strip } from "spirv-debuginfo/write";
import { describe, expect, test } from "vitest";
import { vgfSections } from "../support/containers.js";
import { glslang, sample, samplePath, samplesIn, spirvAs, spirvDis, spirvVal } from "../support/tools.js";
import { HARD_TO_STRIP } from "../write/hard-to-strip.js";

const withoutOffsets = (value: unknown) =>
  JSON.stringify(value, (key, each) => (key === "offset" || key === "byteLength" ? undefined : each));
const programText = (bytes: Uint8Array) => spirvDis(bytes, "--raw-id").split("\n");
const isLanguage = (line: string) => /^OpSource (?!GLSL|ESSL|Unknown)\w+ \d+$/.test(line);
const isDebugId = (line: string) => /^OpSourceExtension "debug-id:[\da-f]{32}"$/.test(line);
const isProgram = (line: string) => line !== "" && !isLanguage(line) && !isDebugId(line);
const files = [
  ...samplesIn("shaders", /\.spv$/),
  ...samplesIn("cases", /\.spv$/),
  ...samplesIn("models", /\.(vgf|pte)$/),
  ...samplesIn("graphs", /\.spvasm$/),
];

describe.each(files)("%s", (name) => {
  const file = name.endsWith(".spvasm") ? spirvAs(sample(name)) : sample(name);

  test("stripped, it is valid and has no debug text, and with its sidecar it answers as before", () => {
    const { bytes, sidecar } = strip(file);
    expect(withoutOffsets(decodeSync(bytes, { sidecar }))).toBe(withoutOffsets(decodeSync(file)));
    if (name.includes("big-endian")) return;
    for (const [at, module] of extractModules(bytes).entries()) {
      const original = extractModules(file)[at];
      if (spirvVal(original) === "" || /damaged|info-none/.test(name)) expect(spirvVal(module)).toBe("");
      const lines = programText(module);
      const kept = new Set(lines);
      expect(
        lines.filter(
          (line) =>
            /Op(String|Name|MemberName|Source|Line|ModuleProcessed)|Debug|non_semantic/.test(line) &&
            !isLanguage(line) &&
            !isDebugId(line),
        ),
      ).toEqual([]);
      expect(programText(original).filter((line) => isProgram(line) && kept.has(line))).toEqual(
        lines.filter(isProgram),
      );
    }
  });

  if (/graphs|vgf$/.test(name)) {
    test("annotated, it is valid", () => {
      const graphs = decodeSync(file).modules[0].graphs.map(({ id, operations, inputs }) => ({
        id,
        name: "graph",
        operations: operations.map((each) => ({
          name: { fused: [each.op, { file: "m.py", line: each.id, column: 1 }] },
          ids: [each.id],
        })),
        tensors: [
          ...inputs.map((each) => ({ id: each.id, name: "input" })),
          ...operations.flatMap((each) => (each.results.length > 1 ? [{ id: each.id, name: "part", index: 1 }] : [])),
        ],
      }));
      const [before, after] = [file, annotate(file, { graphs }, { module: 0 })].map((each) => extractModules(each)[0]);
      expect(spirvVal(after) === "").toBe(spirvVal(before) === "");
      expect(spirvDis(after).match(/DebugOperation/g)).toHaveLength(
        graphs.flatMap(({ operations }) => operations).length,
      );
    });
  }
});

test.each(Object.entries(HARD_TO_STRIP))("%s is valid, before and after strip", (_, { bytes }) =>
  expect([spirvVal(bytes), spirvVal(strip(bytes).bytes)]).toEqual(["", ""]),
);

test("annotating MobileNetV2 gives the named sample's answers, and leaves the other sections alone", () => {
  const before = sample("models/mobilenet_v2.vgf");
  const after = annotate(before, JSON.parse(readFileSync(samplePath("models/mobilenet_v2.names.json"), "utf8")));
  expect(spirvVal(extractModules(after)[0])).toBe("");
  expect(decodeSync(after).modules[0].graphs).toMatchObject(
    JSON.parse(readFileSync(samplePath("models/mobilenet_v2.named.expected.json"), "utf8")).modules[0].graphs,
  );
  expect(vgfSections(after).map((section, at) => section.equals(vgfSections(before)[at]))).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

test.each(["shaders/foo.spv", "shaders/lit.spv", "shaders/blur-llc.spv", "cases/opline-includes.spv"])(
  "%s with a long unit added is valid",
  (name) => {
    for (const before of [sample(name), strip(sample(name)).bytes]) {
      const after = addUnits(before, [{ file: "long.glsl", language: "GLSL", text: "// ünïcödé\n".repeat(50_000) }]);
      expect([spirvVal(after), spirvDis(after).match(/DebugSourceContinued/g)?.length]).toEqual(["", 2]);
    }
  },
);

test.each([
  ["glslang -gV", () => glslang("lit.frag", "-gV"), ["./light.glsl", "lit.frag"]],
  ["LLVM", () => sample("shaders/blur-llc.spv"), ["./blur.cl"]],
  ["the translator", () => sample("shaders/blur-translator.spv"), ["./blur.cl", "././blur.h"]],
  ["spirv-link", () => sample("shaders/linked.spv"), ["quad.vert"]],
])("sources embedded in the output of %s are the files', and it is as valid as it was", (_, make, names) => {
  const before = make();
  const { bytes, embedded } = embedSources(before, sourcesUnder(samplePath("shaders/src")));
  expect(embedded).toEqual(expect.arrayContaining(names));
  expect(spirvDis(bytes).match(/DebugSource %\w+ %\w+/g)?.length).toBeGreaterThanOrEqual(names.length);
  expect(spirvVal(bytes) === "").toBe(spirvVal(before) === "");
  for (const file of names)
    expect(decodeSync(bytes).modules[0].sources).toContainEqual(
      expect.objectContaining({ file, text: readFileSync(samplePath(`shaders/src/${file}`), "utf8") }),
    );
});
