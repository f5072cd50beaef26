import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import {
  compareSizes,
  type SizeOptions,
  size,
  sizeToCsv,
  sizeToFolded,
  sizeToOverlay,
  toModelExplorer,
} from "../../src/entry/reports.js";
import { strip } from "../../src/entry/write.js";
import { instructionsOf } from "../support/builder.js";
import { constantSection, pte, vgf } from "../support/containers.js";
import { convolutions, inlinedShader, operatorsModule, shaderModule } from "../support/modules.js";

const { bytes, ids } = convolutions();
const model = decodeSync(bytes);
const [SAME, STRIDED] = [8 * 8 * 4 * (3 * 3 * 4), 4 * 4 * 8 * (2 * 2 * 4)];
const rowsOf = (options: SizeOptions, of = model) =>
  size(of, options).rows.map(({ name, macs, weightBytes, activationBytes, instructions }) => [
    name,
    macs,
    weightBytes,
    activationBytes,
    instructions,
  ]);

describe("a graph", () => {
  test("is costed by layer, and a shared weight counts once in the total", () => {
    expect(rowsOf({})).toEqual([
      ["net/a/first", SAME, 576 + 16, 2048, 2],
      ["net/a/second", SAME, 576 + 16, 1024, 1],
      ["net/b/third", STRIDED, 512 + 4, 512, 1],
    ]);
    expect(size(model).total).toEqual({
      instructions: 4,
      bytes: 3 * 60 + 36,
      macs: 2 * SAME + STRIDED,
      weightBytes: 576 + 16 + 512 + 4,
      activationBytes: 3584,
    });
  });

  test.each([
    [
      { by: "prefix" },
      [
        ["net/a", 2 * SAME, 592, 3072, 3],
        ["net/b", STRIDED, 516, 512, 1],
      ],
    ],
    [
      { by: "op" },
      [
        ["CONV2D", 2 * SAME + STRIDED, 1108, 2560, 3],
        ["CLAMP", 0, 0, 1024, 1],
      ],
    ],
    [
      { by: "line", measure: "activationBytes" },
      [
        ["net.py:3", SAME, 592, 2048, 2],
        [null, SAME + STRIDED, 1108, 1536, 2],
      ],
    ],
  ] as const)("is costed with %j", (options, rows) => expect(rowsOf(options)).toEqual(rows));

  test("with no names goes by operator type", () => expect(size(decodeSync(strip(bytes).bytes)).by).toBe("op"));

  test("with a dynamic shape has unknown figures, and keeps the others", () => {
    const dynamic = operatorsModule("%y = float[?,?,?,?] CONV2D %w %w %w #3 %false %x %w\n%z = float[2] ABS %y", {
      constants: "%w = OpGraphConstantARM int8[2,1,1,4] 0",
    });
    const result = size(decodeSync(dynamic.bytes));
    expect(result).toMatchObject({
      measure: "weightBytes",
      total: { macs: null, weightBytes: 8, activationBytes: null },
    });
    expect(sizeToCsv(result)).toBe(
      "op,macs,weightBytes,activationBytes,bytes,instructions\nCONV2D,unknown,8,unknown,48,1\nABS,0,0,8,24,1\n",
    );
  });

  test("shares the container's weights with other segments, and not with other VGFs", () => {
    const weights = constantSection([new Uint8Array(576), new Uint8Array(512)]);
    const segments = [0, 1].map((tableIndex) => ({ name: "s", tableIndex }));
    const both = decodeSync(vgf([{ code: bytes }, { code: bytes }], { segments, weights }));
    expect(size(both).total).toMatchObject({ macs: 2 * (2 * SAME + STRIDED), weightBytes: 576 + 512 + 2 * 20 });
    expect(rowsOf({}, both)[2]).toEqual(["net/b/third", 2 * STRIDED, 512 + 2 * 4, 1024, 2]);
    const one = vgf([{ code: bytes }], { segments: segments.slice(0, 1), weights });
    expect(size(decodeSync(pte([one, one]))).total.weightBytes).toBe(2 * 1108);
  });

  test("as a flame graph or overlay charges a shared weight to its first user", () => {
    expect(sizeToFolded(model, "weightBytes")).toBe("net;a;first;CONV2D 592\nnet;b;third;CONV2D 516\n");
    const [{ id }] = toModelExplorer(model.modules, "m").graphs;
    expect(sizeToOverlay(model, "macs")[id].results).toEqual({
      [ids.first]: { value: SAME },
      [ids.second]: { value: SAME },
      [ids.third]: { value: STRIDED },
    });
  });

  test("is compared with another by name", () => {
    const other = operatorsModule("%y = float[?] ABS %x", { records: 'DebugOperation %g $"net/b/third" %y' });
    const { rows, change } = compareSizes(size(model), size(decodeSync(other.bytes)));
    expect(change).toMatchObject({ macs: -2 * SAME - STRIDED, instructions: -3, activationBytes: null });
    expect(rows.map(({ name, after, change }) => [name, after.activationBytes, change.macs])).toEqual([
      ["net/a/first", 0, -SAME],
      ["net/a/second", 0, -SAME],
      ["net/b/third", null, -STRIDED],
    ]);
    expect(() => compareSizes(size(model), size(model, { by: "op" }))).toThrow(/cannot be compared/);
  });
});

describe("a shader", () => {
  const files = [
    inlinedShader().bytes,
    shaderModule("").bytes,
    ...["ripple", "ripple-optimized"].map((name) => readFileSync(`examples/${name}.spv`)),
  ];

  test.each(["function", "callee", "line", "op", "prefix"] as const)("by %s has every byte in one row", (by) => {
    for (const file of files) {
      const stripped = strip(file);
      for (const [shipped, sidecar] of [[file], [stripped.bytes], [stripped.bytes, stripped.sidecar]]) {
        const { rows, total } = size(decodeSync(shipped, { sidecar }), { by });
        const expected = { bytes: shipped.length, instructions: instructionsOf(shipped).length };
        expect(total).toEqual({ ...expected, macs: null, weightBytes: null, activationBytes: null });
        for (const figure of ["bytes", "instructions"])
          expect(rows.reduce((sum, row) => sum + row[figure], 0)).toBe(expected[figure]);
      }
    }
  });

  test.each(["function", "line"] as const)("by %s puts each instruction where lookup does", (by) => {
    for (const file of files) {
      const [module] = decodeSync(file).modules;
      const expected = new Map<string | null, number>();
      for (const [row, { offset, words }] of instructionsOf(file).entries()) {
        const { function: name, file, line } = module.lookupOffset(offset) ?? {};
        if (module.code.isDebug(row) || !module.code.bodyAt(row)) continue;
        const key = by === "function" ? (name ?? "main") : line ? `${file}:${line}` : null;
        expected.set(key, (expected.get(key) ?? 0) + 4 * words.length);
      }
      const code = size(module, { by }).rows.filter(({ name }) => !name?.startsWith("("));
      expect(new Map(code.map(({ name, bytes }) => [name, bytes]))).toEqual(expected);
    }
  });

  test("says what was inlined into what, and how much is debug info", () => {
    const file = files[3];
    const { rows, debugBytes, moduleBytes } = size(decodeSync(file), { by: "callee" });
    expect(rows.map(({ name }) => name).sort()).toEqual([
      "(debug info)",
      "(declarations)",
      "fade (inlined into main)",
      "height (inlined into main)",
      "main",
    ]);
    // OpSource, OpSourceExtension, OpName, OpMemberName, OpString, OpLine, OpModuleProcessed, and OpExtInst of the first import.
    const all = instructionsOf(file);
    const debugSet = all.find(({ opcode }) => opcode === 11)?.words[1];
    const debug = all.filter(
      ({ opcode, words }) => [3, 4, 5, 6, 7, 8, 330].includes(opcode) || (opcode === 12 && words[3] === debugSet),
    );
    expect([debugBytes, moduleBytes]).toEqual([4 * debug.flatMap(({ words }) => words).length, file.length]);
  });
});
