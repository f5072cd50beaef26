// A file on a server, read by Range requests. Loaded only when a URL is given.

import { shownUrl } from "../base/addresses.js";
import { isSpirvError, SpirvError } from "../base/errors.js";
import { isGzip } from "./gzip.js";
import { type HttpOptions, type Reply, replyInput, request } from "./http.js";
import { type Input, statedLength } from "./input.js";

/** Requests start and end at multiples of this, and blocks are kept, since tables point back and forth. */
const BLOCK = 16384;
const MOST_KEPT_BLOCKS = 256;
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

interface Span {
  from: number;
  to: number;
  size: number;
}

/** Null where a page may not see the header, or the server does not know the size. */
function spanOf({ headers }: Reply): Span | null {
  const match = /^bytes[ =](\d{1,15})-(\d{1,15})\/(\d{1,15})$/i.exec(headers.get("content-range") ?? "");
  return match && { from: Number(match[1]), to: Number(match[2]) + 1, size: Number(match[3]) };
}

/** A range of a compressed reply counts compressed bytes. */
function isEncoded({ headers }: Reply): boolean {
  return (headers.get("content-encoding") ?? "identity") !== "identity";
}

/** What tells one version of a file from the next. An ETag is the finer, and mirrors may disagree on the date. */
function versionOf({ headers }: Reply): string | null {
  return headers.get("etag")?.replace(/^W\//, "") ?? headers.get("last-modified");
}

class RemoteFile implements Input {
  readonly expectedSize: number;
  /** By their first byte, oldest first. */
  private readonly blocks = new Map<number, Uint8Array>();
  private readonly version: string | null;
  /** What the latest request has yet to give. */
  private open?: { blocks: AsyncIterator<Uint8Array>; from: number; to: number };
  private isGzipped = false;
  private isClosed = false;

  constructor(
    private readonly url: URL,
    private readonly options: HttpOptions,
    readonly size: number,
    private reply: Reply,
  ) {
    this.expectedSize = size;
    this.version = versionOf(reply);
    this.accept(reply, 0, Math.min(BLOCK, size));
  }

  readonly read = async (offset: number, length: number, ahead = length): Promise<Uint8Array | null> => {
    if (offset >= this.size) return null;
    const start = offset - (offset % BLOCK);
    while (!this.blocks.has(start)) {
      const { open } = this;
      if (open && start >= open.from && start < open.to) this.keep(open, (await open.blocks.next()).value);
      else await this.ask(start, this.endOfRequest(offset + ahead, ahead > BLOCK));
    }
    return this.blocks.get(start)?.subarray(offset - start) ?? null;
  };

  readonly close = (): void => {
    this.isClosed = true;
    this.reply.cancel();
  };

  /** What follows a long read is usually wanted next, unless it is a table that has been read already. */
  private endOfRequest(end: number, isLong: boolean): number {
    if (this.isGzipped) return this.size;
    const last = end - 1 - ((end - 1) % BLOCK);
    return this.blocks.has(last) ? last : end + (isLong ? BLOCK : 0);
  }

  private keep(open: { from: number }, block: Uint8Array): void {
    if (open.from === 0) this.isGzipped = isGzip(block);
    this.blocks.set(open.from, block);
    open.from += BLOCK;
    for (const oldest of this.blocks.keys()) {
      if (this.blocks.size <= MOST_KEPT_BLOCKS) break;
      this.blocks.delete(oldest);
    }
  }

  private async ask(from: number, end: number): Promise<void> {
    const to = Math.min(Math.max(Math.ceil(end / BLOCK) * BLOCK, from + BLOCK), this.size);
    this.accept(await this.fetch(from, to), from, to);
  }

  private async fetch(from: number, to: number): Promise<Reply> {
    this.reply.cancel();
    this.reply = await request(this.url, this.options, { range: [from, to], expected: [RANGE_NOT_SATISFIABLE] });
    if (this.isClosed) this.reply.cancel();
    return this.reply;
  }

  private accept(reply: Reply, from: number, to: number): void {
    const span = this.checkedSpan(reply, from, to);
    const end = Math.max(span.to, to);
    this.open = { blocks: this.blocksOf(this.bytesOf(reply, span, end), span.from, end), from: span.from, to: end };
  }

  private checkedSpan(reply: Reply, from: number, to: number): Span {
    // A server may ignore any range, and send the whole file.
    const whole = { from: 0, to: this.size, size: statedLength(reply.headers) ?? this.size };
    const span = reply.status === PARTIAL_CONTENT ? spanOf(reply) : whole;
    const refuse = (code: "source-changed" | "http-error", fault: string): SpirvError => {
      reply.cancel();
      return new SpirvError(code, `cannot read ${shownUrl(this.url)}: ${fault}`, from);
    };
    const asked = `asked for bytes ${from}-${to - 1}, the server sent`;
    if (reply.status === PARTIAL_CONTENT && isEncoded(reply)) throw refuse("http-error", `${asked} compressed data`);
    if (!span) throw refuse("http-error", `${asked} a range and did not say which`);
    if (reply.status === RANGE_NOT_SATISFIABLE || span.size !== this.size || versionOf(reply) !== this.version)
      throw refuse("source-changed", "the file changed while it was being read");
    // A server may send less than it is asked for. `blocksOf` asks for the rest.
    if (span !== whole && (span.from !== from || span.to > to || span.to <= from))
      throw refuse("http-error", `${asked} the wrong range ${span.from}-${span.to - 1}`);
    return span;
  }

  /** The bytes from a reply's start up to `end`, in as many further replies as that takes. */
  private async *bytesOf(first: Reply, firstSpan: Span, end: number): AsyncGenerator<Uint8Array> {
    for (let [reply, { from, to }] = [first, firstSpan], given = from; ; ) {
      let at = from;
      const misfit = (fault: string, offset: number): SpirvError =>
        new SpirvError(
          "http-error",
          `cannot read ${shownUrl(this.url)}: the reply for bytes ${from}-${to - 1} ${fault}`,
          offset,
        );
      for await (const chunk of reply.body) {
        if (at + chunk.length > to) throw misfit("is longer than that range", to);
        yield chunk.subarray(Math.max(given - at, 0), Math.max(end - at, 0));
        at += chunk.length;
      }
      if (at < to) throw misfit("is short", at);
      if (to >= end) return;
      given = to;
      reply = await this.fetch(given, end);
      ({ from, to } = this.checkedSpan(reply, given, end));
    }
  }

  /** The last block comes only once the reply has ended, with the length that it promised. */
  private async *blocksOf(chunks: AsyncIterable<Uint8Array>, from: number, to: number): AsyncGenerator<Uint8Array> {
    let [at, block] = [from, new Uint8Array(Math.min(BLOCK, to - from))];
    for await (let chunk of chunks) {
      while (chunk.length > 0) {
        const piece = chunk.subarray(0, BLOCK - (at % BLOCK));
        block.set(piece, at % BLOCK);
        chunk = chunk.subarray(piece.length);
        at += piece.length;
        if (at % BLOCK !== 0 || at === to) continue;
        yield block;
        block = new Uint8Array(Math.min(BLOCK, to - at));
      }
    }
    yield block;
  }
}

/** By range where the server allows that, and else as one stream. */
export async function openUrl(url: URL, options: HttpOptions): Promise<Input> {
  const first = await request(url, options, { range: [0, BLOCK], expected: [RANGE_NOT_SATISFIABLE] }).catch((error) => {
    // Chromium fails a request for a range if the reply is compressed, and does not say why.
    if (globalThis.location && isSpirvError(error, "source-failed") && error.cause) return null;
    throw error;
  });
  if (first && first.status !== PARTIAL_CONTENT && first.status !== RANGE_NOT_SATISFIABLE) return replyInput(first);
  const span = first?.status === PARTIAL_CONTENT && !isEncoded(first) && spanOf(first);
  if (span) return new RemoteFile(url, options, span.size, first);
  first?.cancel();
  const whole = await request(url, options);
  if (whole.status !== PARTIAL_CONTENT) return replyInput(whole);
  whole.cancel();
  throw new SpirvError("http-error", `cannot read ${shownUrl(url)}: asked for the whole file, the server sent a range`);
}
