import { spawnSync } from "node:child_process";
import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expectAnswer } from "./contenders.js";
import type { Subject } from "./generators.js";
import { firstQuestion } from "./workloads.js";

const disassembler = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "spirv-dis"))
  .find(existsSync);

/** Builds the harness against the library that came with spirv-dis. */
function buildParser(): string | null {
  if (!disassembler) return null;
  const prefix = dirname(dirname(realpathSync(disassembler)));
  const flags = [`-I${prefix}/include`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`, "-lSPIRV-Tools-shared"];
  return spawnSync("cc", ["-O2", "bench/binary-parse.c", "-o", "build/binary-parse", ...flags]).status === 0
    ? "build/binary-parse"
    : null;
}

const parser = buildParser();

export const MISSING_TOOLS: string[] = [...(disassembler ? [] : ["spirv-dis"]), ...(parser ? [] : ["spvBinaryParse"])];

/** Warm milliseconds for all of the subjects, timed inside the C program. */
export function timeBinaryParse(subjects: Subject[], seconds: number): number | null {
  if (!parser) return null;
  const header = (subject: Subject): Buffer =>
    Buffer.from(Uint32Array.of(subject.bytes.length / 4, firstQuestion(subject).id).buffer);
  writeFileSync("build/job.bin", Buffer.concat(subjects.flatMap((subject) => [header(subject), subject.bytes])));
  const lines = `${spawnSync(parser, ["build/job.bin", `${seconds}`]).stdout}`.trimEnd().split("\n");
  for (const [at, subject] of subjects.entries()) expectAnswer(lines[at], firstQuestion(subject).answer);
  return Number(lines.at(-1));
}

/** Reads the answer out of the text as a person with grep would. */
function answerIn(text: string, id: number): string {
  const operands = (start: number): string[] => text.slice(start + 1, text.indexOf("\n", start + 1)).split(" ");
  const definition = (operand: string): string[] => operands(text.indexOf(`\n${operand} = `));
  const string = (operand: string): string => definition(operand).slice(3).join(" ").slice(1, -1);
  const layer = new RegExp(`DebugOperation %\\d+ (%\\d+)(?: %\\d+)* %${id}\\b`).exec(text);
  if (layer) return string(layer[1]);
  const at = text.indexOf(`\n%${id} = `);
  const [line, scope] = [" DebugLine ", " DebugScope "].map((name) => operands(text.lastIndexOf(name, at)));
  return `${string(definition(line[1])[6])}:${definition(line[2])[4]} ${string(definition(scope[1])[6])}`;
}

const MOST_PROCESSES = 50;

/** Milliseconds for all of the subjects, a process each. Of many subjects, the first few stand for the rest. */
export function timeDisassembler(subjects: Subject[]): number | null {
  if (!disassembler) return null;
  const some = subjects.slice(0, MOST_PROCESSES);
  const start = performance.now();
  for (const subject of some) {
    const { stdout } = spawnSync(disassembler, ["--raw-id", "--no-indent", "-"], {
      input: subject.bytes,
      maxBuffer: 2 ** 30,
    });
    expectAnswer(answerIn(stdout.toString("latin1"), firstQuestion(subject).id), firstQuestion(subject).answer);
  }
  return ((performance.now() - start) * subjects.length) / some.length;
}
