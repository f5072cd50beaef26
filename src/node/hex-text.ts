// Modules kept as text: the C arrays and hex words that glslang -x, glslang --vn, glslc -mfmt, dxc -Fh and xxd -i write.

import { bytesOf, concat } from "../base/bytes.js";
import { Column, NO_BYTES, NO_WORDS } from "../base/collections.js";
import { clip, SpirvError } from "../base/errors.js";
import { formatOf } from "../containers/formats.js";
import { isGzip } from "../io/gzip.js";
import { decodeText, type Text } from "../io/text-input.js";
import type { FileSource } from "./files.js";

const HEX_SNIFF_BYTES = 65536;
const LONGEST_HEX_TEXT = 2 ** 28;

const NOT_DATA = /\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|\/\/.*|^[ \t]*#if 0\b[\s\S]*?(?:^#endif|$(?![\s\S]))|^[ \t]*#.*/gm;

/** Whether a file that starts like this is worth reading whole. */
export function mayBeHexText(start: Uint8Array): boolean {
  if (formatOf(start) || isGzip(start)) return false;
  const { text } = decodeText(start.subarray(0, HEX_SNIFF_BYTES));
  return !text.includes("\0") && /0?7230203|0?3022307|\d[uU]?\s*,\s*\d|^#if 0/m.test(text);
}

function tokenValue(token: string, bareHex: boolean): number {
  if (bareHex) return /^[\da-f]{8}$/i.test(token) ? Number.parseInt(token, 16) : Number.NaN;
  return /^(0x[\da-f]+|0|[1-9]\d*)[ul]{0,3}$/i.test(token) ? Number(token.replace(/[ul]+$/i, "")) : Number.NaN;
}

function fault({ text, byteAt }: Text, at: number, message: string): SpirvError {
  return new SpirvError("bad-hex-text", `line ${text.slice(0, at).split("\n").length}: ${message}`, byteAt(at));
}

/** The bytes that the text spells. Null if its numbers do not start like a file of ours. */
export function parseHexText(file: Uint8Array, partial = false): Uint8Array | null {
  const source = decodeText(file);
  // Comments are blanked, not cut, so that positions stay true.
  const text = source.text.replace(NOT_DATA, (comment) => " ".repeat(comment.length));
  const declared = /=\s*\{/.exec(text);
  const opening = declared ? declared.index + declared[0].length - 1 : text.indexOf("{");
  const closing = opening < 0 ? -1 : text.indexOf("}", opening);
  const tokens = (): IterableIterator<RegExpExecArray> =>
    text.slice(opening + 1, closing < 0 ? undefined : closing).matchAll(/[^\s,]+/g);

  const head: string[] = [];
  for (const [token] of tokens()) if (head.push(token) === 8) break;
  const bareHex = /^0(7230203|3022307)$/.test(head[0]);
  const headValues = head.map((token) => tokenValue(token, bareHex));
  const inWords = headValues[0] > 0xff;
  const start = inWords ? bytesOf(Uint32Array.from(headValues)) : Uint8Array.from(headValues);
  if (!formatOf(start) && !isGzip(start)) return null;

  const values = new Column<Uint8Array | Uint32Array>(inWords ? NO_WORDS : NO_BYTES);
  const cut = opening >= 0 && closing < 0;
  for (const match of tokens()) {
    const at = opening + 1 + match.index;
    if (cut && at + match[0].length === text.length) break;
    const value = tokenValue(match[0], bareHex);
    if (!(value <= (inWords ? 0xffffffff : 0xff)))
      throw fault(source, at, `"${clip(match[0], 24)}" is not a ${inWords ? "32-bit word" : "byte"}`);
    values.push(value);
  }
  if (cut && !partial)
    throw new SpirvError("truncated", "the array is cut short: it has no closing brace", file.length);
  const rest = closing < 0 ? "" : text.slice(closing);
  const another = /\[[^[\]]*\]\s*=\s*\{/.exec(rest);
  if (another) throw fault(source, closing + another.index, "a second array starts here, so keep one module to a file");
  const stated = /_len\s*=\s*(\d+)/i.exec(rest);
  if (stated && !inWords && Number(stated[1]) !== values.length) {
    throw fault(
      source,
      closing + stated.index,
      `the length is given as ${stated[1]}, but the array has ${values.length} bytes`,
    );
  }
  const view = values.view();
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** Passes a pipe's chunks on, unless they are hex text, which is read whole and turned into bytes. */
export async function* unhexed(chunks: AsyncIterable<Uint8Array>, partial?: boolean): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] | null = [];
  let size = 0;
  let isText = false;
  for await (const chunk of chunks) {
    if (!held) {
      yield chunk;
      continue;
    }
    held.push(chunk);
    size += chunk.length;
    if (!isText) {
      // Only two sizes can settle it: enough for a magic number, and enough to sniff.
      if (size < HEX_SNIFF_BYTES && size - chunk.length >= 8) continue;
      const start = concat(held);
      if (size < HEX_SNIFF_BYTES && !formatOf(start) && !isGzip(start)) continue;
      isText = mayBeHexText(start);
    }
    if (isText && size <= LONGEST_HEX_TEXT) continue;
    yield* held;
    held = null;
  }
  const all = concat(held ?? []);
  yield (mayBeHexText(all) && parseHexText(all, partial)) || all;
}

/** The bytes that a file spells, if it is hex text. */
export function unhexedFile(file: FileSource, partial?: boolean): Uint8Array | null {
  const isText = file.size <= LONGEST_HEX_TEXT && mayBeHexText(file.read(0, HEX_SNIFF_BYTES));
  return isText ? parseHexText(file.read(0, file.size), partial) : null;
}
