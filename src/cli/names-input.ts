import { SpirvError } from "../base/errors.js";
import { encodingOf, firstBadByte } from "../io/text-encoding.js";
import { decodeText, parseJson } from "../io/text-input.js";
import type { Names } from "../write/names.js";
import { warn } from "./output.js";
import { readTextFile } from "./read-text.js";

/** Its text goes into a module for good, so a damaged character is refused. */
export async function readNames(path: string): Promise<Names> {
  const bytes = await readTextFile(path);
  const text = decodeText(bytes);
  const bad = firstBadByte(bytes);
  if (bad) {
    const byte = bytes[bad.offset].toString(16).toUpperCase().padStart(2, "0");
    const message = `${path} is not valid ${bad.encoding.toUpperCase()}: the byte 0x${byte} is no part of a character`;
    throw new SpirvError("bad-names", message, bad.offset);
  }
  const names = parseJson(text, "bad-names", path) as Names;
  if (encodingOf(bytes) === "windows-1252") warn(`${path} is not UTF-8, so it was read as Windows-1252`);
  return names;
}
