import { DEFAULT_LIMITS, MemoryBudget } from "../../base/limits.js";
import { type Parse, Reader } from "../../io/reader.js";
import { unlessDamaged } from "../flatbuffer.js";

export interface WholeFile {
  size: number;
  read(offset: number, length: number): Uint8Array;
}

/** Runs a parser on a file that can be read at once. Null where its tables are damaged. */
export function parseWhole<T>(file: WholeFile, parse: (reader: Reader) => Parse<T>): T | null {
  const parser = unlessDamaged(parse(new Reader(new MemoryBudget(DEFAULT_LIMITS), file.size)));
  for (let step = parser.next(); ; ) {
    if (step.done) return step.value ?? null;
    step = parser.next(step.value.kind === "read" ? file.read(step.value.offset, step.value.length) : undefined);
  }
}
