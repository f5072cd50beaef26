const BLOCK_BITS = 4;

/** Finds the closest row at or before a given one that has one of some tags, in constant time on average. */
export class Nearest {
  private readonly wanted = new Uint8Array(256);
  /** For each block of rows: 2 + the answer for the row before it, or 0 while unknown. */
  private before?: Int32Array;
  // The last question and its answer, from which a walk in module order goes on.
  private lastRow = -1;
  private lastFound = -1;

  constructor(
    private readonly tags: Uint8Array,
    wanted: readonly number[],
  ) {
    for (const tag of wanted) this.wanted[tag] = 1;
  }

  /** -1 if there is none. */
  at(row: number): number {
    if (row < 0) return -1;
    const ahead = row - this.lastRow;
    const isNear = ahead >= 0 && ahead <= 1 << BLOCK_BITS;
    const block = row >> BLOCK_BITS;
    const found = this.between(isNear ? this.lastRow + 1 : block << BLOCK_BITS, row);
    this.lastRow = row;
    if (found >= 0) this.lastFound = found;
    else if (!isNear) this.lastFound = this.beforeBlock(block);
    return this.lastFound;
  }

  private between(first: number, last: number): number {
    const { tags, wanted } = this;
    for (let row = last; row >= first; row--) if (wanted[tags[row]] === 1) return row;
    return -1;
  }

  private beforeBlock(block: number): number {
    this.before ??= new Int32Array((this.tags.length >> BLOCK_BITS) + 1);
    const { before } = this;
    if (before[block] !== 0) return before[block] - 2;
    let found = -1;
    let earliest = block;
    for (; earliest > 0; earliest--) {
      found =
        before[earliest] !== 0
          ? before[earliest] - 2
          : this.between((earliest - 1) << BLOCK_BITS, (earliest << BLOCK_BITS) - 1);
      if (found >= 0 || before[earliest] !== 0) break;
    }
    before.fill(found + 2, earliest, block + 1);
    return found;
  }
}
