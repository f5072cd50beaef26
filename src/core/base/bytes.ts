import { sum } from "./collections.js";

export const SPIRV_MAGIC = 0x07230203;
export const HEADER_WORDS = 5;

// A byte-order mark is part of the producer's string, so it stays.
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/** Invalid UTF-8 becomes U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** A view of any buffer or view as bytes; null for anything else. */
export function asBytes(value: unknown): Uint8Array | null {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // By tag, since instanceof fails for a buffer from another realm.
  return /ArrayBuffer]$/.test(Object.prototype.toString.call(value)) ? new Uint8Array(value as ArrayBuffer) : null;
}

export function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

export function isShared(bytes: Uint8Array): boolean {
  return bytes.buffer[Symbol.toStringTag] === "SharedArrayBuffer";
}

export function concat(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(sum(pieces.map((piece) => piece.length)));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

export function hasAscii(bytes: Uint8Array, at: number, text: string): boolean {
  for (let i = 0; i < text.length; i++) if (bytes[at + i] !== text.charCodeAt(i)) return false;
  return true;
}

/** Little-endian, at any alignment. Bytes past the end count as 0. */
export function u32At(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

/** Exact up to 2⁵³; larger values stay larger than that. */
export function u64At(bytes: Uint8Array, at: number): number {
  return u32At(bytes, at) + u32At(bytes, at + 4) * 2 ** 32;
}

export function swapWord(word: number): number {
  return ((word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24)) >>> 0;
}

/** From a file's first four bytes. */
export function isBareModule(start: Uint8Array): boolean {
  return u32At(start, 0) === SPIRV_MAGIC || u32At(start, 0) === swapWord(SPIRV_MAGIC);
}

export function swapWords(words: Uint32Array, from = 0, to: number = words.length): void {
  for (let at = from; at < to; at++) words[at] = swapWord(words[at]);
}

/** The bytes of the literal string that starts at word `from`, without its NUL. */
export function stringBytes(words: Uint32Array, from: number, to: number): Uint8Array {
  const bytes = new Uint8Array(words.buffer, words.byteOffset + 4 * Math.min(from, to), 4 * Math.max(to - from, 0));
  const nul = bytes.indexOf(0);
  return nul < 0 ? bytes : bytes.subarray(0, nul);
}

export function stringWords(bytes: Uint8Array): number[] {
  const words = new Uint32Array((bytes.length >> 2) + 1);
  bytesOf(words).set(bytes);
  return Array.from(words);
}

export function hasZeroByte(word: number): boolean {
  return ((word - 0x01010101) & ~word & 0x80808080) !== 0;
}

/** An instruction's first word holds both. */
export const lengthIn = (firstWord: number): number => firstWord >>> 16;
export const opcodeIn = (firstWord: number): number => firstWord & 0xffff;

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Returns the end of the copy. A short one is a loop, since making a view costs as much as copying dozens of words. */
export function copyWords(source: Uint32Array, from: number, to: number, target: Uint32Array, at: number): number {
  if (to - from > 64) target.set(source.subarray(from, to), at);
  else for (let word = from; word < to; word++) target[at + word - from] = source[word];
  return at + to - from;
}
