import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { SpirvError } from "../base/errors.js";
import { encodeAs, encodingOf } from "./text-encoding.js";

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

/** Reads a text file as editors, PowerShell and spreadsheets save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252. */
export function decodeText(input: Uint8Array | string): Text {
  expectTextSize(input.length);
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  const encoding = encodingOf(bytes);
  const text = legacyHookDecode(bytes, encoding);
  return { text, byteAt: (index) => Math.max(bytes.length - encodeAs(text.slice(index), encoding).length, 0) };
}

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
