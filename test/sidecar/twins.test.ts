import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decode, decodeSync } from "../../src/entry/index.js";
import { extractModules, strip, unstrip } from "../../src/entry/write.js";
import { bigEndian, instructionsOf } from "../support/builder.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, inlinedShader, line, NAMED, shaderModule } from "../support/modules.js";
import { chunked, thrownBy } from "../support/streams.js";
import { HARD_TO_STRIP, smallShader } from "../write/hard-to-strip.js";

const shader = inlinedShader();
const graph = graphModule(NAMED);
const shipped = strip(shader.bytes).bytes;
const [OP_FADD, OP_FMUL] = [129, 133];

describe("a twin", () => {
  test("answers at the shipped module's offsets and instruction numbers", async () => {
    const instructions = instructionsOf(shipped);
    const at = instructions.findIndex(({ opcode }) => opcode === OP_FMUL);
    for (const [bytes, sidecar] of [
      [shipped, shader.bytes],
      [bigEndian(shipped), gzipSync(shader.bytes)],
    ]) {
      const [module] = (await decode(chunked(bytes, 5), { sidecar: chunked(sidecar, 3) })).modules;
      const answer = {
        id: shader.ids.product,
        offset: instructions[at].offset,
        file: "lib/util.glsl",
        line: 42,
        callers: [{ line: 7 }],
      };
      expect([
        module.lookupOffset(answer.offset + 4),
        module.lookupInstruction(at + 1),
        module.lookup(answer.id),
      ]).toMatchObject([answer, answer, answer]);
      expect([module.byteLength, module.lookupInstruction(instructions.length + 1)]).toEqual([
        shipped.length,
        undefined,
      ]);
    }
  });

  test("is found among a container's modules", () => {
    const twins = vgf([{ code: graph.bytes }, { code: shader.bytes }]);
    expect(decodeSync(shipped, { sidecar: twins }).modules[0].lookup(shader.ids.sum)?.line).toBe(5);
    expect(decodeSync(strip(twins).bytes, { sidecar: twins }).modules[0].lookup(graph.ids.abs)?.layer).toBe(
      "net/front/Abs",
    );
  });

  const body = (...code: string[]) =>
    shaderModule([line(5), "%sum = OpFAdd %float %one %one", ...code].join("\n")).bytes;
  test.each([
    ["another opcode", body("%b = OpFMul %float %sum %sum"), body("%b = OpFDiv %float %sum %sum")],
    ["another operand", body("%b = OpFMul %float %sum %sum"), body("%b = OpFMul %float %sum %one")],
    ["more code", body(), body("OpNop")],
    ["less code", body("OpNop"), body()],
    ["a further decoration", smallShader({}).bytes, smallShader({ annotations: "OpDecorate %main 0" }).bytes],
    [
      "another build identifier",
      ...["0123abcd", "4567abcd"].map((id) => smallShader({ records: `DebugBuildIdentifier $"${id}" #1` }).bytes),
    ],
  ])("with %s is refused", (_, original, sidecar) =>
    expect(thrownBy(() => decodeSync(strip(original).bytes, { sidecar }))).toMatchObject({
      code: "bad-sidecar",
      message: expect.stringContaining("another build"),
    }),
  );

  test("that differs is refused at the byte where it does", () => {
    const { offset } = instructionsOf(shipped).find(({ opcode }) => opcode === OP_FADD);
    expect(thrownBy(() => decodeSync(shipped.with(offset, OP_FMUL), { sidecar: shader.bytes }))).toMatchObject({
      fileOffset: offset,
    });
  });

  test("and its module are not taken the wrong way round", () =>
    expect(thrownBy(() => decodeSync(shader.bytes, { sidecar: shipped }))).toMatchObject({ code: "bad-sidecar" }));
});

describe("unstrip", () => {
  const modules = {
    ...HARD_TO_STRIP,
    shader,
    graph,
    "HLSL with a bare OpSource of its own": smallShader({ sources: 'OpSource 5 500 $"a.hlsl"\nOpSource 5 500' }),
    "a stray continuation": smallShader({
      sources: 'OpSource 5 500 $"a" "b"\nOpSourceExtension "c"\nOpSourceContinued "d"',
    }),
    "two languages": smallShader({ sources: 'OpSource 5 500 $"a.hlsl"\nOpSource 2 450\nOpSource 5 600 $"b"' }),
  };

  test.each(Object.entries(modules))("gives back %s from its sidecar or twin, in either byte order", (_, { bytes }) => {
    for (const original of [bytes, bigEndian(bytes)]) {
      const stripped = strip(original);
      for (const sidecar of [stripped.sidecar, original])
        expect(Buffer.from(unstrip(stripped.bytes, sidecar))).toEqual(Buffer.from(original));
    }
  });

  test("gives back a VGF's modules, and the whole of a .pte", () => {
    const file = vgf([{ code: graph.bytes }, { code: "glsl" }, { code: shader.bytes }]);
    const restored = (original: Uint8Array) => unstrip(strip(original).bytes, strip(original).sidecar);
    expect(extractModules(restored(file))).toEqual([graph.bytes, shader.bytes]);
    expect(Buffer.from(restored(pte([file])))).toEqual(Buffer.from(pte([file])));
  });

  test("does not grow a .pte whose module was stripped before it went in", () => {
    const { bytes, sidecar } = strip(vgf([{ code: graph.bytes }]));
    expect(thrownBy(() => unstrip(pte([bytes]), sidecar))).toMatchObject({ code: "cannot-write" });
  });

  test("refuses another module's sidecar", () =>
    expect(thrownBy(() => unstrip(shipped, strip(graph.bytes).sidecar))).toMatchObject({ code: "sidecar-mismatch" }));
});
