import { lastAtOrBelow } from "./collections.js";

/** A list whose items are made as they are read, so that printing a long one holds only one at a time. */
export class LazyList<T> {
  constructor(
    readonly length: number,
    readonly at: (index: number) => T,
  ) {}

  static from<S, T>(items: readonly S[], make: (item: S) => T): LazyList<T> {
    return new LazyList(items.length, (index) => make(items[index]));
  }

  static concat<T>(lists: LazyList<T>[]): LazyList<T> {
    let length = 0;
    const starts = lists.map((list) => {
      length += list.length;
      return length - list.length;
    });
    return new LazyList(length, (index) => {
      const list = lastAtOrBelow(starts, index);
      return lists[list].at(index - starts[list]);
    });
  }

  map<U>(change: (item: T) => U): LazyList<U> {
    return new LazyList(this.length, (index) => change(this.at(index)));
  }

  *[Symbol.iterator](): IterableIterator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}
