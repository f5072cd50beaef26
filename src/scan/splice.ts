// Drives assembly/splice.ts, a window at a time.
import { Column, cached, lastAtOrBelow, NO_BYTES, NO_WORDS } from "../base/collections.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { SOURCE } from "./splice.generated.js";
import {
  Cursor,
  KEPT_AT,
  MERGED_AT,
  PLACES_AT,
  REMOVED_AT,
  RUNS_AT,
  SPLICE_BYTES,
  SPLICE_COLUMN,
  SPLICE_ROWS,
} from "./splice-protocol.js";

type SpliceKernel = Kernel<{ splice(firstRow: number, added: number): void }>;
type Numbers = Uint32Array | Uint8Array;

type Runs = Record<"firstRows" | "pageNumbers" | "shifts", Uint32Array>;

/** Some instructions. `end` is the offset after the last. */
interface Side {
  offsets: Uint32Array;
  ids: Uint32Array;
  tags: Uint8Array;
  end: number;
}

export interface Spliced extends Omit<Side, "end"> {
  runs: Runs;
  /** Each row's word offset in the stripped module. */
  shippedOffsets: Uint32Array;
  /** The row here of each row of a side. */
  keptRows: Uint32Array;
  removedRows: Uint32Array;
}

const kernels = new Map<EngineName, SpliceKernel>();

/** One of the kernel's tables. */
class Table {
  constructor(
    private readonly kernel: SpliceKernel,
    private readonly address: number,
  ) {
    this.set(Cursor.Done, 0);
  }

  get(slot: Cursor): number {
    return this.kernel.words[(this.address + slot) / 4];
  }

  set(slot: Cursor, value: number): void {
    this.kernel.words[(this.address + slot) / 4] = value;
  }

  /** The first `length` entries of a column, as an array of the kind that `like` is. */
  column<T extends Numbers>(column: number, length: number, like: T): T {
    const start = (this.address + (column + 1) * SPLICE_COLUMN) / like.BYTES_PER_ELEMENT;
    return (like.BYTES_PER_ELEMENT === 1 ? this.kernel.bytes : this.kernel.words).subarray(start, start + length) as T;
  }

  /** Appends the rows that are done, from the column `first` on. */
  drain(first: number, into: Column<Numbers>[], expected: number): void {
    const done = this.get(Cursor.Done);
    for (const [at, column] of into.entries()) column.append(this.column(first + at, done, column.data), expected);
    this.set(Cursor.Done, 0);
  }
}

/** A table that the kernel reads. */
class Feed extends Table {
  next = 0;

  constructor(
    kernel: SpliceKernel,
    address: number,
    private readonly columns: Numbers[],
    private readonly end: number,
  ) {
    super(kernel, address);
  }

  get isDone(): boolean {
    return this.next === this.columns[0].length;
  }

  /** Gives how many rows the window has. */
  load(): number {
    const { columns, next } = this;
    const count = Math.min(columns[0].length - next, SPLICE_ROWS);
    for (const [at, column] of columns.entries())
      this.column(at, count, column).set(column.subarray(next, next + count));
    this.column(0, count + 1, NO_WORDS)[count] = next + count < columns[0].length ? columns[0][next + count] : this.end;
    this.set(Cursor.Done, 0);
    this.set(Cursor.Count, count);
    return count;
  }

  /** Gives whether the kernel read any. */
  advance(): boolean {
    const done = this.get(Cursor.Done);
    this.next += done;
    return done > 0;
  }
}

/** Lets the kernel read a window of `count` kept rows, one run of their words at a time, until another table runs out. */
function byRun(feed: Feed, count: number, { firstRows, pageNumbers, shifts }: Runs, read: () => void): void {
  for (let run = lastAtOrBelow(firstRows, feed.next); ; run++) {
    const end = run + 1 < firstRows.length ? Math.min(firstRows[run + 1] - feed.next, count) : count;
    feed.set(Cursor.Count, end);
    feed.set(Cursor.Page, pageNumbers[run]);
    feed.set(Cursor.Shift, shifts[run]);
    read();
    if (end === count || feed.get(Cursor.Done) < end) return;
  }
}

/**
 * Puts runs of removed instructions among the kept ones: each at a kept offset in `places`, and up to a removed one in
 * `ends`, which count from 0. Null if a run does not lie between instructions, or is not whole ones.
 */
export function spliceSides(
  engine: EngineName,
  kept: Side & { runs: Runs },
  removed: Side & { page: number },
  places: Uint32Array,
  ends: Uint32Array,
): Spliced | null {
  const kernel = cached(kernels, engine, (): SpliceKernel => startKernel(SOURCE, engine, SPLICE_BYTES));
  const feeds = [
    new Feed(kernel, KEPT_AT, [kept.offsets, kept.ids, kept.tags], kept.end),
    new Feed(kernel, REMOVED_AT, [removed.offsets, removed.ids, removed.tags], removed.end),
    new Feed(kernel, PLACES_AT, [places, ends], kept.end),
  ];
  const [keptFeed, removedFeed, placeFeed] = feeds;
  const [offsets, ids, shippedOffsets, keptRows, removedRows, firstRows, pageNumbers, shifts] = Array.from(
    { length: 8 },
    () => new Column(NO_WORDS),
  );
  const tags = new Column(NO_BYTES);
  const [merged, runs] = [new Table(kernel, MERGED_AT), new Table(kernel, RUNS_AT)];
  removedFeed.set(Cursor.Page, removed.page);
  removedFeed.set(Cursor.Shift, 0);
  const count = kept.ids.length + removed.ids.length;
  while (!feeds.every((feed) => feed.isDone)) {
    const [keptCount] = feeds.map((feed) => feed.load());
    const added = placeFeed.next > 0 ? ends[placeFeed.next - 1] : 0;
    byRun(keptFeed, keptCount, kept.runs, () => kernel.exports.splice(ids.length, added));
    if (!feeds.map((feed) => feed.advance()).includes(true)) return null;
    merged.drain(0, [offsets, ids, tags, shippedOffsets], count);
    keptFeed.drain(3, [keptRows], kept.ids.length);
    removedFeed.drain(3, [removedRows], removed.ids.length);
    runs.drain(0, [firstRows, pageNumbers, shifts], 2 * places.length + kept.runs.shifts.length + (count >> 10) + 1);
  }
  return {
    offsets: offsets.view(),
    ids: ids.view(),
    tags: tags.view(),
    runs: { firstRows: firstRows.view(), pageNumbers: pageNumbers.view(), shifts: shifts.view() },
    shippedOffsets: shippedOffsets.view(),
    keptRows: keptRows.view(),
    removedRows: removedRows.view(),
  };
}
