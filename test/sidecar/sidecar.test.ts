import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { graph, shader } from "../../bench/generators.js";
import { decode, decodeSync, type SpirvModule } from "../../src/entry/index.js";
import { size } from "../../src/entry/reports.js";
import { packModel, unpackModel } from "../../src/entry/worker.js";
import { strip } from "../../src/entry/write.js";
import { assemble, instructionsOf } from "../support/builder.js";
import { seeded } from "../support/random.js";
import { chunked, thrownBy } from "../support/streams.js";

const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest();
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

// Spelled out from docs/sidecar.md. Users keep these files, so this must pass in every later release.
test("a version 1 sidecar opens, and is what strip writes", () => {
  const header = words(0x07230203, 0x10000, 0, 3, 0);
  const removed = words((3 << 16) | 7, 1, 0x632e61, (4 << 16) | 8, 1, 42, 7);
  const kept = words((2 << 16) | 19, 2);
  const stripped = Buffer.concat([header, kept]);
  const body = Buffer.concat([Buffer.from("SPVDEBUG"), words(1, 1, 0, 1), sha256(stripped), words(5, 7), removed]);
  const sidecar = Buffer.concat([body, sha256(body)]);
  expect(decodeSync(stripped, { sidecar }).modules[0].lookup(2)).toMatchObject({
    offset: 20,
    file: "a.c",
    line: 42,
    column: 7,
  });
  expect(Buffer.from(strip(Buffer.concat([header, removed, kept]), { id: false }).sidecar)).toEqual(sidecar);
});

type Run = [place: number, words: number[]];
type Instruction = ReturnType<typeof instructionsOf>[number];

function sidecarOf(stripped: Uint8Array, runs: Run[]) {
  const body = Buffer.concat([
    Buffer.from("SPVDEBUG"),
    words(1, 1, 0, runs.length),
    sha256(stripped),
    Buffer.from(Uint32Array.from(runs.flatMap(([place, removed]) => [place, removed.length, ...removed])).buffer),
  ]);
  return Buffer.concat([body, sha256(body)]);
}

/** Takes some instructions out, each as a run of its own. `offsets` are where they all are, or would be, in what is left. */
function split(original: Uint8Array, removes: (instruction: Instruction) => boolean) {
  const pieces = [original.subarray(0, 20)];
  const runs: Run[] = [];
  let length = 20;
  const all = instructionsOf(original);
  const offsets = all.map((each) => {
    const offset = length;
    if (removes(each)) runs.push([offset / 4, each.words]);
    else {
      pieces.push(original.subarray(each.offset, each.offset + 4 * each.words.length));
      length += 4 * each.words.length;
    }
    return offset;
  });
  const stripped = Uint8Array.from(Buffer.concat(pieces));
  return { all, offsets, stripped, sidecar: sidecarOf(stripped, runs) };
}

const [OP_IMPORT, OP_EXT_INST, OP_COMPOSITE] = [11, 12, 44];
const BOUNDARIES = [54, 56, 4183, 4186];
const isJoined = (module: SpirvModule) => module.parts.found.data.join === undefined;

test.each([
  ["a graph with long constants", graph(6000, 30_000, 100), 2],
  ["a shader", shader(130), 2],
  ["a shader that lost little", shader(130), 3000],
])("%s reads as the original, whichever instructions were taken out", async (_, { bytes, questions }, oneIn) => {
  const random = seeded(oneIn);
  const { all, offsets, stripped, sidecar } = split(
    bytes,
    ({ opcode }) => opcode !== OP_IMPORT && !BOUNDARIES.includes(opcode) && random(oneIn) === 0,
  );
  const readings = [
    [decodeSync(stripped, { sidecar }), true],
    [decodeSync(stripped, { sidecar, engine: "js", copy: true }), false],
    [await decode(chunked(stripped, 5000), { sidecar: chunked(sidecar, 7000) }), false],
    [await decode(chunked(stripped, 5000), { sidecar, keepConstants: true }), true],
  ] as const;
  for (const [model, keepsConstants] of readings) {
    const expected = all.map(({ opcode, words }) =>
      opcode === OP_COMPOSITE && words.length > 67 && !keepsConstants ? words.slice(0, 3) : words,
    );
    const expectOriginal = (module: SpirvModule) => {
      const { code } = module;
      const rows = Array.from(code.ids, (_, row) => row);
      expect(rows.map((row) => code.allWords(row) ?? code.words(row)).join(";")).toBe(expected.join(";"));
      expect(rows.map((row) => code.offsetOf(row)).join()).toBe(offsets.join());
      const answers = questions.map(({ id }) => {
        const found = module.lookup(id);
        return found?.names[0] ?? `${found?.file}:${found?.line} ${found?.function}`;
      });
      expect(answers.join()).toBe(questions.map(({ answer }) => answer).join());
    };
    const [module] = model.modules;
    for (const row of Array.from({ length: 300 }, () => random(all.length)))
      expect([...module.code.words(row)]).toEqual(expected[row].slice(0, module.code.length(row)));
    expect(isJoined(module)).toBe(false);
    expectOriginal(module);
    expectOriginal(unpackModel(structuredClone(packModel(model).message)).modules[0]);
  }
});

test("a few answers leave the words apart, and a pass over them all joins them", () => {
  const { bytes, questions } = shader(40);
  const stripped = strip(bytes);
  const [module] = decodeSync(stripped.bytes, { sidecar: stripped.sidecar }).modules;
  const { id, answer } = questions[100];
  expect(`${module.lookup(id)?.file}:${module.lookup(id)?.line}`).toBe(answer.split(" ")[0]);
  expect(isJoined(module)).toBe(false);
  expect(module.diagnostics).toEqual([]);
  expect(isJoined(module)).toBe(true);
});

test("the caller's sidecar is neither changed nor needed afterwards", async () => {
  const { bytes, questions } = graph(20);
  const stripped = strip(bytes);
  for (const read of [decodeSync, decode]) {
    const sidecar = stripped.sidecar.slice();
    const [module] = (await read(stripped.bytes, { sidecar })).modules;
    expect(sidecar).toEqual(stripped.sidecar);
    sidecar.fill(0);
    expect(module.lookup(questions[7].id)?.layer).toBe(questions[7].answer);
  }
});

test("size counts a long constant whole, though a stream dropped its members", async () => {
  const { bytes, sidecar } = strip(
    assemble(`OpName %all "all"\n%one = OpUndef %1\n%all = OpConstantComposite %1 ${"%one ".repeat(100)}\nOpNop`).bytes,
  );
  const { rows } = size(await decode(chunked(bytes, 64), { sidecar }), { by: "op" });
  expect(rows[0]).toMatchObject({ name: "OpConstantComposite", bytes: 4 * 103 });
});

test("a record that comes before its set's import is no record, with a sidecar as without", () => {
  const { bytes } = assemble(`%early = OpExtInst %void %dbg 0
    %dbg = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    %void = OpTypeVoid
    %late = DebugInfoNone`);
  const { stripped, sidecar } = split(bytes, ({ opcode }) => opcode === OP_EXT_INST);
  for (const model of [decodeSync(bytes), decodeSync(stripped, { sidecar })])
    expect(model.modules[0].code.recordRows("shader")).toEqual([3]);
});

const [TYPE, STRING] = [
  [(2 << 16) | 19, 2],
  [(3 << 16) | 7, 1, 0x61],
];

test.each<[string, ...Run[]]>([
  ["in the header", [0, STRING]],
  ["inside an instruction", [6, STRING]],
  ["past the end", [8, STRING]],
  ["far past the end", [2 ** 32 - 1, STRING]],
  ["out of order", [7, STRING], [5, STRING]],
  ["that ends inside an instruction", [5, STRING.slice(0, 2)]],
  ["whose instruction goes on in the next", [5, STRING.slice(0, 2)], [7, STRING.slice(2)]],
  ["with a word count of 0", [5, [0, ...STRING]]],
  ["that ends inside a long constant", [5, [(100 << 16) | OP_COMPOSITE, 2, 3, 4]]],
])("a run %s is refused", (_, ...runs) => {
  const stripped = words(0x07230203, 0x10000, 0, 3, 0, ...TYPE);
  for (const engine of ["wasm", "js"] as const)
    expect(thrownBy(() => decodeSync(stripped, { engine, sidecar: sidecarOf(stripped, runs) }))).toMatchObject({
      code: "bad-sidecar",
      message: expect.stringContaining("do not fit"),
    });
});

test("the limit on ids counts the sidecar's with the module's", () => {
  const stripped = words(0x07230203, 0x10000, 0, 3, 0, ...TYPE);
  const read = (ids: number) => decodeSync(stripped, { sidecar: sidecarOf(stripped, [[7, STRING]]), limits: { ids } });
  expect(read(2).modules[0].code.string(1)).toBe("a");
  expect(thrownBy(() => read(1))).toMatchObject({ code: "limit-exceeded" });
});
