import { lastAtOrBelow } from "./collections.js";

/** A list whose items are made each time that they are read, so that a pass over a long one holds one at a time. */
export class LazyList<T> {
  constructor(
    /** How many items there are. */
    readonly length: number,
    private readonly make: (index: number) => T,
  ) {}

  /** One item for each of `items`. */
  static from<S, T>(items: ArrayLike<S>, make: (item: S) => T): LazyList<T> {
    return new LazyList(items.length, (index) => make(items[index]));
  }

  /** Makes one item. A negative position counts from the end, and one outside the list is a RangeError. */
  at(position: number): T {
    const index = position < 0 ? position + this.length : position;
    if (!Number.isInteger(index) || index < 0 || index >= this.length)
      throw new RangeError(`a list of ${this.length} has no item ${position}`);
    return this.make(index);
  }

  /** `change` runs as an item is read. */
  map<U>(change: (item: T) => U): LazyList<U> {
    return new LazyList(this.length, (index) => change(this.make(index)));
  }

  /** Reads every item now, and keeps only the positions of those that pass. */
  filter(keeps: (item: T) => boolean): LazyList<T> {
    const kept = new Uint32Array(this.length);
    let count = 0;
    for (let index = 0; index < this.length; index++) if (keeps(this.make(index))) kept[count++] = index;
    return LazyList.from(kept.subarray(0, count), this.make);
  }

  /** Reads every item now, to count what it gives. */
  flatMap<U>(spread: (item: T) => U[]): LazyList<U> {
    const starts = new Uint32Array(this.length + 1);
    for (let index = 0; index < this.length; index++)
      starts[index + 1] = starts[index] + spread(this.make(index)).length;
    let [current, items]: [number, U[]] = [-1, []];
    return new LazyList(starts[this.length], (position) => {
      const index = lastAtOrBelow(starts, position);
      if (index !== current) [current, items] = [index, spread(this.make(index))];
      return items[position - starts[index]];
    });
  }

  /** Makes every item. */
  toJSON(): T[] {
    return [...this];
  }

  /** In order. */
  *[Symbol.iterator](): IterableIterator<T> {
    for (let index = 0; index < this.length; index++) yield this.make(index);
  }
}

/** An object with some of its lists as `LazyList`s. */
export type WithLazy<T, Lists extends keyof T> = Omit<T, Lists> & {
  [List in Lists]: T[List] extends (infer Item)[] ? LazyList<Item> : never;
};
