import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { profile, profileRun, profileToOverlay } from "../../src/entry/reports.js";
import { cli, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED, operatorsModule } from "../support/modules.js";
import { thrownBy } from "../support/streams.js";

const path = scratch();
const graphOf = (op: string, layer: string) =>
  operatorsModule(`%y = float[1] ${op} %x`, { records: `DebugOperation %g $"${layer}" %y` }).bytes;
/** As the emulation layer writes them: a list of times for each run. */
const timings = (ops: string[], ...runs: number[][]) =>
  JSON.stringify({
    samples: runs.flatMap((times, submission) =>
      times.map((time_ms, at) => ({
        submission,
        graph_dispatch: 0,
        pipeline_index: at,
        operator_name: ops[at],
        time_ms,
      })),
    ),
  });
const pipeline = (number: number, op: string, ...times: number[]) => ({
  name: `EmulationLayerPipeline_${number}.json`,
  data: timings([op], ...times.map((time) => [time])),
});

// The two graphs are alike, and run in the reverse of their table order, so only a file's number can place it.
const file = vgf(
  [{ code: graphOf("ABS", "net/late") }, { code: "void main() {}" }, { code: graphOf("ABS", "net/early") }],
  {
    segments: [
      { name: "first", tableIndex: 2 },
      { name: "shader", tableIndex: 1, workgroups: [1, 1, 1] },
      { name: "last", tableIndex: 0 },
    ],
  },
);
const model = decodeSync(file);
const FILES = [pipeline(1, "ABS", 30, 10), pipeline(0, "ABS", 6, 4)];
const timesOf = ({ rows }: { rows: { name: string | null; time: number }[] }) =>
  rows.map(({ name, time }) => [name, time]);

describe("a whole run", () => {
  test("gives each file to its graph segment", () => {
    const result = profileRun(model, FILES);
    expect(result).toMatchObject({
      total: 25,
      runTotals: [36, 14],
      rows: [
        { name: "net/late", share: 0.8 },
        { name: "net/early", time: 5 },
      ],
    });
    expect(result.segments).toEqual([
      { name: "first", module: 1, method: null, delegate: null, file: FILES[1].name, time: 5 },
      { name: "shader", module: null, method: null, delegate: null, file: null, time: null },
      { name: "last", module: 0, method: null, delegate: null, file: FILES[0].name, time: 20 },
    ]);
    expect(Object.values(Object.values(profileToOverlay(model.modules[0], result))[0].results)).toEqual([
      { value: 20 },
    ]);
  });

  test("merges groups across segments, and can be narrowed", () => {
    expect(profileRun(model, FILES, { by: "op", skip: 1 }).rows).toEqual([
      { name: "ABS", time: 14, share: 1, count: 2 },
    ]);
    expect(profileRun(model, FILES, { by: "prefix" }).depth).toBe(2);
    expect(timesOf(profileRun(model, FILES, { module: 1 }))).toEqual([["net/early", 5]]);
  });

  test("of files with other names goes by what each fits", () => {
    const files = ["late", "early"].map((name, at) => ({
      name: `${name}.csv`,
      data: `label,time_ms\nnet/${name},${at + 1}`,
    }));
    expect(profileRun(model, files).segments.map(({ time }) => time)).toEqual([2, null, 1]);
    expect(() => profileRun(model, [files[0], files[0]])).toThrow(/both time module 0/);
  });

  test("of one method leaves out the others, and a method's name picks its modules", () => {
    const blobs = ["ABS", "EXP", "EXP"].map((op, at) =>
      vgf([{ code: graphOf(op, `${at}`) }], { segments: [{ name: "s", tableIndex: 0 }] }),
    );
    const program = pte(blobs, { otherMethod: "encode" });
    const places = (...args: Parameters<typeof profileRun>) =>
      profileRun(...args).segments.map(({ method, delegate, time }) => [method, delegate, time]);
    expect(places(decodeSync(program), [pipeline(0, "ABS", 3), pipeline(1, "EXP", 2)])).toEqual([
      ["forward", 0, 3],
      ["forward", 1, 2],
    ]);
    expect(() => profileRun(decodeSync(program), [pipeline(0, "EXP", 2)])).toThrow(/1 .*of forward, 2 .*of encode/);
    expect(places(decodeSync(program), [pipeline(0, "EXP", 2)], { module: "encode" })).toEqual([["encode", 0, 2]]);
    const { rows } = cli(["size", path("two.pte", program), "--module", "forward", "--json"]).json();
    expect(rows.map(({ name }) => name)).toEqual(["0", "1"]);
  });

  test("is not guessed from one file whose name says otherwise", () => {
    const { name, data } = pipeline(0, "ABS", 1);
    expect(cli(["profile", path("named.vgf", file), path(name, data), "--module", 0]).stderr).toContain(
      "is for module 1, not module 0",
    );
  });

  test("of a .pte is of the one delegate that it fits, or else of them all", () => {
    const [abs, exp] = ["ABS", "EXP"].map((op) =>
      vgf([{ code: graphOf(op, op) }], { segments: [{ name: op, tableIndex: 0 }] }),
    );
    const program = decodeSync(pte([abs, exp]));
    expect(timesOf(profileRun(program, [pipeline(0, "EXP", 2)]))).toEqual([["EXP", 2]]);
    expect(timesOf(profileRun(program, [pipeline(0, "ABS", 3), pipeline(1, "EXP", 2)]))).toEqual([
      ["ABS", 3],
      ["EXP", 2],
    ]);
    const twins = decodeSync(pte([abs, abs]));
    expect(thrownBy(() => profileRun(twins, [pipeline(0, "ABS", 1)]))).toMatchObject({ code: "which-module" });
    expect(profileRun(twins, [pipeline(0, "ABS", 1)], { module: 1 }).instructions).toMatchObject([{ module: 1 }]);
  });

  test.each([
    [[pipeline(2, "ABS", 1)], /Pipeline_2.json is for graph segment 2/],
    [[FILES[1], pipeline(1, "EXP", 1, 1)], /^EmulationLayerPipeline_1.json: .*EXP/],
    [[FILES[1], pipeline(1, "ABS", 1)], /not of the same runs/],
    [[FILES[1], { ...FILES[1], name: "Graph_Pipeline_0_EL_Performance.json" }], /two files/],
    [[], /no timings file/],
  ])("is refused where it does not fit: %#", (files, message) =>
    expect(() => profileRun(model, files)).toThrow(message),
  );

  test("is a folder to the command, which says what was not timed", () => {
    for (const { name, data } of [...FILES, { name: "scenario.json", data: "{}" }]) path(`run/${name}`, data);
    path(`half/${FILES[1].name}`, FILES[1].data);
    const args = ["profile", path("model.vgf", file)];
    expect(cli([...args, path("run"), "--skip", 1])).toMatchObject({
      stderr: "",
      stdout: expect.stringMatching(/14\.000 +100\.0% +2 +total\n[^$]*shader +\(not timed\)/),
    });
    expect(cli([...args, path("half")]).stderr).toContain("leaves out 1 graph segment");
    expect(cli([...args, path("half"), path("run"), "--json"]).json()).toMatchObject({ before: 5, after: 25 });
    expect(Object.keys(cli([...args, path("run"), "--format", "model-explorer"]).json())).toHaveLength(2);
  });
});

test("a module's entry points are all in one run", () => {
  const [module] = decodeSync(graphModule(NAMED).bytes).modules;
  const result = profile(module, timings(["ABS", "FFT2D", "ADD", "CEIL", "FLOOR"], [1, 2, 3, 4, 5]), { by: "op" });
  expect(timesOf(result).slice(0, 2)).toEqual([
    ["FLOOR", 5],
    ["CEIL", 4],
  ]);
});

test("a budget is not passed by a run that lacks a segment", () => {
  const { name, data } = pipeline(0, "ABS", 6);
  path(`half/${name}`, data);
  const words = ["profile", path("halved.vgf", file), path("half"), "--max", "ms=7"];
  expect([cli(words).status, cli([...words, "--module", 1]).status]).toEqual([2, 0]);
});

test("the runner's file is for the segment that its name says, and no other", () => {
  const { name, data } = pipeline(0, "ABS", 6);
  const words = ["profile", path("named.vgf", file), path(`named/${name}`, data)];
  expect(cli(words).stdout).toContain("net/early");
  expect(cli([...words, "--module", 0])).toMatchObject({ status: 2, stdout: "" });
});

describe("runs", () => {
  const code = graphOf("ABS", "a");
  const [module] = decodeSync(code).modules;

  test.each([
    [{ stat: "mean" }, 8 / 3],
    [{ stat: "mean", skip: 0 }, 77],
    [{ stat: "median", skip: 0 }, 3.5],
    [{ stat: "median", skip: 1 }, 2],
    [{ stat: "min" }, 1],
    [{ stat: "max", skip: 1 }, 5],
  ] as const)("are combined with %j", (options, total) =>
    expect(profile(module, pipeline(0, "ABS", 300, 1, 5, 2).data, options)).toMatchObject({
      total,
      stat: options.stat,
    }),
  );

  test("in which one segment warmed up are left out of all", () =>
    expect(profileRun(model, [pipeline(0, "ABS", 50, 40, 42), pipeline(1, "ABS", 9, 1, 1)])).toMatchObject({
      total: 42,
      skippedTotals: [59],
    }));

  test("add up what is timed twice in one, and count what is missing from one as 0", () => {
    const csv = "run,label,ms\n1,a,1\n1,a,2\n2,,9\n2,a,4\n3,a,5\n";
    expect(timesOf(profile(module, csv, { stat: "median" }))).toEqual([
      ["a", 4],
      [null, 0],
    ]);
  });

  test.each([
    [[300, 1, 1], [], "300 times as long"],
    [[300, 200, 1, 1, 1], [], "left out the first 2 runs"],
    [[300, 200, 1, 1, 1], ["--skip", "1"], "--skip 2"],
    [[1, 50, 50], [], "1/50 of the time"],
    [[300, 1, 1], ["--stat", "median", "--skip", "0"], ""],
    [[2, 1, 1], [], ""],
  ])("of %j with %j warn %j", (times, flags, warning) => {
    const { stderr } = cli([
      "profile",
      path("a.spv", code),
      path("t.json", pipeline(0, "ABS", ...times).data),
      ...flags,
    ]);
    expect(stderr).toEqual(warning ? expect.stringContaining(warning) : "");
  });
});
