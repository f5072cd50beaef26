import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSync, vgfsOf } from "../../src/entry/index.js";
import { annotate, extractModules, strip, unstrip } from "../../src/entry/write.js";
import { decodeFile, stripFile } from "../../src/node/index.js";
import { assemble, bigEndian, instructionsOf } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { sha256, shader } from "../support/stores.js";
import { thrownBy } from "../support/streams.js";
import { smallShader } from "../write/hard-to-strip.js";

const path = scratch();
const OP_SOURCE_EXTENSION = 4;
const { bytes: full, ids } = shader(5);
const idOf = (bytes: Uint8Array, sidecar?: Uint8Array) => decodeSync(bytes, { sidecar }).modules[0].debugId;

describe("a debug id", () => {
  test("is one short instruction, the same for the same input, and another when only a line moves", () => {
    const [shipped, bare] = [strip(full).bytes, strip(full, { id: false }).bytes];
    expect(instructionsOf(shipped).filter(({ opcode }) => opcode === OP_SOURCE_EXTENSION)).toHaveLength(1);
    expect([shipped.length - bare.length, idOf(bare), idOf(full)]).toEqual([48, null, null]);
    expect(Buffer.from(shipped).includes(`debug-id:${idOf(shipped)}\0`)).toBe(true);
    expect(idOf(shipped)).toMatch(new RegExp(`^[\\da-f]{16}${sha256(full).slice(0, 16)}$`));
    expect(strip(full.slice()).bytes).toEqual(shipped);
    expect(strip(shader(6).bytes, { id: false }).bytes).toEqual(bare);
    expect(idOf(strip(shader(6).bytes).bytes)).not.toBe(idOf(shipped));
  });

  test("is written by the command only when the debug info is kept, and not with --no-id", () => {
    const [input, output] = [path("kept/in.spv", full), path("kept/out.spv")];
    const idWith = (...flags: string[]) =>
      cli(["strip", input, "-o", output, ...flags]) && cli(["info", output, "--json"]).json().modules[0].debugId;
    const id = idOf(strip(full).bytes);
    const [sidecar, store] = [
      ["--sidecar", path("kept/side")],
      ["--store", path("kept/store")],
    ];
    expect([idWith(), idWith(...sidecar), idWith(...store), idWith(...store, "--no-id")]).toEqual([null, id, id, null]);
  });

  test("stays through a second strip, is read with a sidecar or twin, and goes with unstrip, in either byte order", () => {
    for (const original of [full, bigEndian(full)]) {
      const { bytes, sidecar } = strip(original);
      for (const id of [true, false]) expect(strip(bytes, { id }).bytes).toEqual(bytes);
      expect([idOf(bytes, sidecar), idOf(bytes, original)]).toEqual([idOf(bytes), expect.stringMatching(/^\w{32}$/)]);
      expect(unstrip(bytes, sidecar)).toEqual(new Uint8Array(original));
    }
  });

  test("gives way to a new one when the module gets new debug info", () => {
    const graph = graphModule(NAMED);
    const names = { graphs: [{ id: graph.ids.graph, name: "g", operations: [{ name: "new", ids: [graph.ids.abs] }] }] };
    const renamed = annotate(strip(graph.bytes).bytes, names);
    const { bytes, sidecar } = strip(renamed);
    expect(idOf(bytes)).not.toBe(idOf(renamed));
    expect([decodeSync(bytes, { sidecar }).modules[0].lookup(graph.ids.abs)?.layer, unstrip(bytes, sidecar)]).toEqual([
      "new",
      renamed,
    ]);
  });

  test("rules out a twin of another revision with the same code", () =>
    expect(thrownBy(() => decodeSync(strip(full).bytes, { sidecar: shader(6).bytes }))).toMatchObject({
      code: "bad-sidecar",
    }));

  test("is left out of a module of a .pte that has no room for it", () => {
    const file = pte([vgf([{ code: assemble('OpCapability 1\nOpName %t "t"\n%t = OpTypeVoid').bytes }])]);
    const { bytes, sidecar } = strip(file);
    expect([idOf(bytes), unstrip(bytes, sidecar)]).toEqual([null, file]);
  });
});

describe("a delegate that is extracted from a model whose blocks repeat", () => {
  const blocks = [0, 1, 2].map((at) => graphModule(NAMED.replace("net/front/Abs", `layers.${at}`)));
  const model = pte(blocks.map(({ bytes }) => vgf([{ code: bytes }])));
  const second = (file: Uint8Array) => {
    const { offset, byteLength } = vgfsOf(decodeSync(file))[1];
    return file.subarray(offset, offset + byteLength);
  };

  test("gets its own layers", () => {
    const { bytes, sidecar } = strip(model);
    for (const debugInfo of [sidecar, model]) {
      expect(decodeSync(second(bytes), { sidecar: debugInfo }).modules[0].lookup(blocks[1].ids.abs)?.layer).toBe(
        "layers.1",
      );
      expect(extractModules(unstrip(second(bytes), debugInfo))).toEqual([blocks[1].bytes]);
    }
  });

  test("is refused if it has no id, though the whole model still reads", () => {
    const { bytes, sidecar } = strip(model, { id: false });
    for (const debugInfo of [sidecar, model]) {
      expect(() => decodeSync(second(bytes), { sidecar: debugInfo })).toThrow("several modules");
      expect(() => unstrip(second(bytes), debugInfo)).toThrow("several modules");
      expect(unstrip(bytes, debugInfo)).toEqual(model);
    }
  });
});

describe("reflection", () => {
  const { bytes } = smallShader({
    extensions: 'OpExtension "SPV_GOOGLE_hlsl_functionality1"\nOpExtension "SPV_GOOGLE_user_type"',
    annotations: 'OpDecorateString %main 5635 "TEXCOORD0"\nOpDecorateString %main 5636 "rwstructuredbuffer:<Secret>"',
  });

  test("is kept with a warning, and --reflection removes it with its extensions", () => {
    const [input, output, side] = [
      path("reflection/in/a.spv", bytes),
      path("reflection/out/a.spv"),
      path("reflection/side"),
    ];
    for (const words of [
      [path("reflection/in"), "-o", path("reflection/out")],
      [input, "-o", output],
    ])
      expect(cli(["strip", ...words]).stderr).toMatch(/kept UserSemantic.*--reflection/);
    expect(readFileSync(output).includes("TEXCOORD0")).toBe(true);
    expect(cli(["strip", input, "-o", output, "--sidecar", side, "--reflection"]).stderr).toBe("");
    expect(readFileSync(output, "latin1")).not.toMatch(/TEXCOORD|Secret|GOOGLE/);
    expect(unstrip(readFileSync(output), readFileSync(side))).toEqual(bytes);
  });

  test.each(["sidecar", "store"])("can be removed later, and the %s still has all the debug info", async (kind) => {
    const [file, kept] = [path(`later-${kind}/a.spv`, bytes), { [kind]: path(`later-${kind}/kept`) }];
    await stripFile(file, file, kept);
    await expect(stripFile(file, file, { store: path("elsewhere"), reflection: true })).rejects.toThrow(
      "stripped before",
    );
    await stripFile(file, file, { ...kept, reflection: true });
    expect(new Uint8Array(readFileSync(file))).toEqual(strip(bytes, { reflection: true }).bytes);
    expect((await decodeFile(file, kept)).modules[0].sources[0].file).toBe("secret.comp");
  });

  test("that is removed with nothing kept leaves the id, which still leads to the debug info", async () => {
    const [file, store] = [path("plain/a.spv", bytes), path("plain/store")];
    await stripFile(file, file, { store });
    await stripFile(file, file, { reflection: true });
    expect((await decodeFile(file, { store })).modules[0].sources[0].file).toBe("secret.comp");
  });
});

test.each(["small.inline.pte", "transformer.segmented.pte"])(
  "the build folder is taken out of %s, and unstrip puts it back",
  (name) => {
    const [input, output] = [`test/fixtures/${name}`, path(`folder/${name}`, "")];
    expect(readFileSync(input).includes("build/exports")).toBe(true);
    for (const kept of [[], ["--sidecar", `${output}.spvdebug`], ["--store", path("folder/store")]]) {
      cli(["strip", input, "-o", output, ...kept]);
      expect(readFileSync(output).includes("build/exports")).toBe(false);
      if (kept.length > 0)
        expect(cli(["unstrip", output, ...kept, "-o", "-"]).bytes.equals(readFileSync(input))).toBe(true);
    }
  },
);

test("a sidecar of a shader is still version 1", () => {
  const { bytes, sidecar } = strip(full);
  expect([sidecar[8], decodeSync(bytes, { sidecar }).modules[0].lookup(ids.sum)?.line]).toEqual([1, 5]);
});
