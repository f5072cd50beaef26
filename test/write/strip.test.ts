import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { annotate, extractSources, strip } from "../../src/entry/write.js";
import { instructionsOf, ModuleBuilder } from "../support/builder.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { thrownBy } from "../support/streams.js";
import { HARD_TO_STRIP, smallShader } from "./hard-to-strip.js";

const [SOURCE, EXTENSION, EXT_INST, GROUP_DECORATE, FORWARD_EXT_INST] = [3, 10, 12, 74, 4433];
const left = ({ bytes }: { bytes: Uint8Array }, ...opcodes: number[]) =>
  instructionsOf(strip(bytes).bytes)
    .filter(({ opcode }) => opcodes.includes(opcode))
    .map(({ words }) => words.slice(1));
const answers = (value: unknown) =>
  JSON.stringify(value, (key, each) => (/^(offset|byteLength)$/.test(key) ? 0 : each));

test.each(Object.entries(HARD_TO_STRIP))("%s loses its secrets once, and the sidecar has them", (_, { bytes }) => {
  const { bytes: bare, sidecar } = strip(bytes);
  expect(Buffer.from(bare).includes("secret")).toBe(false);
  expect(strip(bare).bytes).toEqual(bare);
  expect(answers(decodeSync(bare, { sidecar }))).toBe(answers(decodeSync(bytes)));
});

test("what refers to a removed record goes with it, and nothing else", () => {
  const chain = HARD_TO_STRIP["a chain of forward references to a record"];
  expect(left(chain, EXT_INST, FORWARD_EXT_INST).map(([, id]) => id)).toEqual([chain.ids.apart]);
  const group = HARD_TO_STRIP["a record in a decoration group"];
  expect(left(group, GROUP_DECORATE)).toEqual([[group.ids.group, group.ids.main]]);
});

test("no extension is left that only debug info could need", () =>
  expect(left(HARD_TO_STRIP["an extension that nothing uses"], EXTENSION)).toEqual([]));

test("the build identifier and storage path stay", () =>
  expect(decodeSync(strip(HARD_TO_STRIP["a build identifier"].bytes).bytes).modules[0]).toMatchObject({
    buildIdentifier: "0123abcd",
    storagePath: "symbols/a.spv",
    diagnostics: [],
  }));

test("the language stays, unless it is GLSL", () => {
  expect(left(HARD_TO_STRIP["bare HLSL"], SOURCE)).toEqual([[5, 500]]);
  expect(left(HARD_TO_STRIP["HLSL with its text"], SOURCE)).toEqual([[5, 500]]);
  expect(left(smallShader({ sources: 'OpSource 2 450 $"a"' }), SOURCE)).toEqual([]);
  expect(left(smallShader({ sources: 'OpSource 5 600 $"a"\nOpSource 2 450 $"b"' }), SOURCE)).toEqual([
    [5, 600],
    [2, 450],
  ]);
});

describe("a VGF's version", () => {
  const { bytes: code } = graphModule(NAMED);
  const versioned = (...version: number[]) => {
    const file = vgf([{ code }]);
    file.set(version, 8);
    return file;
  };

  test.each([versioned(0, 3, 0), versioned(0, 4, 3), versioned(0, 5, 9), readFileSync("examples/tiny-net.vgf")])(
    "that is known is written %#",
    (file) => {
      for (const each of [file, pte([file])]) expect(decodeSync(strip(each).bytes).modules[0].debugSets).toEqual([]);
    },
  );

  test.each([[[0, 6, 0]], [[1, 0, 0]]])("%j is read, and refused for writing", (version) => {
    const file = versioned(...version);
    const known = versioned(0, 4, 3);
    for (const each of [file, pte([known, file]), pte([known, file], { inline: true })]) {
      expect(decodeSync(each).modules.length).toBeGreaterThan(0);
      expect(thrownBy(() => strip(each))).toMatchObject({
        code: "cannot-write",
        fileOffset: Buffer.from(each).indexOf(file) + 8,
        message: expect.stringContaining(version.join(".")),
      });
    }
    expect(() => annotate(file, { graphs: [] })).toThrow(/version/);
  });
});

test("extractSources gives the embedded bytes, whatever their encoding", () => {
  const [start, rest] = ["// caf\xe9", " \x93x\x94\n"].map((text) => Buffer.from(text, "latin1"));
  const builder = new ModuleBuilder();
  const set = builder.def("OpExtInstImport", 0, "NonSemantic.Shader.DebugInfo.100");
  const [a, b, first, second] = ["a", "b", start, rest].map((text) => builder.def("OpString", 0, text));
  builder.op("OpSource", 2, 450, a, start).op("OpSourceContinued", rest);
  const type = builder.def("OpTypeVoid", 0);
  builder.def("OpExtInst", type, set, 35, b, first);
  builder.def("OpExtInst", type, set, 102, second);
  const whole = new Uint8Array([...start, ...rest]);
  expect(Object.fromEntries(extractSources(decodeSync(builder.build()).modules[0]))).toEqual({ a: whole, b: whole });
});
