import fc from "fast-check";
import { expect, test } from "vitest";
import { LineLengths } from "../../src/check/line-lengths.js";

/** What follows the NUL is not text. */
function literal(bytes: Uint8Array) {
  const padded = new Uint8Array((bytes.length + 8) & ~3).fill(10);
  padded.set([...bytes, 0]);
  return new Uint32Array(padded.buffer);
}

test("line lengths are those of the split text, wherever its pieces were cut", () => {
  const unit = fc.constantFrom("a", "é", " ", "\t", "\n", "\r", "#", "line", "7", "include");
  const property = fc.property(fc.string({ unit, maxLength: 40 }), fc.nat(60), (text, cut) => {
    const bytes = Buffer.from(text);
    const lengths = new LineLengths([bytes.subarray(0, cut), bytes.subarray(cut)].map(literal));
    const lines = text.split(/\r\n|\n|\r/);
    expect([0, ...lines, 0].map((_, line) => lengths.of(line))).toEqual([
      undefined,
      ...lines.map((line) => Buffer.byteLength(line)),
      undefined,
    ]);
    expect(lengths.count).toBe(lines.length - (lines.at(-1) === "" ? 1 : 0));
    if (/#[ \t]*(line|\d)/.test(text)) expect(lengths.mayRenumber).toBe(true);
    else if (cut === 0) expect(lengths.mayRenumber).toBe(/#[ \t]*$/.test(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
