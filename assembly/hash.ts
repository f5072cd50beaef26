// Hashes the text of strings, and notes what would make one more than a plain name.
import { HASHES_AT, STRING_OPCODE, Syntax, WINDOW_AT } from "../src/scan/kernel-protocol";
import { byteAt, multiply, setWord, wordAt } from "./memory";

const HIGH_BITS = 0x80808080 | 0;
const SEMICOLON = 0x3b;
const BRACES = 0x7b7b7b7b;

/** The high bit of each byte that is 0. Those above the lowest may be wrong. */
function zeroBytes(word: i32): i32 {
  return (word - 0x01010101) & ~word & HIGH_BITS;
}

/** Of the word at `at`, in a text from `from` to `to`. */
function syntaxOf(word: i32, at: i32, from: i32, to: i32): i32 {
  let syntax = zeroBytes(word ^ BRACES) !== 0 ? Syntax.NotItsLayer : 0;
  for (let byte = at; byte < at + 4 && byteAt(byte) !== 0; byte++) {
    if (byteAt(byte) !== SEMICOLON) continue;
    const next = byte + 1 < to ? byteAt(byte + 1) : 0;
    syntax |= byte === from || next === 0 || next === SEMICOLON ? Syntax.Fused | Syntax.NotItsLayer : Syntax.Fused;
  }
  return syntax;
}

/** Of the text from address `from` up to its NUL or `to`. The low bits are its `Syntax`. */
export function hashText(from: i32, to: i32, multiplier: i32): i32 {
  let hash = 0;
  let bits = 0;
  let syntax = 0;
  for (let at = from; at < to; at += 4) {
    let word = wordAt(at);
    const zeros = zeroBytes(word);
    if (zeros !== 0) word &= ((zeros & -zeros) >>> 7) - 1;
    if (word === 0) break;
    bits |= word;
    // A brace and a semicolon differ in one bit.
    if (zeroBytes((word | 0x40404040) ^ BRACES) !== 0) syntax |= syntaxOf(word, at, from, to);
    hash = multiply(hash ^ (hash >>> 15) ^ word, multiplier);
    if (zeros !== 0) break;
  }
  if (bits === 0) syntax |= Syntax.NotItsLayer;
  if ((bits & HIGH_BITS) !== 0) syntax |= Syntax.NotAscii;
  return ((hash ^ (hash >>> 16)) << Syntax.Bits) | syntax;
}

/** Writes a hash for each instruction of a window of `words` words, or 0 if it is no OpString. Returns how many there are. */
export function hashStrings(words: i32, multiplier: i32): i32 {
  let rows = 0;
  for (let at = WINDOW_AT; at < WINDOW_AT + (words << 2); rows++) {
    const next = at + ((wordAt(at) >>> 16) << 2);
    setWord(HASHES_AT + (rows << 2), (wordAt(at) & 0xffff) === STRING_OPCODE ? hashText(at + 8, next, multiplier) : 0);
    at = next;
  }
  return rows;
}
