// The hashes by which Mesa and Fossilize name a module. All state is in memory, where the driver puts it.
import { BLAKE_IV_AT, BLAKE_ORDER_AT, BLAKE_STACK_AT, BLAKE_WORK_AT, FOSSILIZE_AT } from "../src/scan/digest-protocol";
import { WINDOW_AT } from "../src/scan/kernel-protocol";
import { byteAt, multiply, setWord, wordAt } from "./memory";

const CHUNK_START = 1;
const CHUNK_END = 2;
const PARENT = 4;
const ROOT = 8;

function rotate(value: i32, bits: i32): i32 {
  return (value >>> bits) | (value << (32 - bits));
}

/** BLAKE3's quarter-round, on four words of the working state. `order` points at the offsets of two words of `block`. */
function mix(wordA: i32, wordB: i32, wordC: i32, wordD: i32, block: i32, order: i32): void {
  let b = wordAt(BLAKE_WORK_AT + 4 * wordB);
  let a = (wordAt(BLAKE_WORK_AT + 4 * wordA) + b + wordAt(block + byteAt(order))) | 0;
  let d = rotate(wordAt(BLAKE_WORK_AT + 4 * wordD) ^ a, 16);
  let c = (wordAt(BLAKE_WORK_AT + 4 * wordC) + d) | 0;
  b = rotate(b ^ c, 12);
  a = (a + b + wordAt(block + byteAt(order + 1))) | 0;
  d = rotate(d ^ a, 8);
  c = (c + d) | 0;
  setWord(BLAKE_WORK_AT + 4 * wordA, a);
  setWord(BLAKE_WORK_AT + 4 * wordB, rotate(b ^ c, 7));
  setWord(BLAKE_WORK_AT + 4 * wordC, c);
  setWord(BLAKE_WORK_AT + 4 * wordD, d);
}

/** Compresses a block into the chaining value at `from`, and writes the next one at `to`. */
function compress(to: i32, from: i32, block: i32, counter: i32, length: i32, flags: i32): void {
  for (let at = 0; at < 32; at += 4) setWord(BLAKE_WORK_AT + at, wordAt(from + at));
  for (let at = 0; at < 16; at += 4) setWord(BLAKE_WORK_AT + 32 + at, wordAt(BLAKE_IV_AT + at));
  setWord(BLAKE_WORK_AT + 48, counter);
  setWord(BLAKE_WORK_AT + 52, 0);
  setWord(BLAKE_WORK_AT + 56, length);
  setWord(BLAKE_WORK_AT + 60, flags);
  for (let order = BLAKE_ORDER_AT; order < BLAKE_ORDER_AT + 7 * 16; order += 16) {
    mix(0, 4, 8, 12, block, order);
    mix(1, 5, 9, 13, block, order + 2);
    mix(2, 6, 10, 14, block, order + 4);
    mix(3, 7, 11, 15, block, order + 6);
    mix(0, 5, 10, 15, block, order + 8);
    mix(1, 6, 11, 12, block, order + 10);
    mix(2, 7, 8, 13, block, order + 12);
    mix(3, 4, 9, 14, block, order + 14);
  }
  for (let at = 0; at < 32; at += 4) setWord(to + at, wordAt(BLAKE_WORK_AT + at) ^ wordAt(BLAKE_WORK_AT + 32 + at));
}

/**
 * Adds the window's first `bytes`, which start at chunk number `firstChunk`, to a stack of `depth` chaining values, and
 * gives the new depth. They are whole chunks unless `isLast`, when zeros follow them and the stack's bottom becomes the hash.
 */
export function blake3(bytes: i32, firstChunk: i32, depth: i32, isLast: i32): i32 {
  const end = WINDOW_AT + bytes;
  let top = BLAKE_STACK_AT + (depth << 5);
  for (let start = WINDOW_AT, chunk = firstChunk; start < end; start += 1024, chunk++) {
    const root = isLast !== 0 && start + 1024 >= end ? ROOT : 0;
    for (let block = start; block < start + 1024 && block < end; block += 64) {
      const endFlags = block + 64 >= end || block === start + 960 ? CHUNK_END | (chunk === 0 ? root : 0) : 0;
      const flags = endFlags | (block === start ? CHUNK_START : 0);
      compress(top, block === start ? BLAKE_IV_AT : top, block, chunk, block + 64 >= end ? end - block : 64, flags);
    }
    // Two subtrees of one size are joined, and at the end all are.
    for (let count = chunk + 1; top > BLAKE_STACK_AT && (root !== 0 || (count & 1) === 0); count >>= 1) {
      top -= 32;
      compress(top, BLAKE_IV_AT, top, 0, 64, PARENT | (top === BLAKE_STACK_AT ? root : 0));
    }
    top += 32;
  }
  return (top - BLAKE_STACK_AT) >> 5;
}

/** FNV-1 over the window's first `words`, in two halves. The prime is 2⁴⁰ + 435. */
export function fossilize(words: i32): void {
  let low = wordAt(FOSSILIZE_AT);
  let high = wordAt(FOSSILIZE_AT + 4);
  for (let at = WINDOW_AT; at < WINDOW_AT + (words << 2); at += 4) {
    const carry = ((low >>> 16) * 435 + (((low & 0xffff) * 435) >>> 16)) >>> 16;
    high = (multiply(high, 435) + (low << 8) + carry) | 0;
    low = multiply(low, 435) ^ wordAt(at);
  }
  setWord(FOSSILIZE_AT, low);
  setWord(FOSSILIZE_AT + 4, high);
}
