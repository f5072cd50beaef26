import fc from "fast-check";
import { expect, test } from "vitest";
import { LineLengths } from "../../src/core/scan/line-lengths.js";
import { renumber } from "../../src/core/sources/line-directives.js";

/** What follows the NUL is not text. */
function literal(bytes: Uint8Array) {
  const padded = new Uint8Array((bytes.length + 8) & ~3).fill(10);
  padded.set([...bytes, 0]);
  return new Uint32Array(padded.buffer);
}

test.each(["wasm", "js"] as const)("in %s, line lengths are those of the split text, wherever it was cut", (engine) => {
  const unit = fc.constantFrom("a", "é", " ", "\t", "\n", "\r", "#", "line", "7", '"', "include");
  const property = fc.property(fc.string({ unit, maxLength: 40 }), fc.nat(60), (text, cut) => {
    const bytes = Buffer.from(text);
    const lengths = new LineLengths(engine, [bytes.subarray(0, cut), bytes.subarray(cut)].map(literal));
    const lines = text.split(/\r\n|\n|\r/);
    expect([0, ...lines, 0].map((_, line) => lengths.of(line))).toEqual([
      undefined,
      ...lines.map((line) => Buffer.byteLength(line)),
      undefined,
    ]);
    expect(lengths.count).toBe(lines.length - (lines.at(-1) === "" ? 1 : 0));
    if (/#[ \t]*(line|\d+[ \t]*")/.test(text)) expect(lengths.mayRenumber).toBe(true);
    else if (cut === 0) expect(lengths.mayRenumber).toBe(/#[ \t]*\d*[ \t]*$/.test(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["// see #12147 for why", false],
  ['# 12 "light.glsl"', true],
  ['# 12 /* why */ "light.glsl"', true],
  ["#/* why */line 7", true],
  ["#\\\nline 7", true],
])("whether %j may renumber its text is %s", (line, expected) => {
  const lines = `${line}\nvoid main() {}`;
  expect(new LineLengths("wasm", [literal(Buffer.from(lines))]).mayRenumber).toBe(expected);
  expect(renumber(lines.split("\n")) !== null).toBe(expected);
});

test("the longest piece can be all line ends, and have no NUL", () => {
  const piece = new Uint32Array(65534).fill(0x0a0a0a0a);
  expect(new LineLengths("wasm", [piece, piece]).count).toBe(8 * 65534);
});
