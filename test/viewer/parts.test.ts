import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { AssemblyLines } from "../../src/jobs/disassemble/assembly-lines.js";
import { readingsOf } from "../../src/jobs/profile/readings.js";
import { shortestNames } from "../../src/jobs/view/names.js";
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

test("a reading of timings keeps a cost that covers several operators whole", () => {
  const { bytes, ids } = graphModule(NAMED);
  const model = decodeSync(bytes);
  const data = "label,time_us\nnet/front/Abs;net/back/Add,3000\nnet/front/Fft,500\n";
  const [[{ costs }]] = readingsOf(model, { isRun: false, files: [{ name: "run.csv", data }] }, {});
  expect([
    costs.unit,
    ...costs.charges.map(({ amount, rows }) => [amount, rows.map((row) => model.modules[0].code.ids[row])]),
  ]).toEqual(["ms", [3, [ids.abs, ids.add, ids.ceil]], [0.5, [ids.fft]]]);
});

test("a file's name has as much of its path as tells it from the others", () => {
  const paths = ["/w/a/run", "/w/b/run", "/w/b/x/log", "/w/c/x/log", "/w/model.pte", "/w/a/run"];
  expect([...shortestNames(paths).values()]).toEqual(["a/run", "b/run", "b/x/log", "c/x/log", "model.pte"]);
});
