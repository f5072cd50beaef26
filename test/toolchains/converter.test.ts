// Arm's model converter, on sources whose locations are the right answers.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { info } from "../../src/entry/reports.js";
import { cli, scratch } from "../support/command.js";
import { convert, dumpedSpirv, SOURCES } from "../support/toolchains.js";
import { mustRun, spirvDis } from "../support/tools.js";

const path = scratch();
const open = (file: string) => decodeSync(readFileSync(file));

/** The id of each TOSA operator, by its type, from spirv-dis. */
function operatorIds(vgf: string, index: number): Record<string, number> {
  const text = spirvDis(dumpedSpirv(vgf, index), "--raw-id");
  return Object.fromEntries(
    Array.from(text.matchAll(/^%(\d+) = OpExtInst \S+ \S+ ([A-Z_\d]+) /gm), ([, id, op]) => [op, Number(id)]),
  );
}

describe.each(["model-converter-0.10", "model-converter"])("%s", (converter) => {
  const converted = (name: string, flags?: string[]) =>
    convert(`${SOURCES}/${name}.mlir`, path(`${converter}-${name}.vgf`), converter, flags);

  test("each kind of location answers both ways", () => {
    const file = converted("locations");
    const [module] = open(file).modules;
    const ids = operatorIds(file, 0);
    const floorLine = readFileSync(`${SOURCES}/locations.mlir`, "utf8").split("tosa.floor")[0].split("\n").length;
    const expected = {
      ABS: ["net/front/Abs", null, null],
      ADD: ["model.py:12:5", "model.py", 12],
      SUB: ["net/mid/Sub", "model.py", 13],
      // The converter drops the place inside a name, and the whole of a call site.
      TANH: ["net/mid/Tanh", null, null],
      EXP: [null, null, null],
      ERF: ["net/back/Erf", null, null],
      LOG: ["net/back/Log;net/back/Inner", "model.py", 16],
      SIGMOID: [null, null, null],
      CEIL: ["model.py:18:2", "model.py", 18],
      FLOOR: [`locations.mlir:${floorLine}:8`, "locations.mlir", floorLine],
    } as const;
    expect(Object.keys(ids).sort()).toEqual(Object.keys(expected).sort());
    for (const [op, [layer, source, line]] of Object.entries(expected)) {
      expect(module.lookup(ids[op])).toMatchObject({ op, layer, file: source, line });
      for (const text of [...(layer?.split(";") ?? []), ...(line ? [`${source}:${line}`] : [])])
        expect(
          module.find(text).map(({ id }) => id),
          text,
        ).toEqual([ids[op]]);
    }
    expect(module.diagnostics).toEqual([]);
  });

  test("inputs, outputs and constants have their names", () => {
    const file = converted("locations");
    const [module] = open(file).modules;
    const [{ inputs, outputs, names, operations }] = module.graphs;
    expect([names, ...[inputs, outputs].map((ports) => ports.map(({ name }) => name))]).toEqual([
      ["net"],
      ["signal", "gain"],
      ["shaped", "floored"],
    ]);
    const add = operations.find(({ op }) => op === "ADD");
    expect(module.find("net/bias").map(({ id }) => id)).toEqual([add?.inputs[1].from]);
    expect(cli(["find", file, "gain"]).stdout).toMatch(/^%\d+ OpGraphInputARM.*\n {2}input gain\n/);
  });

  test("a model in several segments answers in each", () => {
    const file = converted("segments");
    const { modules } = open(file);
    expect(modules.map(({ name }) => name)).toEqual(["graph_partition_0", "graph_partition_2"]);
    for (const [module, ids, prefix] of [
      [modules[0], operatorIds(file, 0), "before"],
      [modules[1], operatorIds(file, 2), "after"],
    ] as const) {
      for (const [op, id] of Object.entries(ids))
        expect(module.lookup(id)?.layer).toBe(`${prefix}/${op[0]}${op.slice(1).toLowerCase()}`);
      // Only the interface's variables have an OpLine. The types and constants after them did not come from it.
      const unnamed = module.locations.filter(({ names, tensorNames }) => names.length + tensorNames.length === 0);
      expect(new Set(unnamed.map(({ op }) => op))).toEqual(new Set(["OpVariable"]));
    }
    expect([modules[0].graphs[0].inputs[0].name, modules[1].graphs[0].outputs[0].name]).toEqual(["x", "y"]);
  });

  test("without the flag, info names it", () =>
    expect(info(open(converted("locations", []))).modules[0].advice).toContain("--emit-debug-info"));
});

describe("a TFLite model", () => {
  const converted = (name: string, ...flags: string[]) => {
    mustRun("tosa-converter-for-tflite", ["test/fixtures/net.tflite", ...flags, "-o", path(name)]);
    return open(convert(path(name), path(`${name}.vgf`)));
  };

  test.each([["net.mlirbc"], ["net.mlir", "--text"]])(
    "answers with its Keras layers, by way of %s",
    (name, ...flags) => {
      const [module] = converted(name, "--emit-debug-info", ...flags).modules;
      const computing = (text: string) =>
        module
          .find(text)
          .map(({ op }) => op)
          .filter((op) => !/^(Op|RESCALE)/.test(op));
      expect(["net/stem/*", "net/stem_relu/Relu", "net/body/*", "net/skip/*", "net/pool/*"].map(computing)).toEqual([
        ["CONV2D"],
        ["CONV2D"],
        ["DEPTHWISE_CONV2D"],
        ["ADD"],
        ["MAX_POOL2D"],
      ]);
      expect(module.diagnostics).toEqual([]);
    },
  );

  test("converted without locations is said to have none", () =>
    expect(info(converted("plain.mlirbc")).modules[0].advice).toContain(
      "tosa-converter-for-tflite with --emit-debug-info",
    ));
});

// Not byte for byte: the converter writes its records in the order of a hash table.
test("the README's example is what the converter makes of its source", () => {
  const [fresh, committed] = [convert("examples/sources/tiny-net.mlir", path("tiny.vgf")), "examples/tiny-net.vgf"];
  expect(open(committed).modules[0].graphs).toEqual(open(fresh).modules[0].graphs);
});
