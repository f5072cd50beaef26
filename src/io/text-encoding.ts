import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf8fromStringLoose, utf8toString } from "@exodus/bytes/utf8.js";
import { utf16fromStringLoose } from "@exodus/bytes/utf16.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** What a file's first bytes show: a byte-order mark, or the NUL that only UTF-16 puts after an ASCII character. */
export function declaredEncoding(start: Uint8Array): Encoding | null {
  return getBOMEncoding(start) ?? (start[0] && start[1] === 0 ? "utf-16le" : null);
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    utf8toString(bytes);
    return true;
  } catch {
    return false;
  }
}

export function encodingOf(bytes: Uint8Array): Encoding {
  return declaredEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
}

export function encodeAs(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "windows-1252") return createSinglebyteEncoder(encoding)(text);
  if (encoding === "utf-8") return utf8fromStringLoose(text);
  return encoding === "utf-16le" ? utf16fromStringLoose(text, "uint8-le") : utf16fromStringLoose(text, "uint8-be");
}

/** The first byte that is no part of a character, in a file that is otherwise Unicode. Null for a sound file. */
export function firstBadByte(bytes: Uint8Array): { offset: number; encoding: Encoding } | null {
  const declared = declaredEncoding(bytes);
  const encoding = declared ?? "utf-8";
  const text = legacyHookDecode(bytes, encoding);
  // With no whole character beyond ASCII, nothing says that it is UTF-8.
  if (!declared && !/[^\p{ASCII}\uFFFD]/u.test(text)) return null;
  const again = encodeAs(getBOMEncoding(bytes) ? `\uFEFF${text}` : text, encoding);
  let offset = again.findIndex((byte, at) => byte !== bytes[at]);
  if (offset < 0) return null;
  if (encoding !== "utf-8") offset -= offset % 2;
  else while (again[offset] >> 6 === 2) offset--;
  return { offset, encoding };
}
