// Turns Khronos's JSON grammars into the compact tables in src/core/grammar.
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

const LETTERS = {
  IdResultType: "t",
  IdResult: "r",
  LiteralString: "s",
  LiteralFloat: "f",
  LiteralContextDependentNumber: "c",
  LiteralExtInstInteger: "x",
  LiteralSpecConstantOpInteger: "o",
};

/** `own` maps the enums of an extended set, whose names other sets use too, to their keys. */
function fields(operands = [], own = new Map()) {
  const letters = (kind) => {
    if (own.has(kind)) return own.get(kind);
    const { category, bases } = kinds.get(kind);
    if (bases) return bases.map(letters).join("+");
    return LETTERS[kind] ?? { Id: "i", Literal: "n" }[category] ?? kind;
  };
  // A list is named like "Member 0 type, member 1 type, ...".
  const tidy = (name = "") =>
    name
      .split(/[,\n]/)[0]
      .replace(/['<>=]|\.\.\./g, "")
      .replace(/ [01]\b(?=.)/, "")
      .trim();
  const listName = (name) => tidy(name).replace(/ [01]$/, "");
  return operands.map(({ kind, quantifier, name }) =>
    (quantifier === "*"
      ? `${letters(kind)}* ${listName(name)}`
      : `${letters(kind)}${quantifier ?? ""} ${name?.includes(",") ? "" : (name ?? "").replace(/['<>=\n]/g, "")}`
    ).trim(),
  );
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
const SETS_WITH_NAMES = {
  GLSL: "glsl.std.450",
  OPENCL: "opencl.std.100",
  DEBUG_PRINTF: "nonsemantic.debugprintf",
  DEBUG_BREAK: "nonsemantic.debugbreak",
  CLSPV: "nonsemantic.clspvreflection",
  VKSP: "nonsemantic.vkspreflection",
  AMD_GCN: "spv-amd-gcn-shader",
  AMD_BALLOT: "spv-amd-shader-ballot",
  AMD_VERTEX_PARAMETER: "spv-amd-shader-explicit-vertex-parameter",
  AMD_TRINARY: "spv-amd-shader-trinary-minmax",
};

const setTables = (sets, describe) =>
  Object.entries(sets).map(([name, file]) => list(name, byOpcode(load(`extinst.${file}`).instructions, describe)));
const enumerants = (kind, describe) => numbered(kind.enumerants.map((each) => [Number(each.value), describe(each)]));
const hasLiteral = ({ operands = [] }) => operands.some(({ kind }) => kind !== "IdRef");

const SETS_WITH_LITERALS = [
  "opencl.std.100",
  "opencl.debuginfo.100",
  "debuginfo",
  "arm.experimental-ml-operations",
].map((file) => {
  const { instructions, operand_kinds = [] } = load(`extinst.${file}`);
  const own = new Map(operand_kinds.map(({ kind }) => [kind, `${file}:${kind}`]));
  const enums = operand_kinds.map((kind) => ({ ...kind, kind: own.get(kind.kind) }));
  return {
    file,
    enums,
    signatures: byOpcode(instructions.filter(hasLiteral), (each) => fields(each.operands, own).join()),
  };
});
const usedEnums = [...core.operand_kinds, ...SETS_WITH_LITERALS.flatMap(({ enums }) => enums)].filter(
  (kind) => kind.enumerants?.length,
);
const record = (name, entries) =>
  `export const ${name}: Readonly<Record<string, readonly string[]>> = {\n${entries.map(([key, rows]) => `  ${quote(key)}: ${quote(rows)},\n`).join("")}};\n`;

const files = {
  op: [
    `export const enum Op {\n${core.instructions.map((each) => `  ${each.opname.slice(2)} = ${each.opcode},\n`).join("")}}\n`,
  ],
  core: [
    "/** Triples: opcodes to skip, opcodes in the run, and the word that holds their result id. */",
    `export const RESULT_SLOTS: readonly number[] = [${resultSlots()}];\n`,
    list(
      "OPCODE_NAMES",
      byOpcode(core.instructions, (each) => each.opname),
    ),
    list(
      "SOURCE_LANGUAGES",
      enumerants(kinds.get("SourceLanguage"), (each) => each.enumerant),
    ),
    list(
      "FLOAT_ENCODINGS",
      enumerants(kinds.get("FPEncoding"), (each) => each.enumerant),
    ),
    list(
      "BUILT_INS",
      enumerants(kinds.get("BuiltIn"), (each) => each.enumerant),
    ),
  ],
  sets: [...setTables(SETS_WITH_OPERANDS, namedOperands), ...setTables(SETS_WITH_NAMES, (each) => each.opname)],
  operands: [
    list(
      "SIGNATURES",
      byOpcode(core.instructions, (each) => fields(each.operands).join()),
    ),
    record(
      "SET_SIGNATURES",
      SETS_WITH_LITERALS.map(({ file, signatures }) => [file, signatures]),
    ),
    `export const BIT_ENUMS: readonly string[] = ${quote(usedEnums.filter((kind) => kind.category === "BitEnum").map((kind) => kind.kind))};\n`,
    record(
      "ENUMS",
      usedEnums.map((kind) => [
        kind.kind,
        enumerants(kind, (each) => [each.enumerant, ...fields(each.parameters)].join()),
      ]),
    ),
  ],
};

const BANNER =
  "// Generated by scripts/generate-grammar.js from the SPIRV-Headers grammars (Khronos, MIT). Do not edit.\n";
for (const [name, parts] of Object.entries(files)) {
  const path = new URL(`../src/core/grammar/${name}.generated.ts`, import.meta.url);
  const text = [BANNER, ...parts].join("\n");
  if (flag !== "--check") writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text)
    throw new Error(`${name}.generated.ts is out of date: run npm run grammar`);
}
