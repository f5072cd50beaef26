// The inputs of faults/, with the right answers that its notes give.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { placesIn } from "../support/logs.js";
import { glslang, SHARED, spirvAs } from "../support/tools.js";

const path = scratch();
const fault = (name: string) => join(SHARED, "faults", name);
const json = (...words: (string | number)[]) => cli([...words, "--json"]).json();
const placesFor = (log: string, ...files: string[]) =>
  placesIn(cli(["symbolize", ...files, "--json"], readFileSync(fault(log))).stdout).map((each) => each.split(" ")[0]);

beforeAll(() => {
  for (const name of readdirSync(fault("logs/shaders")))
    path(`${basename(name, ".spvasm")}.spv`, spirvAs(readFileSync(fault(`logs/shaders/${name}`))));
});

describe("logs", () => {
  const CASES = [
    ["bare-ids", "comb.frag", "comb.frag:7"],
    ["binding-forms", "tiles", "tiles.comp:4 tiles.comp:4 tiles.comp:4"],
    ["colour", "tiles fade", "tiles.comp:11"],
    ["declarations", "walk.frag", "walk.frag:3 walk.frag:10"],
    ["fossilize", "tiles_narrow tiles_wide", "tiles_narrow.comp:10"],
    ["json", "tiles fade", "tiles.comp:10 fade.comp:4"],
    ["label", "walk.frag", "walk.frag:16 walk.frag:15"],
    ["location", "walk.frag", "walk.frag:8 walk.frag:7"],
    ["object-lists", "tiles fade", "fade.comp:4 tiles.comp:4"],
    ["prefix", "tiles fade", "tiles.comp:10"],
    ["race", "tiles_narrow tiles_wide", "tiles_wide.comp:11 tiles_wide.comp:12"],
    ["source-named", "tiles", ""],
    ["stage", "card.vert card.frag", "card.vert:5"],
    ["stage", "card.frag", ""],
  ];

  test.each(CASES)("%s, with %s", (log, shaders, answers) => {
    const places = placesFor(`logs/log-${log}.log`, ...shaders.split(" ").map((name) => path(`${name}.spv`)));
    // A message may name an instruction twice, or one that has no line.
    expect(new Set(places.filter((place) => !place.startsWith("??")))).toEqual(new Set(answers.match(/\S+/g)));
  });

  test("a pipeline's name", () => {
    const files = ["blur", "sharpen"].map((name) =>
      path(`${name}.spv`, glslang(fault(`logs/pipeline-name/${name}.comp`), "-g", "--target-env", "vulkan1.2")),
    );
    expect(placesFor("logs/pipeline-name/run.log", ...files)).toEqual(["blur.comp:3"]);
  });

  test("a cooperative vector's access", () =>
    expect(json("find", path("mlp.spv"), "--binding", "0:3")).toContainEqual(
      expect.objectContaining({
        op: "OpCooperativeVectorMatrixMulNV",
        line: 10,
        access: expect.objectContaining({ path: "weights.w", binding: 3 }),
      }),
    ));

  test("a descriptor heap's access", () =>
    expect(json("find", path("heap.spv"), "heap.comp:11").at(-1).access.path).toBe("resource_heap[k].bins[3]"));

  test.each(["bytes.txt", "array.hpp"])("hex text: %s", (name) =>
    expect(json("find", fault(`logs/hex-forms.${name}`), "comb.frag:7")).toEqual(
      json("find", path("comb.frag.spv"), "comb.frag:7"),
    ),
  );
});

describe("models", () => {
  const [partial, repeat] = ["partial", "repeat"].map((name) => fault(`models/${name}.pte`));

  test("repeated blocks keep their own layers, in a sidecar and in a store", () => {
    cli(["strip", repeat, "-o", path("repeat.pte"), "--sidecar", path("side"), "--store", path("store")]);
    const [, { path: second }] = json("extract", path("repeat.pte"), "--vgf", "-o", path("parts"));
    expect(json("lookup", second, 47, "--sidecar", path("side"))[0].layer).toBe("layers.1.fc");
    expect(
      [0, 1, 2].map((at) => json("lookup", path("repeat.pte"), 47, "--module", at, "--store", path("store"))[0].layer),
    ).toEqual(["layers.0.fc", "layers.1.fc", "layers.2.fc"]);
  });

  test("two exports of one model both answer", () => {
    const names = ["partial.pte", "partial-again.pte"];
    for (const name of names) cli(["strip", fault(`models/${name}`), "-o", path(name), "--store", path("store")]);
    for (const name of names)
      expect(json("lookup", path(name), 52, "--module", 1, "--store", path("store"))[0].layer).toBe("b.conv");
  });

  test("the root module's operators", () =>
    expect(json("size", fault("models/root.pte")).rows.slice(0, 2)).toMatchObject([
      { name: "mymodels.py:70", macs: 2048 },
      { name: "mymodels.py:68", macs: 128 },
    ]));

  test("the emulation layer's log", () =>
    expect(cli(["symbolize", partial], readFileSync(fault("models/emulation.log"))).stdout).toContain(
      "%52: layer b.conv",
    ));

  test("operators on the CPU", () =>
    expect(json("info", partial).steps.map(({ op, delegate }) => op ?? delegate)).toEqual([
      0,
      "aten::sort",
      1,
      "aten::topk",
      2,
    ]));
});

describe("producers", () => {
  const variables = (file: string) => Object.fromEntries(json("vars", file).map((each) => [each.name, each]));

  test("DXC's types", () =>
    expect(variables(fault("producers/dxc-light.O3.spv"))).toMatchObject({
      lights: { type: "StructuredBuffer<Light>" },
      push: { type: "Push" },
    }));

  test.each(["Od", "O3"])("DXC's names and built-ins, at %s", (level) => {
    const file = fault(`producers/dxc-features.${level}.spv`);
    const notes = cli(["disasm", file, "--source"]).stdout.match(/;.*/g).join("\n");
    expect(notes + cli(["vars", file]).stdout).not.toMatch(/type\.|\.var\.|src\.main|\$Globals|(reads|writes) %/);
    expect(variables(file).tex.type).toMatch(/^Texture2D</);
  });

  test.each([100, 200])("the LLVM translator 19's parameters, in version %i", (version) => {
    const file = fault(`producers/k.translator19-${version}.spv`);
    expect(["b", "out", "tmp", "n", "gid"].map((name) => variables(file)[name].kind)).toEqual([
      ...Array(4).fill("parameter"),
      "local",
    ]);
    expect(cli(["check", file]).stdout).toContain("the producer wrote the literal 1");
  });

  test("a changed kernel is not quoted", () => {
    path("changed/k.cl", `\n${readFileSync(fault("producers/k.cl"))}`);
    const file = fault("producers/k.translator19-ocl.spv");
    expect(cli(["find", file, "k.cl:3", "--source-root", path("changed")])).toMatchObject({
      stdout: expect.not.stringContaining(" | "),
      stderr: expect.stringContaining("MD5"),
    });
  });

  test("specialization constants and functions", () => {
    const file = path("spec.spv", glslang(fault("producers/spec.comp"), "-gVS", "--target-env", "vulkan1.3"));
    expect(json("find", file, "ROWS")[0].line).toBe(5);
    expect(json("lookup", file, json("find", file, "half_of")[0].id)).toMatchObject([{ op: "OpFunction", line: 10 }]);
    expect(variables(file).tile.type).toBe("float[ROWS][COLS]");
  });

  test("an opcode that is newer than our grammar", () =>
    expect(json("lookup", path("qcom.spv", spirvAs(readFileSync(fault("producers/qcom.spvasm")))), 50)[0].line).toBe(
      7,
    ));
});
