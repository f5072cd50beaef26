const SLAB_BYTES = 65536;
const LARGEST_POOLED = 8192;

let slab = new ArrayBuffer(0);
let used = 0;

/**
 * A zeroed typed array. Small ones share a buffer, since making one costs as much as scanning a small shader.
 * Space is never handed out twice, but `buffer` is not the array's alone.
 */
export function allocate<T extends Uint8Array | Uint32Array | Int32Array>(
  Type: { new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
  length: number,
): T {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  if (bytes > LARGEST_POOLED) return new Type(new ArrayBuffer(bytes), 0, length);
  if (used + bytes > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  const array = new Type(slab, used, length);
  used += (bytes + 7) & ~7;
  return array;
}
