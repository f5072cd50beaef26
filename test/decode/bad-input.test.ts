import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decode, decodeSync, SpirvError, type SyncOptions } from "../../src/entry/index.js";
import { ModuleBuilder } from "../support/builder.js";
import { vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { asJson, chunked, thrownBy } from "../support/streams.js";

const { bytes, ids, offsets } = graphModule(NAMED);
const withZeroCount = Buffer.from(bytes).fill(0, offsets.abs + 2, offsets.abs + 4);
const inVgf = vgf([{ code: withZeroCount }]);
const longConstant = new ModuleBuilder().op("OpConstantComposite", new Array(5000).fill(1)).build();

async function expectRefusal(input: Uint8Array, expected: object, options?: SyncOptions) {
  for (const error of [
    thrownBy(() => decodeSync(input, options)),
    await decode(chunked(input, 1), options).catch((cause) => cause),
  ]) {
    expect(error).toBeInstanceOf(SpirvError);
    expect(error).toMatchObject(expected);
  }
}

test.each([
  ["nothing", "", "empty", 0],
  ["half a magic number", bytes.subarray(0, 2), "truncated", 2],
  ["half a header", bytes.subarray(0, 11), "truncated", 11],
  ["half an instruction", bytes.subarray(0, offsets.abs + 9), "truncated", offsets.abs],
  ["half a graph", bytes.subarray(0, offsets.add), "truncated", offsets.add],
  ["half a graph, then zeros", Buffer.from(bytes).fill(0, offsets.add), "truncated", offsets.add],
  ["half a long constant", longConstant.subarray(0, 4000), "truncated", 20],
  ["a word count of zero", withZeroCount, "zero-word-count", offsets.abs],
  [
    "a zero word that is not padding",
    Buffer.from(bytes).fill(0, offsets.abs, offsets.abs + 4),
    "zero-word-count",
    offsets.abs,
  ],
  ["the same inside a VGF", inVgf, "zero-word-count", Buffer.from(inVgf).indexOf(withZeroCount) + offsets.abs],
  ["another format", "\x7fELF\x02\x01\x01\0\0\0\0\0", "wrong-magic", 0],
  ["assembly", "; SPIR-V\n; Version: 1.6\nOpCapability Shader\n", "assembly-text", 0],
  ["assembly with no header", "\uFEFF      OpCapability Shader\r\n", "assembly-text", 0],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git-lfs-pointer", 0],
  ["a .tflite", "\x1c\0\0\0TFL3\0\0\0\0", "tflite", 0],
  ["an error page", "<!DOCTYPE html><title>404</title>", "http-error", 0],
  ["an error body", '{"error": "Entry not found"}', "http-error", 0],
])("%s is refused, with the cause and the byte", (_, input, code, fileOffset) =>
  expectRefusal(Buffer.from(input), { code, fileOffset, message: expect.stringContaining(`byte ${fileOffset}`) }),
);

test("an HTTP failure is named, whatever its body", async () => {
  await expect(decode(new Response(bytes, { status: 404 }))).rejects.toMatchObject({
    code: "http-error",
    message: expect.stringContaining("404"),
  });
});

test("what is not a source is refused", async () => {
  await expect(decode("model.vgf" as never)).rejects.toThrow(/decodeFile/);
  expect(() => decodeSync(new Blob([]) as never)).toThrow(SpirvError);
});

test("partial gives the instructions that arrived, marked", async () => {
  const cut = bytes.subarray(0, offsets.add + 6);
  for (const model of [decodeSync(cut, { partial: true }), await decode(chunked(cut, 5), { partial: true })]) {
    expect(model).toMatchObject({ partial: true, modules: [{ partial: true, byteLength: offsets.add }] });
    expect(model.modules[0].graphs[0].operations.map(({ id }) => id)).toEqual([ids.abs, ids.fft]);
  }
  expect(decodeSync(bytes, { partial: true }).partial).toBe(false);
  expect(decodeSync(longConstant.subarray(0, 4000), { partial: true }).modules[0].byteLength).toBe(20);
});

describe("limits", () => {
  test.each([
    ["ids", bytes, 10],
    ["retainedBytes", bytes, 100],
    ["modules", vgf([{ code: bytes }, {}, {}]), 2],
    ["decompressedBytes", gzipSync(bytes), 100],
  ])("%s is enforced and named", (name, input, value) =>
    expectRefusal(
      input,
      { code: "limit-exceeded", message: expect.stringContaining(name) },
      { limits: { [name]: value } },
    ),
  );

  test("a misspelt limit is not ignored", () =>
    expect(() => decodeSync(bytes, { limits: { id: 1 } as never })).toThrow(RangeError));

  test("a huge bound costs nothing", async () => {
    const tiny = new ModuleBuilder().build({ bound: 2 ** 32 - 1 });
    const before = process.memoryUsage().arrayBuffers;
    const models = [decodeSync(tiny), await decode(chunked(graphModule(NAMED).bytes.fill(255, 12, 16), 64))];
    expect(models.map(({ modules }) => [modules[0].bound, modules[0].diagnostics])).toEqual([
      [2 ** 32 - 1, []],
      [2 ** 32 - 1, []],
    ]);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(4 * 2 ** 20);
  });
});

describe("gzip", () => {
  const file = vgf([{ code: bytes }], { weights: Uint8Array.from({ length: 100_000 }, (_, at) => (at * at) % 251) });
  const packed = gzipSync(file, { level: 0 });

  test("gives the clean file's answers from any source", async () => {
    const clean = asJson(decodeSync(file));
    for (const source of [packed, new Blob([packed]), chunked(packed, 1, 5000), new Response(gzipSync(file))])
      expect(asJson(await decode(source))).toEqual(clean);
    expect(asJson(decodeSync(packed))).toEqual(clean);
  });

  test("that is cut short is refused, or read in part", async () => {
    const cut = packed.subarray(0, 9000);
    await expect(decode(cut)).rejects.toMatchObject({ code: "truncated" });
    expect(thrownBy(() => decodeSync(cut))).toMatchObject({ code: "truncated" });
    for (const model of [await decode(cut, { partial: true }), decodeSync(cut, { partial: true })]) {
      expect([model.partial, model.modules[0].lookup(ids.abs)?.layer]).toEqual([true, "net/front/Abs"]);
    }
  });

  test("with a wrong checksum is refused", async () => {
    const damaged = Buffer.from(packed).fill(9, 50_000, 50_010);
    await expect(decode(damaged)).rejects.toMatchObject({ code: "bad-gzip" });
    expect(thrownBy(() => decodeSync(damaged))).toMatchObject({ code: "bad-gzip" });
  });
});
