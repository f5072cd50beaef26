import { FLOAT_ENCODINGS, NAME_ENDINGS, NAME_WORDS, OPCODE_NAMES, SOURCE_LANGUAGES } from "./core.generated.js";
import { parseNumbered } from "./numbered.js";

const opcodeNames: string[] = [];
const unpacked = { opcode: -1, words: [] as string[], entry: /(?:(\d+)=)?(\d?)(\w*)(\W)/y };

/** An entry is a gap, how many words the last name's start lends, new words, and a mark for how many its end lends. */
function unpackNames(opcode: number): void {
  while (unpacked.opcode < opcode) {
    const match = unpacked.entry.exec(OPCODE_NAMES);
    if (!match) {
      unpacked.opcode = Infinity;
      return;
    }
    const [, gap = 0, front, middle, ending] = match;
    const { words } = unpacked;
    const kept = words.slice(words.length - NAME_ENDINGS.indexOf(ending));
    unpacked.words = [...words.slice(0, Number(front)), ...(middle.match(NAME_WORDS) ?? []), ...kept];
    unpacked.opcode += 1 + Number(gap);
    opcodeNames[unpacked.opcode] = ["Op", ...unpacked.words].join("");
  }
}

/** "OpFAdd"; an opcode newer than the grammar is "Op" and its number. */
export function opcodeName(opcode: number): string {
  unpackNames(opcode);
  return opcodeNames[opcode] ?? `Op${opcode}`;
}

export function sourceLanguageName(language: number): string | null {
  return parseNumbered(SOURCE_LANGUAGES).get(language) ?? null;
}

export function floatEncodingName(encoding: number): string | null {
  return parseNumbered(FLOAT_ENCODINGS).get(encoding) ?? null;
}
