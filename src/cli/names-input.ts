import { SpirvError } from "../core/base/errors.js";
import { decodeText, NOT_UNICODE, parseJson } from "../core/io/text-input.js";
import type { Names } from "../jobs/write/names.js";
import { readTextFile } from "./read-text.js";

/** Its text goes into a module for good, so a damaged character is refused. */
export async function readNames(path: string): Promise<Names> {
  const text = decodeText(await readTextFile(path));
  const damaged = text.text.search(/[\0\uFFFD]/);
  if (damaged >= 0) throw new SpirvError("bad-names", `${path}: ${NOT_UNICODE}`, text.byteAt(damaged));
  return parseJson(text, "bad-names", path) as Names;
}
