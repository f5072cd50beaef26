// What no DebugLine covers still has a place.
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { cli, scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";

const path = scratch();
const TEXT =
  "#version 450\nstruct Lamp\n{\n  float power;\n};\nconst uint ROWS = 4;\nfloat tile[ROWS];\nvoid main() {\n  Lamp lamp;\n}";

/** `stated` is the line that the producer gives the struct. */
function declared(stated: number, text = TEXT) {
  const { bytes, ids } = shaderModule(
    `DebugFunctionDefinition %dOwn %main\n${line(9)}\n%sum = OpFAdd %float %one %one`,
    {
      text,
      head: 'OpName %Lamp "Lamp"',
      records: `
      %Lamp = OpTypeStruct %float
      %rows = OpSpecConstant %uint 4
      %power = DebugTypeMember $"power" %dFloat %src #4 #1 #0 #32 #0
      DebugTypeComposite $"Lamp" #1 %src #${stated} #1 %unit $"Lamp" #32 #0 %power
      DebugGlobalVariable $"ROWS" %dFloat %src #6 #1 %unit $"ROWS" %rows #0
      %dTile = DebugTypeArray %dFloat %rows
      DebugGlobalVariable $"tile" %dTile %src #7 #1 %unit $"tile" %none #0
      %dOwn = DebugFunction $"start" %dFn %src #8 #1 %unit $"start" #0 #8`,
    },
  );
  return { module: decodeSync(bytes).modules[0], ids };
}

describe("a declaration", () => {
  const { module, ids } = declared(2);

  test.each([
    ["Lamp", "Lamp", 2],
    ["rows", "ROWS", 6],
    ["main", "start", 8],
  ])("%%%s is found both ways", (id, name, at) => {
    expect(module.lookup(ids[id])).toMatchObject({ file: "main.comp", line: at });
    for (const query of [name, `main.comp:${at}`]) expect(module.find(query).map((each) => each.id)).toContain(ids[id]);
  });

  test("of a block is its first line", () => expect(module.lookup(ids.entry).line).toBe(9));

  test("of an array shows the constant that sizes it", () =>
    expect(module.variables.find(({ name }) => name === "tile").type).toBe("float[ROWS]"));
});

test("a struct that is given the line of its first use is put where the text declares it, or nowhere", () => {
  const lineOf = ({ module, ids }) => module.lookup(ids.Lamp).line;
  expect([declared(9), declared(9, "")].map(lineOf)).toEqual([2, null]);
});

test("an id that only an unknown instruction can have is not said to be missing", () => {
  const { bytes, ids } = shaderModule(`${line(7)}\n%50 = OpFNegate %float %one`);
  const words = new Uint32Array(bytes.slice().buffer);
  words[words.findLastIndex((word, at) => word === 50 && words[at - 1] === ids.float) - 2] = (4 << 16) | 60000;
  expect(cli(["lookup", path("new.spv", new Uint8Array(words.buffer)), 50]).stdout).toMatch(
    /Op60000[\s\S]*main.comp:7/,
  );
});
