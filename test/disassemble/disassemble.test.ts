import { expect, test } from "vitest";
import { graph, shader as longShader } from "../../bench/generators.js";
import { decode, decodeSync } from "../../src/entry/index.js";
import { type DisassembleOptions, disassemble, Listing } from "../../src/entry/reports.js";
import { assemble } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { chunked } from "../support/streams.js";

const path = scratch();
const linesOf = (bytes: Uint8Array, options?: DisassembleOptions) =>
  Buffer.concat([...disassemble(decodeSync(bytes).modules[0], options)])
    .toString()
    .trimEnd()
    .split("\n")
    .map((line) => line.trim());
const shader = inlinedShader();

test("ids get friendly names, or keep their numbers", () => {
  const { product, sum, float } = shader.ids;
  expect(linesOf(shader.bytes)).toEqual(
    expect.arrayContaining([`%${sum} = OpFAdd %float %float_1 %float_1`, 'OpEntryPoint GLCompute %main "main"']),
  );
  expect(linesOf(shader.bytes, { rawId: true })).toContain(`%${product} = OpFMul %${float} %${sum} %${sum}`);
});

test("source lines and callers stand between the instructions, in place of the records", () => {
  const { product, sum, last } = shader.ids;
  expect(linesOf(shader.bytes, { source: true, function: "main" }).slice(2)).toEqual([
    "; main at main.comp:5",
    ";     5 | text of line 5;",
    `%${sum} = OpFAdd %float %float_1 %float_1`,
    "; helper at lib/util.glsl:42",
    ";  (inlined by) main at main.comp:7",
    `%${product} = OpFMul %float %${sum} %${sum}`,
    "; main at main.comp:8",
    ";     8 | text of line 8;",
    `%${last} = OpFNegate %float %${product}`,
    "OpReturn",
    "OpFunctionEnd",
  ]);
  expect(
    linesOf(shader.bytes, { source: true, function: "helper" }).filter((line) => !line.startsWith(";")),
  ).toHaveLength(1);
});

test("a graph shows its layers, around what is asked for", () => {
  const { bytes, ids } = graphModule(NAMED);
  expect(linesOf(bytes, { source: true, around: `${ids.ceil}`, context: 1 })).toEqual([
    "; layer net/back/Add",
    expect.stringContaining(" ADD "),
    expect.stringMatching(/ CEIL .*; <==$/),
    `OpGraphSetOutputARM %${ids.ceil} %uint_0`,
  ]);
  expect(linesOf(bytes, { function: "second" })).toHaveLength(5);
});

test("a module's text never reaches the terminal as controls", () => {
  const { bytes } = assemble('OpName %1 "a\\u001b[2J"\n%1 = OpString "b\\u202e\\rc"\n%2 = OpString "plain \\"é\\""');
  const { stdout } = cli(["disasm", path("escapes.spv", bytes)]);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(stdout).toContain('OpString "plain \\"é\\""');
});

test("long constants are kept by the command, and a library call without them is refused", async () => {
  const { bytes } = assemble(`%2 = OpConstantComposite %1 ${"%3 ".repeat(200)}`);
  expect(cli(["disasm", "-"], bytes).stdout.match(/%3/g)).toHaveLength(200);
  const [streamed] = (await decode(chunked(bytes, 64))).modules;
  expect(() => disassemble(streamed)).toThrow('the option "keepConstants"');
});

test("what matches nothing is a finding", () => {
  const file = path("shader.spv", shader.bytes);
  expect(
    [
      ["--function", "nobody"],
      ["--around", "9999"],
    ].map((flags) => cli(["disasm", file, ...flags]).status),
  ).toEqual([1, 1]);
});

test("a flag is not taken for another flag's value", () =>
  expect(cli(["strip", path("shader.spv", shader.bytes), "-o", "--json"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("-o needs a value"),
  }));

test.each([
  ["OpTypeFloat 32", "0x3f800001", "1.00000012"],
  ["OpTypeFloat 32", "0x4b7fffff", "16777215"],
  ["OpTypeFloat 32", "0x80000000", "-0"],
  ["OpTypeFloat 16", "0x3e00", "0x1.8p+0"],
  ["OpTypeInt 64 0", "0xffffffff 0xffffffff", "18446744073709551615"],
  ["OpTypeInt 32 1", "0xffffffff", "-1"],
])("a listing's %s of %s reads back as the same bits", (type, words, text) => {
  const listing = new Listing(
    decodeSync(assemble(`%t = ${type}\n%c = OpConstant %t ${words}\nOpSwitch %c %9 ${words} %9`).bytes).modules[0],
  );
  expect([listing.text(1).split(" ").at(-1), listing.text(2).split(" ").at(-2)]).toEqual([text, text]);
});

test.each(["wasm", "js"] as const)(
  "with %s, reused chunks and two disassemblies at once give the same text",
  (engine) => {
    const [first, second] = [graph(3000), longShader(60)].map(({ bytes }) => decodeSync(bytes, { engine }).modules[0]);
    const alone = [first, second].map((module) => Buffer.concat([...disassemble(module)]).toString());
    expect(alone[0]).toContain('OpString "model/block_187/Conv2D_2999"');

    const writers = [first, second].map((module) => disassemble(module, { reuseChunks: true }));
    const texts = ["", ""];
    for (let open = 2; open > 0; ) {
      const chunks = writers.map((writer) => writer.next().value);
      for (const [at, chunk] of chunks.entries()) texts[at] += Buffer.from(chunk ?? []).toString();
      open = chunks.filter(Boolean).length;
    }
    expect(texts).toEqual(alone);
  },
);
