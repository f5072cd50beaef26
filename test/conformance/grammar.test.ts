import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { opcodeName } from "../../src/core/grammar/names.js";
import { opcodeTable } from "../../src/core/grammar/opcode-table.js";
import { producerName } from "../../src/core/grammar/producers.js";
import { SHADER_SET } from "../../src/core/grammar/sets.js";
import { Debug } from "../../src/core/grammar/tags.js";
import { KNOWN_OPCODE_LIMIT } from "../../src/core/scan/pass-protocol.js";
import { ModuleBuilder } from "../support/builder.js";
import { mustRun, SHARED, tool } from "../support/tools.js";

const grammar = join(SHARED, "grammar");

test("the committed tables are what the generator writes", () =>
  expect(tool(process.execPath, ["scripts/generate-grammar.js", grammar, "--check"])).toMatchObject({ ok: true }));

test("every opcode has the grammar's name and result word", () => {
  for (const { opcode, opname, operands = [] } of JSON.parse(
    readFileSync(join(grammar, "spirv.core.grammar.json"), "utf8"),
  ).instructions) {
    expect(opcode).toBeLessThan(KNOWN_OPCODE_LIMIT);
    expect([opcodeName(opcode), opcodeTable()[opcode] & 3]).toEqual([
      opname,
      operands.findIndex(({ kind }) => kind === "IdResult") + 1,
    ]);
  }
});

test("every record tag is named for its record", () => {
  for (const [name, tag] of Object.entries(Debug).filter(
    ([key, value]) => typeof value === "number" && key !== "Module",
  )) {
    expect(SHADER_SET.layout(Number(tag) - Debug.InfoNone)?.name).toMatch(new RegExp(`^Debug${name}(EXT|KHR)?$`));
  }
});

test("producers are those that spirv-dis names", () => {
  for (let number = 1; number < 50; number++) {
    const name = producerName(number << 16) ?? "";
    const header = Buffer.from(new ModuleBuilder().op("OpCapability", 1).build());
    header.writeUInt32LE(number << 16, 8);
    if (!name.startsWith("generator"))
      expect(mustRun("spirv-dis", ["-"], header).text).toContain(name.replace(" (DXC)", ""));
  }
});
