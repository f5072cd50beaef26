import { decodeUtf8, u32At, u64At } from "../base/bytes.js";
import { isSpirvError, SpirvError } from "../base/errors.js";
import type { Parse, Reader } from "../io/reader.js";

export interface Table {
  at: number;
  /** Where each slot's field lies in the file; 0 for one that is left out. */
  fields: number[];
}

/** A vector's elements, without its length word. */
export interface Range {
  offset: number;
  byteLength: number;
}

/** More slots than any table of either schema has. */
const MOST_SLOTS = 32;

/** For what debug info does not depend on: null where it is damaged or out of a stream's reach, and the decode goes on. */
export function* unlessDamaged<T>(parse: Parse<T>): Parse<T | null> {
  try {
    return yield* parse;
  } catch (error) {
    if (isSpirvError(error, "bad-container") || isSpirvError(error, "needs-random-access")) return null;
    throw error;
  }
}

/** Reads one FlatBuffer lazily, with every access checked against its range of the file. */
export class FlatBuffer {
  private bytesRead = 0;
  private furthest = 0;

  constructor(
    private readonly reader: Reader,
    readonly start: number,
    readonly end: number,
    private readonly what: string,
  ) {}

  damaged(fault: string, offset: number): SpirvError {
    return new SpirvError("bad-container", `${this.what} is damaged: ${fault}`, Math.min(offset, this.end));
  }

  *root(): Parse<Table> {
    return yield* this.table(yield* this.follow(this.start));
  }

  *table(at: number): Parse<Table> {
    const vtable = at - ((yield* this.u32(at)) | 0);
    if (vtable < this.start || vtable + 4 > this.end) throw this.damaged("a table's layout lies outside it", at);
    const size = (yield* this.u32(vtable)) & 0xffff;
    if (size < 4 || size % 2 === 1) throw this.damaged("a table's layout has an impossible size", vtable);
    const entries = yield* this.bytes(vtable + 4, Math.min(size - 4, 2 * MOST_SLOTS));
    const fields: number[] = [];
    for (let entry = 0; entry < entries.length; entry += 2) {
      const offset = entries[entry] | (entries[entry + 1] << 8);
      fields.push(offset && at + offset);
    }
    return { at, fields };
  }

  /** An unsigned field. A missing one is 0. */
  *scalar({ fields }: Table, slot: number, size: 1 | 4 | 8): Parse<number> {
    return fields[slot] ? u64At(yield* this.bytes(fields[slot], size), 0) : 0;
  }

  /** A field of 8 bytes that may be negative: a long, or a double. */
  *wide({ fields }: Table, slot: number, type: "long" | "double"): Parse<number> {
    if (!fields[slot]) return 0;
    const view = new DataView(Uint8Array.from(yield* this.bytes(fields[slot], 8)).buffer);
    return type === "long" ? Number(view.getBigInt64(0, true)) : view.getFloat64(0, true);
  }

  /** The bytes of a vector of scalars, which must be short. */
  *vector(table: Table, slot: number, elementSize: number): Parse<Uint8Array<ArrayBuffer> | null> {
    const range = yield* this.range(table, slot, elementSize);
    return range && Uint8Array.from(yield* this.bytes(range.offset, range.byteLength));
  }

  *child({ fields }: Table, slot: number): Parse<Table | null> {
    return fields[slot] ? yield* this.table(yield* this.follow(fields[slot])) : null;
  }

  /** Where a vector of scalars lies. Its elements are not read. */
  *range({ fields }: Table, slot: number, elementSize: number): Parse<Range | null> {
    return fields[slot] ? yield* this.rangeAt(yield* this.follow(fields[slot]), elementSize) : null;
  }

  *rangeAt(at: number, elementSize: number): Parse<Range> {
    const byteLength = (yield* this.u32(at)) * elementSize;
    if (at + 4 + byteLength > this.end) throw this.damaged(`a list of ${byteLength} bytes runs past its end`, at);
    return { offset: at + 4, byteLength };
  }

  /** Where the tables or strings of a vector lie. */
  *elements({ fields }: Table, slot: number): Parse<number[]> {
    return fields[slot] ? yield* this.elementsAt(yield* this.follow(fields[slot])) : [];
  }

  *elementsAt(at: number): Parse<number[]> {
    const { offset, byteLength } = yield* this.rangeAt(at, 4);
    const bytes = yield* this.bytes(offset, byteLength);
    const elements: number[] = [];
    for (let element = 0; element < byteLength; element += 4)
      elements.push(this.target(offset + element, u32At(bytes, element)));
    return elements;
  }

  *string({ fields }: Table, slot: number): Parse<string | null> {
    return fields[slot] ? yield* this.stringAt(yield* this.follow(fields[slot])) : null;
  }

  *stringAt(at: number): Parse<string> {
    const { offset, byteLength } = yield* this.rangeAt(at, 1);
    if (byteLength > 1 << 24) throw this.damaged("a name is over 16 MiB", at);
    return decodeUtf8((yield* this.bytes(offset, byteLength)).slice());
  }

  *follow(at: number): Parse<number> {
    return this.target(at, yield* this.u32(at));
  }

  private target(at: number, distance: number): number {
    if (at + distance + 4 > this.end) throw this.damaged("an offset points past its end", at);
    return at + distance;
  }

  private *u32(at: number): Parse<number> {
    return u32At(yield* this.bytes(at, 4), 0);
  }

  private *bytes(at: number, length: number): Parse<Uint8Array> {
    if (at + length > this.end) throw this.damaged("a field lies past its end", at);
    const bytes = yield* this.reader.read(at, length, this.what);
    // Tables that share their lists could make a small file cost a great deal.
    this.bytesRead += length + 4;
    this.furthest = Math.max(this.furthest, at + length - this.start);
    if (this.bytesRead > 8 * this.furthest + 65536) throw this.damaged("its tables point at each other's data", at);
    return bytes;
  }
}
