const PAGE_BITS = 6;
const PAGE_ROWS = 1 << PAGE_BITS;

/** A value for each row, made on first use. Paged arrays are faster than a Map, and cost nothing until filled. */
export class RowCache<T> {
  private readonly pages: ((T | undefined)[] | undefined)[];

  constructor(rowCount: number) {
    this.pages = new Array((rowCount >> PAGE_BITS) + 1);
  }

  get(row: number): T | undefined {
    return this.pages[row >> PAGE_BITS]?.[row & (PAGE_ROWS - 1)];
  }

  set(row: number, value: T): T {
    this.pages[row >> PAGE_BITS] ??= new Array(PAGE_ROWS);
    const page = this.pages[row >> PAGE_BITS] as T[];
    page[row & (PAGE_ROWS - 1)] = value;
    return value;
  }
}
