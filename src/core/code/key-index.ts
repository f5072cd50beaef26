import { NO_WORDS } from "../base/collections.js";

/** Before the JIT is warm, building the table costs more than this many passes of `indexOf`. So a caller with one question never pays for it. */
const PASSES_BEFORE_TABLE = 16;
/** A caller with this many questions has more to come, however early their keys were found. */
const MOST_SEARCHES = 128;

/**
 * Finds the positions of a key in a column: by searching at first, and by table once it has been asked enough.
 * Searching makes decoding a module of about 10 MB and answering once 1.3 to 1.4 times as fast.
 */
export class KeyIndex {
  private searchBudget: number;
  /** Position + 1 of each key's first occurrence, by key or by hash. */
  private slots?: Uint32Array;
  /** Position + 1 of the next occurrence of the same key. */
  private following?: Uint32Array;
  /** 0 while keys are dense enough to index by. Random, so that no file can aim at collisions. */
  private multiplier = 0;
  private shift = 0;
  /** The slots, once they are built and if they go by key. */
  private direct = NO_WORDS;
  private isUnique = true;
  private searches = 0;

  /** The keys should be below `bound`. If they are not, it only costs time. */
  constructor(
    private readonly keys: Uint32Array,
    private readonly repeats: boolean,
    private readonly bound: number,
  ) {
    this.searchBudget = PASSES_BEFORE_TABLE * keys.length;
  }

  /** -1 if there is none. 0 is no key. */
  first(key: number): number {
    const { direct } = this;
    return key >>> 0 === key && key < direct.length ? (direct[key] | 0) - 1 : this.find(key);
  }

  /** Builds the table now. False if a key occurs twice. */
  tabulate(): boolean {
    this.searchBudget = 0;
    if (!this.slots) this.build();
    return this.isUnique;
  }

  private find(key: number): number {
    if (key === 0 || key >>> 0 !== key) return -1;
    if (this.searchBudget > 0) return this.search(key, 0);
    const slots = this.slots ?? this.build();
    if (this.multiplier === 0) return key < slots.length ? slots[key] - 1 : -1;
    return slots[this.slotOf(slots, key)] - 1;
  }

  next(position: number): number {
    if (this.searchBudget > 0) return this.search(this.keys[position], position + 1);
    if (!this.slots) this.build();
    return this.following ? this.following[position] - 1 : -1;
  }

  private search(key: number, from: number): number {
    const position = this.keys.indexOf(key, from);
    this.searchBudget -= (position < 0 ? this.keys.length : position) - from + 32;
    if (++this.searches === MOST_SEARCHES) this.searchBudget = 0;
    return position;
  }

  private slotOf(slots: Uint32Array, key: number): number {
    let slot = Math.imul(key ^ (key >>> 15), this.multiplier) >>> this.shift;
    while (slots[slot] !== 0 && this.keys[slots[slot] - 1] !== key) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private build(): Uint32Array {
    const { keys, bound } = this;
    this.following = this.repeats ? new Uint32Array(keys.length) : undefined;
    this.slots = (bound < 8 * keys.length + 1024 && this.buildDirect()) || this.buildHashed();
    return this.slots;
  }

  private buildDirect(): Uint32Array | null {
    const { keys, following } = this;
    // Fresh memory that is read before it is written faults twice.
    const slots = new Uint32Array(this.bound + 1).fill(0);
    let repeated = 0;
    for (let at = keys.length - 1; at >= 0; at--) {
      const key = keys[at];
      if (key >= slots.length) return null;
      repeated |= slots[key];
      if (following) following[at] = slots[key];
      slots[key] = at + 1;
      // Cheaper than a test for 0, which cannot be foreseen.
      slots[0] = 0;
    }
    this.isUnique = repeated === 0;
    this.direct = slots;
    return slots;
  }

  private buildHashed(): Uint32Array {
    const { keys, following } = this;
    this.multiplier = (Math.random() * 2 ** 32) | 1;
    this.shift = Math.clz32(keys.length | 1) - 1;
    const slots = new Uint32Array(2 ** (32 - this.shift)).fill(0);
    for (let at = keys.length - 1; at >= 0; at--) {
      if (keys[at] === 0) continue;
      const slot = this.slotOf(slots, keys[at]);
      if (slots[slot] !== 0) this.isUnique = false;
      if (following) following[at] = slots[slot];
      slots[slot] = at + 1;
    }
    return slots;
  }
}
