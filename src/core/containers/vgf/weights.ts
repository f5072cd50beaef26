// Where a VGF's constants lie: arm/ai-ml-sdk-vgf-library, src/constant.hpp. Their data is never read.
import { hasAscii, u64At } from "../../base/bytes.js";
import type { Parse } from "../../io/reader.js";
import { type FlatBuffer, type Range, unlessDamaged } from "../flatbuffer.js";
import type { Context } from "../found.js";

const HEAD_BYTES = 16;
const ENTRY_BYTES = 24;
const MOST_CONSTANTS = 1 << 20;
const OLD_DATA_SLOT = 2;
/** An old entry's layout lies just before it, and the length of its data just after. */
const [BEFORE_ENTRY, AROUND_ENTRY] = [16, 64];

/** Before version 0.4 the section is a FlatBuffer, in which each entry lies next to its data. */
function* oldPlaces({ reader }: Context, buffer: FlatBuffer): Parse<(Range | null)[]> {
  const entries = yield* buffer.elements(yield* buffer.root(), 0);
  for (const at of reader.seekable ? [] : entries.toSorted((a, b) => a - b)) {
    // A stream holds these stretches, and lets the data between them go by.
    yield* reader.skipTo(at - BEFORE_ENTRY);
    yield* reader.peek(
      Math.max(at - BEFORE_ENTRY, buffer.start),
      Math.min(AROUND_ENTRY, buffer.end - at + BEFORE_ENTRY),
    );
  }
  const places: (Range | null)[] = [];
  for (const at of entries) places.push(yield* buffer.range(yield* buffer.table(at), OLD_DATA_SLOT, 1));
  return places;
}

/** Null where that cannot be told. */
export function* readWeightPlaces(context: Context, buffer: FlatBuffer): Parse<(Range | null)[] | null> {
  const { reader } = context;
  const { start, end } = buffer;
  const head = yield* reader.peek(start, Math.min(HEAD_BYTES, end - start));
  if (!hasAscii(head, 0, "CONST00\0"))
    return context.locateWeights ? yield* unlessDamaged(oldPlaces(context, buffer)) : null;
  const count = u64At(head, 8);
  const dataStart = start + HEAD_BYTES + ENTRY_BYTES * count;
  if (count > MOST_CONSTANTS || dataStart > end) return null;
  const entries = yield* reader.peek(start + HEAD_BYTES, ENTRY_BYTES * count);
  context.budget.charge(entries.length, start);
  return Array.from({ length: entries.length / ENTRY_BYTES }, (_, entry) => {
    const byteLength = u64At(entries, ENTRY_BYTES * entry + 8);
    const offset = dataStart + u64At(entries, ENTRY_BYTES * entry + 16);
    return offset + byteLength <= end ? { offset, byteLength } : null;
  });
}
