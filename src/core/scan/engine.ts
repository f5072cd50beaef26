import type { EngineName } from "./kernel.js";

import {
  BOUNDARIES_AT,
  IDS_AT,
  LINK_IDS_AT,
  LINK_ROWS_AT,
  LONGEST_WINDOW,
  OFFSETS_AT,
  STATE_AT,
  STATE_SLOTS,
  TAGS_AT,
  WINDOW_WORDS,
} from "./protocol.js";

/** A scanner's output for one window. The next window overwrites it. */
export interface Scratch {
  state: Uint32Array;
  offsets: Uint32Array;
  ids: Uint32Array;
  tags: Uint8Array;
  /** The module's rows that start or end a function or graph. */
  boundaries: Uint32Array;
  /** A link says that the instruction in `linkRows` gives a name to the id in `linkIds`. */
  linkIds: Uint32Array;
  linkRows: Uint32Array;
}

/** One engine serves every decode, so nothing may await or call out between `load` and reading `scratch`. */
export interface Engine {
  readonly name: EngineName;
  readonly scratch: Scratch;
  load(window: Uint32Array): void;
  /** See `scan` in assembly/scan.ts. */
  scan(from: number, to: number, baseOffset: number): number;
  /** Lets go of the caller's memory. */
  unload(): void;
}

export function scratchIn(memory: ArrayBuffer): Scratch {
  return {
    state: new Uint32Array(memory, STATE_AT, STATE_SLOTS),
    offsets: new Uint32Array(memory, OFFSETS_AT, WINDOW_WORDS),
    ids: new Uint32Array(memory, IDS_AT, WINDOW_WORDS),
    tags: new Uint8Array(memory, TAGS_AT, WINDOW_WORDS),
    boundaries: new Uint32Array(memory, BOUNDARIES_AT, WINDOW_WORDS),
    linkIds: new Uint32Array(memory, LINK_IDS_AT, LONGEST_WINDOW),
    linkRows: new Uint32Array(memory, LINK_ROWS_AT, LONGEST_WINDOW),
  };
}
