import { decodeUtf8, stringBytes } from "../bytes.js";
import { lastAtOrBelow } from "../collections.js";
import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND, type InstructionSet, type Layout, type SetKind, setNamed } from "../grammar/sets.js";
import type { ModuleData } from "../scan/module-data.js";
import { BULK_HEAD, Tag } from "../scan/protocol.js";
import { KeyIndex } from "./key-index.js";

export interface ImportedSet {
  name: string;
  set: InstructionSet;
}

const CORE_DEBUG_TAGS =
  (1 << Tag.String) |
  (1 << Tag.Line) |
  (1 << Tag.NoLine) |
  (1 << Tag.Source) |
  (1 << Tag.SourceContinued) |
  (1 << Tag.Note) |
  (1 << Tag.Name);

export function isDebugTag(tag: number): boolean {
  return tag >= Tag.DraftRecord || ((1 << tag) & CORE_DEBUG_TAGS) !== 0;
}

/**
 * A module's instructions, by row: their position in the module, from 0. Row -1 means none, and reads as an
 * instruction with no words, so a dangling id needs no special case.
 */
export class Instructions {
  readonly count: number;
  readonly tags: Uint8Array;
  readonly ids: Uint32Array;
  readonly imports = new Map<number, ImportedSet>();
  /** Searches `data.linkIds`. */
  readonly links: KeyIndex;
  private readonly offsets: Uint32Array;
  private readonly byId: KeyIndex;
  // The run of words that was read last.
  private page: Uint32Array;
  private shift = 0;
  private runStart = 0;
  private runEnd = 0;

  constructor(readonly data: ModuleData) {
    this.count = data.offsets.length;
    this.tags = data.tags;
    this.ids = data.ids;
    this.offsets = data.offsets;
    this.byId = new KeyIndex(data.ids, false);
    this.links = new KeyIndex(data.linkIds, true);
    this.page = data.runs.pages[0];
    for (const [id, name] of data.imports) this.imports.set(id, { name, set: setNamed(name) });
  }

  /** Of an id defined twice, the first. */
  rowOf(id: number): number {
    return this.byId.first(id);
  }

  /** The instruction that covers a byte of the module. */
  rowAt(offset: number): number {
    if (!(offset < this.data.byteLength)) return -1;
    return lastAtOrBelow(this.data.stripped?.offsets ?? this.offsets, offset / 4);
  }

  /** The row of the shipped module's instruction at `position`, from 0. Only a sidecar makes the two differ. */
  rowAtPosition(position: number): number {
    const rows = this.data.stripped?.rows;
    if (!Number.isInteger(position) || position < 0 || position >= (rows?.length ?? this.count)) return -1;
    return rows ? rows[position] : position;
  }

  offsetOf(row: number): number {
    return 4 * (this.data.stripped?.offsets ?? this.offsets)[row];
  }

  tag(row: number): number {
    return row < 0 ? Tag.Other : this.tags[row];
  }

  /** For tags below 32, without a search. */
  has(tag: Tag): boolean {
    return (this.data.seen & (1 << tag)) !== 0;
  }

  importsSet(kind: SetKind): boolean {
    for (const { set } of this.imports.values()) if (set.kind === kind) return true;
    return false;
  }

  rowsTagged(first: number, last: number = first): number[] {
    const { tags } = this;
    const rows: number[] = [];
    for (let row = 0; row < tags.length; row++) if (tags[row] >= first && tags[row] <= last) rows.push(row);
    return rows;
  }

  opcode(row: number): number {
    return this.word(row, 0) & 0xffff;
  }

  /** In words. A bulk constant has only its head, however the module was read. */
  length(row: number): number {
    return this.tag(row) === Tag.Bulk ? BULK_HEAD : this.word(row, 0) >>> 16;
  }

  /** 0 past the instruction's end. */
  word(row: number, position: number): number {
    if (row < 0) return 0;
    const start = this.seek(row);
    const { page } = this;
    if (position >= page[start] >>> 16 || (position >= BULK_HEAD && this.tags[row] === Tag.Bulk)) return 0;
    return page[start + position];
  }

  /** A view, from word `from` to the end of the instruction. */
  words(row: number, from = 0): Uint32Array {
    const length = this.length(row);
    const start = row < 0 ? 0 : this.seek(row);
    return this.page.subarray(start + from, start + length);
  }

  /** The row that defines the id in one of an instruction's words. */
  operandRow(row: number, position: number): number {
    return this.rowOf(this.word(row, position));
  }

  /** The literal string that starts at word `from`, undecoded. */
  stringBytes(row: number, from: number): Uint8Array {
    const start = this.seek(row);
    return stringBytes(this.page, start + from, start + (this.page[start] >>> 16));
  }

  literalString(row: number, from: number): string {
    return decodeUtf8(this.stringBytes(row, from));
  }

  /** The set of an extended instruction. */
  setOf(row: number): ImportedSet | undefined {
    const tag = this.tag(row);
    if (tag < Tag.DraftRecord && tag !== Tag.ExtInst) return undefined;
    const start = this.seek(row);
    return this.page[start] >>> 16 < FIRST_OPERAND ? undefined : this.imports.get(this.page[start + 3]);
  }

  layoutOf(row: number): Layout | undefined {
    return this.setOf(row)?.set.layout(this.word(row, 4));
  }

  /** "OpFAdd", or an extended instruction's name. */
  opName(row: number): string {
    return this.layoutOf(row)?.name ?? opcodeName(this.opcode(row));
  }

  /** The value of an integer constant (a specialization constant's default); null for any other id. */
  integer(id: number): number | null {
    const row = this.rowOf(id);
    const opcode = this.opcode(row);
    if (opcode !== Op.Constant && opcode !== Op.SpecConstant && opcode !== Op.ConstantNull) return null;
    const type = this.operandRow(row, 1);
    if (this.opcode(type) !== Op.TypeInt) return null;
    const signed = this.word(type, 3) === 1;
    const low = this.word(row, 3);
    if (this.length(row) <= 4) return signed ? low | 0 : low;
    return low + (signed ? this.word(row, 4) | 0 : this.word(row, 4)) * 2 ** 32;
  }

  private seek(row: number): number {
    if (row < this.runStart || row >= this.runEnd) {
      const { pages, firstRows, pageNumbers, shifts } = this.data.runs;
      const run = lastAtOrBelow(firstRows, row);
      this.page = pages[pageNumbers[run]];
      this.shift = shifts[run];
      this.runStart = firstRows[run];
      this.runEnd = run + 1 < firstRows.length ? firstRows[run + 1] : this.count;
    }
    return this.offsets[row] - this.shift;
  }
}
