import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { cli, scratch } from "../support/command.js";
import { planted, recorded } from "../support/planted.js";

const path = scratch();
const unpacked = (file: string) => gunzipSync(readFileSync(file));
const compared = (before: Buffer, after: Buffer) =>
  cli(["compare", path("a.pte", before), path("b.pte", after), "--json"]);

test("a - b differs from b - a", () => {
  const before = unpacked(recorded("attention.float.subtract..pte.gz"));
  const [{ code, offset, graphs }] = decodeSync(before).modules;
  const at = offset + code.offsetOf(code.rowOf(graphs[0].operations.findLast(({ op }) => op === "SUB")?.id ?? 0)) + 20;
  const after = Buffer.from(before);
  before.copy(after, at, at + 4, at + 8);
  before.copy(after, at + 4, at, at + 4);
  const { status, json } = compared(before, after);
  expect([status, json().verdict, json().rows.length, json().rows[0].details]).toEqual([
    1,
    "wrong",
    1,
    [1, 2].map((side) => expect.stringContaining(`SUB input${side}: `)),
  ]);
  expect(compared(before, before)).toMatchObject({ status: 0 });
});

test("the weights of a CPU operator are compared", () => {
  const before = unpacked(planted("sorting.float.pte.gz"));
  // By the format, the extended header says where the segments start, and the constants' is the first.
  const after = Buffer.from(before);
  after[Number(before.readBigUInt64LE(24)) + 1000] ^= 1;
  expect(compared(before, after).json().rows).toEqual([
    { layer: "(CPU)", change: "changed", details: [expect.stringMatching(/embedding: its values differ/)] },
  ]);
});

test("a recorded reference gives every delegate its inputs, and fits no other export", () => {
  const probe = (model: string, reference: string) =>
    cli(["probe", recorded(`${model}.pte.gz`), "-o", path("run"), "--input", recorded(`${reference}.npz`), "--json"]);
  expect(probe("sorting.int8", "sorting.int8").json().delegates).toEqual([0, 1]);
  expect(probe("conv.int8", "conv.int8.scaled.blocks.1.conv2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("recorded for another export"),
  });
});

test("stripped models are compared with their sidecars, in either order, or from a store", () => {
  const [before, after] = ["conv.float", "conv.float.weights.blocks.0.conv1"].map((name) => {
    const [shipped, sidecar] = [path(`${name}.pte.gz`), path(`${name}.side`)];
    cli(["strip", planted(`${name}.pte.gz`), "-o", shipped, "--sidecar", sidecar, "--store", path("store")]);
    return { shipped, sidecar: ["--sidecar", sidecar] };
  });
  const layers = (...words: string[]) =>
    cli(["compare", ...words, "--json"])
      .json()
      .rows?.map(({ layer }) => layer);
  const both = [before.shipped, after.shipped];
  expect([
    layers(...both, ...before.sidecar, ...after.sidecar),
    layers(...both, ...after.sidecar, ...before.sidecar),
    layers(planted("conv.float.pte.gz"), after.shipped, ...after.sidecar),
    layers(...both, "--store", path("store")),
  ]).toEqual(new Array(4).fill(["blocks.0.conv1"]));
  expect(cli(["compare", ...both]).stderr).toContain("pass its --sidecar or --store");
  cli(["strip", "examples/shade.spv", "-o", path("other.spv"), "--sidecar", path("other.side")]);
  expect(cli(["compare", ...both, "--sidecar", path("other.side"), "--json"]).json().error.code).toBe(
    "sidecar-mismatch",
  );
});
