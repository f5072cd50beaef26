// Modules kept as text: arrays in C, C++ and Rust, and the hex words or bytes that compilers, API dumps and xxd write.

import { bytesOf, concat } from "../core/base/bytes.js";
import { Column, NO_BYTES, NO_WORDS } from "../core/base/collections.js";
import { clip, SpirvError } from "../core/base/errors.js";
import { formatOf } from "../core/containers/formats.js";
import { isGzip } from "../core/io/gzip.js";
import { decodeText, type Text } from "../core/io/text-input.js";

const HEX_SNIFF_BYTES = 65536;
const HEAD_CHARACTERS = 4096;
const MOST_OPENINGS = 256;
const LONGEST_HEX_TEXT = 2 ** 28;

const NOT_DATA = /\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|\/\/.*|^[ \t]*#if 0\b[\s\S]*?(?:^#endif|$(?![\s\S]))|^[ \t]*#.*/gm;

/** Whether a file that starts like this is worth reading whole. */
export function mayBeHexText(start: Uint8Array): boolean {
  if (formatOf(start) || isGzip(start)) return false;
  const { text } = decodeText(start.subarray(0, HEX_SNIFF_BYTES));
  return (
    !text.includes("\0") &&
    /0?723_?0203|0?3022307|\d\w{0,4}\s*,\s*\d|^#if 0|^\s*(?:(?:0?x|\\x)?[\da-f]{2}[\s,]*){8}/im.test(text)
  );
}

/** How the numbers of a list are written: with `isHex`, with no prefix that says so, and maybe many bytes in a row. */
interface Spelling {
  isHex: boolean;
  inWords: boolean;
}

const TOKEN = /[^\s,]+/g;
/** Where an array's numbers may start. */
const OPENING = /[{[]\s*(?=\d)/g;

/** NaN for what is no number. */
function valuesOf(token: string, { isHex, inWords }: Spelling): number[] {
  if (isHex) {
    const digits = token.replace(/0?x|\\x/gi, "");
    const isWhole = inWords ? /^[\da-f]{8}$/i.test(digits) : /^[\da-f]+$/i.test(digits) && digits.length % 2 === 0;
    return !isWhole ? [Number.NaN] : inWords ? [Number.parseInt(digits, 16)] : [...Buffer.from(digits, "hex")];
  }
  const digits = /^(0x[\da-f]+|0|[1-9]\d*)(?:[ul]{0,3}|[ui](?:8|32))$/i.exec(token.replace(/['_]/g, ""))?.[1];
  return [Number(digits)];
}

/** Undefined unless the numbers from there on start like a file of ours. */
function spellingAt(text: string, from: number): Spelling | undefined {
  const head =
    text
      .slice(from, from + HEAD_CHARACTERS)
      .match(TOKEN)
      ?.slice(0, 8)
      .map((token) => token.slice(0, 64)) ?? [];
  const spellings = [false, true].flatMap((isHex) => [true, false].map((inWords) => ({ isHex, inWords })));
  return spellings.find((spelling) => {
    const values = head.flatMap((token) => valuesOf(token, spelling));
    const start = spelling.inWords ? bytesOf(Uint32Array.from(values)) : Uint8Array.from(values);
    return values[0] > 0xff === spelling.inWords && (formatOf(start) || isGzip(start));
  });
}

function fault({ text, byteAt }: Text, at: number, message: string): SpirvError {
  return new SpirvError("bad-hex-text", `line ${text.slice(0, at).split("\n").length}: ${message}`, byteAt(at));
}

/** The bytes that the text spells. Null if its numbers do not start like a file of ours. */
export function parseHexText(file: Uint8Array, partial = false): Uint8Array | null {
  const source = decodeText(file);
  // Comments are blanked, not cut, so that positions stay true.
  const text = source.text.replace(NOT_DATA, (comment) => " ".repeat(comment.length));
  const openings = (from: number): number[] => {
    const found: number[] = [];
    for (const { index } of text.slice(from).matchAll(OPENING)) if (found.push(from + index) === MOST_OPENINGS) break;
    return found;
  };
  const opening = [-1, ...openings(0)].find((at) => spellingAt(text, at + 1));
  const spelling = opening !== undefined && spellingAt(text, opening + 1);
  if (!spelling) return null;
  const { inWords } = spelling;
  const closing = opening < 0 ? -1 : text.indexOf(text[opening] === "{" ? "}" : "]", opening);

  const values = new Column<Uint8Array | Uint32Array>(inWords ? NO_WORDS : NO_BYTES);
  const cut = opening >= 0 && closing < 0;
  for (const match of text.slice(opening + 1, closing < 0 ? undefined : closing).matchAll(TOKEN)) {
    const at = opening + 1 + match.index;
    if (cut && at + match[0].length === text.length) break;
    for (const value of valuesOf(match[0], spelling)) {
      if (!(value <= (inWords ? 0xffffffff : 0xff)))
        throw fault(source, at, `"${clip(match[0], 24)}" is not a ${inWords ? "32-bit word" : "byte"}`);
      values.push(value);
    }
  }
  if (cut && !partial)
    throw new SpirvError("truncated", "the array is cut short: it has no closing brace", file.length);
  const rest = closing < 0 ? "" : text.slice(closing);
  const another = closing < 0 ? undefined : openings(closing).find((at) => spellingAt(text, at + 1));
  if (another) throw fault(source, another, "a second array starts here, so keep one module to a file");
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
export function unhexedFile(
  file: { size: number; read(offset: number, length: number): Uint8Array },
  partial?: boolean,
): Uint8Array | null {
  const isText = file.size <= LONGEST_HEX_TEXT && mayBeHexText(file.read(0, HEX_SNIFF_BYTES));
  return isText ? parseHexText(file.read(0, file.size), partial) : null;
}
