// Hashes the text of strings, and notes what would make one more than a plain name.
import { HASHES_AT, STRING_OPCODE, Syntax, WINDOW_AT } from "../src/kernels/protocol";
import { byteAt, multiply, setWord, wordAt } from "./memory";

const HIGH_BITS = 0x80808080 | 0;
const SEMICOLON = 0x3b;

/** The high bit of each byte that is 0. Those above the lowest may be wrong. */
function zeroBytes(word: i32): i32 {
  return (word - 0x01010101) & ~word & HIGH_BITS;
}

/** Of the word at `at`, which has a semicolon, in a text from `from` to `to`. */
function fusion(at: i32, from: i32, to: i32): i32 {
  for (let byte = at; byte < at + 4 && byteAt(byte) !== 0; byte++) {
    const next = byte + 1 < to ? byteAt(byte + 1) : 0;
    if (byteAt(byte) === SEMICOLON && (byte === from || next === 0 || next === SEMICOLON))
      return Syntax.Fused | Syntax.NotItsLayer;
  }
  return Syntax.Fused;
}

/** Of the text from address `from` up to its NUL or `to`. The low bits are its `Syntax`. */
export function hashText(from: i32, to: i32, multiplier: i32): i32 {
  let hash = 0;
  let bits = 0;
  let braces = 0;
  let syntax = 0;
  for (let at = from, zeros = 0; at < to && zeros === 0; at += 4) {
    let word = wordAt(at);
    zeros = zeroBytes(word);
    if (zeros !== 0) word &= ((zeros & -zeros) >>> 7) - 1;
    if (word === 0) break;
    bits |= word;
    braces |= zeroBytes(word ^ 0x7b7b7b7b);
    if (zeroBytes(word ^ 0x3b3b3b3b) !== 0) syntax |= fusion(at, from, to);
    hash = multiply(hash ^ (hash >>> 15) ^ word, multiplier);
  }
  if (bits === 0 || braces !== 0) syntax |= Syntax.NotItsLayer;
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
