// What the kernels in assembly/ and their drivers agree on. AssemblyScript compiles this file too, so it holds only numbers.
// Addresses are in bytes. Each region has room after it for a load or store that runs past its end.

/** A window holds this many words, or one longer instruction. */
export const WINDOW_WORDS = 8192;
export const MOST_WINDOW_ROWS = WINDOW_WORDS;

/** Where a kernel stopped: the window's word, and how many instructions it got through. */
export const STOP_WORD_AT = 0;
export const STOP_ROWS_AT = 4;
export const WINDOW_AT = 64;
const WINDOW_END = WINDOW_AT + 4 * 65536 + 512;

// Searching.
export const LONGEST_NEEDLE = 256;
export const NEEDLE_AT = WINDOW_END;
export const MATCHES_AT = NEEDLE_AT + LONGEST_NEEDLE;
export const SEARCH_BYTES = MATCHES_AT + 4 * MOST_WINDOW_ROWS;

// Measuring lines. A piece of text has at most a line for each byte.
export const MAY_RENUMBER_AT = 0;
export const LAST_LENGTH_AT = 4;
export const LENGTHS_AT = WINDOW_END;
export const LINES_BYTES = LENGTHS_AT + 16 * 65536;

// Shapes. Instructions of one first word, that agree in the words which decide what their operands are, share a plan.
export const SHAPED_OPCODES = 8192;
/** For each opcode, a byte for the position of each deciding word; 0 for none. */
export const DECIDERS_AT = WINDOW_END;
export const MOST_DECIDERS = 2;
export const SHAPE_SLOTS = 4096;
/** Four words a slot: the first word, the deciding words, and the address of the plan. */
export const SHAPES_AT = DECIDERS_AT + MOST_DECIDERS * SHAPED_OPCODES;
export const PLANS_AT = SHAPES_AT + 16 * SHAPE_SLOTS;
export const PLANS_END = PLANS_AT + 262144;

// Counting uses. A plan is a count of words, then the position of each that may be an id.
/** A `Fate` for each row of the window. */
export const FATES_AT = PLANS_END;
/** Two words for each id: its uses by kept instructions, and by removed ones. */
export const USES_AT = FATES_AT + MOST_WINDOW_ROWS;

export const enum Fate {
  Kept = 0,
  Removed = 1,
  /** The driver deals with it. */
  Skipped = 2,
}

// Disassembly. A plan is the position of the result id, then steps: a `Slot`, a position, a length, and that much text.
export const enum Slot {
  End = 0,
  Id = 1,
  Unsigned = 2,
  Signed = 3,
  /** Runs to the end of the instruction. */
  Text = 4,
}

export const OPCODE_COLUMN = 15;
/** The four digits of each number below 10,000. */
export const DIGITS_AT = PLANS_END;
export const SPACES_AT = DIGITS_AT + 40000;
export const TEXT_AT = SPACES_AT + 32;
/** The kernel stops once it has written this much. No one instruction that has a plan is longer. */
export const TEXT_BYTES = 65536;
/** For each id and one more, the address of its name. Each name is a length word and its text; 0 stands for none. */
export const NAMES_AT = TEXT_AT + 2 * TEXT_BYTES + 64;
