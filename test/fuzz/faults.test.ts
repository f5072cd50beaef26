// What the fuzzer has found, each as a small case; and a short run of it.

import { expect, test } from "vitest";
import { decode, decodeSync } from "../../src/entry/index.js";
import { annotate, strip } from "../../src/entry/write.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED, shaderModule } from "../support/modules.js";
import { chunked } from "../support/streams.js";
import { runCase } from "./run-case.js";

const { bytes, ids } = graphModule(NAMED);

/** Where a table's field lies in a FlatBuffer. */
function fieldAt(file: Buffer, table: number, slot: number): number {
  return table + file.readUInt16LE(table - file.readInt32LE(table) + 4 + 2 * slot);
}
const follow = (file: Buffer, at: number) => at + file.readUInt32LE(at);

test("of two imports with one id, the first counts", () => {
  const twice = shaderModule("", { head: '%dbg = OpExtInstImport "NonSemantic.Graph.DebugInfo.1"' });
  expect(decodeSync(twice.bytes).modules[0].debugSets).toEqual(["NonSemantic.Shader.DebugInfo.100"]);
});

test("a stream does not mind damage in a .pte's list of constants, which it has no need of", async () => {
  const file = Buffer.from(pte([vgf([{ code: bytes }])]));
  file.writeUInt32LE(0x7ffffff0, fieldAt(file, follow(file, 0), 2));
  expect((await decode(chunked(file, 64))).modules[0].lookup(ids.abs)?.layer).toBe("net/front/Abs");
});

test("a VGF whose entry point field is damaged is stripped in place, and not grown", () => {
  const file = Buffer.from(vgf([{ code: bytes }]));
  const module = follow(file, follow(file, fieldAt(file, follow(file, 128), 0)) + 4);
  file.writeUInt32LE(0x7ffffff0, fieldAt(file, module, 2));
  const stripped = strip(file).bytes;
  expect([stripped.length, decodeSync(stripped).modules[0].debugSets]).toEqual([file.length, []]);
  expect(() => annotate(stripped, { graphs: [{ id: ids.graph, name: "x" }] })).toThrow(/damaged/);
});

test("500 fuzz cases end in an answer or a SpirvError", { tags: "stress" }, async () => {
  const outcomes = new Set<string>();
  for (let number = 0; number < 500; number++) outcomes.add(await runCase(number));
  expect([...outcomes]).toEqual(expect.arrayContaining(["decoded", "truncated", "bad-container", "zero-word-count"]));
});

test("a partial .pte has the same tables from a stream, when damage in one VGF hides a later one", async () =>
  expect(await runCase(9734)).toBe("decoded"));

test.each([
  ["debug info is stripped when an earlier instruction has its import's id", 3465],
  ["the passes know such an import as the scanner does", 4158],
  ["a graph's end that closes a function does not get the line before it", 4984],
])("%s", async (_, number) => expect(await runCase(number)).toBe("decoded"));
