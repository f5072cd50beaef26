// The twin of assembly/scan.ts, for where Wasm cannot run. It reads the caller's words in place, with no copy.

import { NO_WORDS } from "../base/collections.js";
import { opcodeTable } from "../grammar/opcode-table.js";
import { Tag } from "../grammar/tags.js";
import { type Engine, scratchIn } from "./engine.js";
import { BULK_HEAD, BULK_THRESHOLD, SCALAR_CONSTANT, SetSlot, State, WINDOW_AT } from "./protocol.js";

export function createJsEngine(): Engine {
  const scratch = scratchIn(new ArrayBuffer(WINDOW_AT));
  // As constants of the closure, these compile to fixed addresses.
  const { state, offsets, ids, tags, boundaries, linkIds, linkRows } = scratch;
  const opcodes = opcodeTable();
  let window = NO_WORDS;

  function laterSetTag(set: number, record: number): number {
    const end = State.Sets + SetSlot.Size * state[State.SetCount];
    for (let slot = State.Sets + SetSlot.Size; slot < end; slot += SetSlot.Size) {
      if (state[slot] === set) return state[slot + 1] + (record < state[slot + 2] ? record + 1 : 0);
    }
    return Tag.ExtInst;
  }

  function scan(from: number, to: number, baseOffset: number): number {
    const words = window;
    const base = baseOffset | 0;
    const setCount = state[State.SetCount];
    const firstSet = state[State.Sets];
    const firstSetTag = state[State.Sets + SetSlot.Tag];
    const firstSetRecords = state[State.Sets + SetSlot.RecordCount];
    let at = from | 0;
    let row = state[State.Rows] | 0;
    let link = state[State.Links] | 0;
    const baseRow = state[State.BaseRow] | 0;

    while (at < to) {
      const start = at;
      const first = words[start];
      const length = first >>> 16;
      const entry = opcodes[first & 0xffff];
      let tag = entry >> 2;
      if (length === 0 || length > to - start) {
        if (tag !== Tag.Composite || length <= BULK_THRESHOLD || to - start < BULK_HEAD) break;
      }
      at = (at + length) | 0;

      const slot = entry & 3;
      offsets[row] = (base + start) | 0;
      ids[row] = slot !== 0 && slot < length ? words[start + slot] : 0;

      if (tag === Tag.ExtInst) {
        if (length >= 5) {
          const set = words[start + 3];
          const record = words[start + 4];
          if (set === firstSet) tag = (firstSetTag + (record < firstSetRecords ? record + 1 : 0)) | 0;
          else if (setCount > 1) tag = laterSetTag(set, record);
          if (tag >= Tag.DebugGraph && tag <= Tag.DebugTensor && length >= 7) {
            const isOperation = tag === Tag.DebugOperation;
            const last = isOperation ? at : start + 6;
            for (let target = start + (isOperation ? 7 : 5); target < last; target++) {
              linkIds[link] = words[target];
              linkRows[link++] = baseRow + row;
            }
          }
        }
      } else if (tag > Tag.ExtInst) {
        if (tag === Tag.Constant) {
          while (at + 4 <= to && words[at] === SCALAR_CONSTANT) {
            tags[row++] = Tag.Constant;
            offsets[row] = (base + at) | 0;
            ids[row] = words[at + 2];
            at = (at + 4) | 0;
          }
        } else if (tag === Tag.Composite) {
          if (length > BULK_THRESHOLD) tag = Tag.Bulk;
        } else if (tag === Tag.Name) {
          if (length >= 3) {
            linkIds[link] = words[start + 1];
            linkRows[link++] = baseRow + row;
          }
        } else if (tag === Tag.Import) {
          tags[row++] = tag;
          state[State.TagEnds + tag] = row;
          state[State.PausedAtImport] = 1;
          break;
        } else {
          boundaries[state[State.Boundaries]++] = baseRow + row;
        }
      }
      tags[row++] = tag;
      state[State.TagEnds + tag] = row;
    }

    state[State.Rows] = row;
    state[State.Links] = link;
    return at;
  }

  const load = (words: Uint32Array): void => {
    window = words;
  };
  return { name: "js", scratch, load, scan, unload: () => load(NO_WORDS) };
}
