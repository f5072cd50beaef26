import { describe, expect, test } from "vitest";
import { decode, decodeSync, moduleTable, segmentsOf, vgfsOf } from "../../src/entry/index.js";
import { packModel, unpackModel } from "../../src/entry/worker.js";
import { strip } from "../../src/entry/write.js";
import { bpte, pte, type VgfOptions, vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { asJson, chunked, thrownBy } from "../support/streams.js";

const { bytes: code, ids } = graphModule(NAMED);
const MODULES = [
  { name: "late", code },
  { name: "blur", code: "void main() {} // é" },
  { name: "early", code },
  { name: "idle", code: "void f() {}", hlsl: true },
  { name: "supplied" },
];
const OPTIONS: VgfOptions = {
  names: ["image", "scores"],
  segments: [
    { name: "first", tableIndex: 2, inputs: [5], outputs: [0] },
    { name: "between", tableIndex: 1, inputs: [0], outputs: [1], workgroups: [8, 4, 1] },
    { name: "last", tableIndex: 0, inputs: [1, 0], outputs: [6] },
  ],
  resources: [[14, [1, -1, 3]], [37, [2]], ...Array(5).fill([100, [1, 8, 8]])],
};
const file = vgf(MODULES, OPTIONS);
const fields = (list: object[], ...keys: string[]) => list.map((item) => keys.map((key) => item[key]));

test("segments come in run order, with their modules and tensors", () => {
  const segments = segmentsOf(decodeSync(file));
  expect(
    fields(segments, "name", "kind", "language", "tableIndex", "module", "moduleName", "step", "workgroups", "text"),
  ).toEqual([
    ["first", "graph", "SPIR-V", 2, 1, "early", 0, null, null],
    ["between", "compute", "GLSL", 1, null, "blur", 1, [8, 4, 1], "void main() {} // é"],
    ["last", "graph", "SPIR-V", 0, 0, "late", 2, null, null],
  ]);
  const ports = segments.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  expect(
    fields([ports[0], ports[1], ports[3], ports[6]], "resource", "name", "elementType", "shape", "format"),
  ).toEqual([
    [5, "image", "float32", [1, 8, 8], 100],
    [0, null, "int8", [1, null, 3], 14],
    [1, null, null, [2], 37],
    [6, "scores", "float32", [1, 8, 8], 100],
  ]);
});

test("resources of one alias group have one storage", () => {
  const resources: VgfOptions["resources"] = [
    [100, [1], 7],
    [100, [1], 2],
    [100, [1], 7],
    [100, [1], 2],
    [100, [1]],
  ];
  const aliased = vgf([{ code }], { resources, segments: [{ name: "s", tableIndex: 0, inputs: [0, 1, 2, 3, 4] }] });
  expect(segmentsOf(decodeSync(aliased))[0].inputs.map(({ storage }) => storage)).toEqual([0, 1, 0, 1, 4]);
});

test("the module table has what no segment runs, and placeholders", () => {
  const table = moduleTable(decodeSync(file));
  expect(fields(table.slice(3), "name", "language", "module", "text", "byteLength")).toEqual([
    ["idle", "HLSL", null, "void f() {}", 11],
    ["supplied", "SPIR-V", null, null, 0],
  ]);
  expect([table[3].offset, table[4].offset]).toEqual([Buffer.from(file).indexOf("void f()"), null]);
});

test.each([
  ["has no sequence", () => decodeSync(vgf(MODULES))],
  ["names a module that is not there", () => decodeSync(vgf(MODULES, { segments: [{ name: "s", tableIndex: 9 }] }))],
  [
    "is cut before its sequence ends",
    () => decodeSync(file.subarray(0, Buffer.from(file).indexOf("between")), { partial: true }),
  ],
])("a file that %s gives table order, and says so", (_, open) =>
  expect(fields(segmentsOf(open()), "name", "step")).toEqual(MODULES.map(({ name }) => [name, null])),
);

test("a bare module has no segments", () => expect(segmentsOf(decodeSync(code))).toEqual([]));

const single = vgf([{ code }], { segments: [{ name: "only", tableIndex: 0 }] });
const delegates: [string, number][] = [
  ["XnnpackBackend", 2],
  ["VgfBackend", 1],
  ["VgfBackend", 0],
  ["VgfBackend", 1],
];
describe.each([false, true])("a .pte (inline: %s)", (inline) => {
  const program = pte([file, single, new Uint8Array(9)], { inline, delegates });

  test("has the segments of each delegate, and each VGF once", () => {
    const model = decodeSync(program);
    expect(fields(segmentsOf(model), "name", "method", "delegate", "vgf", "module")).toEqual([
      ["only", "forward", 1, 0, 0],
      ["first", "forward", 2, 1, 2],
      ["between", "forward", 2, 1, null],
      ["last", "forward", 2, 1, 1],
      ["only", "forward", 3, 0, 0],
    ]);
    expect(vgfsOf(model).map(({ offset, byteLength }) => program.slice(offset, offset + byteLength))).toEqual([
      single,
      file,
    ]);
  });

  test("gives the same bundled, on a stream and in another thread", async () => {
    const relative = (model: ReturnType<typeof decodeSync>) =>
      asJson(segmentsOf(model).map((each) => ({ ...each, offset: (each.offset ?? 0) - vgfsOf(model)[0].offset })));
    const expected = relative(decodeSync(program));
    for (const bytes of [program, bpte(program)]) {
      const streamed = await decode(chunked(bytes, 77));
      for (const model of [decodeSync(bytes), streamed, unpackModel(structuredClone(packModel(streamed).message))]) {
        expect(relative(model)).toEqual(expected);
        expect([model.container, model.modules[2].lookup(ids.abs)?.layer]).toEqual(["pte", "net/front/Abs"]);
      }
    }
  });

  test("bundled, is stripped in place and restored", () => {
    const bundle = bpte(pte([single], { inline }));
    const { bytes, sidecar } = strip(bundle);
    expect([bytes.length, Buffer.from(bytes).includes("net/front")]).toEqual([bundle.length, false]);
    expect(decodeSync(bytes, { sidecar }).modules[0].lookup(ids.abs)?.layer).toBe("net/front/Abs");
  });
});

test("a stream holds neither a bundle's test cases nor its weights", async () => {
  const heavy = vgf([{ code }], { weights: new Uint8Array(900_000) });
  const model = await decode(chunked(bpte(pte([heavy]), 900_000), 9999), { limits: { retainedBytes: 200_000 } });
  expect(model.modules).toHaveLength(1);
});

test("a bundle that holds something else, or whose program reaches past it, is refused", () => {
  expect(thrownBy(() => decodeSync(bpte(single)))).toMatchObject({
    code: "bad-container",
    message: expect.stringContaining("not a .pte"),
  });
  expect(thrownBy(() => decodeSync(bpte(pte([single]).subarray(0, -64))))).toMatchObject({ code: "bad-container" });
});
