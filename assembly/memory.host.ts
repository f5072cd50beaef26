// memory.ts, for where Wasm cannot run. The build wraps each kernel in a function that is given `memory`.
declare const memory: ArrayBuffer;

const bytes = new Uint8Array(memory);
const words = new Int32Array(memory);
const view = new DataView(memory);

export function byteAt(address: number): number {
  return bytes[address];
}

export function setByte(address: number, value: number): void {
  bytes[address] = value;
}

export function wordAt(address: number): number {
  return words[address >> 2];
}

export function setWord(address: number, value: number): void {
  words[address >> 2] = value;
}

export function setFourBytes(address: number, value: number): void {
  view.setInt32(address, value, true);
}

export function copyLoosely(to: number, from: number, length: number): void {
  for (let at = 0; at < length; at += 4) view.setInt32(to + at, words[(from + at) >> 2], true);
}

export function copyPlain(to: number, from: number): number {
  for (let at = 0; ; at++) {
    const byte = bytes[from + at];
    if (byte < 32 || byte > 126 || byte === 34 || byte === 92) return at;
    bytes[to + at] = byte;
  }
}

export function multiply(a: number, b: number): number {
  return Math.imul(a, b);
}

export function overTenThousand(value: number): number {
  return ((value >>> 0) / 10000) | 0;
}

/** A word at a time, passing over those with no byte that is `last`. */
export function findPair(from: number, to: number, first: number, last: number, gap: number): number {
  const lasts = Math.imul(last, 0x01010101);
  for (let word = (from + gap) >> 2, end = (to + gap + 3) >> 2; word < end; word++) {
    const differences = words[word] ^ lasts;
    if (((differences - 0x01010101) & ~differences & 0x80808080) === 0) continue;
    const start = 4 * word - gap;
    for (let at = Math.max(start, from); at < start + 4; at++)
      if (bytes[at] === first && bytes[at + gap] === last) return at;
  }
  return to;
}

export function findControlOr(from: number, byte: number): number {
  let at = from;
  while (bytes[at] >= 32 && bytes[at] !== byte) at++;
  return at;
}

export function copyBytes(to: number, from: number, length: number): void {
  bytes.copyWithin(to, from, from + length);
}

export function clearBytes(from: number, length: number): void {
  bytes.fill(0, from, from + length);
}
