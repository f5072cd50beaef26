import fc from "fast-check";
import { expect, test } from "vitest";
import { graph, shader } from "../../bench/generators.js";
import { SOURCE as DISASSEMBLE } from "../../src/core/scan/disassemble.generated.js";
import { compileWasm } from "../../src/core/scan/kernel.js";
import { SOURCE as PASSES } from "../../src/core/scan/passes.generated.js";
import { SOURCE as SEARCH } from "../../src/core/scan/search.generated.js";
import { searchWindow } from "../../src/core/scan/search-kernel.js";
import { decodeSync } from "../../src/entry/index.js";
import { suggest } from "../../src/entry/reports.js";
import { mutateModule } from "../fuzz/mutate.js";
import { SEEDS } from "../fuzz/seeds.js";
import { compareShortcuts, kernelText } from "../fuzz/shortcuts.js";
import { ModuleBuilder } from "../support/builder.js";
import { graphModule } from "../support/modules.js";
import { scaled, seeded } from "../support/random.js";

const ENGINES = ["wasm", "js"] as const;

test("each kernel compiles, so that none is JS unnoticed", () => {
  for (const { wasm } of [DISASSEMBLE, PASSES, SEARCH])
    expect(WebAssembly.Module.imports(compileWasm(wasm))).toMatchObject([{ kind: "memory" }]);
});

test.each(ENGINES)("%s finds the instructions that hold some bytes, as Buffer does", (engine) => {
  const letters = (most: number) => fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength: 1, maxLength: most });
  const property = fc.property(fc.array(letters(40), { maxLength: 30 }), letters(6), (texts, needle) => {
    const builder = new ModuleBuilder();
    for (const text of texts) builder.op("OpString", 1, text);
    const words = new Uint32Array(builder.build().slice(20).buffer);
    const expected = texts.flatMap((text, at) => (Buffer.from(text).includes(needle) ? [at] : []));
    expect(searchWindow(engine, words, [Buffer.from(needle)])).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(ENGINES)("%s writes numbers of every length", (engine) => {
  const numbers = [
    0,
    ...Array.from({ length: 9 }, (_, at) => [10 ** (at + 1) - 1, 10 ** (at + 1)]).flat(),
    2 ** 31,
    2 ** 32 - 1,
  ];
  const builder = new ModuleBuilder().op("OpTypeInt", 1, 32, 1).op("OpConstant", 1, 2, 0);
  for (const number of numbers) builder.op("OpConstant", 1, number || 3, number);
  const module = decodeSync(builder.build(), { engine }).modules[0];
  const lines = kernelText(module).split("\n").slice(2, -1);
  expect(lines).toEqual(numbers.map((number) => `${`%${number || 3}`.padStart(12)} = OpConstant %1 ${number | 0}`));
});

test("fast paths agree with plain ones on damaged modules", () => {
  let compared = 0;
  for (let number = 0; number < scaled(45); number++) {
    const random = seeded(number);
    const bytes = mutateModule(random, SEEDS[number % SEEDS.length]);
    try {
      decodeSync(bytes);
    } catch {
      continue;
    }
    compareShortcuts(random, bytes);
    compared++;
  }
  expect(compared).toBeGreaterThan(scaled(30));
});

test("and on modules of many windows, with long constants", () => {
  for (const { bytes, questions } of [graph(1500, 100_000), shader(40)]) {
    compareShortcuts(seeded(1), bytes);
    const { id, answer } = questions[questions.length - 1];
    expect(decodeSync(bytes).modules[0].find(answer.split(" ")[0])).toContainEqual(expect.objectContaining({ id }));
  }
});

test("a first find sees a name that JSON has escaped", () => {
  const name = JSON.stringify('{"node_name": "\\u0063onv"}');
  const { bytes, ids } = graphModule(`%g = DebugGraph %graph $"g"\nDebugOperation %g $${name} %abs`);
  expect(decodeSync(bytes).modules[0].find("conv")).toMatchObject([{ id: ids.abs }]);
  expect(suggest(decodeSync(bytes).modules[0], "convv")).toEqual(["conv"]);
});
