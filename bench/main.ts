// npm run bench [-- --json] [--quick] [--only=TEXT]. See docs/performance.md.
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { commandRatio, freshResults, longStream, memoryGrowth, threadGains } from "./fresh.js";
import { scalingRatios } from "./scaling.js";
import { MISSING_TOOLS, timeBinaryParse, timeDisassembler } from "./spirv-tools.js";
import { firstAnswers, queryRates } from "./warm.js";
import { firstQuestion, MOBILENET, WORKLOADS, type Workload } from "./workloads.js";

const { values: flags } = parseArgs({
  options: { json: { type: "boolean" }, quick: { type: "boolean" }, only: { type: "string" } },
});

/** Measure, then workload, then figure. */
const table: Record<string, Record<string, number | null>> = {};
const MIB = 2 ** 20;

function note(workload: string, figures: Record<string, number | null>): void {
  for (const [measure, figure] of Object.entries(figures)) table[measure] = { ...table[measure], [workload]: figure };
}

/** What a bundler keeps of a program that decodes and looks up. */
function bundledReader(): string {
  const contents = 'import { decode } from "spirv-debuginfo"; (await decode(self.file)).modules[0].lookup(1);';
  return buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, minify: true, format: "esm", write: false })
    .outputFiles[0].text;
}

async function measure(
  { name, make }: Workload,
  scale: number,
): Promise<{ milliseconds: number; copy: number; retainedBytes: number }> {
  process.stderr.write(`measuring ${name} at ${scale}×\n`);
  // At 10× only one question is asked, and a million spare ones would slow every garbage collection.
  const subjects = make(scale).map((subject) =>
    scale === 1 ? subject : { ...subject, questions: [firstQuestion(subject)] },
  );
  const bytes = subjects.reduce((total, subject) => total + subject.bytes.length, 0);
  const warm = await firstAnswers(subjects);
  const over = (milliseconds: number | null): number | null => milliseconds && milliseconds / warm.wasm;
  const fresh = freshResults(subjects, ["wasm", "js", "wasmChunks", "ordinary"], scale === 1 ? 7 : 3);
  const figures: Record<string, number | null> = {
    "input, MB": bytes / 1e6,
    "warm: Wasm, GB/s": bytes / warm.wasm / 1e6,
    "warm: times faster than the ordinary decoder": over(warm.ordinary),
    "warm: times faster than spvBinaryParse": over(timeBinaryParse(subjects, 0.7)),
    "warm: times faster than spirv-dis": over(timeDisassembler(subjects)),
    "warm: times faster than our JS engine": over(warm.js),
    "warm: the same, in 64 KiB chunks": warm.jsChunks / warm.wasmChunks,
    "warm: time over a memory copy's": warm.wasm / warm.copy,
    "warm: time in chunks over whole": over(warm.wasmChunks),
    "cold: times faster than the ordinary decoder": fresh.ordinary.milliseconds / fresh.wasm.milliseconds,
    "cold: times faster than our JS engine": fresh.js.milliseconds / fresh.wasm.milliseconds,
    "peak memory: the ordinary decoder's over ours": fresh.ordinary.peakBytes / fresh.wasm.peakBytes,
    "retained memory: the ordinary decoder's over ours": fresh.ordinary.retainedBytes / fresh.wasm.retainedBytes,
    "retained memory over input, whole": fresh.wasm.retainedBytes / bytes,
    "retained memory over input, in chunks": fresh.wasmChunks.retainedBytes / bytes,
  };
  if (scale === 1) {
    const rates = await queryRates(subjects[0]);
    figures["lookups, millions a second"] = rates.lookup / 1e6;
    figures["lookups: rate over the ordinary decoder's"] = rates.lookup / rates.ordinaryLookup;
    figures["finds, millions a second"] = rates.find / 1e6;
    figures["finds: rate over the ordinary decoder's"] = rates.find / rates.ordinaryFind;
  }
  note(scale === 1 ? name : `${name} ×${scale}`, figures);
  return { milliseconds: warm.wasm, copy: warm.copy, retainedBytes: fresh.wasm.retainedBytes };
}

function wholeProgramFigures(): Record<string, number> {
  process.stderr.write("measuring streams, the command and threads\n");
  const figures: Record<string, number> = {};
  for (const kind of ["container weights", "inline composites"] as const) {
    const { extraBytes, timeRatio } = longStream(kind);
    figures[`2 GiB of ${kind}: peak MiB above an idle consumer`] = extraBytes / MIB;
    figures[`2 GiB of ${kind}: time over an idle consumer's`] = timeRatio;
  }
  figures["10,000 decodes: growth in live memory, MiB"] = memoryGrowth() / MIB;
  if (existsSync(MOBILENET))
    figures["lookup on MobileNetV2: time over node -e 0"] = commandRatio(MOBILENET, WORKLOADS[0].make(1)[0]);
  for (const [what, files, functions] of [
    ["50 small shaders", 50, 3],
    ["200 medium shaders", 200, 100],
  ] as const) {
    const { chosen, two } = threadGains(files, functions);
    figures[`check on ${what}: gain from the threads it chooses`] = chosen;
    figures[`check on ${what}: gain from --jobs 2`] = two;
  }
  figures["a program that decodes and looks up, KiB gzipped"] = gzipSync(bundledReader()).length / 1024;
  return figures;
}

function printTable(others: Record<string, number>): void {
  note("other", others);
  const format = (figure?: number | null): string =>
    typeof figure !== "number"
      ? ""
      : figure >= 100
        ? figure.toFixed(0)
        : figure.toFixed(Math.abs(figure) >= 10 ? 1 : 2);
  const columns = [...new Set(Object.values(table).flatMap(Object.keys))];
  const rows = [
    ["measure", ...columns],
    ["---", ...columns.map(() => "--:")],
    ...Object.entries(table).map(([name, figures]) => [name, ...columns.map((column) => format(figures[column]))]),
  ];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  for (const row of rows)
    console.log(
      `| ${row.map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]))).join(" | ")} |`,
    );
}

for (const workload of WORKLOADS.filter(({ name }) => name.includes(flags.only ?? ""))) {
  const once = await measure(workload, 1);
  if (flags.quick) continue;
  const tenfold = await measure(workload, 10);
  note(`${workload.name} ×10`, {
    "time over that at 1×": tenfold.milliseconds / once.milliseconds,
    "the same for a memory copy": tenfold.copy / once.copy,
    "retained memory over that at 1×": tenfold.retainedBytes / once.retainedBytes,
  });
}
const others = {
  ...(flags.only ? {} : wholeProgramFigures()),
  ...(flags.quick ? {} : await scalingRatios(flags.only)),
};
const skipped = [...MISSING_TOOLS, ...(existsSync(MOBILENET) ? [] : ["MobileNetV2"])];
const machine = `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`;
const jsWins = Object.entries(table["warm: times faster than our JS engine"] ?? {}).flatMap(([workload, ratio]) =>
  ratio !== null && ratio < 1 ? [workload] : [],
);

if (flags.json) console.log(JSON.stringify({ machine, table, others, jsWins, skipped }, null, 2));
else {
  printTable(others);
  console.log(`\n${machine}. Every answer was checked.`);
  if (jsWins.length > 0)
    console.log(`The JS engine was faster than Wasm on: ${jsWins.join(", ")}. See docs/performance.md for why.`);
  if (skipped.length > 0) console.log(`Not installed, so not measured: ${skipped.join(", ")}.`);
}
