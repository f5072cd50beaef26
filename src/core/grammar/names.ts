import { FLOAT_ENCODINGS, OPCODE_NAMES, SOURCE_LANGUAGES } from "./core.generated.js";
import { parseNumbered } from "./numbered.js";
import type { Op } from "./op.generated.js";

/** An instruction's name, such as "OpFAdd". An editor completes those of the core grammar; an extended instruction's is any text. */
export type OpName = `Op${keyof typeof Op}` | (string & {});

let opcodeNames: Map<number, string> | undefined;
let opcodes: Map<string, number> | undefined;
let languageNames: Map<number, string> | undefined;

function knownNames(): Map<number, string> {
  opcodeNames ??= parseNumbered(OPCODE_NAMES);
  return opcodeNames;
}

export const isKnownOpcode = (opcode: number): boolean => knownNames().has(opcode);

/** "OpFAdd"; an opcode newer than the grammar is "Op" and its number. */
export const opcodeName = (opcode: number): string => knownNames().get(opcode) ?? `Op${opcode}`;

/** The opcode that the grammar gives a name such as "OpFAdd"; undefined if it has no such name. */
export function opcodeNamed(name: OpName): number | undefined {
  opcodes ??= new Map(Array.from(knownNames(), ([opcode, each]) => [each, opcode]));
  return opcodes.get(name);
}

export function sourceLanguageName(language: number): string | null {
  languageNames ??= parseNumbered(SOURCE_LANGUAGES);
  return languageNames.get(language) ?? null;
}

export function floatEncodingName(encoding: number): string | null {
  return parseNumbered(FLOAT_ENCODINGS).get(encoding) ?? null;
}
