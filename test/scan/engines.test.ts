import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Debug, Tag } from "../../src/core/grammar/tags.js";
import { decode, decodeSync, type SpirvModule } from "../../src/entry/index.js";
import { assemble, bigEndian, instructionsOf, ModuleBuilder } from "../support/builder.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { scaled } from "../support/random.js";
import { asJson, chunked } from "../support/streams.js";

const word = fc.oneof(fc.nat(12), fc.nat(2 ** 32 - 1));
const length = fc.oneof(
  { weight: 30, arbitrary: fc.nat(9) },
  { weight: 3, arbitrary: fc.integer({ min: 60, max: 80 }) },
  { weight: 1, arbitrary: fc.constantFrom(1500, 16383, 16384, 65534) },
);
const OPS = [
  "OpExtInst",
  "OpExtInst",
  "OpExtInst",
  "OpConstant",
  "OpConstantComposite",
  "OpName",
  "OpString",
  "OpLine",
  "OpStore",
  "OpFAdd",
  "OpReturn",
  "Op6999",
];
const SETS = [
  "NonSemantic.Graph.DebugInfo.1",
  "NonSemantic.Shader.DebugInfo.100",
  "OpenCL.DebugInfo.100",
  "TOSA.001000.1",
];

const randomModule = fc
  .array(
    fc.record({
      op: fc.constantFrom(...OPS, ...SETS),
      head: fc.array(word, { minLength: 9, maxLength: 9 }),
      length,
      repeat: fc.constantFrom(1, 1, 1, 40),
    }),
    { maxLength: 30, size: "max" },
  )
  .map((instructions) => {
    const builder = new ModuleBuilder();
    for (const { op, head, length, repeat } of instructions) {
      const operands = Array.from(
        { length: op === "OpConstant" && repeat > 1 ? 3 : length },
        (_, at) => head[at] ?? at,
      );
      if (SETS.includes(op)) builder.op("OpExtInstImport", head[0] % 13, op);
      else for (let turn = 0; turn < (length > 100 ? 1 : repeat); turn++) builder.op(op, operands);
    }
    return builder.build();
  });

function indexOf({ resolver: { code } }: SpirvModule) {
  const { offsets, ids, tags, linkIds, linkRows, boundaries, tagEnds, imports, byteLength } = code.data;
  const words = Array.from(offsets, (_, row) => Buffer.from(code.words(row).slice().buffer).toString("latin1"));
  return JSON.stringify([
    [offsets, ids, tags, linkIds, linkRows, boundaries, tagEnds].map(String),
    imports,
    byteLength,
    words,
  ]);
}

test("both engines give one index, whatever the chunking and byte order, and it has every instruction", async () => {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 200_000 })), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(randomModule, sizes, fc.boolean(), async (bytes, chunks, swap) => {
      const [whole] = decodeSync(bytes, { engine: "wasm" }).modules;
      expect(Array.from(whole.resolver.code.data.offsets, (offset) => 4 * offset)).toEqual(
        instructionsOf(bytes).map(({ offset }) => offset),
      );
      const { tags, tagEnds } = whole.resolver.code.data;
      expect(tagEnds).toEqual(tagEnds.map((_, tag) => tags.lastIndexOf(tag) + 1));
      const input = swap ? bigEndian(bytes) : bytes;
      const expected = indexOf(whole);
      for (const engine of ["wasm", "js"] as const) {
        expect(indexOf(decodeSync(input, { engine }).modules[0]) === expected).toBe(true);
        expect(indexOf((await decode(chunked(input, ...chunks), { engine })).modules[0]) === expected).toBe(true);
      }
    }),
    { seed: 2, numRuns: scaled(40) },
  );
});

describe.each(["wasm", "js"] as const)("%s", (engine) => {
  test("says that it ran", () => expect(decodeSync(graphModule().bytes, { engine }).engine).toBe(engine));

  test("finds each id at its offset, before and after the id table is built", () => {
    const { bytes, ids, offsets } = graphModule(NAMED);
    const [module] = decodeSync(bytes, { engine }).modules;
    for (const name of Object.keys(offsets)) expect(module.lookup(ids[name])?.offset).toBe(offsets[name]);
    for (const absent of [0, -1, 1.5, 9999, 2 ** 32 + ids.abs, Number.NaN])
      expect(module.lookup(absent)).toBeUndefined();
  });

  test("takes a few huge ids", () => {
    const { bytes } = assemble(
      Array.from({ length: 50 }, (_, at) => `%${4294967290 - at * 2 ** 26} = OpTypeVoid`).join("\n"),
    );
    const [module] = decodeSync(bytes, { engine }).modules;
    for (let at = 0; at < 50; at++) expect(module.lookup(4294967290 - at * 2 ** 26)?.offset).toBe(20 + 8 * at);
    expect(module.lookup(4294967291)).toBeUndefined();
  });

  test("reads big-endian and zero-padded modules as it does the clean one", async () => {
    const { bytes } = inlinedShader();
    const clean = asJson(decodeSync(bytes));
    for (const variant of [
      bigEndian(bytes),
      ...[1, 4, 4099].map((zeros) => Buffer.concat([bytes], bytes.length + zeros)),
    ]) {
      expect(asJson(decodeSync(variant, { engine }))).toEqual(clean);
      expect(asJson(await decode(chunked(variant, 3), { engine }))).toEqual(clean);
    }
  });
});

test("an offset finds the instruction that covers it", () => {
  const { bytes, ids, offsets } = graphModule();
  const [module] = decodeSync(bytes).modules;
  expect([0, 1, 23].map((extra) => module.lookupOffset(offsets.abs + extra)?.id)).toEqual([ids.abs, ids.abs, ids.abs]);
  expect(module.lookupOffset(offsets.abs + 24)?.id).toBe(ids.fft);
  expect(module.lookupOffset(bytes.length - 1)?.op).toBe("OpGraphEndARM");
  for (const outside of [-1, 19, bytes.length, Number.NaN]) expect(module.lookupOffset(outside)).toBeUndefined();
  expect(module.lookupInstruction(1)?.offset).toBe(20);
  expect(module.lookupInstruction(0)).toBeUndefined();
});

test("record tags follow from record numbers", () => {
  expect([Debug.InfoNone, Debug.Source, Debug.Line].map((tag) => tag - Tag.ShaderRecord - 1)).toEqual([0, 35, 103]);
});
