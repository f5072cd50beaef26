// An inline .pte describes its data after the data. To stream one, the data is guessed at first and confirmed later.
import { isSpirvError, type SpirvError } from "../../base/errors.js";
import type { Parse } from "../../io/reader.js";
import type { FlatBuffer, Range, Table } from "../flatbuffer.js";
import { type Context, type FoundModule, type FoundVgf, vgfAt } from "../found.js";
import { scanVgf } from "../vgf/scan.js";
import { isVgf } from "../vgf/tables.js";

export const enum ProgramSlot {
  Plans = 1,
  Constants,
  InlineData,
  Segments,
}

/** A data entry that starts like a VGF. Its error counts only if a delegate turns out to use it. */
export interface Candidate {
  vgf: FoundVgf;
  modules: FoundModule[];
  error?: SpirvError;
}

/** A guess that fails is dropped; what the source or a limit says is not a guess. */
function* attempt(parse: Parse<void>): Parse<SpirvError | undefined> {
  try {
    yield* parse;
    return undefined;
  } catch (error) {
    if (!isSpirvError(error) || error.code === "limit-exceeded") throw error;
    return error;
  }
}

function* passOver(context: Context, { offset, byteLength }: Range, candidates?: Map<number, Candidate>): Parse<void> {
  const { reader } = context;
  const start = yield* reader.peek(offset, Math.min(byteLength, 4));
  if (candidates && isVgf(start)) {
    const candidate: Candidate = { vgf: vgfAt(offset, byteLength), modules: [] };
    candidates.set(offset, candidate);
    candidate.error = yield* attempt(scanVgf(context, candidate.vgf, (found) => candidate.modules.push(found)));
  }
  yield* reader.skipTo(offset + byteLength);
  reader.holding = true;
}

/** Each entry is a table whose only field, right after its first word, leads to the bytes. */
function* passEntries(
  context: Context,
  buffer: FlatBuffer,
  list: number,
  needed: number[],
  candidates?: Map<number, Candidate>,
): Parse<void> {
  const tables = (yield* buffer.elementsAt(list)).sort((a, b) => a - b);
  let payloads: number[] = [];
  let nearest = Infinity;
  let passed = 0;
  for (const table of [...tables, Infinity]) {
    if (nearest < table) {
      for (const at of payloads.sort((a, b) => a - b)) {
        if (at < passed || at > table) continue;
        const range = yield* buffer.rangeAt(at, 1);
        const end = range.offset + range.byteLength;
        if (end > table || needed.some((position) => position >= at && position < end)) continue;
        yield* passOver(context, range, candidates);
        passed = end;
      }
      payloads = [];
      nearest = Infinity;
    }
    if (table === Infinity) break;
    const payload = yield* buffer.follow(table + 4);
    payloads.push(payload);
    nearest = Math.min(nearest, payload);
  }
}

/** Moves past the program's weights and inline data without holding them, scanning what looks like a VGF. */
export function* scanCandidates(context: Context, buffer: FlatBuffer, program: Table): Parse<Map<number, Candidate>> {
  const lists: { slot: number; at: number }[] = [];
  function* addList(slot: ProgramSlot): Parse<void> {
    if (program.fields[slot]) lists.push({ slot, at: yield* buffer.follow(program.fields[slot]) });
  }
  for (let slot = ProgramSlot.Plans; slot <= ProgramSlot.Segments; slot++) yield* attempt(addList(slot));
  const needed = lists.map((list) => list.at);
  const candidates = new Map<number, Candidate>();
  for (const { slot, at } of lists.sort((a, b) => a.at - b.at)) {
    if (slot !== ProgramSlot.Constants && slot !== ProgramSlot.InlineData) continue;
    yield* attempt(passEntries(context, buffer, at, needed, slot === ProgramSlot.InlineData ? candidates : undefined));
  }
  return candidates;
}
