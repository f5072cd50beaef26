import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decode, decodeSync, type SpirvModule } from "../../src/entry/index.js";
import { toNames } from "../../src/entry/reports.js";
import {
  addUnits,
  annotate,
  embedSources,
  extractModules,
  locationText,
  type Names,
  strip,
} from "../../src/entry/write.js";
import { assemble, bigEndian, instructionsOf, ModuleBuilder } from "../support/builder.js";
import { pte, vgf, vgfSections } from "../support/containers.js";
import { graphModule, inlinedShader, line, NAMED, shaderModule } from "../support/modules.js";
import { scaled } from "../support/random.js";
import { chunked, thrownBy } from "../support/streams.js";

const { bytes: plain, ids } = graphModule();
const named = graphModule(NAMED);
const moduleOf = (bytes: Uint8Array) => decodeSync(bytes).modules[0];
const holds = (bytes: Uint8Array, text: string) => Buffer.from(bytes).includes(text);
const oneLayer = (name: string, members = [ids.abs]): Names => ({
  graphs: [{ id: ids.graph, name: "net", operations: [{ name, ids: members }] }],
});
const wordsOf = (bytes: Uint8Array) => instructionsOf(bytes).map(({ words }) => words.join());

const name = fc.oneof(
  fc.string({ unit: "binary" }).filter((text) => !text.includes("\0")),
  fc.constantFrom("a", "a;b", "f.py:1:2"),
);
const OPERATORS = [ids.abs, ids.fft, ids.add, ids.ceil];
const randomNames = fc.record({
  id: fc.constant(ids.graph),
  name,
  operations: fc.array(fc.record({ name, ids: fc.subarray(OPERATORS, { minLength: 1 }) })),
  tensors: fc.array(
    fc.oneof(
      fc.record({ name, id: fc.constantFrom(ids.in, ids.weights) }),
      fc.record({ name, id: fc.constant(ids.fft), index: fc.nat(1) }),
    ),
  ),
});

describe("annotate", () => {
  test("then decode gives back the names, and the rest of the module is as it was", () =>
    fc.assert(
      fc.property(randomNames, fc.constantFrom(0x10500, 0x10600), (graph, version) => {
        const before = graphModule("", { version }).bytes;
        const after = annotate(before, { graphs: [graph] });
        const module = moduleOf(after);
        expect([module.diagnostics, module.graphs[0].names]).toEqual([[], [graph.name]]);
        for (const id of OPERATORS) {
          expect(new Set(module.lookup(id)?.names)).toEqual(
            new Set(graph.operations.filter((each) => each.ids.includes(id)).map((each) => each.name)),
          );
        }
        const tensors = module.graphs[0].tensors.flatMap(({ id, index, names }) =>
          names.map((each) => `${id} ${index} ${each}`),
        );
        expect(new Set(tensors)).toEqual(
          new Set(graph.tensors.map((each) => `${each.id} ${"index" in each ? each.index : null} ${each.name}`)),
        );
        const old = new Set(wordsOf(before));
        expect(wordsOf(after).filter((words) => old.has(words))).toEqual(wordsOf(before));
        expect(wordsOf(strip(after, { id: false }).bytes)).toEqual(wordsOf(before));
        expect(toNames(moduleOf(annotate(before, toNames(module))))).toEqual(toNames(module));
      }),
      { seed: 5, numRuns: scaled(30) },
    ));

  test("spells locations as MLIR does, and operators with one location share a record", () => {
    const place = { file: "source.cc", line: 12, column: 34 };
    expect([place, { name: "op" }, { fused: ["op", "", { fused: [place] }] }].map(locationText)).toEqual([
      "source.cc:12:34",
      "op",
      "op;source.cc:12:34",
    ]);
    const operations = [
      { name: place, ids: [ids.abs] },
      { name: "source.cc:12:34", ids: [ids.add] },
    ];
    const records = [
      ...moduleOf(annotate(plain, { graphs: [{ id: ids.graph, name: "net", operations }] })).records("DebugOperation"),
    ];
    expect(records.map(({ operands }) => operands.slice(2).map(({ id }) => id))).toEqual([[ids.abs, ids.add]]);
  });

  test("again replaces the old names, and adds nothing twice", () => {
    const twice = annotate(annotate(plain, oneLayer("first name")), oneLayer("other name"));
    expect([holds(twice, "first name"), moduleOf(twice).lookup(ids.abs)?.names]).toEqual([false, ["other name"]]);
    expect(twice.length).toBe(annotate(plain, oneLayer("other name")).length);
  });

  test("splits a layer that is too long for one instruction", () => {
    const builder = new ModuleBuilder();
    const graph = builder.def("OpGraphARM", 900_000);
    const members = Array.from({ length: 70_000 }, () => builder.def("OpExtInst", 900_000, 900_001, 31));
    const module = moduleOf(
      annotate(builder.op("OpGraphEndARM").build({ bound: 900_002 }), {
        graphs: [{ id: graph, name: "", operations: [{ name: "wide", ids: members }] }],
      }),
    );
    expect([[...module.records("DebugOperation")].length, module.find("wide").length]).toEqual([2, 70_000]);
  });

  test("keeps byte order, and finds ids under a bound that cannot rise", () => {
    expect(annotate(bigEndian(plain), oneLayer("x"))).toEqual(bigEndian(annotate(plain, oneLayer("x"))));
    const full = Buffer.from(plain);
    full.writeUInt32LE(0x3fffff, 12);
    expect(moduleOf(annotate(full, oneLayer("x")))).toMatchObject({ bound: 0x3fffff, diagnostics: [] });
  });

  test.each([
    [oneLayer("L", [ids.floor]), /"L".*is in graph/],
    [oneLayer("L", [ids.tensor]), /"L".*OpTypeTensorARM/],
    [oneLayer("L", [900]), /%900 is not defined/],
    [oneLayer("L", []), /operations\[0\]\.ids/],
    [oneLayer("a\0b"), /NUL/],
    [oneLayer("x".repeat(300_000)), /bytes long/],
    [{ graphs: [{ id: ids.abs, name: "G" }] }, /"G".*not a graph/],
    [{ graphs: [{ id: ids.graph, name: "", tensors: [{ id: ids.fft, name: "T" }] }] }, /"T".*needs an index/],
    [{ graphs: [{ id: ids.graph, name: "", tensors: [{ id: ids.fft, name: "T", index: 2 }] }] }, /index 2/],
    [{ graphs: [{ id: ids.graph, name: "", tensors: [{ id: ids.in, name: "T", index: 0 }] }] }, /takes no index/],
    [{ graphs: [{ id: ids.graph, name: "", operators: [] }] }, /"operators"/],
    [[], /top level/],
  ])("refuses bad names %#", (names, message) =>
    expect(thrownBy(() => annotate(plain, names as Names))).toMatchObject({
      name: "SpirvError",
      message: expect.stringMatching(message),
    }),
  );

  test.each([{}, { order: [3, 0, 2, 1], misalign: 2 }])(
    "in a VGF changes one module, and the result streams: %j",
    async (layout) => {
      const before = vgf(
        [{ name: "a", code: named.bytes }, { code: "void main() {}" }, {}, { name: "b", code: plain }],
        { names: ["x", "y"], ...layout },
      );
      expect(() => annotate(before, oneLayer("new"))).toThrow(/the option "module": 0 \(a\), 1 \(b\)/);
      const after = annotate(before, oneLayer("new"), { module: "b" });
      expect(vgfSections(after).slice(1)).toEqual(vgfSections(before).slice(1));
      expect([extractModules(after)[0], holds(after, "void main() {}")]).toEqual([named.bytes, true]);
      expect((await decode(chunked(after, 7))).modules[1].lookup(ids.abs)?.layer).toBe("new");
    },
  );

  test("will not grow a .pte, or a VGF with fields that it would lose", () => {
    expect(() => annotate(pte([vgf([{ code: plain }])]), oneLayer("x"))).toThrow(/\.pte cannot grow/);
    expect(() => annotate(vgf([{ code: plain, future: "?" }]), oneLayer("x"))).toThrow(/does not know/);
  });
});

describe("shader sources", () => {
  const bare = strip(inlinedShader().bytes).bytes;

  test("addUnits continues long text", () => {
    const text = "層".repeat(200_000);
    const module = moduleOf(
      addUnits(bare, [{ file: "big.comp", language: "GLSL", text, includes: [{ file: "a.h" }] }]),
    );
    expect(module).toMatchObject({
      units: [{ file: "big.comp", language: "GLSL" }],
      sources: [{ text }, { file: "a.h", text: null }],
      diagnostics: [],
    });
    expect(
      [...module.records("DebugSourceContinued")].map(({ operands }) => /^層+$/.test(`${operands[0].value}`)),
    ).toEqual([true, true]);
    expect(() => addUnits(bare, [{ file: "x", language: "COBOL" }])).toThrow(/GLSL/);
  });

  test("embedSources fills in the files that have no text, and refuses one that is too short to be right", () => {
    const text = "float helper();\n".repeat(30_000);
    const { bytes, embedded } = embedSources(inlinedShader().bytes, () => text);
    expect([embedded, moduleOf(bytes).sources[1].text === text, moduleOf(bytes).diagnostics]).toEqual([
      ["lib/util.glsl"],
      true,
      [],
    ]);
    expect(() => embedSources(inlinedShader().bytes, () => "one line")).toThrow(/no line 42/);
  });
});

describe("strip", () => {
  const answers = (module: SpirvModule, bound: number) =>
    Array.from({ length: bound }, (_, id) => ({ ...module.lookup(id), offset: 0 }));

  test("with a sidecar answers as the original does, at the stripped module's offsets", () => {
    const body = fc.array(
      fc.constantFrom(
        line(3),
        line(9),
        "DebugNoLine",
        'OpLine $"x.h" 2 1',
        "DebugScope %dHelper",
        "DebugValue %foo %one %expr #1",
        "OpFAdd %float %one %one",
        "OpNop",
      ),
    );
    const original = fc.oneof(
      body.map((lines) => shaderModule(lines.join("\n")).bytes),
      randomNames.map((graph) => annotate(plain, { graphs: [graph] })),
    );
    const wrap = fc.constantFrom<(bytes: Uint8Array) => Uint8Array>(
      (bytes) => bytes,
      bigEndian,
      (code) => vgf([{ code }, { code: named.bytes }]),
      (code) => pte([vgf([{ code }])], { inline: true }),
    );
    return fc.assert(
      fc.asyncProperty(original, wrap, async (code, inContainer) => {
        const before = moduleOf(code);
        const { bytes, sidecar } = strip(inContainer(code));
        const bare = moduleOf(bytes);
        expect([bare.debugSets, bare.locations, bare.sources]).toEqual([[], [], []]);
        for (const { modules } of [
          decodeSync(bytes, { sidecar }),
          await decode(chunked(bytes, 13), { sidecar: new Blob([sidecar]) }),
        ]) {
          expect(answers(modules[0], before.bound)).toEqual(answers(before, before.bound));
          expect([modules[0].variables, modules[0].sources, modules[0].byteLength]).toEqual([
            before.variables,
            before.sources,
            bare.byteLength,
          ]);
          for (
            let number = 1, shipped = bare.lookupInstruction(1);
            shipped;
            shipped = bare.lookupInstruction(++number)
          ) {
            const { id, op, offset } = shipped;
            for (const found of [modules[0].lookupInstruction(number), modules[0].lookupOffset(offset + 3)])
              expect(found).toMatchObject({ id, op, offset });
          }
        }
      }),
      { seed: 6, numRuns: scaled(15) },
    );
  });

  test("leaves only the program, and other non-semantic sets", () => {
    const { bytes } = shaderModule(`${line(3)}\nOpExtInst %void %printf 1 $"value %f" %one`, {
      head: '%printf = OpExtInstImport "NonSemantic.DebugPrintf"',
    });
    const stripped = moduleOf(strip(bytes).bytes);
    const ops = instructionsOf(strip(bytes).bytes).map(({ offset }) =>
      stripped.lookupOffset(offset)?.op.replace(/^Op/, ""),
    );
    expect(ops.join(" ")).toBe(
      "Capability ExtInstImport MemoryModel EntryPoint ExecutionMode String SourceExtension TypeVoid TypeFunction TypeFloat TypePointer Constant Function Label DebugPrintf Return FunctionEnd",
    );
  });

  test("is not fooled by a literal that equals a string's id", () => {
    const { bytes } = assemble(
      '%32 = OpString "secret.glsl"\nOpSource 2 450 %32\n%uint = OpTypeInt 32 0\nOpConstant %uint 32',
    );
    expect(holds(strip(bytes).bytes, "secret")).toBe(false);
  });

  test.each([
    ["a VGF", vgf([{ code: named.bytes }])],
    ["a VGF with unknown fields", vgf([{ code: named.bytes, future: "kept" }])],
    ["a segmented .pte", pte([vgf([{ code: named.bytes }])])],
  ])("leaves no name in %s, and keeps its entry points", (_, file) => {
    const { bytes } = strip(file);
    expect([holds(bytes, "net/"), holds(bytes, "kept"), moduleOf(bytes).graphs[1].entryPoints]).toEqual([
      false,
      holds(file, "kept"),
      ["second"],
    ]);
  });

  test("a sidecar fits a padded or extracted copy of its module, and no other", () => {
    const { bytes, sidecar } = strip(vgf([{ code: inlinedShader().bytes }, { code: named.bytes }]));
    const extracted = extractModules(bytes)[1];
    expect(decodeSync(Buffer.concat([extracted], 9000), { sidecar }).modules[0].lookup(named.ids.abs)?.layer).toBe(
      "net/front/Abs",
    );
    expect(thrownBy(() => decodeSync(plain, { sidecar }))).toMatchObject({ code: "sidecar-mismatch" });
    for (const bad of [plain, sidecar.subarray(0, 200), sidecar.with(8, 2), sidecar.with(99, sidecar[99] ^ 1)]) {
      expect(thrownBy(() => decodeSync(bytes, { sidecar: bad }))).toMatchObject({ code: "bad-sidecar" });
    }
  });
});

describe("a name that looks like a place", () => {
  const place = { file: "net.py", line: 8, column: 9 };

  test.each([
    ["model/split:1:2", "model/split:1:2", null],
    ["encoder.attn:1:2", "encoder.attn:1:2", null],
    [{ name: "block.py:1:2" }, "block.py:1:2", null],
    ["model/split:1:2;net.py:8:9", "model/split:1:2", "net.py"],
    [{ fused: ["block.conv:1:2", place] }, "block.conv:1:2", "net.py"],
    [{ fused: ["stem", { ...place, file: "script" }] }, "stem", "script"],
    ["stem;net.py:8:9", "stem", "net.py"],
  ])("reads back as it was meant, also through a names file: %j", (name, layer, file) => {
    const module = moduleOf(annotate(plain, oneLayer(name)));
    expect([module.lookup(ids.abs), module.find(layer)]).toMatchObject([{ layer, file }, [{ id: ids.abs }]]);
    expect(moduleOf(annotate(plain, toNames(module))).lookup(ids.abs)).toEqual(module.lookup(ids.abs));
  });

  test("and a file that would read back as another is refused", () =>
    expect(thrownBy(() => annotate(plain, oneLayer({ ...place, file: "a;b.py" }))).code).toBe("bad-names"));
});
