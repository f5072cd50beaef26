import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { SpirvError } from "../base/errors.js";

export interface Text {
  text: string;
  /** The byte of the file where a character of `text` lies. */
  byteAt(index: number): number;
}

export const LONGEST_TEXT = 2 ** 28;

/** Call it before reading, wherever the size is known, and otherwise as the bytes arrive. */
export function expectTextSize(bytes: number): void {
  if (bytes > LONGEST_TEXT) throw new SpirvError("limit-exceeded", "a text file can be at most 256 MiB", LONGEST_TEXT);
}

/** UTF-8, or what a byte-order mark says. A byte that is no part of a character becomes U+FFFD. */
export function decodeText(input: Uint8Array | string): Text {
  expectTextSize(input.length);
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  const text = legacyHookDecode(bytes);
  const mark = getBOMEncoding(bytes);
  const byteAt = (index: number): number =>
    mark?.startsWith("utf-16") ? 2 + 2 * index : (mark ? 3 : 0) + new TextEncoder().encode(text.slice(0, index)).length;
  return { text, byteAt };
}

export const NOT_UNICODE = "the file is not UTF-8, or UTF-16 with a byte-order mark, so save it as one of those";

/** For a message that quotes a file: where the quotation shows that its encoding is to blame, it says so. */
export const withEncodingFault = (message: string): string =>
  message.includes("\uFFFD") ? `${message}; ${NOT_UNICODE}` : message;

export function parseJson({ text, byteAt }: Text, code: "bad-names" | "bad-timings", what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    throw new SpirvError(
      code,
      `${what} is not valid JSON: ${message}`,
      position === undefined ? undefined : byteAt(Number(position)),
      { cause },
    );
  }
}
