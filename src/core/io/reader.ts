import { Column, NO_BYTES } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { MemoryBudget } from "../base/limits.js";
import { HeldBytes } from "./held-bytes.js";

/**
 * What a parser yields to its driver. For "read", the driver answers with bytes from `offset` (a stream gives its next
 * chunk instead), or null at the end; `ahead` bytes in all will be asked for from there.
 * "pause" follows a stretch of work, so that the event loop can have a turn.
 */
export type Step = { kind: "read"; offset: number; length: number; ahead: number } | { kind: "pause"; bytes: number };

/** A parser is a generator that does no I/O itself, so the same code serves buffers, files and streams. */
export type Parse<T> = Generator<Step, T, Uint8Array | null | undefined>;

const SMALLEST_READ = 4096;
const LARGEST_PIECE = 1 << 20;

/** Bytes by offset, over a whole buffer, a source that can seek, or a one-way stream. */
export class Reader {
  /** While true, bytes of a stream are kept as they go by. */
  holding = true;
  readonly held: HeldBytes;
  readonly seekable: boolean;
  private chunk: Uint8Array;
  private chunkStart = 0;
  /** On a stream, the first byte that has not gone by. */
  private position = 0;
  private sincePause = 0;

  /** `size` is Infinity for a stream, until its end is seen. */
  constructor(
    budget: MemoryBudget,
    public size: number,
    readonly whole?: Uint8Array,
  ) {
    this.held = new HeldBytes(budget);
    this.seekable = size !== Infinity;
    this.chunk = whole ?? NO_BYTES;
  }

  /** Up to `length` bytes, fewer only at the end of the file. They are valid until the next call. */
  *peek(offset: number, length: number): Parse<Uint8Array> {
    if (length === 0) return NO_BYTES;
    const first = this.pieceAtHand(offset, length) ?? (yield* this.fetch(offset, length));
    if (first.length === length || first.length === 0) return first;
    // Grown as bytes really arrive, so a false length allocates nothing.
    const joined = new Column(NO_BYTES);
    joined.append(first);
    yield* this.feed(offset + first.length, length - first.length, (piece) => joined.append(piece));
    return joined.view();
  }

  *read(offset: number, length: number, what: string): Parse<Uint8Array> {
    const bytes = yield* this.peek(offset, length);
    if (bytes.length < length) throw this.cutShort(what, offset + length);
    return bytes;
  }

  /** Hands over a range piece by piece, stopping at the end of the file. */
  *feed(offset: number, length: number, take: (piece: Uint8Array) => void): Parse<void> {
    for (let done = 0; done < length; ) {
      if (this.sincePause >= LARGEST_PIECE) {
        yield { kind: "pause", bytes: this.sincePause };
        this.sincePause = 0;
      }
      const wanted = Math.min(length - done, LARGEST_PIECE);
      const piece =
        this.pieceAtHand(offset + done, wanted) ?? (yield* this.fetch(offset + done, wanted, length - done));
      if (piece.length === 0) return;
      take(piece);
      done += piece.length;
      this.sincePause += piece.length;
    }
  }

  /** Moves a stream up to `offset`, or to its end, without holding what goes by. Reads nothing from a file. */
  *skipTo(offset: number): Parse<void> {
    if (this.seekable || offset <= this.position) return;
    const { holding } = this;
    this.holding = false;
    if (!this.pieceAtHand(offset - 1, 1)) yield* this.fetch(offset - 1, 1);
    this.holding = holding;
  }

  /** Fails unless the file reaches `end`. */
  *require(end: number, what: string): Parse<void> {
    yield* this.skipTo(end);
    if (end > this.size) throw this.cutShort(what, end);
  }

  /** Of a stream that has been held from its start: all that was received. */
  received(): Uint8Array[] {
    return this.seekable ? [] : [this.held.get(0, this.position), this.chunk.subarray(this.position - this.chunkStart)];
  }

  private cutShort(what: string, end: number): SpirvError {
    return new SpirvError("truncated", `the file is cut short: ${what} should reach byte ${end}`, this.size);
  }

  private *fetch(offset: number, length: number, ahead = length): Parse<Uint8Array> {
    for (;;) {
      const start = this.seekable ? offset : this.position;
      const chunk = yield {
        kind: "read",
        offset: start,
        length: Math.min(Math.max(length, SMALLEST_READ), this.size - start),
        ahead,
      };
      this.chunkStart = start;
      this.chunk = chunk ?? NO_BYTES;
      if (!chunk) this.size = start;
      const piece = this.pieceAtHand(offset, length);
      if (piece) return piece;
    }
  }

  /** Null if more must be read; empty at the end of the file. */
  private pieceAtHand(offset: number, length: number): Uint8Array | null {
    const { chunk, chunkStart } = this;
    const chunkEnd = chunkStart + chunk.length;
    if (!this.seekable) {
      if (offset < this.position) return this.heldPiece(offset, length);
      const passed = Math.min(offset + length, chunkEnd);
      if (this.holding && passed > this.position) {
        this.held.add(this.position, chunk.subarray(this.position - chunkStart, passed - chunkStart));
      }
      this.position = passed;
    }
    if (offset >= this.size) return NO_BYTES;
    if (offset < chunkStart || offset >= chunkEnd) return null;
    return chunk.subarray(offset - chunkStart, offset - chunkStart + length);
  }

  private heldPiece(offset: number, length: number): Uint8Array {
    const piece = this.held.get(offset, length);
    if (piece.length > 0) return piece;
    const message = "a table points back into data that the stream has passed: pass a file, Blob or buffer";
    throw new SpirvError("needs-random-access", message, offset);
  }
}
