// The toolchains suite compares real runs.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { layoutsOf } from "../../src/jobs/compare/layouts.js";
import { NO_CLAMP, score } from "../../src/jobs/compare/score.js";
import { npy } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import { planted } from "../support/planted.js";

const path = scratch();
const compare = (...args: string[]) => cli(["compare", ...args, "--json"]);

describe("two models", () => {
  const changes = (before: string, after: string) => compare(planted(`${before}.pte.gz`), planted(`${after}.pte.gz`));

  test("that are the same have no rows", () => {
    const { status, json } = changes("attention.int8", "attention.int8");
    expect([status, json()]).toEqual([0, { verdict: "sound", rows: [] }]);
  });

  test("differ in the layer whose weights were shuffled, and no other", () => {
    const { status, json } = changes("conv.float", "conv.float.weights.blocks.0.conv1");
    const details = [expect.stringMatching(/^CONV2D weight: 57\d of 576 values differ$/)];
    expect([status, json().rows]).toEqual([1, [{ layer: "blocks.0.conv1", change: "changed", details }]]);
  });

  test("differ in the scales of a miscalibrated layer, and of the one that reads it", () => {
    const { rows } = changes("conv.int8", "conv.int8.narrow.blocks.0.conv2").json();
    expect(rows.map(({ layer, details }) => [layer, details.every((each) => each.includes("scale"))])).toEqual([
      ["blocks.0.conv2", true],
      ["blocks.0", true],
    ]);
  });

  test("of other precisions differ in operators, types and attributes, and in what was fused", () => {
    const { rows } = changes("conv.float", "conv.int8").json();
    expect(rows[0].details).toEqual(
      expect.arrayContaining([
        "operators: TRANSPOSE CONV2D -> TRANSPOSE CONV2D RESCALE",
        "CONV2D acc_type: FP32 -> INT32",
        "CONV2D weight: 8x3x3x3 float32 -> 8x3x3x3 int8",
      ]),
    );
    expect(rows.filter(({ change }) => change === "removed").map(({ details }) => details)).toEqual([
      ["operators: CLAMP"],
    ]);
  });
});

describe("a run that did not finish", () => {
  const probe = (folder: string) =>
    cli([
      "probe",
      planted("conv.float.pte.gz"),
      "-o",
      path(folder),
      "--input",
      planted("conv.input.npy"),
      "--layers",
      "blocks.0.conv*",
      "--json",
    ]).json().layers;
  const zeros = npy("<f4", [1, 8, 8, 8], new Array(512).fill(0));

  test.each([
    [[], /has no results/],
    [[zeros], /did not finish, since 1 of its 2 results are missing/],
    [[zeros, zeros.subarray(0, 500)], /did not finish.*truncated/],
    [[zeros, npy("<f4", [2], [0, 0])], /is 2 float32, not 1x8x8x8 float32/],
  ])("is refused: %#", (results, message) => {
    const layers = probe("cut");
    for (const [at, bytes] of results.entries()) path(`cut/${layers[at].result}`, bytes);
    expect(compare(path("cut"), planted("conv.npz")).json().error).toMatchObject({
      code: "bad-run",
      message: expect.stringMatching(message),
    });
  });

  test("and so is a reference that is damaged, or of another model", () => {
    for (const { result } of probe("whole")) path(`whole/${result}`, zeros);
    const archive = readFileSync(planted("conv.npz"));
    const flipped = Buffer.from(archive);
    flipped[archive.indexOf("blocks.0.conv1.npy") + 400] ^= 1;
    for (const bytes of [archive.subarray(0, 9000), flipped])
      expect(compare(path("whole"), path("bad.npz", bytes)).json().error).toMatchObject({
        code: "bad-array",
        message: expect.stringContaining("damaged"),
      });
    expect(compare(path("whole"), planted("attention.npz")).json().error.code).toBe("no-match");
  });

  test("but one that is full of NaNs is wrong, and has no ratio and no largest error", () => {
    for (const { result } of probe("nans")) path(`nans/${result}`, npy("<f4", [1, 8, 8, 8], Array(512).fill(NaN)));
    const { verdict, first, summary } = compare(path("nans"), planted("conv.npz")).json();
    expect([verdict, first]).toMatchObject(["wrong", { sqnr: null, maxError: null, nonFinite: 512 }]);
    expect(summary).toMatch(/: 512 values NaN or infinite\.$/);
    expect(cli(["compare", path("nans"), planted("conv.npz")]).stdout).toMatch(/^> +NaN +0\.0% +512 /m);
  });
});

test("channels last is the first layout for four axes, and split heads are found", () => {
  const [usual] = layoutsOf([1, 2, 2, 3], [1, 3, 2, 2]);
  expect([usual.text, [0, 1, 2, 3].map(usual.inReference)]).toEqual(["NHWC", [0, 4, 8, 1]]);
  expect(layoutsOf([1, 2, 5, 3], [1, 5, 6]).map(({ text }) => text)).toContain(
    "the result's axes in the order 2, 1, 3",
  );
  expect(layoutsOf([2, 3], [7])).toEqual([]);
});

test("a scale is fitted to the values that are not saturated", () => {
  const tensor = { shape: [4], scale: null, hasZero: true, limits: null, origin: null };
  const result = { ...tensor, values: [10, -20, 30, 127], limits: [-128, 127] as [number, number], origin: "run" };
  const reference = { ...tensor, values: [1, -2, 3, 22.7], scale: 1 };
  expect(score({ result, reference, layout: layoutsOf([4], [4])[0], clamp: NO_CLAMP })).toMatchObject({
    fittedScale: expect.closeTo(0.1),
    maxError: expect.closeTo(10),
    sqnr: expect.closeTo(10 * Math.log10((1 + 4 + 9 + 22.7 ** 2) / 100)),
    clippedError: expect.closeTo(1),
  });
});
