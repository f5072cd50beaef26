import { Column } from "../../core/base/collections.js";

const PAGE_BITS = 10;

/** Rows of text. The cells of many rows are joined into one string, since a string and a list each would take ten times the file. */
export class Cells {
  private readonly pages: string[] = [];
  /** By row: its first cell. */
  private readonly firsts = new Column(new Uint32Array(0));
  /** By cell: where it ends in its page. */
  private readonly ends = new Column(new Uint32Array(0));
  private waiting: string[] = [];
  private filled = 0;

  get count(): number {
    return this.firsts.length;
  }

  add(cells: string[]): void {
    this.firsts.push(this.ends.length);
    for (const cell of cells) {
      this.waiting.push(cell);
      this.filled += cell.length;
      this.ends.push(this.filled);
    }
    if (this.count % (1 << PAGE_BITS) === 0) this.close();
  }

  /** Must follow the last row. */
  close(): void {
    this.pages.push(this.waiting.join(""));
    this.waiting = [];
    this.filled = 0;
  }

  /** Empty past the end of a row. */
  at(row: number, column: number): string {
    const [firsts, ends] = [this.firsts.data, this.ends.data];
    const cell = firsts[row] + column;
    if (row >= this.count || cell >= (row + 1 < this.count ? firsts[row + 1] : this.ends.length)) return "";
    const page = row >> PAGE_BITS;
    return this.pages[page].slice(cell === firsts[page << PAGE_BITS] ? 0 : ends[cell - 1], ends[cell]);
  }
}
