import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { AssemblyLines } from "../../src/jobs/disassemble/assembly-lines.js";
import { timedSets } from "../../src/jobs/profile/timed-sets.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";

test("AssemblyLines gives one instruction's text, and reads its ids back", () => {
  const { bytes, ids } = inlinedShader();
  const [module] = decodeSync(bytes).modules;
  const lines = new AssemblyLines(module);
  expect(lines.text(module.code.rowOf(ids.sum))).toBe(
    `${`%${ids.sum} = `.padStart(15)}OpFAdd %float %float_1 %float_1`,
  );
  expect([ids.main, ids.sum].map((id) => lines.spell(id))).toEqual(["%main", `%${ids.sum}`]);
  expect(["%float_1", `%${ids.sum}`, "%nothing"].map((text) => lines.idOf(text))).toEqual([
    ids.one,
    ids.sum,
    undefined,
  ]);
});

test("timedSets keeps a cost that covers several operators whole", () => {
  const { bytes, ids } = graphModule(NAMED);
  const [module] = decodeSync(bytes).modules;
  const { unit, sets } = timedSets(module, "label,time_us\nnet/front/Abs;net/back/Add,3000\nnet/front/Fft,500\n");
  expect([unit, ...sets.map(({ time, rows }) => [time, rows.map((row) => module.code.ids[row])])]).toEqual([
    "ms",
    [3, [ids.abs, ids.add, ids.ceil]],
    [0.5, [ids.fft]],
  ]);
});
