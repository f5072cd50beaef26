// What the passes over a whole module agree on with their drivers and with the build, which writes their tables.
// AssemblyScript compiles this file too, so it holds only numbers. Addresses are in bytes.

/** Words at the start of memory, where a pass leaves what it does not return. */
export const enum Result {
  /** The addresses of the columns, which have an entry for each row. */
  Starts = 0,
  Marks = 4,
  Sets = 8,
  /** 1 + the last row before it that has its opcode. */
  EarlierRows = 32,
  /** The address of the rows or words that a call has listed. */
  List = 12,
  /** 1 if the module has no padding, and ends after a whole instruction and outside any function or graph. */
  IsWhole = 16,
  /** How many runs have been listed, and their length in words. */
  Runs = 20,
  RunWords = 24,
  /** The first row that a call did not get to. */
  NextRow = 28,
}

/** A row's byte in the column of marks. */
export const enum Mark {
  Kept = 0,
  Removed = 1,
}

/** No opcode of the grammar is this high. */
export const KNOWN_OPCODE_LIMIT = 8192;
/** For each opcode, the address of its entry in the grammar. */
export const ENTRIES_AT = 64;
/** For each opcode, 1 + the last row that has it. */
export const LAST_ROWS_AT = ENTRIES_AT + 4 * KNOWN_OPCODE_LIMIT;
/**
 * The grammar is made of tables, and starts with that of the opcodes. A table is a count, then entries in the order of their keys.
 * An entry is a key, and a word with a signature's address over four in its low half and a name's number in its high half.
 * A signature is a word of `Trait`s, then a word for each field, then 0.
 */
export const GRAMMAR_AT = LAST_ROWS_AT + 4 * KNOWN_OPCODE_LIMIT;
/** Three words for each operand of the instruction that was split last: its `Kind`, its address, and an enum's table. */
export const OPERANDS_AT = GRAMMAR_AT + 65536;
/** Each kernel lays out the rest for itself. */
export const FREE_AT = OPERANDS_AT + 12 * 65536;

/** Below these, an opcode has `tag << 2 | the word that holds its result id`. */
export const enum Trait {
  IsDebug = 256,
  /** A type or a plain constant, which nothing outside the module can see. */
  IsDispensable = 512,
}

/** A field is a kind, the kind of a pair's second half times 16, `REPEATS`, and an enum's table times 512. */
export const enum Kind {
  Id = 1,
  Result = 2,
  Integer = 3,
  Float = 4,
  /** Its type decides its width. */
  Constant = 5,
  Text = 6,
  Enum = 7,
  Mask = 8,
  Extended = 9,
  Opcode = 10,
  /** The grammar does not explain it, so it may be an id. */
  Unknown = 11,
}
export const REPEATS = 256;

/** An import's word in the column of sets is the address of a set's description, plus these. */
export const IS_NON_SEMANTIC = 1;
export const ALLOWS_EXTRA_OPERANDS = 2;
/** The words of that description. */
export const enum SetField {
  /** Of its unknown records; that of any extended instruction if it is no debug set. */
  Tag = 0,
  RecordCount = 4,
  /** A table of the instructions that have literal operands. */
  Literals = 8,
  /** A table from a record's number to its `Plan`. */
  Plans = 12,
  /** A table of the instructions' names, with the least length of each in place of a signature. */
  Names = 16,
}

/** The words of what `check` asks of a kind of record. */
export const enum Plan {
  LeastWords = 0,
  MostWords = 4,
  OnlyInFunctions = 8,
  /** The words that hold these; 0 for none. */
  Source = 12,
  Line = 16,
  Column = 20,
  Indexes = 24,
  /** For each operand, the address of its rule, or 0 for a literal. The last also stands for any that follow. */
  RuleCount = 28,
  Rules = 32,
}

/** A rule is a word that says what it accepts besides, and then a bit for each tag that it accepts. */
export const enum Also {
  Nothing = 0,
  Integer = 1,
  Void = 2,
  Value = 3,
}

/** The most memory that a pass needs for each row, and for each word outside long constants. */
export const BYTES_PER_ROW = 108;
export const BYTES_PER_WORD = 8;
/** For the smallest table of ids, and for loads that run past the end. */
export const SPARE_BYTES = 65536;

// Disassembly. A list of names is a word for each, with 0 or the address of its length, which its text follows.
export const OPCODE_COLUMN = 15;
/** The four digits of each number below 10,000. */
export const DIGITS_AT = FREE_AT;
export const SPACES_AT = DIGITS_AT + 40000;
export const GRAMMAR_NAMES_AT = SPACES_AT + 32;
export const TEXT_AT = GRAMMAR_NAMES_AT + 262144;
/** The kernel stops once it has written this much. It leaves a line that would pass `TEXT_END` to its driver. */
export const TEXT_BYTES = 65536;
export const TEXT_END = TEXT_AT + 2 * TEXT_BYTES;
