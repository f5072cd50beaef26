// Literals as spirv-dis spells them, so that spirv-as reads back the same bits.

import type { FloatFormat } from "../../core/code/constants.js";
import { floatFormatOf, literalValue } from "../../core/code/constants.js";
import type { InstructionTable } from "../../core/code/table.js";

/** C's `%.Ng`. */
function significant(value: number, digits: number): string {
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const trimmed = (text: string): string => (text.includes(".") ? text.replace(/\.?0+$/, "") : text);
  const power = Number(exponent);
  if (power >= -4 && power < digits) return trimmed(value.toFixed(digits - 1 - power));
  return `${trimmed(mantissa)}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/** Infinities and NaNs have an exponent one past the highest, which keeps a NaN's payload. */
function hexFloat({ exponentBits, fractionBits }: FloatFormat, words: Uint32Array): string {
  const bits = BigInt(words[0]) | (BigInt(words[1] ?? 0) << 32n);
  const sign = (bits >> BigInt(exponentBits + fractionBits)) & 1n ? "-" : "";
  const biased = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  let fraction = BigInt.asUintN(fractionBits, bits);
  if (biased === 0 && fraction === 0n) return `${sign}0x0p+0`;
  const shift = biased === 0 ? fractionBits + 1 - fraction.toString(2).length : 0;
  fraction = BigInt.asUintN(fractionBits, fraction << BigInt(shift));
  const exponent = (biased || 1) - shift - (2 ** (exponentBits - 1) - 1);
  const nibbles = Math.ceil(fractionBits / 4);
  const digits = (fraction << BigInt(4 * nibbles - fractionBits))
    .toString(16)
    .padStart(nibbles, "0")
    .replace(/0+$/, "");
  return `${sign}0x1${digits && `.${digits}`}p${exponent < 0 ? "" : "+"}${exponent}`;
}

function floatText(format: FloatFormat, value: number, words: Uint32Array): string {
  const leastNormal = 2 ** (2 - 2 ** (format.exponentBits - 1));
  const isOrdinary = value === 0 || (Number.isFinite(value) && Math.abs(value) >= leastNormal);
  if (format.fractionBits < 23 || !isOrdinary) return hexFloat(format, words);
  return significant(value, format.fractionBits === 23 ? 9 : 17);
}

export function float32Text(word: number): string {
  const words = Uint32Array.of(word);
  return floatText({ exponentBits: 8, fractionBits: 23, specials: "ieee" }, new Float32Array(words.buffer)[0], words);
}

/** Null where no text would give these words back: for an unknown type, or stray bits above a narrow one. */
export function literalText(code: InstructionTable, type: number, words: Uint32Array): string | null {
  const value = literalValue(code, type, words);
  const width = code.word(type, 2);
  if (value === null || (width > 32 && width !== 64)) return null;
  const format = floatFormatOf(code, type);
  if (format) return width < 32 && words[0] >>> width !== 0 ? null : floatText(format, Number(value), words);
  const isInteger = code.opName(type) === "OpTypeInt";
  return isInteger && (width >= 32 || Number(value) >>> 0 === words[0]) ? `${value}` : null;
}
