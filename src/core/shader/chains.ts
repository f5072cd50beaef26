/** What `next` gives for the last row of a chain. */
export const CHAIN_END = -2;
const WALKING = -3;

/** Follows links from row to row. Each row is walked once, with no recursion, so depth and cycles are harmless. */
export class Chains {
  private readonly ends = new Map<number, number>();

  constructor(private readonly next: (row: number) => number) {}

  /** The last row of the chain; -1 if it dangles or loops. */
  end(start: number): number {
    let row = start;
    let end = row < 0 ? -1 : this.ends.get(row);
    if (end !== undefined) return end;
    const path: number[] = [];
    while (end === undefined) {
      path.push(row);
      this.ends.set(row, WALKING);
      const next = this.next(row);
      end = next === CHAIN_END ? row : next < 0 ? -1 : this.ends.get(next);
      row = next;
    }
    if (end === WALKING) end = -1;
    for (const walked of path) this.ends.set(walked, end);
    return end;
  }
}
