// The hot loop: words in, index columns out. src/scan/js-engine.ts is its twin, and a property test holds them equal.
import {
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
  Tag,
  WINDOW_AT,
} from "../src/scan/protocol";

function getState(slot: u32): u32 {
  return load<u32>(slot << 2, STATE_AT);
}

function setState(slot: u32, value: u32): void {
  store<u32>(slot << 2, value, STATE_AT);
}

/** The tag of an extended instruction of any debug set but the first, which the loop tests for itself. */
function laterSetTag(set: u32, record: u32): u32 {
  const end: u32 = State.Sets + 3 * getState(State.SetCount);
  for (let slot: u32 = State.Sets + 3; slot < end; slot += 3) {
    if (getState(slot) === set) return getState(slot + 1) + (record < getState(slot + 2) ? record + 1 : 0);
  }
  return Tag.ExtInst;
}

/**
 * Indexes the window's instructions from word `from`, and returns the word where it stopped: at `to`, at an
 * instruction that is incomplete or has no length, after an import, or past `to` when it steps over a bulk payload.
 */
export function scan(from: u32, to: u32, baseOffset: u32, baseRow: u32): u32 {
  const end = to << 2;
  const setCount = getState(State.SetCount);
  const firstSet = getState(State.Sets);
  const firstSetTag = getState(State.Sets + 1);
  const firstSetRecords = getState(State.Sets + 2);
  let at = from << 2;
  let row = getState(State.Rows);
  let link = getState(State.Links) << 2;
  let seen = getState(State.Seen);

  while (at < end) {
    const start = at;
    const length = <u32>load<u16>(start, WINDOW_AT + 2);
    const entry = <u32>load<u8>(<u32>load<u16>(start, WINDOW_AT), OPCODES_AT);
    let tag = entry >> 2;
    if (length - 1 >= (end - start) >> 2) {
      if (tag !== Tag.Composite || length <= <u32>BULK_THRESHOLD || end - start < (<u32>BULK_HEAD) << 2) break;
    }
    at += length << 2;

    const slot = entry & 3;
    store<u32>(row << 2, baseOffset + (start >> 2), OFFSETS_AT);
    store<u32>(row << 2, select<u32>(load<u32>(start + (slot << 2), WINDOW_AT), 0, slot - 1 < length - 1), IDS_AT);
    seen |= 1 << tag;

    if (tag === Tag.ExtInst) {
      if (length >= 5 && setCount > 0) {
        const set = load<u32>(start, WINDOW_AT + 12);
        const record = load<u32>(start, WINDOW_AT + 16);
        if (set === firstSet) tag = firstSetTag + select<u32>(record + 1, 0, record < firstSetRecords);
        else if (setCount > 1) tag = laterSetTag(set, record);
        if (tag - Tag.DebugGraph <= 2 && length >= 7) {
          const isOperation = tag === Tag.DebugOperation;
          const last = select<u32>(at, start + 24, isOperation);
          for (let target = start + select<u32>(28, 20, isOperation); target < last; target += 4) {
            store<u32>(link, load<u32>(target, WINDOW_AT), LINK_IDS_AT);
            store<u32>(link, baseRow + row, LINK_ROWS_AT);
            link += 4;
          }
        }
      }
    } else if (tag > <u32>Tag.ExtInst) {
      if (tag === Tag.Constant) {
        // A fixed stride breaks the chain of dependent loads through runs of weights.
        while (at + 16 <= end && load<u32>(at, WINDOW_AT) === <u32>SCALAR_CONSTANT) {
          store<u8>(row, Tag.Constant, TAGS_AT);
          row++;
          store<u32>(row << 2, baseOffset + (at >> 2), OFFSETS_AT);
          store<u32>(row << 2, load<u32>(at, WINDOW_AT + 8), IDS_AT);
          at += 16;
        }
      } else if (tag === Tag.Composite) {
        if (length > <u32>BULK_THRESHOLD) {
          tag = Tag.Bulk;
          setState(State.BulkRows, getState(State.BulkRows) + 1);
        }
      } else if (tag === Tag.Name) {
        if (length >= 3) {
          store<u32>(link, load<u32>(start, WINDOW_AT + 4), LINK_IDS_AT);
          store<u32>(link, baseRow + row, LINK_ROWS_AT);
          link += 4;
        }
      } else if (tag === Tag.Import) {
        store<u8>(row++, tag, TAGS_AT);
        setState(State.PausedAtImport, 1);
        break;
      } else {
        setState(State.LastBoundary, row + 1);
      }
    }
    store<u8>(row++, tag, TAGS_AT);
  }

  setState(State.Rows, row);
  setState(State.Links, link >> 2);
  setState(State.Seen, seen);
  return at >> 2;
}
