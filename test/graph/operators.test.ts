import { describe, expect, test } from "vitest";
import { attributesOf, decode, decodeSync, operatorCosts, weightsOf } from "../../src/entry/index.js";
import { attributesText } from "../../src/entry/reports.js";
import { packModel, unpackModel } from "../../src/entry/worker.js";
import { bigEndian } from "../support/builder.js";
import { constantSection, pte, vgf } from "../support/containers.js";
import { convolutions, operatorsModule } from "../support/modules.js";
import { chunked } from "../support/streams.js";

function attributes(operator: string, constants = "") {
  const { bytes, ids } = operatorsModule(`%y = float[1] ${operator}`, { constants });
  return attributesOf(decodeSync(bytes).modules[0], ids.y);
}

describe("attributes", () => {
  const { bytes, ids } = convolutions();

  test("go by the grammar's names, and leave out the data", () => {
    for (const file of [bytes, bigEndian(bytes)]) {
      const [module] = decodeSync(file).modules;
      expect(attributesOf(module, ids.third)).toEqual({
        pad: [0, 0, 0, 0],
        stride: [2, 2],
        dilation: [1, 1],
        acc_type: "FP32",
        local_bound: false,
        input_zp: [0],
        weight_zp: [0],
      });
      expect(attributesText(attributesOf(module, ids.clamp))).toBe("min_val 0, max_val 6, nan_mode PROPAGATE");
      for (const id of [ids.x, ids.shared, ids.g, 99999]) expect(attributesOf(module, id)).toEqual({});
    }
  });

  test.each([
    ["OpConstant %int8 0x80", -128],
    ["OpConstant %int16 0xffff", -1],
    ["OpConstant %uint 0xfffffffe", -2],
    ["OpConstant %int64 0 1", 2 ** 32],
    ["OpConstant %int64 1 0x40000000", "4611686018427387905"],
    ["OpConstant %half 0xc600", -6],
    ["OpConstant %float 0x3dcccccd", Math.fround(0.1)],
    ["OpConstant %float 0xff800000", "-Infinity"],
    ["OpConstant %float 0x7fc00000", "NaN"],
    ["OpSpecConstant %int8 5", 5],
    ["OpSpecConstantTrue %bool", true],
    ["OpConstantNull %bool", false],
    ["OpSpecConstantOp %uint 128 #1 #2", null],
    ["OpUndef %float", null],
    ["OpGraphConstantARM uint[2] 0", null],
    ["OpSpecConstantComposite uint[2] #1 #2", [1, 2]],
    ["OpSpecConstantCompositeReplicateEXT uint[3] #2", [2, 2, 2]],
    ["OpConstantComposite uint[3] #1 #2\nOpConstantCompositeContinuedINTEL #3", [1, 2, 3]],
    ["OpConstantComposite uint[?] #1 #2", [1, 2]],
    ["OpConstantNull uint[?]", null],
    ["OpConstantNull uint[4000000000]", null],
    [`OpConstantComposite uint[65] ${"#1 ".repeat(65)}`, null],
    ["OpConstantComposite uint[1] %value", null],
  ])("%s is %j", (constant, value) =>
    expect(attributes("CLAMP %value %value #1 %x", `%value = ${constant}`).min_val).toEqual(value),
  );

  test("a float is shown with the digits that it needs", () =>
    expect(attributesText({ a: Math.fround(0.1), b: [Math.fround(3.4028235e38)], c: 0.1, d: null })).toBe(
      "a 0.1, b [3.4028235e+38], c 0.1, d unknown",
    ));

  test("an enumerant that is not known stays a number", () =>
    expect([2, 9].map((mode) => attributes(`RESIZE #${mode} %x`).mode)).toEqual(["BILINEAR", 9]));

  test("RESCALE says which zero point has a sign, and its scale is an attribute unless it is per channel", () => {
    const constants = `%byte = OpConstant %int8 200
      %zp = OpConstantComposite int8[1] %byte
      %one = OpConstantComposite uint[1] #7
      %each = OpConstantComposite uint[2] #7 #8`;
    expect(attributes("RESCALE %true #3 %false %true %false %x %one %one %zp %zp", constants)).toMatchObject({
      rounding_mode: "DOUBLE_ROUND",
      multiplier: [7],
      input_zp: [200],
      output_zp: [-56],
    });
    expect(attributes("RESCALE %true #3 %true %true %false %x %each %each %zp %zp", constants)).not.toHaveProperty(
      "shift",
    );
  });
});

describe("weights", () => {
  const { bytes, ids } = convolutions();
  const kernels = [new Uint8Array(576).fill(1), new Uint8Array(512).fill(2)];
  const segment = { name: "s", tableIndex: 0 };
  const placesIn = (model: ReturnType<typeof decodeSync>) =>
    weightsOf(model.modules[0]).map(({ fileOffset }) => fileOffset);
  const placesOf = (file: Uint8Array, ...data: Uint8Array[]) => [
    ...data.map((each) => Buffer.from(file).indexOf(each.subarray(0, 99))),
    null,
    null,
  ];

  test("have a type, a size and their users", () =>
    expect(weightsOf(decodeSync(bytes).modules[0])).toEqual([
      {
        id: ids.shared,
        isOutput: false,
        constantId: 0,
        names: ["net/kernel"],
        elementType: "float32",
        shape: [4, 3, 3, 4],
        byteLength: 576,
        fileOffset: null,
        operations: [ids.first, ids.second],
        layers: ["net/a/first", "net/a/second"],
      },
      expect.objectContaining({ id: ids.own, constantId: 1, byteLength: 512, layers: ["net/b/third"] }),
      expect.objectContaining({ id: ids.bias, constantId: null, byteLength: 16 }),
      // It is a bias once. As a zero point, it is an attribute.
      expect.objectContaining({ id: ids.zero, byteLength: 4, operations: [ids.third] }),
    ]));

  test.each([false, true])(
    "have their place, from a buffer, a stream or another thread (old layout: %s)",
    async (old) => {
      const bare = vgf([{ code: bytes }], { segments: [segment], weights: constantSection(kernels, old) });
      for (const file of [bare, pte([bare]), pte([bare], { inline: true })]) {
        const options = { locateWeights: old };
        const model = decodeSync(file, options);
        for (const each of [
          model,
          await decode(chunked(file, 61), options),
          unpackModel(structuredClone(packModel(model).message)),
        ])
          expect(placesIn(each)).toEqual(placesOf(file, ...kernels));
      }
      if (old) expect(placesIn(decodeSync(bare))).toEqual([null, null, null, null]);
    },
  );

  test("a stream holds none of an old VGF's weights while it finds them", async () => {
    const large = [1, 2].map((value) => new Uint8Array(400_000).fill(value));
    const file = vgf([{ code: bytes }], { segments: [segment], weights: constantSection(large, true) });
    const model = await decode(chunked(file, 5000), { locateWeights: true, limits: { retainedBytes: 200_000 } });
    expect(placesIn(model)).toEqual(placesOf(file, ...large));
  });

  test("follow a segment's own bindings, and have no place where two segments disagree", () => {
    const swapped = {
      ...segment,
      constants: [
        [0, 1],
        [1, 0],
      ] as [number, number][],
    };
    const weights = constantSection(kernels.toReversed());
    const file = vgf([{ code: bytes }], { segments: [swapped], weights });
    expect(placesIn(decodeSync(file))).toEqual(placesOf(file, ...kernels));
    expect(placesIn(decodeSync(vgf([{ code: bytes }], { segments: [swapped, segment], weights })))).toEqual([
      null,
      null,
      null,
      null,
    ]);
  });

  test("a damaged constant section costs the places, and nothing else", () => {
    for (const at of [15, 31, 39]) {
      const weights = constantSection(kernels);
      weights[at] = 1;
      const [first] = weightsOf(decodeSync(vgf([{ code: bytes }], { segments: [segment], weights })).modules[0]);
      expect(first).toMatchObject({ byteLength: 576, fileOffset: null });
    }
  });
});

// Counted by hand from the loops in the TOSA specification.
test.each([
  ["float[1,4,4,6] CONV2D %n %n %n #3 %false %x %w", "float[6,3,2,4]", 4 * 4 * 6 * (3 * 2 * 4), 384],
  ["float[1,2,4,4,6] CONV3D %n %n %n #3 %false %x %w", "float[6,2,3,3,4]", 2 * 4 * 4 * 6 * (2 * 3 * 3 * 4), 768],
  ["int16[1,8,8,8] DEPTHWISE_CONV2D %n %n %n #3 %false %x %w", "int8[3,5,4,2]", 8 * 8 * 8 * 15, 1024],
  ["float[1,16,16,5] TRANSPOSE_CONV2D %n %n #3 %false %x %w", "float[5,2,3,4]", 8 * 8 * 4 * (5 * 2 * 3), 5120],
  ["half[2,3,7] MATMUL %x %w", "half[2,5,7]", 2 * 3 * 7 * 5, 84],
  ["bool[1,8,8,4] EQUAL %x %w", "float[1]", 0, 256],
  ["%pair FFT2D %false %false %x %w", "float[2,2]", 0, 32],
  ["float[0,4] ADD %x %w", "float[1]", 0, Number.NaN],
  ["float[4294967295,4] ADD %x %w", "float[1]", 0, Number.NaN],
  ["float[?,?,?,?] ADD %x %w", "float[1]", 0, Number.NaN],
  ["float[?,?,?,?] CONV2D %n %n %n #3 %false %x %w", "float[6,3,2,4]", Number.NaN, Number.NaN],
  ["float[1,4,4,6] CONV2D %n %n %n #3 %false %x %w", "float[?,?,?,?]", Number.NaN, 384],
  ["OpExtInst float[2] %vendor 1 %x %w", "float[2]", Number.NaN, 8],
])("%s with weight %s takes %d MACs, and gives %d bytes", (operator, weight, macs, activationBytes) => {
  const constants = `%n = OpConstantNull uint[2]\n%w = OpConstantNull ${weight}\n%pair = OpTypeStruct float[2,2] float[2,2]`;
  const costs = operatorCosts(decodeSync(operatorsModule(`%y = ${operator}`, { constants }).bytes).modules[0]);
  expect([...costs.macs, ...costs.activationBytes, costs.weightUses.length]).toEqual([macs, activationBytes, 1]);
});

test("a constant that a graph gives as it is counts as a weight", () => {
  const { bytes, ids } = operatorsModule("OpGraphSetOutputARM %table #0", {
    constants: "%table = OpConstantNull float[5]",
  });
  expect(weightsOf(decodeSync(bytes).modules[0])).toMatchObject([
    { id: ids.table, byteLength: 20, isOutput: true, operations: [] },
  ]);
});
