import { isAscii } from "node:buffer";
import { declaredEncoding } from "../io/text-encoding.js";
import { decodeText, expectTextSize } from "../io/text-input.js";
import { isOutputClosed } from "./output.js";

const LF = 10;
const CR = 13;
/** Windows programs that translate line ends twice write CR CR LF. */
const LINE_END = /\r{0,2}\n|\r/g;

export interface Line {
  /** As they came, less the line end; but UTF-16 has become UTF-8. */
  bytes: Buffer;
  /** Empty only for the last line. */
  end: string;
}

/** Standard input, with UTF-16 turned into UTF-8 so that a line end is always the same bytes. */
async function* narrowChunks(): AsyncGenerator<Buffer> {
  let start = Buffer.alloc(0);
  let decoder: TextDecoder | null | undefined;
  for await (let chunk of process.stdin as AsyncIterable<Buffer>) {
    if (decoder === undefined) {
      chunk = start = Buffer.concat([start, chunk]);
      if (start.length < 2 && start[0] !== LF && start[0] !== CR) continue;
      const encoding = declaredEncoding(start);
      decoder = encoding?.startsWith("utf-16") ? new TextDecoder(encoding) : null;
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  yield decoder === undefined ? start : Buffer.from(decoder?.decode() ?? "");
}

/**
 * The complete lines of each chunk of standard input as it comes, until nobody reads the answers.
 * A CR at a chunk's end may be half of a line end. It waits for what follows, unless the writer is `waiting` for an answer.
 */
export async function* stdinLines(waiting = false): AsyncGenerator<Line[]> {
  let unfinished: string[] = [];
  let unfinishedBytes = 0;
  let returns = "";
  const split = (text: string): Line[] => {
    const lines: Line[] = [];
    let start = 0;
    for (const { 0: end, index } of text.matchAll(LINE_END)) {
      lines.push({ bytes: Buffer.from(unfinished.join("") + text.slice(start, index), "latin1"), end });
      unfinished = [];
      unfinishedBytes = 0;
      start = index + end.length;
    }
    if (start < text.length) unfinished.push(text.slice(start));
    unfinishedBytes += text.length - start;
    expectTextSize(unfinishedBytes);
    return lines;
  };
  for await (const chunk of narrowChunks()) {
    if (chunk.length === 0) continue;
    // One character for each byte, whatever the encoding.
    const arrived = chunk.toString("latin1");
    const text = !waiting ? returns + arrived : returns ? arrived.replace(/^\r?\n/, "") : arrived;
    returns = /\r*$/.exec(text.slice(-2))?.[0] ?? "";
    yield split(waiting ? text : text.slice(0, text.length - returns.length));
    if (isOutputClosed()) return;
  }
  if (!waiting) yield split(returns);
  if (unfinished.length > 0) yield [{ bytes: Buffer.from(unfinished.join(""), "latin1"), end: "" }];
}

/** PowerShell's `>>` appends UTF-16 to any log, and its ASCII is plain once the NULs are gone. */
export function lineText({ bytes }: Line): string {
  const start = bytes.subarray(0, 1 << 24);
  const narrow = start.includes(0) ? Buffer.from(start.filter((byte) => byte !== 0)) : start;
  return isAscii(narrow) ? narrow.toString() : decodeText(narrow).text;
}
