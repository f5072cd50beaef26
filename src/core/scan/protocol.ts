// What the scanners and their driver agree on. AssemblyScript compiles this file too, so it holds only numbers.

/** Slots of the state block. The driver fills it before each window, so a scanner remembers nothing. */
export const enum State {
  Rows = 0,
  Links = 1,
  /** The module's row for the window's row 0. */
  BaseRow = 2,
  /** How many starts and ends of functions and graphs there were. */
  Boundaries = 3,
  /** 1 if the scan paused after an import, so that the driver can look at its name. */
  PausedAtImport = 4,
  SetCount = 5,
  /** A slot for each tag: one more than the window's last row that has it. */
  TagEnds = 6,
  /** The imported debug sets. The first is read even if there is none. */
  Sets = 182,
}

/** The slots of one of those sets, after its id. */
export const enum SetSlot {
  Tag = 1,
  RecordCount = 2,
  Size = 3,
}

export const MAX_DEBUG_SETS = 64;
export const STATE_SLOTS = 512;
/** No record's tag reaches this. */
export const TAG_COUNT = 176;

export const WINDOW_WORDS = 16384;
/** A window is stretched to hold one instruction that is longer than it. */
export const LONGEST_WINDOW = 65536;
/** Composites longer than this are weights, not shapes. */
export const BULK_THRESHOLD = 67;
export const BULK_HEAD = 3;
/** The first word of a 32-bit OpConstant. */
export const SCALAR_CONSTANT = (4 << 16) | 43;

// Byte addresses in Wasm memory. The opcode table holds `tag << 2 | result word` for each opcode.
export const OPCODES_AT = 0;
export const STATE_AT = OPCODES_AT + 65536;
export const OFFSETS_AT = STATE_AT + 4 * STATE_SLOTS;
export const IDS_AT = OFFSETS_AT + 4 * WINDOW_WORDS + 1024;
export const TAGS_AT = IDS_AT + 4 * WINDOW_WORDS + 1024;
export const BOUNDARIES_AT = TAGS_AT + WINDOW_WORDS + 1024;
export const LINK_IDS_AT = BOUNDARIES_AT + 4 * WINDOW_WORDS + 1024;
export const LINK_ROWS_AT = LINK_IDS_AT + 4 * LONGEST_WINDOW + 1024;
export const WINDOW_AT = LINK_ROWS_AT + 4 * LONGEST_WINDOW;
