import fc from "fast-check";
import { expect, test } from "vitest";
import { LineLengths } from "../../src/check/line-lengths.js";

test("line lengths are those of the split text, wherever its pieces were cut", () => {
  const unit = fc.constantFrom("a", "é", " ", "\t", "\n", "\r", "#", "line", "7", "include");
  const property = fc.property(fc.string({ unit, maxLength: 40 }), fc.nat(60), (text, cut) => {
    const bytes = Buffer.from(text);
    const lengths = new LineLengths([bytes.subarray(0, cut), bytes.subarray(cut)]);
    const lines = text.split(/\r\n|\n|\r/);
    expect([0, ...lines, 0].map((_, line) => lengths.of(line))).toEqual([
      undefined,
      ...lines.map((line) => Buffer.byteLength(line)),
      undefined,
    ]);
    expect(lengths.count).toBe(lines.length - (lines.at(-1) === "" ? 1 : 0));
    expect(lengths.mayRenumber).toBe(/#[ \t]*(line|\d)/.test(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
