// What assembly/splice.ts and its driver agree on. AssemblyScript compiles this file too, so it holds only numbers.
// A table is columns of `SPLICE_COLUMN` bytes, each with a word for a row, but for tags, which take a byte.

export const SPLICE_ROWS = 4096;
export const SPLICE_COLUMN = 8 * SPLICE_ROWS + 64;

/** Slots of a table's first column, which holds no rows. */
export const enum Cursor {
  /** How many rows have been read, or written. */
  Done = 0,
  /** How many there are to read. */
  Count = 4,
  /** For instructions: their page, and what to subtract from an offset to get into it. */
  Page = 8,
  Shift = 12,
}

/** Each table of instructions has offsets, ids and tags. Then come each one's merged row or, once merged, shipped offset. */
export const KEPT_AT = 0;
export const REMOVED_AT = KEPT_AT + 5 * SPLICE_COLUMN;
export const MERGED_AT = REMOVED_AT + 5 * SPLICE_COLUMN;
/** For each of a sidecar's runs: the kept offset where it goes back in, and the removed offset where it ends. */
export const PLACES_AT = MERGED_AT + 5 * SPLICE_COLUMN;
/** The first rows, pages and shifts of the merged instructions' runs of words. */
export const RUNS_AT = PLACES_AT + 3 * SPLICE_COLUMN;
export const SPLICE_BYTES = RUNS_AT + 4 * SPLICE_COLUMN;
