const encoder = /* @__PURE__ */ new TextEncoder();

const SPACE = 32;
const QUOTE = 34;
const BACKSLASH = 92;
const TILDE = 126;
const CHUNK_BYTES = 1 << 15;

/** Of a byte that is not visible ASCII: it starts no control character but a line end or a tab, and no mark that reorders text. */
function isPrintableAt(bytes: Uint8Array, at: number): boolean {
  const byte = bytes[at];
  if (byte < 128) return byte === 9 || byte === 10 || (byte === 13 && bytes[at + 1] === 10);
  const next = bytes[at + 1];
  if (byte === 0xc2) return !(next >= 0x80 && next <= 0x9f);
  const mark = byte === 0xe2 ? (next << 8) | bytes[at + 2] : 0;
  return !((mark >= 0x80aa && mark <= 0x80ae) || (mark >= 0x81a6 && mark <= 0x81a9));
}

/** Text as UTF-8 bytes, gathered with no string for each piece. */
export class TextBuffer {
  length = 0;
  private bytes = new Uint8Array(1 << 17);

  /** Gives what has been written, and starts afresh. What is written next overwrites it. */
  take(): Uint8Array<ArrayBuffer> {
    const taken = this.bytes.subarray(0, this.length);
    this.length = 0;
    return taken;
  }

  /** Whether it is time to take a chunk. */
  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  /** The writers below do not check for room, so this must come first. */
  reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + extra));
    grown.set(this.bytes);
    this.bytes = grown;
  }

  byte(value: number): void {
    this.bytes[this.length++] = value;
  }

  ascii(text: string): void {
    const { bytes, length } = this;
    for (let at = 0; at < text.length; at++) bytes[length + at] = text.charCodeAt(at);
    this.length += text.length;
  }

  spaces(count: number): void {
    for (let left = count; left > 0; left--) this.byte(SPACE);
  }

  /** An unsigned 32-bit number. */
  decimal(value: number): void {
    const end = this.length + digitCount(value);
    for (let at = end - 1, rest = value; at >= this.length; at--, rest = (rest / 10) >>> 0)
      this.bytes[at] = 48 + (rest % 10);
    this.length = end;
  }

  /** A space, and a string in quotes. False, with nothing written, if it cannot be printed. This and the rest make their own room. */
  quoted(text: Uint8Array): boolean {
    this.reserve(2 * text.length + 3);
    const { bytes } = this;
    let end = this.length;
    bytes[end++] = SPACE;
    bytes[end++] = QUOTE;
    for (let at = 0; at < text.length; at++) {
      const byte = text[at];
      if (byte === QUOTE || byte === BACKSLASH) bytes[end++] = BACKSLASH;
      else if ((byte - SPACE) >>> 0 > TILDE - SPACE && !isPrintableAt(text, at)) return false;
      bytes[end++] = byte;
    }
    bytes[end++] = QUOTE;
    this.length = end;
    return true;
  }

  endLine(): void {
    this.reserve(1);
    this.byte(10);
  }

  append(source: Uint8Array, from: number, length: number): void {
    this.reserve(length);
    this.bytes.set(source.subarray(from, from + length), this.length);
    this.length += length;
  }

  text(text: string): void {
    this.reserve(3 * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }
}

export function digitCount(value: number): number {
  let count = 1;
  for (let limit = 10; limit <= value; limit *= 10) count++;
  return count;
}
