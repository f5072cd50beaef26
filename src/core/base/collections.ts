/** A typed array that grows at its end. */
export class Column<T extends Uint8Array | Uint32Array> {
  length = 0;

  /** `data` starts empty, and gives the element type. It is replaced as the column grows. */
  constructor(public data: T) {}

  /** `expected` is a guess at the final length, which saves copies when it is good. */
  append(values: T, expected = 0): void {
    this.reserve(values.length, expected);
    this.data.set(values, this.length);
    this.length += values.length;
  }

  push(value: number): void {
    // Room that is never written costs nothing, but each outgrown copy does, until it is collected.
    if (this.length === this.data.length) this.reserve(1, 8 * this.length + 16);
    this.data[this.length++] = value;
  }

  view(): T {
    return (this.length === this.data.length ? this.data : this.data.subarray(0, this.length)) as T;
  }

  reserve(extra: number, expected = 0): void {
    if (this.length + extra <= this.data.length) return;
    const Type = this.data.constructor as new (length: number) => T;
    const grown = new Type(Math.max(this.length + extra, expected, Math.ceil(this.data.length * 1.5)));
    if (this.length > 0) grown.set(this.view());
    this.data = grown;
  }
}

export const NO_BYTES: Uint8Array = new Uint8Array(0);
export const NO_WORDS: Uint32Array = new Uint32Array(0);

/** The last position in ascending `values` that holds `key` or less; -1 if none does. */
export function lastAtOrBelow(values: ArrayLike<number>, key: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The value under `key`, made and stored on first use. */
export function cached<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: (key: K) => V,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function addTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function distinct<T>(values: T[]): T[] {
  return values.length < 2 ? values : [...new Set(values)];
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** As `filter`, which on a typed array goes through a list of boxed numbers. */
export function rowsWhere(rows: ArrayLike<number>, keeps: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (keeps(rows[at])) kept[count++] = rows[at];
  return kept.subarray(0, count);
}

/** `make`, with each result kept. */
export function memoized<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => cached(made, key, make);
}

const PAGE_BITS = 6;

/** The same for rows, from -1 on. Pages cost a single question no more than a Map does, and a pass over all rows far less. */
export function memoizedByRow<V>(make: (row: number) => V): (row: number) => V {
  const pages: V[][] = [];
  return (row) => {
    const [number, at] = [(row + 1) >> PAGE_BITS, (row + 1) & ((1 << PAGE_BITS) - 1)];
    pages[number] ??= new Array(1 << PAGE_BITS);
    if (pages[number][at] === undefined) pages[number][at] = make(row);
    return pages[number][at];
  };
}

/** An item whose key is null is left out. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K | null): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== null) addTo(groups, key, item);
  }
  return groups;
}
