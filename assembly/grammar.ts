// Reads the tables that scripts/kernel-tables.ts writes.
import { ENTRIES_AT, GRAMMAR_AT, KNOWN_OPCODE_LIMIT } from "../src/core/scan/pass-protocol";
import { setWord, wordAt } from "./memory";

/** Once the grammar is in memory. */
export function prepareGrammar(): void {
  const end = GRAMMAR_AT + 4 + (wordAt(GRAMMAR_AT) << 3);
  for (let entry = GRAMMAR_AT + 4; entry < end; entry += 8) setWord(ENTRIES_AT + (wordAt(entry) << 2), entry);
}

/** 0 for an opcode that the grammar lacks. */
export function opcodeEntry(opcode: i32): i32 {
  return opcode >= 0 && opcode < KNOWN_OPCODE_LIMIT ? wordAt(ENTRIES_AT + (opcode << 2)) : 0;
}

/** 0 if there is no such table, or it lacks the key. */
export function entryIn(table: i32, key: i32): i32 {
  let low = 0;
  let high = table === 0 ? 0 : wordAt(table);
  while (low < high) {
    const middle = (low + high) >> 1;
    const entry = table + 4 + (middle << 3);
    if (wordAt(entry) === key) return entry;
    if (wordAt(entry) < key) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** The address of an entry's signature or plan; 0 for no entry. */
export function addressIn(entry: i32): i32 {
  return entry === 0 ? 0 : (wordAt(entry + 4) & 0xffff) << 2;
}

export function traitsOf(opcode: i32): i32 {
  const entry = opcodeEntry(opcode);
  return entry === 0 ? 0 : wordAt(addressIn(entry));
}
