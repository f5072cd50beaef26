// The exact values of typed literals.
import { floatEncodingName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import type { InstructionTable } from "./table.js";

/** How a float lies in its bits. */
export interface FloatFormat {
  /** How many bits its exponent has. */
  exponentBits: number;
  /** How many bits its fraction has. */
  fractionBits: number;
  /** What the highest exponent means: infinity and NaN as in IEEE 754, NaN only with all bits set, or nothing special. */
  specials: "ieee" | "nan" | "none";
}

const format = (exponentBits: number, fractionBits: number, specials: FloatFormat["specials"]): FloatFormat => ({
  exponentBits,
  fractionBits,
  specials,
});

const FORMATS: Readonly<Record<string, FloatFormat>> = {
  16: format(5, 10, "ieee"),
  32: format(8, 23, "ieee"),
  64: format(11, 52, "ieee"),
  BFloat16KHR: format(8, 7, "ieee"),
  Float8E4M3EXT: format(4, 3, "nan"),
  Float8E5M2EXT: format(5, 2, "ieee"),
  Float6E2M3EXT: format(2, 3, "none"),
  Float6E3M2EXT: format(3, 2, "none"),
  Float4E2M1EXT: format(2, 1, "none"),
};

const encodingOf = (code: InstructionTable, type: number): string | null =>
  code.length(type) > 3 ? floatEncodingName(code.word(type, 3)) : `${code.word(type, 2)}`;

/** The format of a float type that has a sign, an exponent and a fraction; undefined for any other row. */
export function floatFormatOf(code: InstructionTable, type: number): FloatFormat | undefined {
  return code.opcode(type) === Op.TypeFloat ? FORMATS[encodingOf(code, type) ?? ""] : undefined;
}

/** The value of some bits in an encoding such as "BFloat16KHR"; undefined for any other name. */
export function encodedFloat(encoding: string): ((bits: number) => number) | undefined {
  return Object.hasOwn(FORMATS, encoding) ? (bits): number => floatValue(FORMATS[encoding], bits, 0) : undefined;
}

const scratch = new DataView(new ArrayBuffer(8));

function floatValue({ exponentBits, fractionBits, specials }: FloatFormat, low: number, high: number): number {
  if (fractionBits >= 23) {
    scratch.setUint32(0, low, true);
    scratch.setUint32(4, high, true);
    return fractionBits === 23 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
  }
  const [highestFraction, highestExponent] = [(1 << fractionBits) - 1, (1 << exponentBits) - 1];
  const fraction = low & highestFraction;
  const exponent = (low >> fractionBits) & highestExponent;
  const sign = (low >> (fractionBits + exponentBits)) & 1 ? -1 : 1;
  if (exponent === highestExponent && specials === "ieee") return fraction === 0 ? sign * Infinity : Number.NaN;
  if (exponent === highestExponent && specials === "nan" && fraction === highestFraction) return Number.NaN;
  const significand = exponent === 0 ? 2 * fraction : fraction + highestFraction + 1;
  return sign * significand * 2 ** (exponent - (highestExponent >> 1) - fractionBits);
}

/**
 * The number that a literal's words are, for the type in row `type`. An integer of more than 32 bits is a bigint.
 * Every float is exact, since a double holds them all, -0 included. Null if the type is not a number that is known.
 */
export function literalValue(code: InstructionTable, type: number, words: Uint32Array): number | bigint | null {
  const width = code.word(type, 2);
  if (words.length !== Math.ceil(width / 32) || width === 0 || width > 4096) return null;
  if (code.opcode(type) === Op.TypeInt) {
    const signed = code.word(type, 3) === 1;
    const unused = 32 - width;
    if (width <= 32) return signed ? (words[0] << unused) >> unused : (words[0] << unused) >>> unused;
    const bits = words.reduceRight((total, word) => (total << 32n) | BigInt(word), 0n);
    return signed ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
  }
  const floatFormat = floatFormatOf(code, type);
  if (floatFormat) return floatValue(floatFormat, words[0], words[1] ?? 0);
  const encoding = code.opcode(type) === Op.TypeFloat ? encodingOf(code, type) : null;
  if (encoding === "MXInt8EXT") return ((words[0] << 24) >> 24) / 64;
  if (encoding !== "Float8UnsignedE8M0EXT") return null;
  return (words[0] & 0xff) === 0xff ? Number.NaN : 2 ** ((words[0] & 0xff) - 127);
}

/** The row of the type of a row's "constant" operands: its own, or an OpSwitch's selector's. */
export function literalTypeRow(code: InstructionTable, row: number): number {
  return code.typeRow(code.opcode(row) === Op.Switch ? code.operandRow(row, 1) : row);
}
