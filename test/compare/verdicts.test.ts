// Both verdicts, on chains of layers with made-up figures.
import { describe, expect, test } from "vitest";
import { lostChannels } from "../../src/jobs/compare/channels.js";
import { judge as judgeRecorded } from "../../src/jobs/compare/recorded/verdict.js";
import { judge } from "../../src/jobs/compare/verdict.js";

describe("with a recorded reference", () => {
  /** Each layer is sound unless its entry says otherwise. The last is the output. */
  const chain = (...changes: object[]) =>
    changes.map((change, at) => {
      const { excess = 1, own = 40, total = 35, isQuantised = true, ...channels } = change as never;
      const isLast = at === changes.length - 1;
      const loss =
        own === null
          ? null
          : { own, total, likeness: total, losesChannels: false, hasLostChannels: false, ...(channels as object) };
      return { inputs: at > 0 ? [at - 1] : [], isOutput: isLast, isEdge: isLast, isQuantised, excess, loss };
    });
  const float = { isQuantised: false, own: 130, total: 130 };

  test.each([
    ["nothing is amiss", [{}, {}, {}], "sound", null, -1, []],
    ["the device differs from a layer on", [{}, { excess: 900 }, { excess: 40 }], "wrong", "device", 1, []],
    ["the layer before that was not probed", [{}, { excess: null }, { excess: 900 }], "wrong", "device", 2, [1]],
    ["a difference does not last", [{}, { excess: 900 }, { excess: 1 }], "sound", null, -1, []],
    ["the device only rounds apart", [{ excess: 2 }, { excess: 4 }, { excess: 5 }], "sound", null, -1, []],
    [
      "one layer loses much, and the next inherits more",
      [{}, { own: 8, total: 8 }, { total: 2 }],
      "wrong",
      "layer",
      1,
      [],
    ],
    ["two layers lose about as much", [{ own: 9 }, { own: 7 }, { total: 5 }], "wrong", "layer", 1, [0]],
    ["the float model lacks the layer before", [{}, { own: null }, { own: 2, total: 2 }], "wrong", "layer", 2, [1]],
    ["a poor layer leaves the output good", [{}, { own: 8 }, { total: 27 }], "sound", null, -1, []],
    ["the output drifts", [{ own: 18 }, { own: 17 }, { own: 19, total: 0.4 }], "wrong", "drift", -1, [1, 0, 2]],
    [
      "channels are lost",
      [{}, { losesChannels: true }, { total: 52, hasLostChannels: true }],
      "wrong",
      "channels",
      1,
      [],
    ],
    ["a float layer is a little off", [float, { ...float, own: 30 }, { ...float, total: 33 }], "wrong", "layer", 1, []],
    ["the output has no float value", [{}, { own: null }], "unchecked", null, -1, []],
    ["no layer was probed", [{ excess: null }, { excess: null }], "unchecked", null, -1, []],
  ])("%s", (_, changes, verdict, cause, first, suspects) => {
    expect(judgeRecorded(chain(...changes))).toMatchObject({ verdict, cause, first, suspects });
  });
});

describe("with a reference by module", () => {
  /** A number is a layer's ratio, and null a layer that was not matched. */
  const chain = (entries: (number | null | object)[]) =>
    entries.map((entry, at) => {
      const {
        sqnr = null,
        fittedScale = null,
        clippedError = 0,
        newNonFinite = 0,
        ...rest
      } = (typeof entry === "number" ? { sqnr: entry } : (entry ?? {})) as never;
      const score = sqnr === null ? undefined : { sqnr, likeness: sqnr, fittedScale, clippedError, newNonFinite };
      const tap = { after: at > 0 ? [at - 1] : [], isModelOutput: at === entries.length - 1 };
      return {
        tap,
        key: score ? `${at}` : null,
        score,
        notes: [],
        isCoarse: true,
        saturated: 0,
        atTop: 0,
        nonFinite: 0,
        nans: 0,
        ...(rest as object),
      };
    });

  test.each([
    ["a slow fall", [40, 33, 27, 22], "sound", -1, []],
    ["a jump", [40, 38, 4, 5], "wrong", 2, []],
    ["a jump that the next layer undoes", [40, 4, 39], "sound", -1, []],
    ["a jump after a layer that was not matched", [40, null, 4, 5], "wrong", 2, [1]],
    [
      "a jump after fitted scales",
      [{ sqnr: 40, fittedScale: 1 }, { sqnr: 38, fittedScale: 4 }, 4, 5],
      "wrong",
      2,
      [1, 0],
    ],
    ["clipping", [{ sqnr: 26, fittedScale: 1 }, { sqnr: 18, saturated: 0.2, clippedError: 0.9 }, 17], "wrong", 1, []],
    ["new NaNs", [40, { sqnr: 39, newNonFinite: 1, nonFinite: 1 }, 39], "wrong", 1, []],
    ["a drift to 0.4 dB", [30, 22, 15, 9, 4, 0.4], "wrong", -1, [1, 2, 3, 4, 5]],
    ["an output with lost channels", [40, { sqnr: 52, lost: { axis: 3, count: 4, of: 8 } }], "wrong", 1, []],
    ["an output that was not matched", [40, 39, null], "unchecked", -1, []],
    ["a jump before an output that was not matched", [40, 4, null], "wrong", 1, []],
    ["a blank reference for the output", [40, { hasBlankReference: true }], "unchecked", -1, []],
  ])("%s", (_, entries, verdict, first, suspects) => {
    expect(judge(chain(entries) as never, { hasEveryLayer: true, isPartial: false })).toMatchObject({
      verdict,
      first,
      suspects,
    });
  });
});

test("channels that one scale rounds away are found, and those that a ReLU has turned off are not", () => {
  const valuesOf = (small: (at: number) => number) =>
    Array.from({ length: 128 }, (_, at) => (at % 8 < 4 ? 100 + at : small(at)));
  const lostOf = (values: number[]) => lostChannels([16, 8], values.map(Math.round), values);
  expect(lostOf(valuesOf(() => 0.3))).toEqual({ axis: 1, count: 4, of: 8 });
  expect(lostOf(valuesOf((at) => (at < 8 ? 0.3 : 0)))).toBeNull();
});
