// npm run bench [-- --json] [--quick] [--shapes] [--only=TEXT] [--corpus DIR] [--against CHECKOUT]. See docs/performance.md.

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { toolPath } from "../test/support/tools.js";
import { browserFigures, HAS_CHROMIUM } from "./browser.js";
import { commandFigures, peakFigures, startRatio, threadGain } from "./commands.js";
import { copyCorpus } from "./everyday/corpus.js";
import { folderFigures, modelFigures } from "./everyday/figures.js";
import { model, small, variants } from "./everyday/inputs.js";
import { freshResults, longStream, memoryGrowth } from "./fresh.js";
import type { Subject } from "./generators.js";
import { type Figures, growthFigures, warmFigures } from "./jobs.js";
import { loaderFigures } from "./loader.js";
import { removalFigures } from "./removal.js";
import { scalingRatios } from "./scaling.js";
import { MISSING_TOOLS, timeBinaryParse, timeDisassembler, timeStripping } from "./spirv-tools.js";
import { storeFigures } from "./store.js";
import { MOBILENET, mobilenet, WORKLOADS, type Workload } from "./workloads.js";

const { values: flags } = parseArgs({
  options: {
    json: { type: "boolean" },
    quick: { type: "boolean" },
    shapes: { type: "boolean" },
    only: { type: "string" },
    corpus: { type: "string" },
    against: { type: "string" },
  },
});

/** Measure, then workload, then figure. */
const table: Record<string, Figures> = {};
const MIB = 2 ** 20;
const PEERS = ["spirv-opt", "spirv-val", "spirv-dis"];
const EVERYDAY_TOOLS = ["glslc", "glslang", "model-converter", ...PEERS];

function note(workload: string, figures: Figures): void {
  for (const [measure, figure] of Object.entries(figures)) table[measure] = { ...table[measure], [workload]: figure };
}

function memoryFigures(subjects: Subject[]): { figures: Figures; retainedBytes: number } {
  const bytes = subjects.reduce((total, subject) => total + subject.bytes.length, 0);
  const { wasm, ordinary } = freshResults(subjects, ["wasm", "ordinary"], 5);
  const figures = {
    "first lookup, cold: times faster than the ordinary decoder": ordinary.milliseconds / wasm.milliseconds,
    "peak memory with the input: the ordinary decoder's over ours": ordinary.peakBytes / wasm.peakBytes,
    "retained memory with the input: the ordinary decoder's over ours": ordinary.retainedBytes / wasm.retainedBytes,
    "retained memory: ours over the input": wasm.retainedBytes / bytes,
  };
  return { figures, retainedBytes: wasm.retainedBytes };
}

async function measure({ name, make, makeTenfold }: Workload): Promise<void> {
  process.stderr.write(`measuring ${name}\n`);
  const subjects = make();
  const [subject] = subjects;
  const { figures, milliseconds } = await warmFigures(subjects);
  const over = (theirs: number | null, ours: number): number | null => theirs && theirs / ours;
  note(name, {
    "input, MB": subjects.reduce((total, { bytes }) => total + bytes.length, 0) / 1e6,
    ...figures,
    "first lookup: times faster than spvBinaryParse": over(timeBinaryParse(subjects, 0.7), milliseconds.lookup),
  });
  if (subjects.length === 1) {
    note(name, {
      "strip: times faster than spirv-opt": over(timeStripping(subject), milliseconds.strip),
      "disassembly: times faster than spirv-dis": over(timeDisassembler(subject), milliseconds.disassembly),
    });
  }
  const memory = memoryFigures(subjects);
  note(name, memory.figures);
  if (!makeTenfold) return;
  note(name, commandFigures(subject));
  if (flags.quick) return;
  if (HAS_CHROMIUM) note(`${name} in Chromium`, await browserFigures(subject));
  const tenfold = makeTenfold();
  note(name, await growthFigures(subject, tenfold));
  const { retainedBytes } = freshResults([tenfold], ["wasm"], 1).wasm;
  note(name, { "ten times the input: retained memory": retainedBytes / memory.retainedBytes, ...peakFigures(tenfold) });
}

function wholeProgramFigures(): Figures {
  process.stderr.write("measuring streams, the command and threads\n");
  const figures: Figures = {};
  for (const [kind, words] of [
    ["container weights", null],
    ["64 KB composites", 16_000],
    ["4 KB composites", 1000],
  ] as const)
    figures[`a 2 GiB stream of ${kind}: peak MiB above an idle consumer`] = longStream(words).extraBytes / MIB;
  figures["10,000 decodes: growth in live memory, MiB"] = memoryGrowth() / MIB;
  if (existsSync(MOBILENET))
    figures["command: lookup on MobileNetV2, time over node -e 0"] = startRatio(MOBILENET, mobilenet());
  figures["command: check on 1,000 medium shaders, gain from threads"] = threadGain(1000, 100);
  return figures;
}

function giveUp(error: Error): never {
  console.error(error.message);
  process.exit(2);
}

async function corpusFigures(folder: string): Promise<Figures> {
  const missing = PEERS.filter((name) => !toolPath(name));
  if (missing.length > 0)
    throw new Error(`--corpus needs SPIRV-Tools on the PATH, and there is no ${missing.join(" or ")}`);
  // npm runs a script in the project's folder, and says where it was called from.
  return folderFigures(copyCorpus(resolve(process.env.INIT_CWD ?? ".", folder)));
}

function printTable(): void {
  const format = (figure?: number | null): string =>
    typeof figure !== "number"
      ? ""
      : figure >= 100 || Number.isInteger(figure)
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

if (flags.shapes) note("other", await scalingRatios(flags.only));
else if (flags.corpus !== undefined) note(flags.corpus, await corpusFigures(flags.corpus).catch(giveUp));
else {
  const isEveryday = "everyday".includes(flags.only ?? "") && EVERYDAY_TOOLS.every((name) => toolPath(name));
  if (isEveryday) {
    note("variants", await folderFigures(variants()));
    note("small", await folderFigures(small()));
    note("model", modelFigures(model()));
  }
  for (const workload of WORKLOADS.filter(({ name }) => name.includes(flags.only ?? ""))) await measure(workload);
  if ("other".includes(flags.only ?? "")) note("other", wholeProgramFigures());
  if ("loader".includes(flags.only ?? "") && existsSync(MOBILENET)) note("other", loaderFigures(flags.against));
  // It needs the toolchains, and so is loaded only when it is asked for.
  if (flags.only === "probes") note("lavapipe", (await import("./probes.js")).probeFigures());
  if ("store".includes(flags.only ?? "")) note("other", await storeFigures(flags.quick ? 1000 : 10_000, flags.against));
  if ("removal".includes(flags.only ?? ""))
    note("other", await removalFigures(flags.quick ? 100 : 1000, flags.against));
}
const skipped = [
  ...new Set([...MISSING_TOOLS, ...EVERYDAY_TOOLS.filter((name) => !toolPath(name))]),
  ...(existsSync(MOBILENET) ? [] : ["MobileNetV2"]),
  ...(HAS_CHROMIUM ? [] : ["Chromium"]),
];
const machine = `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`;

if (flags.json) console.log(JSON.stringify({ machine, table, skipped }, null, 2));
else {
  printTable();
  console.log(`\n${machine}.`);
  if (skipped.length > 0 && flags.corpus === undefined)
    console.log(`Not installed, so not measured: ${skipped.join(", ")}.`);
}
