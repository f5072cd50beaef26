import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { isGzip } from "../core/io/gzip.js";
import { decodeText } from "../core/io/text-input.js";
import { UsageError } from "./arguments.js";
import { isOutputClosed } from "./output.js";

const LF = 10;
const CR = 13;
/** Windows programs that translate line ends twice write CR CR LF. */
const LINE_END = /\r{0,2}\n|\r/g;
/** A longer line is given in pieces, so that it is never all in memory. */
const LONGEST_LINE = 2 ** 24;

export interface Line {
  /** As they came, less the line end; but UTF-16 has become UTF-8. */
  bytes: Buffer;
  /** Empty for the last line, and for a piece of a very long one. */
  end: string;
}

/** Standard input, with UTF-16 turned into UTF-8 so that a line end is always the same bytes. */
export async function* stdinChunks(): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | null | undefined;
  let first: Buffer | undefined;
  for await (let chunk of process.stdin as AsyncIterable<Buffer>) {
    if (decoder === undefined) {
      chunk = first = Buffer.concat(first ? [first, chunk] : [chunk]);
      if (chunk.length < 2 && chunk[0] !== LF && chunk[0] !== CR) continue;
      if (isGzip(chunk)) throw new UsageError("standard input is gzipped: pipe it through gunzip first");
      const encoding = getBOMEncoding(chunk);
      decoder = encoding?.startsWith("utf-16") ? new TextDecoder(encoding) : null;
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    if (isOutputClosed()) return;
  }
  yield decoder === undefined ? (first ?? Buffer.alloc(0)) : Buffer.from(decoder?.decode() ?? "");
}

/** Cuts chunks into lines. Its text has one character for each byte, whatever the encoding. */
export class LineCutter {
  private unfinished = "";
  private returns = "";

  /** A CR at a chunk's end may be half of a line end. It waits for what follows, unless the writer `isWaiting` for an answer. */
  constructor(private readonly isWaiting: boolean) {}

  /** What has come of the next line. */
  get pending(): Buffer {
    return Buffer.from(this.unfinished + (this.isWaiting ? "" : this.returns), "latin1");
  }

  add(chunk: Buffer): Line[] {
    if (chunk.length === 0) return [];
    const { isWaiting, returns } = this;
    const arrived = chunk.toString("latin1");
    const text = !isWaiting ? returns + arrived : returns ? arrived.replace(/^\r?\n/, "") : arrived;
    this.returns = /\r*$/.exec(text.slice(-2))?.[0] ?? "";
    const lines = this.split(isWaiting ? text : text.slice(0, text.length - this.returns.length));
    return this.unfinished.length > LONGEST_LINE ? [...lines, this.take("", "")] : lines;
  }

  end(): Line[] {
    const lines = this.split(this.isWaiting ? "" : this.returns);
    this.returns = "";
    return this.unfinished === "" ? lines : [...lines, this.take("", "")];
  }

  private split(text: string): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (const { 0: end, index } of text.matchAll(LINE_END)) {
      lines.push(this.take(text.slice(start, index), end));
      start = index + end.length;
    }
    this.unfinished += text.slice(start);
    return lines;
  }

  private take(rest: string, end: string): Line {
    const bytes = Buffer.from(this.unfinished + rest, "latin1");
    this.unfinished = "";
    return { bytes, end };
  }
}

/** The complete lines of each chunk of standard input as it comes, for a writer that waits for each answer. */
export async function* stdinLines(): AsyncGenerator<Line[]> {
  const cutter = new LineCutter(true);
  for await (const chunk of stdinChunks()) yield cutter.add(chunk);
  yield cutter.end();
}

/** PowerShell's `>>` appends UTF-16 to any log, and its ASCII is plain once the NULs are gone. */
export function lineText({ bytes }: Line): string {
  const narrow = bytes.includes(0) ? Buffer.from(bytes.filter((byte) => byte !== 0)) : bytes;
  return decodeText(narrow).text;
}
