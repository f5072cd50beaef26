// SHA-256 (FIPS 180-4). WebCrypto is neither synchronous nor incremental, and a library is three times this size.

/** The standard's constants: the first 32 bits of the fractional parts of the roots of the first primes. */
function rootFractions(count: number, root: (value: number) => number): Int32Array {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((prime) => n % prime !== 0)) primes.push(n);
  return Int32Array.from(primes, (prime) => (root(prime) % 1) * 2 ** 32);
}

const rotate = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits));

export class Sha256 {
  /** Bytes hashed so far. */
  length = 0;
  private readonly rounds = rootFractions(64, Math.cbrt);
  private readonly state = rootFractions(8, Math.sqrt);
  private readonly schedule = new Int32Array(64);

  update(bytes: Uint8Array): this {
    const { schedule } = this;
    let filled = this.length % 64;
    for (let at = 0; at < bytes.length; at++) {
      schedule[filled >> 2] = (schedule[filled >> 2] << 8) | bytes[at];
      if (++filled === 64) {
        this.compress();
        filled = 0;
      }
    }
    this.length += bytes.length;
    return this;
  }

  digest(): Uint8Array {
    const padding = new Uint8Array(72 - ((this.length + 8) % 64));
    padding[0] = 0x80;
    new DataView(padding.buffer).setBigUint64(padding.length - 8, BigInt(this.length * 8));
    this.update(padding);
    return Uint8Array.from({ length: 32 }, (_, at) => this.state[at >> 2] >> (24 - 8 * (at & 3)));
  }

  private compress(): void {
    const { schedule, state, rounds } = this;
    let [a, b, c, d, e, f, g, h] = state;
    for (let round = 0; round < 64; round++) {
      if (round >= 16) {
        const early = schedule[round - 15];
        const late = schedule[round - 2];
        const mixed =
          (rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3)) +
          (rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10));
        schedule[round] = schedule[round - 16] + schedule[round - 7] + mixed;
      }
      const carry =
        (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + rounds[round] + schedule[round]) |
        0;
      h = g;
      g = f;
      f = e;
      e = (d + carry) | 0;
      d = c;
      c = b;
      b = a;
      a = (carry + (rotate(b, 2) ^ rotate(b, 13) ^ rotate(b, 22)) + ((b & c) ^ (b & d) ^ (c & d))) | 0;
    }
    const results = [a, b, c, d, e, f, g, h];
    for (let at = 0; at < 8; at++) state[at] += results[at];
  }
}
