/** Bytes, as a file that is read by range. */
export function inMemory(bytes: Uint8Array): { size: number; read(offset: number, length: number): Uint8Array } {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}
