const encoder = /* @__PURE__ */ new TextEncoder();

const [QUOTE, BACKSLASH] = [34, 92];
const CHUNK_BYTES = 1 << 15;

/** Text as UTF-8 bytes, gathered with no string for each piece. */
export class TextBuffer {
  length = 0;
  private bytes = new Uint8Array(1 << 17);

  /** Gives what has been written, and starts afresh. */
  take(): Uint8Array<ArrayBuffer> {
    const taken = this.bytes.slice(0, this.length);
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
    for (let left = count; left > 0; left--) this.byte(32);
  }

  /** An unsigned 32-bit number. */
  decimal(value: number): void {
    const end = this.length + digitCount(value);
    for (let at = end - 1, rest = value; at >= this.length; at--, rest = (rest / 10) >>> 0)
      this.bytes[at] = 48 + (rest % 10);
    this.length = end;
  }

  /** The rest make their own room. */
  quoted(text: Uint8Array): void {
    this.reserve(2 * text.length + 2);
    const { bytes } = this;
    let end = this.length;
    bytes[end++] = QUOTE;
    for (let at = 0; at < text.length; at++) {
      if (text[at] === QUOTE || text[at] === BACKSLASH) bytes[end++] = BACKSLASH;
      bytes[end++] = text[at];
    }
    bytes[end++] = QUOTE;
    this.length = end;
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
