// The built entry points share chunks, and must answer as the source does.
import { readFileSync } from "node:fs";
import * as built from "spirv-debuginfo";
import * as builtReports from "spirv-debuginfo/reports";
import * as builtWorker from "spirv-debuginfo/worker";
import * as builtWrite from "spirv-debuginfo/write";
import { expect, test } from "vitest";
import * as source from "../../src/entry/index.js";
import * as sourceReports from "../../src/entry/reports.js";
import * as sourceWorker from "../../src/entry/worker.js";
import * as sourceWrite from "../../src/entry/write.js";
import { SEEDS } from "../fuzz/seeds.js";
import { pte } from "../support/containers.js";
import { asJson, chunked } from "../support/streams.js";

const net = readFileSync("examples/tiny-net.vgf");
const FILES = [...SEEDS, net, pte([net], { inline: true }), readFileSync("examples/ripple-optimized.spv")];

async function everyAnswer(file: Uint8Array, [reader, reports, write, worker]) {
  const progress = [];
  const decoded = await reader.decode(chunked(file, 900), {
    limits: { nesting: 5 },
    onProgress: (each) => progress.push(each),
  });
  const model = worker.unpackModel(worker.packModel(decoded).message);
  const [module] = model.modules;
  const { id, offset } = module.locations.find((each) => each.id && !each.op.match(/Variable|Label|Input/));
  const stripped = write.strip(file);
  const timings = reports.profile(module, `id,cycles\n${id},5`);
  const listing = new reports.Listing(module);
  return asJson([
    [
      progress,
      model,
      module.diagnostics,
      [...module.records()],
      module.find("*"),
      module.variablesAt(offset),
      reader.DEFAULT_LIMITS,
    ],
    [module.variables.map(({ typeId }) => module.type(typeId)), module.lookup(id).names.map(reader.parseName)],
    [
      reports.info(model),
      reports.coverage(module),
      reports.toSourceMap(module),
      reports.toNames(module),
      reports.toDot([module]),
    ],
    [
      reports.toModelExplorer([module], "m"),
      timings,
      reports.profileToOverlay(module, timings),
      reports.suggest(module, "net/a"),
    ],
    [reports.symbolize(module, `%${id} %main`), listing.offsets.map((_, at) => listing.text(at))],
    [
      reports.diff(module, reader.decodeSync(stripped.bytes).modules[0]),
      reader.decodeSync(stripped.bytes, { sidecar: stripped.sidecar }),
    ],
    model.container === "pte"
      ? []
      : [write.annotate(file, reports.toNames(module)), write.addUnits(file, [{ file: "u", language: "GLSL" }])].map(
          String,
        ),
    model.container === "pte" ? [] : String(write.embedSources(file, () => "some text;\n".repeat(50)).bytes),
  ]);
}

test.each(FILES.map((file, at) => [at, file]))(
  "the built bundles answer as the source does on file %i",
  async (_, file) =>
    expect(await everyAnswer(file, [built, builtReports, builtWrite, builtWorker])).toEqual(
      await everyAnswer(file, [source, sourceReports, sourceWrite, sourceWorker]),
    ),
);
