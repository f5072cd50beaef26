import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Passes } from "../../src/core/scan/passes.js";
import { decodeSync } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { isPlainlySound } from "../../src/model/check/plainly-sound.js";
import { mutateModule } from "../fuzz/mutate.js";
import { SEEDS } from "../fuzz/seeds.js";
import { ModuleBuilder } from "../support/builder.js";
import { line, shaderModule } from "../support/modules.js";
import { seeded } from "../support/random.js";

describe.each(["wasm", "js"] as const)("in %s", (engine) => {
  const codesOf = (bytes: Uint8Array) => decodeSync(bytes, { engine }).modules[0].diagnostics.map(({ code }) => code);
  const isPassed = (bytes: Uint8Array) => isPlainlySound(new Passes([bytes], engine));

  test("a place is held to the split text, wherever that was cut", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "é", " ", "\n", "\r"), maxLength: 20 });
    const property = fc.property(text, text, fc.nat(6), fc.nat(8), (start, rest, before, column) => {
      const [first, second] = [`a${start}`, `${rest}a`].map((piece) => JSON.stringify(piece));
      const { bytes } = shaderModule(`DebugLine %cut #${before + 1} #${before + 1} #${column} #${column}`, {
        records: `%cut = DebugSource $"cut.glsl" $${first}\nDebugSourceContinued $${second}`,
      });
      const quoted = `a${start}${rest}a`.split(/\r\n|\n|\r/)[before];
      const isPastEnd = quoted !== undefined && column > Buffer.byteLength(quoted) + 1;
      const expected = quoted === undefined ? ["line-outside-text"] : isPastEnd ? ["column-outside-text"] : [];
      expect(codesOf(bytes)).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    ["// see #12147 for why", true],
    ['# 12 "light.glsl"', false],
    ['# 12 /* why */ "light.glsl"', false],
    ["#/* why */line 7", false],
    ["#\\\nline 7", false],
  ])("the kernel is sure of the lines after %j: %s", (directive, isSure) => {
    expect(isPassed(shaderModule(line(2), { text: `${directive}\nvoid main() {}` }).bytes)).toBe(isSure);
  });

  test.each([
    ["#0", true],
    ["#1 #2", true],
    ["#2 #1", true],
    ["#3", false],
    ["#1 #3", false],
    ["#2 #2", false],
    ["#0 #0", false],
  ])("the indexes %s pick a part of Foo: %s", (indexes, isPart) => {
    const { bytes } = shaderModule(`DebugValue %foo %one %expr ${indexes}`);
    expect(isPassed(bytes)).toBe(isPart);
    expect(codesOf(bytes)).toEqual(isPart ? [] : ["index-range"]);
  });

  test("a file is taken without a decode only if it would decode whole", () => {
    let [taken, left] = [0, 0];
    for (let number = 0; number < 300; number++) {
      const random = seeded(number);
      const whole = mutateModule(random, SEEDS[number % SEEDS.length]);
      const bytes = number % 3 === 0 ? whole.subarray(0, random(whole.length)) : whole;
      if (!Passes.ofBare(bytes, { engine })) left++;
      else {
        taken++;
        expect(decodeSync(bytes).modules[0].byteLength).toBe(bytes.length);
      }
    }
    expect(Math.min(taken, left)).toBeGreaterThan(50);
  });

  test("ids far apart, and a text of nothing but line ends, need no more memory than others", {
    tags: "stress",
  }, () => {
    const builder = new ModuleBuilder().op("OpString", 0xfffffff0, "a.glsl").op("OpTypeVoid", 0x80000000);
    builder.op("OpSource", 2, 450, 0xfffffff0, "\n".repeat(262_000));
    for (let piece = 0; piece < 20; piece++) builder.op("OpSourceContinued", "\n".repeat(262_000));
    const bytes = builder.op("OpLine", 0xfffffff0, 7, 0).build();
    expect(codesOf(bytes)).toEqual([]);
    const stripped = new Uint32Array(strip(bytes, { engine, id: false }).bytes.buffer);
    expect([...stripped.subarray(5)]).toEqual([(2 << 16) | 19, 0x80000000]);
  });
});

test("a huge module leaves no memory behind", { tags: "stress" }, () => {
  const program = `
    const { strip } = require("./dist/write.cjs");
    const { decodeSync } = require("./dist/index.cjs");
    function job(rows) {
      const words = new Uint32Array(5 + rows).fill((1 << 16) | 317);
      words.set([0x07230203, 0x10000, 0, 1, 0]);
      return strip(words).bytes.length + decodeSync(words).modules[0].diagnostics.length;
    }
    async function heldAfter(rows) {
      job(rows);
      for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 10)).then(() => gc());
      return process.memoryUsage().external;
    }
    heldAfter(10).then(async (before) => console.log((await heldAfter(3e6)) - before));`;
  const grown = Number(execFileSync(process.execPath, ["--expose-gc", "-e", program]));
  expect(grown).toBeLessThan(2 ** 20);
});
