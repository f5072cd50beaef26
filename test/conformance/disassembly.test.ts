// Our assembly text, against spirv-dis and back through spirv-as.
import { readFileSync } from "node:fs";
import { decodeSync } from "spirv-debuginfo";
import { type DisassembleOptions, disassemble } from "spirv-debuginfo/reports";
import { extractModules } from "spirv-debuginfo/write";
import { describe, expect, test } from "vitest";
import { assemble, ModuleBuilder } from "../support/builder.js";
import { cli } from "../support/command.js";
import { seeded } from "../support/random.js";
import { SHARED, sample, samplePath, samplesIn, spirvAs, spirvDis, spirvVal } from "../support/tools.js";

const textOf = (bytes: Uint8Array, options?: DisassembleOptions) =>
  Buffer.concat([...disassemble(decodeSync(bytes).modules[0], options)]);
const body = (bytes: Uint8Array) => Buffer.from(bytes.subarray(20));
const expectRoundTrip = (bytes: Uint8Array) =>
  expect(body(spirvAs(textOf(bytes, { rawId: true }))).equals(body(bytes))).toBe(true);

const MODULES: [string, () => Uint8Array[]][] = [
  ...["shaders", "cases", "logs"]
    .flatMap((folder) => samplesIn(folder, /^(?!big-endian).*\.spv$/))
    .concat(samplesIn("models", /\.(vgf|pte)$/))
    .map((name) => [name, () => extractModules(sample(name))]),
  ...samplesIn("graphs", /\.spvasm$/).map((name) => [name, () => [spirvAs(sample(name))]]),
];

describe.each(MODULES)("%s", (_, load) => {
  test("comes back through spirv-as as the same instructions", () => load().forEach(expectRoundTrip));

  test("reads as spirv-dis has it, names included", () => {
    const plain = (text: string) => text.split("\n").map((line) => line.trim());
    for (const bytes of load()) expect(plain(`${textOf(bytes)}`).slice(5)).toEqual(plain(spirvDis(bytes)));
  });
});

test("a big-endian module reads as its source assembles", () =>
  expect(body(spirvAs(textOf(sample("cases/big-endian.spv"), { rawId: true })))).toEqual(
    body(spirvAs(sample("cases/big-endian.spvasm"))),
  ));

test("the command, which streams, gives a model's weights too", () => {
  const { bytes } = cli(["disasm", "-", "--raw-id"], sample("models/mobilenet_v2.segments.pte"));
  expect(body(spirvAs(bytes)).equals(body(extractModules(sample("models/mobilenet_v2.segments.pte"))[0]))).toBe(true);
});

test.each(["shaders/lit-optimized.spv", "logs/printf.spv", "models/mobilenet_v2.named.vgf"])(
  "%s with its source is still a valid module",
  (name) =>
    expect(
      spirvVal(
        spirvAs(
          cli(["disasm", samplePath(name), "--source"]).bytes,
          name.includes("vgf") ? "1.5" : name.includes("printf") ? "1.6" : "1.0",
        ),
      ),
    ).toBe(""),
);

test.each([[8, 4214], [8, 4215], [16], [16, 0], [32], [64]])(
  "floats of type %i %s keep their bits",
  (width, ...encoding) => {
    const random = seeded(width);
    const builder = new ModuleBuilder();
    const type = builder.def("OpTypeFloat", 0, width, encoding);
    const edges = [0, 1, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00001, 0x7ff00000, 0x00800000, 0x000fffff];
    const word = (at: number) => (width <= 16 ? at : (edges[at] ?? random(2 ** 32)));
    for (let at = 0; at < Math.min(2 ** width, 65536); at++)
      builder.def("OpConstant", type, width === 64 ? [word(at), word(at)] : [word(at)]);
    expectRoundTrip(builder.build());
  },
);

test("every instruction and enumerant of the grammar comes back", () => {
  const grammar = JSON.parse(readFileSync(`${SHARED}/grammar/spirv.core.grammar.json`, "utf8"));
  const kinds = new Map(grammar.operand_kinds.map((kind) => [kind.kind, kind]));
  const builder = new ModuleBuilder();
  const int = builder.def("OpTypeInt", 0, 32, 0);
  const seven = builder.def("OpConstant", int, 7);
  const wordsOf = ({ kind }, choice: number) => {
    const { category, bases, enumerants } = kinds.get(kind);
    if (bases) return bases.flatMap((base) => wordsOf({ kind: base }, 0));
    if (kind === "IdResult") return [builder.id()];
    if (!enumerants)
      return [kind === "IdResultType" ? int : category === "Id" ? seven : kind === "LiteralString" ? "text" : 3];
    const { value, parameters = [] } = enumerants[choice % enumerants.length];
    return [Number(value), ...parameters.flatMap((each) => wordsOf(each, 0))];
  };
  // These need a set, a nested opcode or a type of their own.
  for (const { opname, operands = [] } of grammar.instructions.filter(
    (each) => !/^Op(ExtInst|SpecConstantOp|Type(Int|Float)$)/.test(each.opname),
  )) {
    const choices = Math.max(1, ...operands.map(({ kind }) => kinds.get(kind).enumerants?.length ?? 1));
    for (let choice = 0; choice < choices; choice++)
      builder.op(opname, ...operands.flatMap((each) => wordsOf(each, choice)));
  }
  expectRoundTrip(builder.build());
});

test("what the grammar lacks, and text that a terminal would obey, come back too", () => {
  const { bytes } = assemble(`
    OpCapability 999999
    %set = OpExtInstImport "NonSemantic.Mine"
    OpEntryPoint 5 %main "a\\u001b[2J" %main
    %char = OpTypeInt 8 0
    %stray = OpConstant %char 0x1234
    %sum = OpSpecConstantOp %char 128 %stray %stray
    %main = OpExtInst %char %set 77 %sum`);
  expectRoundTrip(Buffer.concat([bytes, Buffer.from(Uint32Array.of((3 << 16) | 65000, 1, 2).buffer)]));
});
