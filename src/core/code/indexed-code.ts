import { decodeUtf8, lengthIn, opcodeIn, stringBytes } from "../base/bytes.js";
import { distinct, lastAtOrBelow, NO_BYTES, NO_WORDS } from "../base/collections.js";
import { isKnownOpcode, opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { hasResultType, tagOfOpcode } from "../grammar/opcode-table.js";
import {
  FIRST_OPERAND,
  type InstructionSet,
  isNonSemantic,
  type Layout,
  type SetKind,
  setNamed,
} from "../grammar/sets.js";
import { type Debug, isCodeTag, isDebugTag, LAST_TAG, Tag } from "../grammar/tags.js";
import type { EngineName } from "../scan/kernel.js";
import { expectWords, type ModuleData } from "../scan/module-data.js";
import { BULK_HEAD } from "../scan/protocol.js";
import { findBodies } from "./bodies.js";
import { Decorations } from "./decorations.js";
import { KeyIndex } from "./key-index.js";
import { Strings } from "./strings.js";
import type { Body, DebugSetKind, InstructionTable } from "./table.js";
import { TagSpans } from "./tag-spans.js";

export interface ImportedSet {
  name: string;
  set: InstructionSet;
  nonSemantic: boolean;
}

const RECORD_TAGS: Readonly<Record<DebugSetKind, readonly [number, number]>> = {
  draft: [Tag.DraftRecord, Tag.DraftRecord],
  graph: [Tag.GraphRecord, Tag.DebugTensor],
  shader: [Tag.ShaderRecord, LAST_TAG],
};

// Where operands lie in an instruction. A type's declaration has its own id where the others have their type.
const TYPE_WORD = 1;
const RESULT_WORD = 2;
const SET_WORD = 3;
const RECORD_WORD = 4;
const SIGNEDNESS_WORD = 3;
const LOW_VALUE_WORD = 3;
const HIGH_VALUE_WORD = 4;

/** Turning to another run this often shows a pass over the whole module, which is faster with the runs joined. */
const ROWS_PER_TURN = 16;

const TAGS_OF_ONE_OPCODE: readonly number[] = [Tag.String, Tag.Name, Tag.Line, Tag.Decorate, Tag.Constant];

/** The instruction table, with the tags and links that the debug maps are built from. */
export class IndexedCode implements InstructionTable {
  readonly count: number;
  readonly tags: Uint8Array;
  readonly ids: Uint32Array;
  readonly engine: EngineName;
  readonly imports = new Map<number, ImportedSet>();
  /** Searches `data.linkIds`. */
  readonly links: KeyIndex;
  readonly strings: Strings;
  readonly spans: TagSpans;
  private built: {
    bodies?: Body[];
    bodyStarts?: number[];
    decorations?: Decorations;
    unknownRows?: number[];
    unknownResults?: Map<number, number>;
  } = {};
  private readonly offsets: Uint32Array;
  private readonly byId: KeyIndex;
  private readonly setKinds: SetKind[];
  private lastBody: Body | undefined;
  // The run of words that was read last.
  page: Uint32Array;
  private shift = 0;
  private runStart = 0;
  private runEnd = 0;
  private turns = 0;

  constructor(readonly data: ModuleData) {
    this.count = data.offsets.length;
    this.engine = data.engine;
    this.tags = data.tags;
    this.ids = data.ids;
    this.offsets = data.offsets;
    this.byId = new KeyIndex(data.ids, false, data.bound);
    this.links = new KeyIndex(data.linkIds, true, data.bound);
    this.strings = new Strings(this);
    this.spans = new TagSpans(data);
    this.page = data.runs.pages[0];
    for (const [id, name] of data.imports)
      this.imports.set(id, { name, set: setNamed(name), nonSemantic: isNonSemantic(name) });
    this.setKinds = distinct(Array.from(this.imports.values(), ({ set }) => set.kind));
  }

  get bodies(): readonly Body[] {
    this.built.bodies ??= findBodies(this.data);
    return this.built.bodies;
  }

  get decorations(): Decorations {
    this.built.decorations ??= new Decorations(this);
    return this.built.decorations;
  }

  bodyAt(row: number): Body | undefined {
    if (this.lastBody && row >= this.lastBody.start && row < this.lastBody.end) return this.lastBody;
    this.built.bodyStarts ??= this.bodies.map(({ start }) => start);
    const at = lastAtOrBelow(this.built.bodyStarts, row);
    this.lastBody = at >= 0 && row < this.bodies[at].end ? this.bodies[at] : undefined;
    return this.lastBody;
  }

  /** The same, for graphs alone. */
  graphAt(row: number): Body | undefined {
    const body = this.bodyAt(row);
    return body?.kind === "graph" ? body : undefined;
  }

  rowOf(id: number): number {
    return this.byId.first(id);
  }

  /** The same or, failing that, an instruction too new for our grammar that has the id where a result would be. */
  definingRow(id: number): number {
    const row = this.rowOf(id);
    if (row >= 0 || !(id > 0 && id < this.data.bound)) return row;
    this.built.unknownResults ??= new Map(this.unknownRows.toReversed().map((each) => [this.likelyResult(each), each]));
    return this.built.unknownResults.get(id) ?? -1;
  }

  /** The rows whose opcodes our grammar lacks. */
  get unknownRows(): number[] {
    this.built.unknownRows ??= this.spans.rows(
      (tag) => tag === Tag.Other,
      (row) => this.ids[row] === 0 && !isKnownOpcode(this.opcode(row)),
    );
    return this.built.unknownRows;
  }

  /** Builds the table of ids now, for a caller that will ask for most of them. False if one is defined twice. */
  tabulateIds(): boolean {
    return this.byId.tabulate();
  }

  rowAt(offset: number): number {
    if (!(offset < this.data.byteLength)) return -1;
    return this.rowAtPosition(lastAtOrBelow(this.data.stripped?.starts ?? this.offsets, offset / 4));
  }

  /** The row of the shipped module's instruction at `position`, from 0. Only a sidecar or twin makes the two differ. */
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

  has(tag: Tag | Debug): boolean {
    return this.data.tagEnds[tag] > 0;
  }

  importsSet(kind: SetKind): boolean {
    return this.setKinds.includes(kind);
  }

  rowsTagged(first: number, last: number = first): number[] {
    return this.spans.rows((tag) => tag >= first && tag <= last);
  }

  rowsWith(...opcodes: number[]): number[] {
    // Most rows can be passed over by their tag, which saves reading their words.
    const tags = opcodes.map((opcode) => tagOfOpcode(opcode));
    return this.spans.rows(
      (tag) => tags.includes(tag === Tag.Bulk ? Tag.Composite : tag >= Tag.DraftRecord ? Tag.ExtInst : tag),
      tags.every((tag) => TAGS_OF_ONE_OPCODE.includes(tag)) ? undefined : (row) => opcodes.includes(this.opcode(row)),
    );
  }

  recordRows(kind: DebugSetKind, name?: string): number[] {
    if (!this.importsSet(kind)) return [];
    const [first, last] = RECORD_TAGS[kind];
    if (name === undefined) return this.rowsTagged(first, last);
    // Records of one tag have one name, but for those that the scanner does not tell apart.
    const { spans, tags } = this;
    return spans.rows(
      (tag) => tag === first || (tag > first && tag <= last && this.opName(spans.ends[tag] - 1) === name),
      spans.ends[first] > 0 ? (row) => tags[row] !== first || this.opName(row) === name : undefined,
    );
  }

  hasRecord(kind: DebugSetKind, name: string): boolean {
    if (!this.importsSet(kind)) return false;
    const [first, last] = RECORD_TAGS[kind];
    const { ends } = this.spans;
    for (let tag = first + 1; tag <= last; tag++) if (ends[tag] > 0 && this.opName(ends[tag] - 1) === name) return true;
    return ends[first] > 0 && this.recordRows(kind, name).length > 0;
  }

  isDebug(row: number): boolean {
    return isDebugTag(this.tag(row));
  }

  isExecutable(row: number): boolean {
    const tag = this.tag(row);
    if (!isCodeTag(tag)) return false;
    const kind = this.bodyAt(row)?.kind;
    if (kind === "graph") return tag === Tag.ExtInst && !this.setOf(row)?.nonSemantic;
    return kind === "function";
  }

  isTerminator(row: number): boolean {
    return this.tags[row] === Tag.Terminator;
  }

  isRestored(row: number): boolean {
    const offsets = this.data.stripped?.offsets;
    return offsets !== undefined && offsets[row] === (offsets[row + 1] ?? this.data.byteLength / 4);
  }

  opcode(row: number): number {
    if (!(row >= 0 && row < this.count)) return 0;
    const start = this.seek(row);
    return opcodeIn(this.page[start]);
  }

  length(row: number): number {
    return this.tag(row) === Tag.Bulk ? BULK_HEAD : lengthIn(this.word(row, 0));
  }

  word(row: number, position: number): number {
    if (!(row >= 0 && row < this.count)) return 0;
    const start = this.seek(row);
    const { page } = this;
    if (position >= lengthIn(page[start]) || (position >= BULK_HEAD && this.tags[row] === Tag.Bulk)) return 0;
    return page[start + position];
  }

  words(row: number, from = 0): Uint32Array {
    const length = this.length(row);
    if (from >= length) return NO_WORDS;
    const start = this.seek(row);
    return this.page.subarray(start + from, start + length);
  }

  allWords(row: number): Uint32Array | null {
    if (this.tag(row) !== Tag.Bulk) return this.words(row);
    const start = this.offsets[row];
    this.data.join?.();
    return this.data.allWords?.subarray(start, start + lengthIn(this.word(row, 0))) ?? null;
  }

  stretch(row: number, mostWords: number): Uint32Array {
    if (!(row >= 0 && row < this.count)) return NO_WORDS;
    if (this.tags[row] === Tag.Bulk) this.data.join?.();
    const { offsets } = this;
    const { allWords } = this.data;
    const start = this.seek(row);
    let end = Math.max(lastAtOrBelow(offsets, offsets[row] + mostWords), row + 1);
    if (!allWords) {
      end = Math.min(end, this.runEnd);
      const dropped = this.tags.subarray(row, end).indexOf(Tag.Bulk);
      if (dropped === 0) return NO_WORDS;
      if (dropped > 0) end = row + dropped;
    }
    const length = offsets[end - 1] - offsets[row] + lengthIn(this.word(end - 1, 0));
    return allWords?.subarray(offsets[row], offsets[row] + length) ?? this.page.subarray(start, start + length);
  }

  typeRow(row: number): number {
    return row >= 0 && hasResultType(this.opcode(row)) ? this.operandRow(row, TYPE_WORD) : -1;
  }

  operandRow(row: number, position: number): number {
    return this.rowOf(this.word(row, position));
  }

  stringBytes(row: number, from: number): Uint8Array {
    if (row < 0) return NO_BYTES;
    const start = this.seek(row);
    return stringBytes(this.page, start + from, start + lengthIn(this.page[start]));
  }

  literalString(row: number, from: number): string {
    return decodeUtf8(this.stringBytes(row, from));
  }

  /** The set of an extended instruction. */
  setOf(row: number): ImportedSet | undefined {
    const tag = this.tag(row);
    if (tag < Tag.DraftRecord && tag !== Tag.ExtInst) return undefined;
    return this.length(row) < FIRST_OPERAND ? undefined : this.imports.get(this.word(row, SET_WORD));
  }

  setName(row: number): string | null {
    return this.setOf(row)?.name ?? null;
  }

  layoutOf(row: number): Layout | undefined {
    return this.setOf(row)?.set.layout(this.word(row, RECORD_WORD));
  }

  opName(row: number): string {
    return this.layoutOf(row)?.name ?? opcodeName(this.opcode(row));
  }

  integer(id: number): number | null {
    return this.integerAt(this.rowOf(id));
  }

  integerAt(row: number): number | null {
    const opcode = this.opcode(row);
    if (opcode !== Op.Constant && opcode !== Op.SpecConstant && opcode !== Op.ConstantNull) return null;
    const type = this.operandRow(row, TYPE_WORD);
    if (this.opcode(type) !== Op.TypeInt) return null;
    const signed = this.word(type, SIGNEDNESS_WORD) === 1;
    const low = this.word(row, LOW_VALUE_WORD);
    if (this.length(row) <= HIGH_VALUE_WORD) return signed ? low | 0 : low;
    const high = this.word(row, HIGH_VALUE_WORD);
    return low + (signed ? high | 0 : high) * 2 ** 32;
  }

  string(id: number): string | null {
    return this.strings.byId(id);
  }

  nameOf(id: number): string | null {
    return this.strings.nameOf(id);
  }

  /** Where a row starts in `page`, which holds until another row is read. */
  seek(row: number): number {
    if (row < this.runStart || row >= this.runEnd || this.page.length === 0) this.turnTo(row);
    return (this.offsets[row] - this.shift) | 0;
  }

  /** 0 for none. Only a type's declaration starts with an id that nothing else defines, and it lies outside any function. */
  private likelyResult(row: number): number {
    const first = this.operandRow(row, TYPE_WORD);
    if (first < 0) return this.bodyAt(row) ? 0 : this.word(row, TYPE_WORD);
    return this.opName(first).startsWith("OpType") ? this.word(row, RESULT_WORD) : 0;
  }

  private turnTo(row: number): void {
    expectWords(this.data);
    if (++this.turns === Math.floor(this.count / ROWS_PER_TURN)) this.data.join?.();
    const { pages, firstRows, pageNumbers, shifts } = this.data.runs;
    const run = lastAtOrBelow(firstRows, row);
    this.page = pages[pageNumbers[run]];
    this.shift = shifts[run];
    this.runStart = firstRows[run];
    this.runEnd = run + 1 < firstRows.length ? firstRows[run + 1] : this.count;
  }
}
