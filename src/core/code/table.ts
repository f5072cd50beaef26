import type { OpName } from "../grammar/names.js";
import type { SetKind } from "../grammar/sets.js";
import type { EngineName } from "../scan/kernel.js";

/** The rows of one function or graph. */
export interface Body {
  /** Whether it starts with OpFunction or OpGraphARM. */
  readonly kind: "function" | "graph";
  /** The function's or graph's id. */
  readonly id: number;
  /** The row of its OpFunction or OpGraphARM. */
  readonly start: number;
  /** One past its last row, which is the OpFunctionEnd or OpGraphEndARM unless that is missing. */
  readonly end: number;
}

/** The kinds of debug instruction set. "draft" is an earlier graph set, whose records are not read. */
export type DebugSetKind = Exclude<SetKind, "other">;

/**
 * A module's instructions as numbers, for loops that make no objects. A row is an instruction's position, from 0.
 * Row -1 means none, and reads as an instruction with no words, so a dangling id needs no special case.
 * With a sidecar, the rows include the instructions that it put back.
 */
export interface InstructionTable {
  /** How many rows there are. */
  readonly count: number;
  /** Each row's result id, or 0. Do not change it. */
  readonly ids: Uint32Array;
  /** The engine that indexed the module. Searching, disassembling and stripping it use the same. */
  readonly engine: EngineName;
  /** The functions and graphs, in module order. */
  readonly bodies: readonly Body[];

  /** The row that defines an id; the first, if it is defined twice. */
  rowOf(id: number): number;
  /** The row that covers a byte of the module. */
  rowAt(offset: number): number;
  /** The byte of the module where a row starts. One that a sidecar put back has the offset of the next that is there. */
  offsetOf(row: number): number;
  /** The rows that have any of these opcodes, in module order. */
  rowsWith(...opcodes: number[]): number[];
  /** The rows of one kind of set's debug records, in module order: all, or those of one name, such as "DebugLine". */
  recordRows(kind: DebugSetKind, name?: string): number[];
  /** Whether `recordRows` would give any. */
  hasRecord(kind: DebugSetKind, name: string): boolean;
  /** The function or graph that holds a row. */
  bodyAt(row: number): Body | undefined;

  /** A row's opcode, as the grammar numbers it. */
  opcode(row: number): number;
  /** "OpFAdd", or an extended instruction's name. */
  opName(row: number): OpName;
  /** The import name of an extended instruction's set; null for any other instruction. */
  setName(row: number): string | null;
  /** Whether a row is a debug record, or a core debug instruction such as OpLine, OpName or OpString. */
  isDebug(row: number): boolean;
  /** Whether a row does work: a graph's operator, or a function's instruction other than a label, parameter or variable. */
  isExecutable(row: number): boolean;
  /** Whether a row ends a block. */
  isTerminator(row: number): boolean;
  /** Whether a row is not in the file, but was put back by a sidecar. */
  isRestored(row: number): boolean;

  /** A row's length in words. A composite constant of more than 64 members counts only its first three words. */
  length(row: number): number;
  /** One word of a row, in this machine's byte order; 0 past `length`. Word 0 holds the length and the opcode. */
  word(row: number, position: number): number;
  /** A view of a row's words, from word `from` up to `length`. */
  words(row: number, from?: number): Uint32Array;
  /** All of a row's words, even of a long constant; null if the decode dropped them. See `keepConstants`. */
  allWords(row: number): Uint32Array | null;
  /**
   * A view of whole instructions from a row on, for a loop over words: at most `mostWords` unless the first is longer,
   * and maybe fewer. It ends before a dropped constant, so it is empty at one.
   */
  stretch(row: number, mostWords: number): Uint32Array;
  /** The row that defines the id in one of a row's words. */
  operandRow(row: number, position: number): number;
  /** The row of a value's type; -1 for an instruction that has none. */
  typeRow(row: number): number;
  /** The literal string that starts at word `from`, undecoded and without its NUL. */
  stringBytes(row: number, from: number): Uint8Array;
  /** A row's literal string, as text. Bytes that are not UTF-8 become U+FFFD. */
  literalString(row: number, from: number): string;

  /** The value of an integer constant, or a specialization constant's default, rounded above 2⁵³; else null. */
  integer(id: number): number | null;
  /** The text of an OpString; null for any other id. */
  string(id: number): string | null;
  /** An id's first OpName. */
  nameOf(id: number): string | null;
}
