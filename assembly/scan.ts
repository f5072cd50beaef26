// The hot loop: words in, index columns out. src/core/scan/js-engine.ts is its twin, and a property test holds them equal.

import { Tag } from "../src/core/grammar/tags";
import {
  BOUNDARIES_AT,
  BULK_HEAD,
  BULK_THRESHOLD,
  IDS_AT,
  LINK_IDS_AT,
  LINK_ROWS_AT,
  OFFSETS_AT,
  OPCODES_AT,
  SCALAR_CONSTANT,
  STATE_AT,
  State,
  TAGS_AT,
  WINDOW_AT,
} from "../src/core/scan/protocol";

function getState(slot: u32): u32 {
  return load<u32>(slot << 2, STATE_AT);
}

function setState(slot: u32, value: u32): void {
  store<u32>(slot << 2, value, STATE_AT);
}

function endTag(tag: u32, end: u32): void {
  store<u32>(tag << 2, end, STATE_AT + 4 * State.TagEnds);
}

function addBoundary(row: u32): void {
  const count = getState(State.Boundaries);
  store<u32>(count << 2, getState(State.BaseRow) + row, BOUNDARIES_AT);
  setState(State.Boundaries, count + 1);
}

/** The tag of an extended instruction of any debug set but the first, which the loop tests for itself. */
function laterSetTag(set: u32, record: u32): u32 {
  const end: u32 = State.Sets + 3 * getState(State.SetCount);
  for (let slot: u32 = State.Sets + 3; slot < end; slot += 3) {
    if (getState(slot) === set) return getState(slot + 1) + (record < getState(slot + 2) ? record + 1 : 0);
  }
  return Tag.ExtInst;
}

function canStepOver(length: u32, bytesAtHand: u32): bool {
  return select<u32>(bytesAtHand, 0, length > <u32>BULK_THRESHOLD) >= 4 * BULK_HEAD;
}

/** Notes that the instruction in `row` names the ids in bytes `from` to `to` of the window. */
function addLinks(from: u32, to: u32, row: u32): void {
  let link = getState(State.Links) << 2;
  const linkRow = getState(State.BaseRow) + row;
  do {
    store<u32>(link, load<u32>(from, WINDOW_AT), LINK_IDS_AT);
    store<u32>(link, linkRow, LINK_ROWS_AT);
    link += 4;
    from += 4;
  } while (from < to);
  setState(State.Links, link >> 2);
}

/**
 * Indexes the window's instructions from word `from`, and returns the word where it stopped: at `to`, at an
 * instruction that is incomplete or has no length, after an import, or past `to` when it steps over a bulk payload.
 * Rarely used values stay in the state block, which leaves the registers to the walk: 15% faster on a large graph.
 */
export function scan(from: u32, to: u32, baseOffset: u32): u32 {
  const end = to << 2;
  let at = from << 2;
  let row = getState(State.Rows);

  while (at < end) {
    const start = at;
    const length = <u32>load<u16>(start, WINDOW_AT + 2);
    const entry = <u32>load<u8>(<u32>load<u16>(start, WINDOW_AT), OPCODES_AT);
    if (start + (length << 2) > end) {
      // Separate tests: merged into one expression, they take enough registers to slow the whole loop.
      if (entry >> 2 !== Tag.Composite) break;
      if (!canStepOver(length, end - start)) break;
    }
    at += length << 2;
    const slot = entry & 3;
    let id = select<u32>(load<u32>(start + (slot << 2), WINDOW_AT), 0, slot);
    if (length <= slot) {
      if (length === 0) break;
      id = 0;
    }
    store<u32>(row << 2, id, IDS_AT);
    store<u32>(row << 2, baseOffset + (start >> 2), OFFSETS_AT);
    let tag = entry >> 2;
    store<u8>(row, tag, TAGS_AT);
    row++;
    if (tag < <u32>Tag.ExtInst) {
      endTag(tag, row);
      continue;
    }

    if (tag === Tag.ExtInst) {
      if (length >= 5) {
        const record = load<u32>(start, WINDOW_AT + 16);
        if (load<u32>(start, WINDOW_AT + 12) === getState(State.Sets)) {
          tag = getState(State.Sets + 1) + select<u32>(record + 1, 0, record < getState(State.Sets + 2));
        } else if (getState(State.SetCount) > 1) tag = laterSetTag(load<u32>(start, WINDOW_AT + 12), record);
        store<u8>(row, tag, TAGS_AT - 1);
      }
      endTag(tag, row);
      if (tag - Tag.DebugGraph > 2 || length < 7) continue;
      if (tag === Tag.DebugOperation) {
        if (length > 7) addLinks(start + 28, at, row - 1);
      } else addLinks(start + 20, 0, row - 1);
      continue;
    }
    if (tag === Tag.Constant) {
      // A fixed stride breaks the chain of dependent loads through runs of weights.
      while (at + 16 <= end) {
        if (load<u32>(at, WINDOW_AT) !== <u32>SCALAR_CONSTANT) break;
        store<u32>(row << 2, load<u32>(at, WINDOW_AT + 8), IDS_AT);
        store<u32>(row << 2, baseOffset + (at >> 2), OFFSETS_AT);
        store<u8>(row++, Tag.Constant, TAGS_AT);
        at += 16;
      }
    } else if (tag === Tag.Composite) {
      if (length > <u32>BULK_THRESHOLD) {
        tag = Tag.Bulk;
        store<u8>(row, tag, TAGS_AT - 1);
      }
    } else if (tag === Tag.Name) {
      if (length >= 3) addLinks(start + 4, 0, row - 1);
    } else if (tag === Tag.Import) {
      setState(State.PausedAtImport, 1);
      endTag(tag, row);
      break;
    } else addBoundary(row - 1);
    endTag(tag, row);
  }

  setState(State.Rows, row);
  return at >> 2;
}
