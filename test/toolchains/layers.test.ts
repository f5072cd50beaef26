// Stripped shaders, run on lavapipe under the real validation layers. The right lines are read from the sources.

import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { buildDispatcher, GPU_CHECKS, LAYERS, PRINTF, runUnderLayers } from "../support/layers.js";
import { placesIn } from "../support/logs.js";
import { SOURCES } from "../support/toolchains.js";
import { mustRun, spirvAs, spirvDis, spirvOpt, tool } from "../support/tools.js";

const path = scratch();
const store = ["--store", path("symbols")];
const place = (file: string, text: string) =>
  `${file}:${readFileSync(`${SOURCES}/${file}`, "utf8").split(text)[0].split("\n").length}`;

const run = (settings: string[], ...words: string[]) =>
  runUnderLayers(settings, [path("dispatch"), ...words], path("shipped"));
const symbolized = (log: string, ...from: string[]) => placesIn(cli(["symbolize", "--json", ...from], log).stdout);

beforeAll(() => {
  buildDispatcher(path("dispatch"));
  mkdirSync(path("build"));
  for (const name of ["gather", "scatter", "greedy"]) {
    const output = path(`build/${name}.spv`);
    mustRun(
      "glslang",
      ["--quiet", "-gVS", "--target-env", "vulkan1.2", `${name}.comp`, "-o", output],
      undefined,
      SOURCES,
    );
  }
  path("build/gather.spv", spirvOpt(readFileSync(path("build/gather.spv")), "-O"));
  // Only the driver will object to this one.
  const text = spirvDis(readFileSync(path("build/scatter.spv")), "--raw-id");
  path(
    "build/broken.spv",
    spirvAs(
      text
        .replace(/OpFMul (%\d+) (%\d+) %\d+/, "OpCompositeExtract $1 $2 9")
        .replace(/OpStore (%\d+) (%\d+)\nOpReturn/, "OpReturn"),
      "1.5",
    ),
  );
  expect(cli(["strip", path("build"), "-o", path("shipped"), ...store]).stderr).toBe("");
});

describe("from a store", () => {
  test.each([[[]], [["--named"]], [["--messenger"]]])("accesses out of bounds, with %j", (flags) => {
    const log = run(GPU_CHECKS, ...flags, "gather.spv", "scatter.spv");
    expect(symbolized(log, ...store)).toEqual([
      `${place("gather.comp", "return cells")} < ${place("gather.comp", "float far")} cells.heat[cell]`,
      `${place("scatter.comp", "= cooled;")} cells.heat[push.last]`,
    ]);
  });

  test("debug printf", () =>
    expect(symbolized(run(PRINTF, "scatter.spv"), ...store)).toEqual([place("scatter.comp", "debugPrintfEXT(")]));

  test("resources", () =>
    expect([...new Set(symbolized(run(LAYERS, "greedy.spv"), ...store))].sort()).toEqual([
      `${place("greedy.comp", "Unbound")} unbound`,
      `${place("greedy.comp", "Wide")} wide`,
      `${place("greedy.comp", "shared")} scratch`,
    ]));

  test("the driver's own error", () =>
    expect([...new Set(symbolized(run([], "--messenger", "broken.spv"), ...store))]).toEqual([
      place("scatter.comp", "* 0.5"),
    ]));

  test("spirv-val's, on a folder", () =>
    expect([...new Set(symbolized(tool("spirv-val", [path("shipped")]).log, ...store))]).toEqual([
      place("scatter.comp", "* 0.5"),
    ]));

  test("the name of Mesa's dump is a key, and the dump is found in its folder", () => {
    mkdirSync(path("dumps"));
    run([`MESA_SPIRV_DUMP_PATH=${path("dumps")}`], "gather.spv");
    const [dump] = readdirSync(path("dumps"));
    expect(cli(["unstrip", dump.split(".")[0], ...store, "-o", "-"]).bytes).toEqual(
      readFileSync(path("build/gather.spv")),
    );
    expect(cli(["info", path("dumps"), "--json"]).json().files[0].modules[0].hashes.blake3).toBe(dump.slice(2, 66));
  });
});

describe("a twin", () => {
  const slangc = (folder: string, source = `${SOURCES}/overrun.slang`) => {
    mkdirSync(path(folder));
    mustRun(
      "slangc",
      [source, "-target", "spirv", "-g2", "-separate-debug-info", "-o", "overrun.spv"],
      undefined,
      path(folder),
    );
    const twin = readdirSync(path(folder)).find((name) => name.endsWith(".dbg.spv")) ?? "";
    return { shipped: path(`${folder}/overrun.spv`), twin: path(`${folder}/${twin}`), identifier: twin.split(".")[0] };
  };

  test("from Slang resolves a run of its shipped module: as --sidecar, in its folder, and from a store", () => {
    const { shipped, twin, identifier } = slangc("slang");
    const log = run(GPU_CHECKS, shipped);
    const slangStore = ["--store", path("slang-symbols")];
    cli(["store", "add", slangStore[1], path("slang")]);
    for (const from of [[shipped, "--sidecar", twin], [path("slang")], slangStore, [shipped, ...slangStore]])
      expect(symbolized(log, ...from)).toEqual([
        expect.stringContaining(`${place("overrun.slang", "= cooled;")} cells[`),
      ]);
    expect(cli(["unstrip", identifier, ...slangStore, "-o", "-"]).bytes).toEqual(readFileSync(twin));

    const [, offset] = /OpFMul .*; (0x\w+)/.exec(spirvDis(readFileSync(shipped), "--offsets")) ?? [];
    const [{ op, line }] = cli(["lookup", shipped, `@${offset}`, "--sidecar", twin, "--json"]).json();
    expect(`${op} overrun.slang:${line}`).toBe(`OpFMul ${place("overrun.slang", "* 0.5")}`);
  });

  test("from another Slang build is refused, even if only a comment differs", () => {
    const moved = path("moved/overrun.slang", `// A comment.\n${readFileSync(`${SOURCES}/overrun.slang`)}`);
    const { status, stderr } = cli(["info", slangc("first").shipped, "--sidecar", slangc("second", moved).twin]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("of another build")]);
  });

  test.each([[["--strip-debug"]], [["--strip-debug", "--strip-nonsemantic"]]])(
    "of spirv-opt %j resolves a run",
    (flags) => {
      const shipped = path("by-opt.spv", spirvOpt(readFileSync(path("build/scatter.spv")), ...flags));
      expect(symbolized(run(GPU_CHECKS, shipped), shipped, "--sidecar", path("build/scatter.spv"))).toEqual([
        `${place("scatter.comp", "= cooled;")} cells.heat[push.last]`,
      ]);
    },
  );
});
