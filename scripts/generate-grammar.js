// Turns Khronos's JSON grammars into the compact tables in src/grammar.
// Usage: node scripts/generate-grammar.js GRAMMAR_DIR [--check]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [directory, flag] = process.argv.slice(2);
if (!directory) throw new Error("give the folder that holds spirv.core.grammar.json");

const load = (name) => JSON.parse(readFileSync(join(directory, `${name}.grammar.json`), "utf8"));
const quote = JSON.stringify;
const list = (name, rows) =>
  `export const ${name}: readonly string[] = [\n${rows.map((row) => `  ${quote(row)},\n`).join("")}];\n`;

/** Prefixes an entry with its number only where the numbering jumps. */
function numbered(entries) {
  const sorted = [...new Map(entries.toReversed())].sort((a, b) => a[0] - b[0]);
  return sorted.map(([number, text], at) => (number === (sorted[at - 1]?.[0] ?? -1) + 1 ? text : `${number}=${text}`));
}

const NAME_WORDS = /[A-Z][A-Z\d]*(?![a-z])|[A-Z][a-z\d]*/g;
const NAME_ENDINGS = " ,;:!";

const core = load("spirv.core");
const kinds = new Map(core.operand_kinds.map((kind) => [kind.kind, kind]));
const byOpcode = (instructions, describe) => numbered(instructions.map((each) => [each.opcode, describe(each)]));

function resultSlots() {
  const runs = [];
  for (const { opcode, operands = [] } of core.instructions.toSorted((a, b) => a.opcode - b.opcode)) {
    const slot = operands.findIndex((operand) => operand.kind === "IdResult") + 1;
    const last = runs.at(-1);
    if (slot === 0) continue;
    if (last?.[2] === slot && last[1] === opcode) last[1]++;
    else runs.push([opcode, opcode + 1, slot]);
  }
  return runs.flatMap(([first, end, slot], at) => [first - (runs[at - 1]?.[1] ?? 0), end - first, slot]);
}

/** Neighbouring opcodes share words, so each name says how many to keep from the start and the end of the last. */
function packedNames() {
  let last = { opcode: -1, words: [] };
  const pack = ({ opcode, opname }) => {
    const words = opname.slice(2).match(NAME_WORDS);
    const most = Math.min(words.length, last.words.length);
    let front = 0;
    let back = 0;
    while (front < Math.min(most, 9) && words[front] === last.words[front]) front++;
    while (back < Math.min(most - front, NAME_ENDINGS.length - 1) && words.at(-1 - back) === last.words.at(-1 - back))
      back++;
    const gap = opcode - last.opcode - 1;
    last = { opcode, words };
    return `${gap ? `${gap}=` : ""}${front || ""}${words.slice(front, words.length - back).join("")}${NAME_ENDINGS[back]}`;
  };
  return core.instructions
    .toSorted((a, b) => a.opcode - b.opcode)
    .map(pack)
    .join("");
}

const LETTERS = {
  IdResultType: "t",
  IdResult: "r",
  LiteralString: "s",
  LiteralContextDependentNumber: "c",
  LiteralSpecConstantOpInteger: "o",
};

function signature(operands = []) {
  const letters = (kind) => {
    const { category, bases } = kinds.get(kind);
    if (bases) return bases.map(letters).join("+");
    return LETTERS[kind] ?? { Id: "i", Literal: "n" }[category] ?? kind;
  };
  return operands.map(({ kind, quantifier = "" }) => letters(kind) + quantifier).join(" ");
}

function namedOperands({ opname, operands = [] }) {
  const describe = ({ kind, name, quantifier = "" }) => {
    const tidy = kind.startsWith("Pair") ? "Enumerators" : name.replace(/'| \.\.\./g, "");
    return `${kind.includes("IdRef") ? "" : "#"}${tidy}${quantifier}`;
  };
  return [opname, ...operands.map(describe)].join(",");
}

const SETS_WITH_OPERANDS = {
  SHADER_DEBUG_INFO: "nonsemantic.shader.debuginfo",
  OPENCL_DEBUG_INFO: "opencl.debuginfo.100",
  LEGACY_DEBUG_INFO: "debuginfo",
  GRAPH_DEBUG_INFO: "nonsemantic.graph.debuginfo",
  TOSA: "tosa.001000.1",
  MOTION_ENGINE: "arm.motion-engine.100",
  EXPERIMENTAL_ML: "arm.experimental-ml-operations",
};
// The reflection sets of clspv and vksp are left out: they hold no code, and the reader has a size budget.
const SETS_WITH_NAMES = {
  GLSL: "glsl.std.450",
  OPENCL: "opencl.std.100",
  DEBUG_PRINTF: "nonsemantic.debugprintf",
  DEBUG_BREAK: "nonsemantic.debugbreak",
  AMD_GCN: "spv-amd-gcn-shader",
  AMD_BALLOT: "spv-amd-shader-ballot",
  AMD_VERTEX_PARAMETER: "spv-amd-shader-explicit-vertex-parameter",
  AMD_TRINARY: "spv-amd-shader-trinary-minmax",
};

const setTables = (sets, describe) =>
  Object.entries(sets).map(([name, file]) => list(name, byOpcode(load(`extinst.${file}`).instructions, describe)));
const enumerants = (kind, describe) => numbered(kind.enumerants.map((each) => [Number(each.value), describe(each)]));
const usedEnums = core.operand_kinds.filter((kind) => kind.enumerants?.length);
const hasLiteral = ({ operands = [] }) => operands.some(({ kind }) => kind !== "IdRef");

const files = {
  op: [
    `export const enum Op {\n${core.instructions.map((each) => `  ${each.opname.slice(2)} = ${each.opcode},\n`).join("")}}\n`,
  ],
  core: [
    "/** Triples: opcodes to skip, opcodes in the run, and the word that holds their result id. */",
    `export const RESULT_SLOTS: readonly number[] = [${resultSlots()}];\n`,
    `export const NAME_WORDS: RegExp = ${NAME_WORDS};`,
    `export const NAME_ENDINGS: string = ${quote(NAME_ENDINGS)};`,
    `export const OPCODE_NAMES: string = ${quote(packedNames())};\n`,
    list(
      "SOURCE_LANGUAGES",
      enumerants(kinds.get("SourceLanguage"), (each) => each.enumerant),
    ),
    list(
      "FLOAT_ENCODINGS",
      enumerants(kinds.get("FPEncoding"), (each) => each.enumerant),
    ),
  ],
  sets: [...setTables(SETS_WITH_OPERANDS, namedOperands), ...setTables(SETS_WITH_NAMES, (each) => each.opname)],
  operands: [
    list(
      "SIGNATURES",
      byOpcode(core.instructions, (each) => signature(each.operands)),
    ),
    list(
      "OPENCL_SIGNATURES",
      byOpcode(load("extinst.opencl.std.100").instructions.filter(hasLiteral), (each) => signature(each.operands)),
    ),
    `export const BIT_ENUMS: readonly string[] = ${quote(usedEnums.filter((kind) => kind.category === "BitEnum").map((kind) => kind.kind))};\n`,
    "export const ENUMS: Readonly<Record<string, readonly string[]>> = {",
    ...usedEnums.map(
      (kind) =>
        `  ${kind.kind}: ${quote(enumerants(kind, (each) => `${each.enumerant} ${signature(each.parameters)}`.trim()))},`,
    ),
    "};\n",
  ],
};

const BANNER =
  "// Generated by scripts/generate-grammar.js from the SPIRV-Headers grammars (Khronos, MIT). Do not edit.\n";
for (const [name, parts] of Object.entries(files)) {
  const path = new URL(`../src/grammar/${name}.generated.ts`, import.meta.url);
  const text = [BANNER, ...parts].join("\n");
  if (flag !== "--check") writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text)
    throw new Error(`${name}.generated.ts is out of date: run npm run grammar`);
}
