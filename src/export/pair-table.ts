/** Numbers each distinct pair of 32-bit integers from 0, in order of first sight. A Map takes several times the memory. */
export class PairTable {
  count = 0;
  private pairs = new Int32Array(32);
  /** 1 + a pair's number. At most half are taken. */
  private slots = new Int32Array(32);
  /** Random, so that no file can aim at collisions. */
  private readonly multiplier = (Math.random() * 2 ** 32) | 1;

  /** Makes room for this many pairs in all, which saves copies. */
  reserve(count: number): void {
    if (2 * count < this.slots.length) return;
    const { pairs } = this;
    this.slots = new Int32Array(2 ** (32 - Math.clz32(2 * count)));
    this.pairs = new Int32Array(this.slots.length);
    this.pairs.set(pairs);
    for (let pair = 0; pair < this.count; pair++)
      this.slots[this.slotOf(pairs[2 * pair], pairs[2 * pair + 1])] = pair + 1;
  }

  /** -1 for a pair that was never added. */
  find(first: number, second: number): number {
    return this.slots[this.slotOf(first, second)] - 1;
  }

  add(first: number, second: number): number {
    const slot = this.slotOf(first, second);
    if (this.slots[slot] !== 0) return this.slots[slot] - 1;
    this.pairs[2 * this.count] = first;
    this.pairs[2 * this.count + 1] = second;
    this.slots[slot] = ++this.count;
    if (2 * this.count === this.slots.length) this.reserve(this.count);
    return this.count - 1;
  }

  /** Adds a pair, and tells whether that was the first time. */
  isNew(first: number, second: number): boolean {
    const { count } = this;
    return this.add(first, second) === count;
  }

  first(pair: number): number {
    return this.pairs[2 * pair];
  }

  second(pair: number): number {
    return this.pairs[2 * pair + 1];
  }

  private slotOf(first: number, second: number): number {
    const { slots, pairs, multiplier } = this;
    const mixed = Math.imul(first, multiplier);
    let slot = Math.imul((mixed ^ (mixed >>> 15)) + second, multiplier) >>> (Math.clz32(slots.length) + 1);
    for (let taken = slots[slot]; taken !== 0; taken = slots[slot]) {
      if (pairs[2 * taken - 2] === first && pairs[2 * taken - 1] === second) break;
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
