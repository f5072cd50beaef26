// Whole-model answers on the shared samples.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attributesOf, decode, decodeSync, weightsOf } from "spirv-debuginfo";
import { profile, size } from "spirv-debuginfo/reports";
import { expect, test } from "vitest";
import { serve } from "../support/server.js";
import { chunked } from "../support/streams.js";
import { SHARED, sample, samplesIn, spirvAs } from "../support/tools.js";

// The two differ by the last layer: 1,280 inputs to 1,001 classes, or to 1,000.
test.each([
  ["mobilenet_v2.vgf", 300_775_552],
  ["mobilenet_v2.named.vgf", 300_775_552],
  ["mobilenet_v2.inline.pte", 300_775_552 - 1280],
  ["mobilenet_v2.segments.pte", 300_775_552 - 1280],
])("%s has %i multiply-accumulates, and is read by range", async (name, macs) => {
  const { url, seen } = await serve(sample(`models/${name}`));
  const model = await decode(url);
  expect(size(model).total.macs).toBe(macs);
  expect(seen.requests.length).toBeLessThanOrEqual(4);
  expect(seen.bytes).toBeLessThan(model.modules[0].byteLength + 65_536);
});

test.each(samplesIn("models", /^(mobilenet|vww).*\.(vgf|pte)$/))(
  "the weights of %s are as long as their types say, and lie apart",
  async (name) => {
    const bytes = sample(name);
    const [module] = (await decode(chunked(bytes, 4096), { locateWeights: true })).modules;
    const stored = weightsOf(module).filter(({ constantId }) => constantId !== null);
    const byType = new Map(weightsOf(decodeSync(bytes).modules[0]).map(({ id, byteLength }) => [id, byteLength]));
    let end = module.offset + module.byteLength;
    for (const { id, fileOffset, byteLength, operations } of stored.sort(
      (a, b) => Number(a.fileOffset) - Number(b.fileOffset),
    )) {
      expect([Number(fileOffset) >= end, byteLength, operations.length > 0]).toEqual([true, byType.get(id), true]);
      end = Number(fileOffset) + Number(byteLength);
    }
    expect([stored.length > 50, end <= bytes.length]).toEqual([true, true]);
  },
);

test.each(samplesIn("graphs", /\.spvasm$/))(
  "every attribute of %s has a value, unless it is outside the module",
  (name) => {
    const [module] = decodeSync(spirvAs(sample(name))).modules;
    const values = module.graphs.flatMap(({ operations }) =>
      operations.flatMap(({ id }) => Object.values(attributesOf(module, id))),
    );
    // There, each of three RESCALEs has an OpGraphConstantARM for its multiplier and its shift.
    expect(values.filter((value) => value === null)).toHaveLength(name.includes("graph-constant-arm") ? 6 : 0);
  },
);

test("the emulation layer's one run of two entry points is split between them", () => {
  const [text, timings] = ["spvasm", "json"].map((kind) =>
    readFileSync(join(SHARED, `faults/two-entry-points.${kind}`)),
  );
  expect(profile(decodeSync(spirvAs(text)).modules[0], timings, { by: "op" }).rows).toMatchObject([
    { name: "EXP", time: 2 },
    { name: "ABS", time: 1 },
  ]);
});
