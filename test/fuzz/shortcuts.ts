// Each fast path must give what the plain one gives, with either engine, however damaged the module.

import assert from "node:assert/strict";
import { decodeSync, findableLines, findableNames, type SpirvModule } from "../../src/entry/index.js";
import { OperandSpans } from "../../src/entry/instructions.js";
import { friendlyNames } from "../../src/jobs/disassemble/friendly-names.js";
import { InstructionWriter } from "../../src/jobs/disassemble/instruction-writer.js";
import { writeAllRows } from "../../src/jobs/disassemble/kernel-writer.js";
import { TextBuffer } from "../../src/jobs/disassemble/text-buffer.js";
import { Splice } from "../../src/jobs/edit/splice.js";
import { countUses, idPositions } from "../../src/jobs/edit/uses.js";
import type { Random } from "../support/random.js";
import { mutateText, pick } from "./mutate.js";

/** The kernel's text, however small the module; null if it declines. */
export function kernelText({ code }: SpirvModule, names: Map<number, string> | null = null) {
  const out = new TextBuffer();
  const chunks = Array.from(writeAllRows(code, new InstructionWriter(code, out, names), out), (chunk) => chunk.slice());
  return Buffer.concat([...chunks, out.take()]).toString("latin1") || null;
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
  const text = kernelText(module, names);
  if (text !== null || (rawId && code.count > 0)) assert.equal(text, Buffer.from(out.take()).toString("latin1"));
}

function compareUses(random: Random, module: SpirvModule, bytes: Uint8Array) {
  const { code } = module;
  const splice = new Splice(code, bytes.subarray(0, module.byteLength));
  const spans = new OperandSpans(code);
  const fates = Uint8Array.from(code.ids, () => random(3));
  const expected = new Uint32Array(2 * code.count);
  for (const [row, fate] of fates.entries()) {
    const words = splice.wordsOf(row);
    for (const at of fate < 2 ? idPositions(spans.read(row, words)) : []) expected[2 * code.rowOf(words[at]) + fate]++;
  }
  const ofFirstDefinitions = (uses: Uint32Array) => uses.filter((_, at) => code.rowOf(code.ids[at >> 1]) === at >> 1);
  assert.deepEqual(ofFirstDefinitions(countUses(splice, spans, fates)), ofFirstDefinitions(expected));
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
    compareUses(random, open(), bytes);
    compareFinds(random, () => decodeSync(bytes, { engine, copy: random(2) === 0 }).modules[0]);
  }
}
