import { execFileSync, spawnSync } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { decodeSync } from "spirv-debuginfo";
import { disassemble } from "spirv-debuginfo/reports";
import { ModuleBuilder } from "../test/support/builder.js";
import { toolPath } from "../test/support/tools.js";
import { expectAnswer } from "./contenders.js";
import { firstQuestion, type Subject } from "./generators.js";
import { median } from "./race.js";

export const OPTIMIZER_FLAGS = ["--skip-validation", "--strip-debug", "--strip-nonsemantic"];

const disassembler = toolPath("spirv-dis");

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

export const MISSING_TOOLS: string[] = [
  ...["spirv-dis", "spirv-opt", "glslang"].filter((name) => !toolPath(name)),
  ...(parser ? [] : ["spvBinaryParse"]),
];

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

/** A tool's milliseconds on a module, less its time on an empty one, which is that of starting it. Its output is thrown away. */
function timeTool(name: string, flags: string[], { bytes }: Subject): number | null {
  const path = toolPath(name);
  if (!path) return null;
  writeFileSync("build/tool-input.spv", bytes);
  writeFileSync("build/tool-empty.spv", new ModuleBuilder().op("OpCapability", 1).op("OpMemoryModel", 0, 1).build());
  const time = (file: string): number => {
    const start = performance.now();
    execFileSync(path, [...flags, file, "-o", "-"], { stdio: "ignore" });
    return performance.now() - start;
  };
  return median([0, 1, 2].map(() => time("build/tool-input.spv") - time("build/tool-empty.spv")));
}

export function timeStripping(subject: Subject): number | null {
  return timeTool("spirv-opt", OPTIMIZER_FLAGS, subject);
}

/** It checks that we write the same text, from the line after the header. */
export function timeDisassembler(subject: Subject): number | null {
  if (!disassembler) return null;
  const theirs = execFileSync(disassembler, ["--raw-id", "-"], { input: subject.bytes, maxBuffer: 2 ** 30 });
  const ours = Buffer.concat([...disassemble(decodeSync(subject.bytes).modules[0], { rawId: true })]);
  const body = (text: Buffer): Buffer => text.subarray(text.indexOf("; Schema"));
  if (!body(theirs).equals(body(ours))) throw new Error("our disassembly is not that of spirv-dis");
  return timeTool("spirv-dis", ["--raw-id"], subject);
}
