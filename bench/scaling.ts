// Shapes that could hide quadratic cost. Each is run at two sizes, through every query, report and writer.
import { decode, decodeSync, listGraphs, listLocations, listVariables } from "spirv-debuginfo";
import { coverage, diff, info, size, suggest, toDot, toNames, toSourceMap } from "spirv-debuginfo/reports";
import { annotate, strip } from "spirv-debuginfo/write";
import { ModuleBuilder } from "../test/support/builder.js";
import { vgf } from "../test/support/containers.js";
import { chunked } from "../test/support/streams.js";
import { expectAnswer } from "./contenders.js";
import { graph, oneBlock } from "./generators.js";

const times = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));

/** `records` gives each DebugOperation's name and operators. */
function namedGraph(
  operators: number,
  names: string[],
  records: (ids: number[]) => [name: number, ids: number[]][],
): Uint8Array {
  const b = new ModuleBuilder().op("OpExtension", "SPV_ARM_graph");
  const [tosa, debug] = ["TOSA.001000.1", "NonSemantic.Graph.DebugInfo.1"].map((name) =>
    b.def("OpExtInstImport", 0, name),
  );
  const strings = names.map((name) => b.def("OpString", 0, name));
  const nothing = b.def("OpTypeVoid", 0);
  const id = b.def("OpGraphARM", nothing);
  const ids = times(operators, () => b.def("OpExtInst", nothing, tosa, 31));
  const debugGraph = b.op("OpGraphEndARM").def("OpExtInst", nothing, debug, 1, id, strings[0]);
  for (const [name, members] of records(ids)) b.def("OpExtInst", nothing, debug, 2, debugGraph, strings[name], members);
  return b.build();
}

function everything(bytes: Uint8Array): void {
  const model = decodeSync(bytes);
  info(model);
  for (const module of model.modules) {
    for (let id = 1; id < module.bound; id++) module.lookup(id);
    expectAnswer(`${module.diagnostics.length} ${module.find("*").length > 0}`, "0 true");
    module.toJSON();
    const graphLists = listGraphs(module).flatMap(({ operations, layers }) => [operations, layers]);
    for (const list of [...graphLists, listLocations(module), listVariables(module)]) for (const _ of list);
    module.variablesAt(module.byteLength - 8);
    for (const report of [coverage, size, toSourceMap]) report(module);
    suggest(module, "nothing");
    expectAnswer(`${diff(module, module).lost.length}`, "0");
  }
  toDot(model.modules);
  const stripped = strip(bytes);
  decodeSync(stripped.bytes, { sidecar: stripped.sidecar });
  annotate(bytes, toNames(model.modules[0]), { module: 0 });
}

interface Shape {
  /** The larger of the two sizes. */
  size: number;
  make(size: number): Uint8Array;
  run?(bytes: Uint8Array): unknown;
}

const SHAPES: Record<string, Shape> = {
  "one layer of 1,000,000 operators": {
    size: 1e6,
    make: (size) =>
      namedGraph(size, ["layer"], (ids) =>
        times(size / 50_000, (at) => [0, ids.slice(at * 50_000, (at + 1) * 50_000)]),
      ),
  },
  "1,000,000 records on one id": {
    size: 1e6,
    make: (size) =>
      namedGraph(
        1,
        times(size, (at) => `n${at}`),
        (ids) => times(size, (at) => [at, ids]),
      ),
  },
  "one 200 KB name in 200,000 records": {
    size: 2e5,
    make: (size) =>
      namedGraph(size, [times(size / 10, (at) => `p${at}`.padEnd(9)).join(";")], (ids) => ids.map((id) => [0, [id]])),
  },
  "one 200 KB file name on 200,000 lines": { size: 2e5, make: (size) => oneBlock(size, 1, "x".repeat(size)) },
  "100,000 lines inlined 100,000 deep": { size: 1e5, make: (size) => oneBlock(size, size, "x") },
  "10,000 modules": {
    size: 1e4,
    make: (size) => vgf(times(size, () => ({ code: namedGraph(1, ["a"], (ids) => [[0, ids]]) }))),
  },
  "2.6 MB in one-byte chunks": {
    size: 2e4,
    make: (size) => vgf([{ code: graph(size).bytes }]),
    run: (bytes) => decode(chunked(bytes, 1)),
  },
};

/** For each shape, its time over that at a tenth of the size: near 10 is linear, and near 100 quadratic. */
export async function scalingRatios(only = ""): Promise<Record<string, number>> {
  const ratios: Record<string, number> = {};
  for (const [name, { size, make, run = everything }] of Object.entries(SHAPES).filter(([each]) =>
    each.includes(only),
  )) {
    process.stderr.write(`measuring ${name}\n`);
    const [small, large] = [make(size / 10), make(size)];
    const time = async (bytes: Uint8Array): Promise<number> => {
      const start = performance.now();
      await run(bytes);
      return performance.now() - start;
    };
    await time(small);
    ratios[`${name}: time over that at a tenth`] = (await time(large)) / (await time(small));
  }
  return ratios;
}
