// A whole application: its shaders stripped into a store, one answer by hash, and a long log.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { decodeSync } from "spirv-debuginfo";
import { decodeFile } from "spirv-debuginfo/node";
import { seeded } from "../test/support/random.js";
import { COMMAND, peakOf, timeCommands } from "./commands.js";
import { expectAnswer } from "./contenders.js";
import { firstQuestion, type Subject, shader } from "./generators.js";
import type { Figures } from "./jobs.js";
import { race } from "./race.js";

const ROOT = "build/application";
const MESSAGES_PER_SHADER = 10;

const nameOf = (number: number): string => `pass${number >> 7}/shader${number}.spv`;

function stripInto(input: string, name: string, count: number): void {
  const words = [COMMAND, "strip", `${ROOT}/${input}`, "-o", `${ROOT}/${name}-shipped`, "--store", `${ROOT}/${name}`];
  timeCommands([[words, `wrote ${count} files`]], 1);
}

async function hashLookupGrowth(subject: Subject): Promise<number> {
  const { id, answer } = firstQuestion(subject);
  const hash = createHash("sha256")
    .update(readFileSync(`${ROOT}/large-shipped/${nameOf(0)}`))
    .digest("hex");
  const ask = async (store: string): Promise<void> => {
    const location = (await decodeFile(hash, { store: `${ROOT}/${store}` })).modules[0].lookup(id);
    expectAnswer(`${location?.file}:${location?.line} ${location?.function}`, answer);
  };
  const { small, large } = await race({ small: async () => ask("small"), large: async () => ask("large") });
  return large / small;
}

/** GPU-AV messages about shaders picked at random, of which every other has a debug-utils name. Gives each one's answer. */
function writeLog(path: string, subjects: Subject[]): string[] {
  const random = seeded(3);
  return Array.from({ length: MESSAGES_PER_SHADER * subjects.length }, () => {
    const number = random(subjects.length);
    const { bytes, questions } = subjects[number];
    const { id, answer } = questions[random(questions.length)];
    const { code } = decodeSync(bytes).modules[0];
    const row = code.rowOf(id);
    const [, type, , ...operands] = code.words(row);
    const name = code.opName(row);
    const spelled = name.startsWith("Op")
      ? `${name} %${type} %${operands.join(" %")}`
      : `OpExtInst %${type} %${operands[0]} ${name} %${operands[2]}`;
    const message = [
      "Validation Error: [ VUID-vkCmdDispatch-storageBuffers-06936 ] | MessageID = 0xace7baff",
      "vkCmdDispatch(): access out of bounds. The descriptor buffer (VkBuffer 0xa000000000a) size is 65536 bytes",
      `Shader Module ${number % 2 ? `(${nameOf(number)}) ` : ""}(0x${(0x11000 + number).toString(16)}) (internal ID ${number + 1})`,
      `SPIR-V Instruction: %${id} = ${spelled}`,
    ];
    appendFileSync(path, `${message.join("\n")}\n\n`);
    return answer;
  });
}

/** Another version, in a checkout that has been built, strips the shaders into a store of its own and reads the same log. */
function secondsOf(checkout: string, log: string): number {
  const [command, store] = [`${checkout}/${COMMAND}`, `${ROOT}/other`];
  execFileSync(process.execPath, [command, "strip", `${ROOT}/built`, "-o", `${store}-shipped`, "--store", store]);
  const start = performance.now();
  peakOf([command, "symbolize", "--json", "--store", store], 0, openSync(log, "r"), openSync(`${store}.jsonl`, "w"));
  return (performance.now() - start) / 1000;
}

async function logFigures(subjects: Subject[], against?: string): Promise<Figures> {
  const [log, output] = [`${ROOT}/validation.log`, `${ROOT}/symbolized.jsonl`];
  const answers = writeLog(log, subjects);
  const start = performance.now();
  const peak = peakOf(
    [COMMAND, "symbolize", "--json", "--store", `${ROOT}/large`],
    0,
    openSync(log, "r"),
    openSync(output, "w"),
  );
  const seconds = (performance.now() - start) / 1000;
  let [seen, located] = [0, 0];
  for await (const line of createInterface(createReadStream(output))) {
    const { text, locations } = JSON.parse(line);
    if (!text.startsWith("SPIR-V Instruction")) continue;
    const answer = answers[seen++];
    for (const each of locations) expectAnswer(`${each.file}:${each.line} ${each.function}`, answer);
    located += Math.sign(locations.length);
  }
  expectAnswer(`${seen} messages`, `${answers.length} messages`);
  const subject = `command: symbolize ${answers.length.toLocaleString("en")} messages against that store`;
  return {
    [`${subject}, peak MiB`]: peak / 2 ** 20,
    [`${subject}, seconds`]: seconds,
    [`${subject}, times faster than the other checkout`]: against ? secondsOf(against, log) / seconds : null,
    [`${subject}, % given a line`]: (100 * located) / seen,
  };
}

export async function storeFigures(count: number, against?: string): Promise<Figures> {
  process.stderr.write("measuring a store\n");
  rmSync(ROOT, { recursive: true, force: true });
  const subjects = Array.from({ length: count }, (_, number) => shader(3, number + 1));
  for (const [number, { bytes }] of subjects.entries()) {
    mkdirSync(`${ROOT}/built/pass${number >> 7}`, { recursive: true });
    writeFileSync(`${ROOT}/built/${nameOf(number)}`, bytes);
  }
  stripInto("built", "large", count);
  stripInto("built/pass0", "small", 128);
  const figures = {
    "one answer by hash: time from that store over one of 128": await hashLookupGrowth(subjects[0]),
    ...(await logFigures(subjects, against)),
  };
  rmSync(ROOT, { recursive: true });
  return figures;
}
