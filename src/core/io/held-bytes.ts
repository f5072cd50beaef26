import { Column, lastAtOrBelow, NO_BYTES } from "../base/collections.js";
import type { MemoryBudget } from "../base/limits.js";

/** Stretches of a one-way stream that have gone by but may be needed again, because tables can point backwards. */
export class HeldBytes {
  private readonly bytes = new Column(NO_BYTES);
  /** For each stretch, ascending: where it starts in the file, and in `bytes`. */
  private readonly fileStarts: number[] = [];
  private readonly starts: number[] = [];
  private fileEnd = -1;

  constructor(private readonly budget: MemoryBudget) {}

  get size(): number {
    return this.bytes.length;
  }

  add(fileOffset: number, bytes: Uint8Array): void {
    this.budget.charge(bytes.length, fileOffset);
    if (fileOffset !== this.fileEnd) {
      this.fileStarts.push(fileOffset);
      this.starts.push(this.size);
    }
    this.bytes.append(bytes, 512);
    this.fileEnd = fileOffset + bytes.length;
  }

  /** Up to `length` bytes from `fileOffset`; none if that byte is not held. */
  get(fileOffset: number, length: number): Uint8Array {
    const stretch = lastAtOrBelow(this.fileStarts, fileOffset);
    if (stretch < 0) return NO_BYTES;
    const start = this.starts[stretch] + fileOffset - this.fileStarts[stretch];
    return this.bytes.data.subarray(start, Math.min(start + length, this.starts[stretch + 1] ?? this.size));
  }

  /** Forgets what was added since `size` had this value. */
  shrinkTo(size: number): void {
    this.budget.charge(size - this.size, 0);
    this.bytes.length = size;
    this.starts.length = this.fileStarts.length = lastAtOrBelow(this.starts, size - 1) + 1;
    this.fileEnd = -1;
  }
}
