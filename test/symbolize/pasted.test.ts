// Logs as people paste them, and every clue that they hold.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { LogSymbolizer } from "../../src/entry/reports.js";
import { FOREIGN_LINES } from "../../src/jobs/symbolize/dumps.js";
import { FORMATS, PARTS } from "../../src/jobs/symbolize/formats.js";
import { cluesIn } from "../../src/jobs/symbolize/read-clues.js";
import { PREFIXES, unwrap } from "../../src/jobs/symbolize/unwrap.js";
import { shadersUnder } from "../../src/node/index.js";
import { CLI, cli, scratch } from "../support/command.js";
import { core, gpu, loggedShader } from "../support/logged-shaders.js";
import { graphModule, NAMED } from "../support/modules.js";
import { scaled, seeded } from "../support/random.js";

const path = scratch();
const SHADERS = {
  "bloom.down.comp": {},
  "tint.comp": { value: "%two" },
  "sky.frag": { model: 4 },
  "grass.mesh": { model: 5365 },
  "glass.rchit": { model: 5316 },
};
for (const [name, options] of Object.entries(SHADERS)) path(`shaders/${name}.spv`, loggedShader(name, options).bytes);
const { ids, offsets } = loggedShader("sky.frag", SHADERS["sky.frag"]);
const STORE = `OpStore %${ids.out} %${ids.sum} 2 4`;
const TINTS = `%${ids.sum} = OpFAdd %${ids.float} %${ids.one} %${ids.two}`;

async function symbolized(log: string, folder = "shaders") {
  const symbolizer = new LogSymbolizer(await shadersUnder([path(folder)]));
  return [...(await symbolizer.add(log.split("\n"))), ...(await symbolizer.flush())];
}

/** Only what is stated with no doubt. */
const stated = async (log: string, folder?: string) =>
  (await symbolized(log, folder)).flatMap(({ locations, caveat }) =>
    caveat ? [] : locations.map(({ file, line }) => `${file}:${line}`),
  );

describe("the sample", () => {
  test.each(PREFIXES)("$sample is taken off a line", ({ sample }) =>
    expect([unwrap(`${sample}vkCmdDraw(): x`), unwrap(sample)]).toEqual([["vkCmdDraw(): x"], [""]]),
  );
  test.each(PARTS)("$sample is a $name", ({ sample, pattern }) => expect(sample).toMatch(pattern));
  test.each(FORMATS)("$sample gives its clue", ({ sample, pattern, read }) => {
    const [[, ...groups]] = sample.matchAll(new RegExp(pattern));
    const parts = new Set(PARTS.flatMap((part) => (part.pattern.test(sample) ? part.name : [])));
    expect(cluesIn(sample, { parts, hasMentions: false, isForeign: false })).toContainEqual(read(...groups));
  });
  test.each(FOREIGN_LINES)("$sample is another compiler's", ({ sample, pattern }) => expect(sample).toMatch(pattern));
});

const CASES: [clue: string, log: string, answers: string[]][] = [
  ["a mesh stage", gpu("(0x1)", STORE, "Stage = Mesh."), ["grass.mesh:20"]],
  ["a ray-tracing stage", gpu("(0x2)", STORE, "Stage = Closest Hit."), ["glass.rchit:20"]],
  ["a stage that none has", gpu("(0x3)", STORE, "Stage = Vertex."), []],
  ["a pipeline's name", gpu("(0x4)", STORE, "Pipeline (tint_aligned_l)(0x99)"), ["tint.comp:20"]],
  ["the name of a sibling", gpu("(bloom.up.comp.spv)(0x5)", STORE), []],
  ["the name of another stage", gpu("(sky.vert.spv)(0x6)", STORE), []],
  [
    "a new handle with an old internal ID",
    gpu("(0x7) (internal ID 4)", TINTS) + gpu("(0x8) (internal ID 4)", STORE),
    ["tint.comp:10"],
  ],
  ["an object list", core("[Set 0, Binding 1]", "0x9[sky.frag]"), ["sky.frag:1"]],
  ["a variable's name", core('[Set 0, Binding 1, variable "shadowMap"]', "0xb[tint]"), []],
  ["an old spelling of a binding", core("uses descriptor slot 0.1", "0xa[tint]"), ["tint.comp:1"]],
  [
    "Mesa's source file",
    `SPIR-V ERROR:\n    bad\n    ${offsets.sum} bytes into the SPIR-V binary\n    in SPIR-V source file sky.frag, line 10, col 0\n\n`,
    ["sky.frag:10"],
  ],
  ["the next step of a build", `error: line 0: bad\n  ${TINTS}\n\nCompiling sky.frag.spv\n`, ["tint.comp:10"]],
];

test.each(CASES)("%s decides which shader it is", async (_, log, answers) =>
  expect(await stated(log)).toEqual(answers),
);

test("any mix of prefixes, colours, line ends and JSON leaves the answers as they are", async () => {
  const log = CASES.map(([, text]) => text).join("");
  for (let seed = 0; seed < scaled(25); seed++) {
    const random = seeded(seed);
    const prefix = Array.from({ length: random(4) }, () => PREFIXES[random(PREFIXES.length)].sample).join("");
    const [isColoured, isJson, end] = [random(2), random(4) === 0, random(3) ? "" : "\r"];
    const paint = (word: string) => (isColoured && random(3) === 0 ? `\x1b[1;3${random(8)}m${word}\x1b[0m` : word);
    const wrapped = log.split("\n").map((line) => {
      const text = (prefix + line).replace(/\S+/g, paint);
      return (isJson ? JSON.stringify({ log: `${text}\n`, stream: "stderr" }) : text) + end;
    });
    expect(await stated(wrapped.join("\n")), `seed ${seed}: ${wrapped[0]}`).toEqual(CASES.flatMap((each) => each[2]));
  }
});

test("a note says when only the instruction's text ties it to its shader", async () => {
  const notes = async (handle: string) => (await symbolized(gpu(handle, TINTS))).flatMap((line) => line.notes).at(-1);
  expect(await notes("(0x1)")).toMatch(/tint.comp.spv, matched only by the instruction's text$/);
  expect(await notes("(tint)(0x1)")).toMatch(/tint.comp.spv$/);
});

test("the emulation layer's line goes only to an operator of its type", () => {
  const graph = graphModule(NAMED);
  const answer = (op: string) =>
    cli(["symbolize", path("graph.spv", graph.bytes)], `[Graph][Info] OpExtInst result=%${graph.ids.abs},${op}\n`)
      .stdout;
  expect(["ABS", "CONV2D"].map((op) => answer(op).includes("net/front/Abs"))).toEqual([true, false]);
});

describe("on a live pipe", () => {
  function start() {
    const child = spawn(process.execPath, [CLI, "symbolize", path("shaders")]);
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    return { child, shown: () => output };
  }

  test("a prompt with no line end is shown, and only once", async () => {
    const { child, shown } = start();
    child.stdin.write("Continue? ");
    await expect.poll(shown, { timeout: 60_000 }).toBe("Continue? ");
    child.stdin.end("yes\n");
    await once(child, "close");
    expect(shown()).toBe("Continue? yes\n");
  });

  test.skipIf(process.platform === "win32")("Ctrl-C loses nothing", async () => {
    const { child, shown } = start();
    child.stdin.write("ready\n");
    await expect.poll(shown, { timeout: 60_000 }).toBe("ready\n");
    child.stdin.write(`${gpu("(0x1)", TINTS).trimEnd()}\nlast words`, () => child.kill("SIGINT"));
    expect((await once(child, "close"))[1]).toBe("SIGINT");
    expect(shown()).toMatch(/tint.comp:10[\s\S]*last words/);
  });
});
