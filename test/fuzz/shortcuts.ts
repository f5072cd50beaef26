// Each fast path must give what the plain one gives, with either engine, however damaged the module.

import assert from "node:assert/strict";
import { Passes } from "../../src/core/scan/passes.js";
import { decodeSync, findableLines, findableNames, type Location, type SpirvModule } from "../../src/entry/index.js";
import { OperandSpans } from "../../src/entry/instructions.js";
import { friendlyNames } from "../../src/jobs/disassemble/friendly-names.js";
import { InstructionWriter } from "../../src/jobs/disassemble/instruction-writer.js";
import { writeAllRows } from "../../src/jobs/disassemble/kernel-writer.js";
import { TextBuffer } from "../../src/jobs/disassemble/text-buffer.js";
import { checkModule } from "../../src/model/check/check.js";
import { isPlainlySound } from "../../src/model/check/plainly-sound.js";
import type { Random } from "../support/random.js";
import { mutateText, pick } from "./mutate.js";

/** The kernel's text, however small the module. */
export function kernelText(module: SpirvModule, names: Map<number, string> | null = null) {
  const { code } = module.resolver;
  const out = new TextBuffer();
  const chunks = Array.from(writeAllRows(code, new InstructionWriter(code, out, names), out), (chunk) => chunk.slice());
  return Buffer.concat([...chunks, out.take()]).toString("latin1");
}

function compareDisassembly(module: SpirvModule, rawId: boolean) {
  const { code } = module;
  const out = new TextBuffer();
  const names = rawId ? null : friendlyNames(code, true);
  const writer = new InstructionWriter(code, out, names);
  for (let row = 0; row < code.count; row++) {
    writer.write(row, code.allWords(row) ?? code.words(row));
    out.endLine();
  }
  assert.equal(kernelText(module, names), Buffer.from(out.take()).toString("latin1"));
}

/** The sweep takes nothing that `OperandSpans` finds in an instruction that stays. */
function compareSweep(random: Random, { code, byteLength }: SpirvModule, bytes: Uint8Array) {
  const passes = new Passes([bytes.subarray(0, byteLength)], code.engine);
  assert.equal(passes.count, code.count);
  const chosen = Uint8Array.from(code.ids, () => Number(random(8) === 0));
  passes.removed.set(chosen);
  passes.sweep([]);
  const spans = new OperandSpans(code);
  for (let row = 0; row < code.count; row++) {
    assert.equal(passes.rowOf(code.ids[row]), code.rowOf(code.ids[row]));
    assert.equal(passes.isDebug(row), code.isDebug(row));
    if (passes.removed[row]) continue;
    const { count, kinds, starts, words } = spans.read(row, code.allWords(row) ?? code.words(row));
    for (let at = 0; at < count; at++) {
      const target = ["id", "type", "unknown"].includes(kinds[at]) ? code.rowOf(words[starts[at]]) : -1;
      // A record that lost an operand goes too, wherever it is used.
      const wasSwept = passes.removed[target] && !chosen[target] && !code.setName(target);
      assert.ok(!wasSwept || /^Op(String|Source[CE]|ModuleP)/.test(code.opName(row)), `row ${row} uses row ${target}`);
    }
  }
}

/** The rules find nothing in the rows that the kernel passes. */
function compareChecks(module: SpirvModule, bytes: Uint8Array) {
  const { code, shader } = module.resolver;
  assert.deepEqual(module.diagnostics, checkModule(code, shader, 0, code.ids.keys()));
  const passes = Passes.ofBare(bytes, { engine: code.engine });
  if (passes && isPlainlySound(passes)) assert.deepEqual(module.diagnostics, []);
}

/** Every row of a run has the place that it would have if it were asked about alone. */
function comparePlaces(module: SpirvModule) {
  const placeOf = module.resolver.placeFinder(true);
  const gist = ({ offset, id, op, ...place }: Location) => place;
  for (const [row, start] of module.resolver.runStarts.entries()) {
    assert.deepEqual(gist(placeOf(row)), gist(module.resolver.locate(row)));
    assert.equal(module.lineOf(row), module.lineOf(start));
    assert.equal(module.scopeOf(row), module.scopeOf(start));
  }
}

function compareFinds(random: Random, open: () => SpirvModule) {
  const indexed = open();
  for (let turn = 0; turn < 20; turn++) indexed.find("*");
  const lines = [...findableLines(indexed)].flatMap(([file, numbers]) => numbers.map((line) => `${file}:${line}`));
  const texts = [...findableNames(indexed), ...lines, "a"];
  const fresh = open();
  for (let turn = 0; turn < 6; turn++) {
    const whole = pick(random, texts);
    const cut = random(whole.length);
    const text = pick(random, [
      whole,
      whole,
      `${whole.slice(0, cut)}*`,
      `*${whole.slice(cut)}`,
      mutateText(random, whole),
    ]);
    assert.deepEqual(fresh.find(text), indexed.find(text), text);
  }
}

/** `bytes` are a bare module that decodes. */
export function compareShortcuts(random: Random, bytes: Uint8Array) {
  for (const engine of ["wasm", "js"] as const) {
    const open = () => decodeSync(bytes, { engine, keepConstants: true, copy: random(2) === 0 }).modules[0];
    compareDisassembly(open(), random(2) === 0);
    compareSweep(random, open(), bytes);
    compareChecks(open(), bytes);
    comparePlaces(open());
    compareFinds(random, () => decodeSync(bytes, { engine, copy: random(2) === 0 }).modules[0]);
  }
}
