// How a kernel reaches its memory in Wasm. The JS build of the same kernels takes memory.host.ts in this file's place.
// Addresses are in bytes.

export function byteAt(address: i32): i32 {
  return load<u8>(address);
}

export function setByte(address: i32, value: i32): void {
  store<u8>(address, value);
}

/** At a multiple of four. */
export function wordAt(address: i32): i32 {
  return load<i32>(address);
}

export function setWord(address: i32, value: i32): void {
  store<i32>(address, value);
}

/** Four bytes, anywhere. */
export function setFourBytes(address: i32, value: i32): void {
  store<i32>(address, value);
}

/** Copies from a multiple of four. It may write up to 15 bytes too many. */
export function copyLoosely(to: i32, from: i32, length: i32): void {
  let at = 0;
  do {
    v128.store(to + at, v128.load(from + at));
    at += 16;
  } while (at < length);
}

/**
 * Copies from `from` up to the first byte that is not printable ASCII, or is a quote or a backslash, and gives how many
 * came before it. There must be one. It may write up to 16 bytes too many.
 */
export function copyPlain(to: i32, from: i32): i32 {
  let at = -16;
  let stops = 0;
  while (stops === 0) {
    at += 16;
    const bytes = v128.load(from + at);
    v128.store(to + at, bytes);
    // As signed bytes, adding one puts DEL and all above it below the space.
    const unprintable = i8x16.le_s(i8x16.add(bytes, i8x16.splat(1)), i8x16.splat(32));
    const escaped = v128.or(i8x16.eq(bytes, i8x16.splat(34)), i8x16.eq(bytes, i8x16.splat(92)));
    stops = i8x16.bitmask(v128.or(unprintable, escaped));
  }
  return at + ctz(stops);
}

export function multiply(a: i32, b: i32): i32 {
  return a * b;
}

/** Of a value taken as unsigned. */
export function overTenThousand(value: i32): i32 {
  return <i32>(<u32>value / 10000);
}

/** The first address from `from` that holds `first`, with `last` at `gap` bytes on; `to` or more if there is none before `to`. */
export function findPair(from: i32, to: i32, first: i32, last: i32, gap: i32): i32 {
  const firsts = i8x16.splat(<i8>first);
  const lasts = i8x16.splat(<i8>last);
  for (let at = from; at < to; at += 16) {
    const hits = i8x16.bitmask(v128.and(i8x16.eq(v128.load(at), firsts), i8x16.eq(v128.load(at + gap), lasts)));
    if (hits !== 0) return at + ctz(hits);
  }
  return to;
}

/** The first address from `from` that holds `byte`, or a control byte. There must be one. */
export function findControlOr(from: i32, byte: i32): i32 {
  let at = from - 16;
  let hits = 0;
  while (hits === 0) {
    at += 16;
    const bytes = v128.load(at);
    hits = i8x16.bitmask(v128.or(i8x16.lt_u(bytes, i8x16.splat(32)), i8x16.eq(bytes, i8x16.splat(<i8>byte))));
  }
  return at + ctz(hits);
}

/** The two ranges may overlap. */
export function copyBytes(to: i32, from: i32, length: i32): void {
  memory.copy(to, from, length);
}

export function clearBytes(from: i32, length: i32): void {
  memory.fill(from, 0, length);
}
