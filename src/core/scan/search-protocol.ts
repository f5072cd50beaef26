// What assembly/search.ts and its driver agree on. AssemblyScript compiles this file too, so it holds only numbers.
// Addresses are in bytes. Each region has room after it for a load that runs past its end.

/** A window holds this many words, or one longer instruction. */
export const WINDOW_WORDS = 8192;
export const WINDOW_AT = 64;
export const LONGEST_NEEDLE = 256;
export const NEEDLE_AT = WINDOW_AT + 4 * 65536 + 512;
export const MATCHES_AT = NEEDLE_AT + LONGEST_NEEDLE;
export const SEARCH_BYTES = MATCHES_AT + 4 * WINDOW_WORDS;
