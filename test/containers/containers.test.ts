import { describe, expect, test } from "vitest";
import { type DecodeOptions, decode, decodeSync } from "../../src/entry/index.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { chunked } from "../support/streams.js";

const named = graphModule(NAMED);
const plain = graphModule().bytes;
const MIB = 2 ** 20;

const READERS = {
  buffer: async (bytes: Uint8Array, options?: DecodeOptions) => decode(bytes, options),
  blob: (bytes: Uint8Array, options?: DecodeOptions) => decode(new Blob([bytes]), options),
  stream: (bytes: Uint8Array, options?: DecodeOptions) =>
    decode(chunked(bytes, bytes.length > MIB ? 65536 : 1), options),
};

describe.each(Object.entries(READERS))("from a %s", (_, read) => {
  async function expectModules(file: Uint8Array, expected: [string, Uint8Array][], options?: DecodeOptions) {
    const { modules } = await read(file, options);
    expect(
      modules.map(({ index, name, offset, byteLength }) => [index, name, file.slice(offset, offset + byteLength)]),
    ).toEqual(expected.map((each, index) => [index, ...each]));
  }

  test("modules are numbered in table order, past placeholders and GLSL", () =>
    expectModules(
      vgf([
        {},
        { name: "a", code: named.bytes },
        { code: "void main() {}" },
        { code: new Uint8Array(4) },
        { name: "b", code: plain },
      ]),
      [
        ["a", named.bytes],
        ["b", plain],
      ],
    ));

  test.each([{}, { misalign: 1 }, { order: [3, 1, 0, 2] }])(
    "a VGF's names reach the graph's inputs and outputs: %j",
    async (layout) => {
      const [module] = (await read(vgf([{ code: named.bytes }], { names: ["audio", "scores"], ...layout }))).modules;
      expect(module.graphs[0]).toMatchObject({
        inputs: [{ name: "audio", binding: 0, set: 0 }],
        outputs: [{ name: "scores", binding: 1 }],
      });
      expect(module.find("scores")[0].id).toBe(named.ids.ceil);
    },
  );

  test("weights that hold a module are not mistaken for one", () => expectModules(vgf([{}], { weights: plain }), []));

  describe.each([true, false])("a .pte with inline: %s", (inline) => {
    const [a, b, c] = [
      vgf([
        { name: "a", code: plain },
        { name: "a2", code: named.bytes },
      ]),
      vgf([{ name: "b", code: named.bytes }]),
      vgf([{ name: "c", code: plain }]),
    ];

    test("follows its delegates, in their order, and passes over other back ends", () =>
      expectModules(
        pte([a, b, c], {
          inline,
          delegates: [
            ["VgfBackend", 2],
            ["EthosUBackend", 1],
            ["VgfBackend", 0],
            ["VgfBackend", 2],
          ],
        }),
        [
          ["c", plain],
          ["a", plain],
          ["a2", named.bytes],
        ],
      ));

    test("minds a damaged VGF only if a delegate uses it", async () => {
      const blobs = [b.subarray(0, 300), c];
      await expectModules(
        pte(blobs, {
          inline,
          delegates: [
            ["Other", 0],
            ["VgfBackend", 1],
          ],
        }),
        [["c", plain]],
      );
      await expect(read(pte(blobs, { inline }))).rejects.toMatchObject({ code: "bad-container" });
    });

    test("holds neither its own weights nor the VGF's", () => {
      const weights = new Uint8Array(MIB).fill(1);
      const file = pte([vgf([{ name: "w", code: plain }], { weights }), weights], {
        inline,
        constants: [weights, weights],
        delegates: [["VgfBackend", 0]],
      });
      return expectModules(file, [["w", plain]], { limits: { retainedBytes: 20_000 } });
    });

    test("gives what is left when it is cut short, if asked", async () => {
      const file = pte([vgf([{ code: named.bytes }], { weights: new Uint8Array(5000) })], { inline }).subarray(
        0,
        -3000,
      );
      await expect(read(file)).rejects.toMatchObject({ code: "truncated", fileOffset: file.length });
      const model = await read(file, { partial: true });
      expect([model.partial, model.modules[0].partial, model.modules[0].lookup(named.ids.abs)?.layer]).toEqual([
        true,
        false,
        "net/front/Abs",
      ]);
    });
  });

  test.each([
    ["past the end of the file", 64, 10n ** 9n, "truncated"],
    ["2⁶³ bytes long", 24, 2n ** 63n, "bad-container"],
    ["inside the header", 16, 64n, "bad-container"],
    ["over another", 32, 136n, "bad-container"],
  ])("a section %s is refused", async (_name, field, value, code) => {
    const file = Buffer.from(vgf([{ code: plain }]));
    file.writeBigUInt64LE(value, field);
    await expect(read(file)).rejects.toMatchObject({ name: "SpirvError", code });
  });
});

test("a source that can seek is not asked for its weights, and offsets past 4 GiB are exact", async () => {
  const small = Buffer.from(vgf([{ code: named.bytes }], { order: [3, 0, 1, 2], weights: new Uint8Array(0) }));
  const gap = 5 * 2 ** 30;
  for (const entry of [16, 32, 48]) small.writeBigUInt64LE(small.readBigUInt64LE(entry) + BigInt(gap), entry);
  small.writeBigUInt64LE(BigInt(gap), 72);
  let bytesRead = 0;
  const read = (offset: number, length: number) => {
    const at = offset < gap ? offset : offset - gap;
    const isWeights = offset >= 128 && offset < gap + 128;
    const bytes = isWeights ? new Uint8Array(16) : small.subarray(at, offset < 128 ? 128 : at + length);
    bytesRead += bytes.length;
    return bytes;
  };
  const [module] = (await decode({ size: small.length + gap, read })).modules;
  expect(module.offset).toBe(gap + small.indexOf(named.bytes));
  expect(module.lookup(named.ids.abs)?.layer).toBe("net/front/Abs");
  expect(bytesRead).toBeLessThan(4 * small.length);
});

test("every prefix of a container is refused as cut short", () => {
  for (const file of [vgf([{ code: plain }, { code: plain }]), pte([vgf([{ code: plain }])])]) {
    for (let length = 8; length < file.length; length++)
      expect(() => decodeSync(file.subarray(0, length))).toThrow(/cut short/);
  }
});
