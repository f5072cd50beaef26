import { SpirvError } from "../base/errors.js";

export interface Text {
  text: string;
  /** The byte of the file where a character of `text` lies. */
  byteAt(index: number): number;
}

function encodingOf(bytes: Uint8Array): string {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] && bytes[1] === 0 && bytes[2] && bytes[3] === 0))
    return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

/** Reads a text file as editors, PowerShell and spreadsheets save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252. */
export function decodeText(input: Uint8Array | string): Text {
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  if (bytes.length > 2 ** 28) throw new SpirvError("limit-exceeded", "a text file can be at most 256 MiB", 2 ** 28);
  const encoding = encodingOf(bytes);
  if (encoding !== "utf-8") {
    const text = new TextDecoder(encoding).decode(bytes);
    return { text, byteAt: (index) => bytes.length - 2 * (text.length - index) };
  }
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return { text, byteAt: (index) => bytes.length - new TextEncoder().encode(text.slice(index)).length };
  } catch {
    return { text: new TextDecoder("windows-1252").decode(bytes), byteAt: (index) => index };
  }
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
