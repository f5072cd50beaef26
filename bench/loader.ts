// What a loader pays for the library: its size, and the time from its import to a first answer in a fresh process.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { bundledWhole } from "../test/support/bundles.js";
import { expectAnswer } from "./contenders.js";
import { env } from "./fresh.js";
import { firstQuestion } from "./generators.js";
import type { Figures } from "./jobs.js";
import { median } from "./race.js";
import { MOBILENET, mobilenet } from "./workloads.js";

const ROUNDS = 31;

function firstAnswerMs(file: string, id: number, answer: string): number {
  const program = `
    import { readFileSync } from "node:fs";
    const bytes = readFileSync(${JSON.stringify(MOBILENET)});
    const start = performance.now();
    const { decode } = await import("${pathToFileURL(resolve(file))}");
    const { names } = (await decode(bytes)).modules[0].lookup(${id});
    console.log(JSON.stringify([performance.now() - start, names[0]]));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], { env, encoding: "utf8" });
  const [milliseconds, name] = JSON.parse(output);
  expectAnswer(name, answer);
  return milliseconds;
}

export function loaderFigures(against?: string): Figures {
  const { id, answer } = firstQuestion(mobilenet());
  const files = ["dist/lookup.js", "dist/index.js", ...(against ? [`${against}/dist/index.js`] : [])];
  const rounds = Array.from({ length: ROUNDS }, () => files.map((file) => firstAnswerMs(file, id, answer)));
  const [lookup, main, other] = files.map((_, at) => median(rounds.map((round) => round[at])));
  const kibibytes = (entry: string, names: string): number =>
    gzipSync(bundledWhole(`export { ${names} } from "${entry}";`, ".")).length / 1024;
  const names = "decode, streamModules, DebugInfoStream, SpirvError";
  return {
    "spirv-debuginfo/lookup: KiB, minified and gzipped": kibibytes("spirv-debuginfo/lookup", names),
    "the same names from spirv-debuginfo: KiB": kibibytes("spirv-debuginfo", names),
    "import and first answer in MobileNetV2: lookup's time over the main entry point's": lookup / main,
    "the same, over that of the other checkout's main entry point": other ? lookup / other : null,
  };
}
