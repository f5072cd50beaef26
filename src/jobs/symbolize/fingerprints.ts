// A Bloom filter of what a module holds, so that a search of thousands opens only a few. Stores keep these: see docs/store.md.

import type { InstructionTable } from "../../core/code/table.js";
import { opcodeName } from "../../core/grammar/names.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { Mention } from "./clues.js";
import { type Quote, wordOf } from "./quotes.js";
import { bindingsIn, variablesOf } from "./resources.js";

const enum Kind {
  Words = 1,
  Subject,
  Binding,
  PushConstants,
  SharedMemory,
}

const OPERANDS_HASHED = 4;
const BYTES_PER_PRINT = 2;
const PROBES = 6;
/** A filter has only what is in functions and graphs, less debug instructions. */
const MAY_BE_GLOBAL = /Type|Constant|Decorat|Variable|Undef|Name|Line|String|ExecutionMode|EntryPoint|ExtInst|Decl|Asm/;

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const printOf = (kind: Kind, ...words: number[]): number => words.reduce(mix, mix(0, kind));
const memoryPrint = (kind: string): number =>
  printOf(kind === "shared memory" ? Kind.SharedMemory : Kind.PushConstants);
/** A filter has the bit of this number, modulo its length. */
const probeOf = (print: number, probe: number): number => mix(print, probe) >>> 1;

export function filterOf(code: InstructionTable): Uint8Array {
  const prints = bindingsIn(code).map(({ set, binding }) => printOf(Kind.Binding, set, binding));
  for (const kind of ["push constants", "shared memory"] as const)
    if (variablesOf(code, kind).length > 0) prints.push(memoryPrint(kind));
  const [wordsStart, subjectStart] = [printOf(Kind.Words), printOf(Kind.Subject)];
  for (const { start, end } of code.bodies) {
    for (let row = start; row < end; row++) {
      if (code.isDebug(row)) continue;
      const opcode = code.opcode(row);
      let print = mix(wordsStart, opcode);
      for (let at = 1; at <= OPERANDS_HASHED; at++) print = mix(print, code.word(row, at));
      prints.push(print, mix(mix(subjectStart, opcode), code.ids[row] || code.word(row, 1)));
    }
  }
  const filter = new Uint8Array(BYTES_PER_PRINT * prints.length + 8);
  for (const print of prints) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = probeOf(print, probe) % (8 * filter.length);
      filter[bit >> 3] |= 1 << (bit & 7);
    }
  }
  return filter;
}

export function probesOf(prints: number[]): number[] {
  const probes: number[] = [];
  for (const print of prints) for (let probe = 0; probe < PROBES; probe++) probes.push(probeOf(print, probe));
  return probes;
}

export function mayHold(filter: Uint8Array, probes: number[]): boolean {
  for (let at = 0; at < probes.length && filter.length > 0; at++) {
    const bit = probes[at] % (8 * filter.length);
    if ((filter[bit >> 3] & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

export interface Prints {
  /** What any module that a mention fits must have in its filter. */
  prints: number[];
  /** Whether they say all that the mention does, so that only a filter's own error lets a wrong module pass. */
  areExact: boolean;
}

function quotePrints({ opcode, result, operands }: Quote): Prints {
  const subject = wordOf(result ?? operands[0]);
  if (
    opcode === undefined ||
    subject === null ||
    (opcode === Op.ExtInst ? operands[2]?.startsWith("Debug") : MAY_BE_GLOBAL.test(opcodeName(opcode)))
  )
    return { prints: [], areExact: false };
  const words = operands.map(wordOf);
  // Of what runs, only a label has a result and no type.
  if (result !== null) words.splice(opcode === Op.Label ? 0 : 1, 0, subject);
  const head = Array.from({ length: OPERANDS_HASHED }, (_, at) => (at < words.length ? words[at] : 0));
  const prints = [printOf(Kind.Subject, opcode, subject)];
  if (head.includes(null)) return { prints, areExact: false };
  return {
    prints: [printOf(Kind.Words, opcode, ...(head as number[])), ...prints],
    areExact: words.length <= OPERANDS_HASHED,
  };
}

export function printsOf(mention: Mention): Prints {
  if (mention.kind === "quote") return quotePrints(mention.quote);
  if (mention.kind === "binding")
    return { prints: [printOf(Kind.Binding, mention.set, mention.binding)], areExact: false };
  return { prints: "bytes" in mention ? [memoryPrint(mention.kind)] : [], areExact: false };
}
