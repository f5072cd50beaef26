import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { LogSymbolizer, Symbolizer, symbolize } from "../../src/entry/reports.js";
import { strip } from "../../src/entry/write.js";
import { shadersUnder } from "../../src/node/index.js";
import { instructionsOf } from "../support/builder.js";
import { CLI, cli, scratch } from "../support/command.js";
import { core, gpu, loggedShader } from "../support/logged-shaders.js";

const path = scratch();

const SHADERS = {
  "a/blur.comp": loggedShader("a/blur.comp"),
  "b/blur.comp": loggedShader("b/blur.comp", { value: "%two", binding: 2 }),
  "sky.frag": loggedShader("sky.frag", { model: 4, shared: 1000 }),
};
const { ids } = SHADERS["sky.frag"];
for (const [name, { bytes }] of Object.entries(SHADERS)) {
  path(`shaders/${name}.spv`, strip(bytes).bytes);
  path(`shaders/${name}.side`, strip(bytes).sidecar);
}

const STORE = `OpStore %${ids.out} %${ids.sum} 2 4`;
const sum = (value: "one" | "two" | "tile") => `%${ids.sum} = OpFAdd %${ids.float} %${ids.one} %${ids[value]}`;

/** For each line that has an answer: its places, its candidates' after a `?`, or its problem. */
async function answers(...messages: string[]) {
  const symbolizer = new LogSymbolizer(await shadersUnder([path("shaders")]));
  const lines = [...(await symbolizer.add(messages.join("").split("\n"))), ...(await symbolizer.flush())];
  expect(lines.map(({ text }) => text).join("\n")).toBe(messages.join(""));
  const places = ({ locations }) => locations.map(({ file, line }) => `${file}:${line}`).join();
  return lines.flatMap((each) =>
    each.candidates ? `? ${each.candidates.map(places).join(" ")}` : places(each) || each.problem || [],
  );
}

describe("a message gets its shader", () => {
  test("by its instruction's operands, and lists all that fit", async () =>
    expect(await answers(gpu("(0x1)", sum("two")), gpu("(0x2)", sum("one")), gpu("(0x3)", sum("tile")))).toEqual([
      "b/blur.comp:10",
      "? a/blur.comp:10 sky.frag:10",
      "this instruction is not in any of the 3 shaders",
    ]));

  test.each([
    ["(sky.frag.spv)(0x1)", "sky.frag:20"],
    ["(C:\\game\\b\\blur.comp.spv)(0x1)", "b/blur.comp:20"],
    ["(sky)(0x1)", "sky.frag:20"],
    ["(SKY:main)(0x1)", "sky.frag:20"],
    ["(blur.comp)(0x1)", "? a/blur.comp:20 b/blur.comp:20"],
    [
      `(shader ${createHash("sha256").update(strip(SHADERS["sky.frag"].bytes).bytes).digest("hex").slice(0, 8)})(0x1)`,
      "sky.frag:20",
    ],
  ])("by the name %s", async (handle, answer) => expect(await answers(gpu(handle, STORE))).toEqual([answer]));

  test("and never another, if the one that it names lacks the instruction", async () =>
    expect(await answers(gpu("(sky.frag)(0x1)", sum("two")))).toEqual([
      expect.stringMatching(/not in .*sky.frag.spv$/),
    ]));

  test("by what its handle or internal id was before, until the program starts again", async () => {
    const later = [
      gpu("(0x1)", STORE),
      gpu("was passed in via pNext (internal ID 7)", STORE),
      core("[Set 0, Binding 2]", "0x1"),
    ];
    expect(
      await answers(gpu("(0x1) (internal ID 7)", sum("two")), ...later, "vkCreateInstance(): hello\n\n", later[0]),
    ).toEqual([
      "b/blur.comp:10",
      "b/blur.comp:20",
      "b/blur.comp:20",
      "b/blur.comp:1",
      "? a/blur.comp:20 b/blur.comp:20 sky.frag:20",
    ]);
  });

  test("only perhaps, or not at all, once it has shown itself to be none of them", async () =>
    expect(
      (
        await answers(
          gpu("(0x1)", sum("tile")),
          gpu("(0x1)", sum("two")),
          core("[Set 0, Binding 2]", "0x1"),
          core("[Set 0, Binding 2]", "0x2[other.spv]"),
        )
      ).slice(1),
    ).toEqual([
      "? b/blur.comp:10",
      "this is about a shader that was not given",
      "this is about other.spv, which was not given",
    ]));

  test.each(["[Set 0, Binding 9]", "SPIR-V uses 90000 bytes of shared memory", "is using push constants"])(
    "not at all, once none has had its resource: %s",
    async (resource) =>
      expect((await answers(core(resource, "0x1"), core("[Set 0, Binding 2]", "0x1")))[1]).toBe(
        "this is about a shader that was not given",
      ),
  );

  test("only perhaps, if the byte that it gives holds another opcode", async () => {
    const { bytes, sidecar } = strip(SHADERS["sky.frag"].bytes);
    const { offset } = instructionsOf(bytes).at(-4);
    const failure = (op: string) => `SPIR-V offset ${offset}: sky.frag.spv has a bad ${op}\n\n`;
    expect(await answers(failure("OpFAdd"), failure("OpFMul"))).toEqual(["sky.frag:10", "? sky.frag:10"]);
    const [module] = decodeSync(bytes, { sidecar }).modules;
    expect(["OpFAdd", "OpFMul"].map((op) => symbolize(module, failure(op)).includes("may only look like"))).toEqual([
      false,
      true,
    ]);
  });

  test("by its stage, and by the size of its shared memory", async () =>
    expect(
      await answers(
        core("SPIR-V (VK_SHADER_STAGE_FRAGMENT_BIT) uses descriptor [Set 0, Binding 1]"),
        core("shader [VK_SHADER_STAGE_COMPUTE_BIT] uses descriptor [Set 0, Binding 1]"),
        core("SPIR-V uses 4000 bytes of shared memory"),
        core("[Set 3, Binding 1]"),
      ),
    ).toEqual(["sky.frag:1", "a/blur.comp:1", "sky.frag:2", "set 3, binding 1 is not in any of the 3 shaders"]));

  test("by the resource that its instruction touches", async () =>
    expect(
      await answers(
        ...[2, 7].map((binding) => gpu(`(0x${binding})`, STORE, `(set = 0, binding = ${binding}, index 0)`)),
      ),
    ).toEqual(["b/blur.comp:20", "this instruction is not in any of the 3 shaders"]));

  test("with a caveat, if its name is none of theirs", async () => {
    const symbolizer = new LogSymbolizer(await shadersUnder([path("shaders")]));
    const lines = await symbolizer.add(gpu("(bloom)(0x1)", sum("two")).split("\n"));
    expect(lines.flatMap(({ caveat }) => caveat ?? [])).toEqual(["no shader that was given is called bloom"]);
  });

  test("or is left alone, if the layers have found its line", async () =>
    expect(
      await answers(
        "Validation Error: [ x ]\nvkCmdDraw(): (set = 0, binding = 1, index 0)\nShader validation error occurred at sky.frag:20\n\n",
      ),
    ).toEqual([]));

  test("from a crowd without opening it, once a later message narrows what its handle may be", async () => {
    const opened = new Set();
    const [twice, once] = await shadersUnder([path("shaders/a"), path("shaders/b")]);
    const copies = Array.from({ length: 200 }, (_, at) => ({ ...twice, label: `copy ${at}` }));
    const symbolizer = new LogSymbolizer(
      [...copies, once].map((each) => ({ ...each, open: () => opened.add(each.label) && each.open() })),
    );
    const answer = async (instruction: string) =>
      (await symbolizer.add(gpu("(0x1)", instruction).split("\n"))).find(({ notes }) => notes.length > 0);
    expect([(await answer(STORE)).problem, opened.size]).toEqual([
      expect.stringContaining("fits about 201 shaders"),
      0,
    ]);
    expect((await answer(sum("two"))).locations).toMatchObject([{ file: "b/blur.comp", line: 10 }]);
    expect((await answer(STORE)).locations).toMatchObject([{ file: "b/blur.comp", line: 20 }]);
  });

  test("by the path that spirv-val gives for a folder", async () => {
    const number = instructionsOf(strip(SHADERS["sky.frag"].bytes).bytes).length - 2;
    expect(
      await answers(`error: my build/a/blur.comp.spv:${number}: bad\n  OpStore %${ids.out} %${ids.sum} Aligned 4\n\n`),
    ).toEqual(["a/blur.comp:20", "a/blur.comp:20"]);
  });
});

describe("one module", () => {
  const { bytes, offsets } = SHADERS["sky.frag"];
  const [module] = decodeSync(bytes).modules;
  const notes = (log: string) =>
    symbolize(module, log)
      .match(/(?<=↳ ).*/g)
      ?.map((note) => note.replace(/^.*at sky.frag/, "")) ?? [];

  test.each([
    [STORE, [":20"]],
    [`[12:00:01] error: OpStore %out %${ids.sum} Aligned 4 The rest`, [":20"]],
    [`%${ids.sum} = OpFAdd %float %float_1 %float_1`, [":10"]],
    [`%${ids.sum} = OpFAdd %float %float_1 %float_2`, ["this instruction is not in the module"]],
    [`%${ids.sum} = OpFMul %float %float_1 %float_1`, ["this instruction is not in the module"]],
    [STORE.replace(/4$/, "8"), ["this instruction is not in the module"]],
    [
      `error: line 9: '${ids.sum}[%${ids.sum}]' is bad\n  OpStore %${ids.tile} %${ids.sum}`,
      ["this instruction is not in the module"],
    ],
    [`OpDecorate %out Binding 1`, [":1"]],
    [`SPIR-V offset ${offsets.sum}: failed\n ${offsets.sum} bytes into the SPIR-V binary`, [":10"]],
    [`SPIR-V offset ${offsets.sum + 4}: failed`, [`an instruction at byte ${offsets.sum + 4} is not in the module`]],
    [`result=${ids.sum}\nVVL-DEBUG-PRINTF %${ids.sum}\n(internal ID ${ids.sum})`, []],
    [`OpExtInst result=${ids.sum},ADD`, [`ADD %${ids.sum} is not in the module`]],
  ])("%s", (log, expected) => expect(notes(log)).toEqual(expected));

  test("says what the instruction touches", () =>
    expect(new Symbolizer(module).notes(STORE).at(-1)).toBe("      writes out (set 0, binding 1)"));

  test("gets through long lines of near misses", () => {
    for (const piece of [
      "%1 ",
      "error: ",
      "Shader Module (",
      "VkShaderModule 0x1[",
      "OpStore %1",
      "a",
      "0",
      "x.spv",
      " ",
    ])
      expect(symbolize(module, piece.repeat(200_000)).length).toBeGreaterThanOrEqual(200_000);
  });
});

test("a running program's message is answered before the next comes, even if it is left open", async () => {
  const child = spawn(process.execPath, [CLI, "symbolize", path("shaders")]);
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  for (const [message, answer] of [
    [gpu("(0x1)", sum("two")), "b/blur.comp:10"],
    [`${gpu("(0x1)", STORE).trimEnd()}\n`, "b/blur.comp:20"],
  ]) {
    child.stdin.write(message);
    await expect.poll(() => output, { timeout: 60_000 }).toContain(answer);
  }
  child.stdin.end();
});

test("a file that cannot be read is reported, and the others still answer", () => {
  const { status, stdout, stderr } = cli(["symbolize", path("shaders"), path("bad.spv", "junk")], sum("two"));
  expect([status, stdout, stderr]).toEqual([
    2,
    expect.stringContaining("b/blur.comp:10"),
    expect.stringContaining("bad.spv"),
  ]);
});
