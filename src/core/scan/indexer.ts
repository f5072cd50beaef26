import { decodeUtf8, HEADER_WORDS, lengthIn, opcodeIn, stringBytes } from "../base/bytes.js";
import { Column, NO_BYTES, NO_WORDS } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { limitExceeded, type MemoryBudget } from "../base/limits.js";
import { Op } from "../grammar/op.generated.js";
import { tagOfOpcode } from "../grammar/opcode-table.js";
import { SET_TAGS, setNamed } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "./engine.js";
import { BULK_HEAD, BULK_THRESHOLD, MAX_DEBUG_SETS, SetSlot, State, TAG_COUNT, WINDOW_WORDS } from "./protocol.js";

const BYTES_PER_ROW = 9;
const BYTES_PER_LINK = 8;
const BYTES_PER_BOUNDARY = 4;
/** Word offsets are stored in 32 bits. */
const LAST_WORD_OFFSET = 2 ** 32 - 2 ** 17;
/** After a payload of this many words, the next instruction is likely to be another. */
const LONG_PAYLOAD_WORDS = 1024;
const IMPORT_NAME_WORD = 2;

// How much room the columns are given. A wrong guess costs only a copy, or memory that is never touched.
const ROWS_PER_ID = { graph: 1, shader: 1.3 };
const SPARE_ROWS = 256;
/** Few instructions are shorter. */
const LEAST_WORDS_PER_ROW = 3;
/** A stream's header is believed up to this multiple of the rows so far, and a few more. */
const STREAM_TRUST = { factor: 16, rows: 4096 };
const MOST_EXPECTED_ROWS = 2 ** 23;
/** A window with more links than this has reached a graph's records. */
const MANY_LINKS = 256;

/** How many words of an instruction must be at hand to index it. */
export function wordsNeeded(firstWord: number): number {
  const length = lengthIn(firstWord);
  return length > BULK_THRESHOLD && tagOfOpcode(opcodeIn(firstWord)) === Tag.Composite ? BULK_HEAD : length;
}

const TEXT_OPCODES: readonly number[] = [Op.String, Op.Source, Op.SourceContinued];
const LONG_TEXT_WORDS = 1024;
/** The scanner reads only a text's first word and its id. */
const TEXT_HEAD_WORDS = 2;
const TEXT_SEARCH_ROWS = 48;

/**
 * Where a long text starts, if one is among the next few instructions; else `to`. Not copying such text into Wasm makes a
 * first answer from a shader that embeds its includes 1.2 to 1.7 times as fast.
 */
function nextLongText(words: Uint32Array, from: number, to: number): number {
  for (let at = from, rows = 0; at < to && rows < TEXT_SEARCH_ROWS; at += lengthIn(words[at]), rows++)
    if (lengthIn(words[at]) > LONG_TEXT_WORDS && TEXT_OPCODES.includes(opcodeIn(words[at]))) return at;
  return to;
}

/** Runs an engine over a module's words, window by window, and gathers its columns. */
export class Indexer {
  readonly offsets = new Column(NO_WORDS);
  readonly ids = new Column(NO_WORDS);
  readonly tags = new Column(NO_BYTES);
  readonly linkIds = new Column(NO_WORDS);
  readonly linkRows = new Column(NO_WORDS);
  readonly imports = new Map<number, string>();
  readonly boundaries = new Column(NO_WORDS);
  readonly tagEnds = new Uint32Array(TAG_COUNT);
  /** The word offset of the next instruction. */
  next: number = HEADER_WORDS;
  /** The header's claim. It only guides how much room the columns are given. */
  bound = 0;
  private readonly debugSets: number[] = [];
  private countedRows = 0;
  private countedIds = 0;

  constructor(
    private readonly engine: Engine,
    private readonly budget: MemoryBudget,
    private readonly fileOffset: number,
    /** The module's length, where all of it is really there; else 0. */
    private readonly knownWords: number,
  ) {}

  get nextFileOffset(): number {
    return this.fileOffset + 4 * this.next;
  }

  /** Indexes from `words[from]`, which is instruction `next`. Returns where it stopped: past `to` in a bulk payload. */
  scan(words: Uint32Array, from: number, to: number): number {
    let at = from;
    while (at < to) {
      const needed = wordsNeeded(words[at]);
      if (needed === 0 || needed > to - at) break;
      if (this.next > LAST_WORD_OFFSET) {
        throw new SpirvError("limit-exceeded", "a module can be at most 16 GiB", this.nextFileOffset);
      }
      const textAt = nextLongText(words, at, to);
      if (textAt === at) {
        at += this.scanWindow(words.subarray(at, at + needed), TEXT_HEAD_WORDS);
        continue;
      }
      // Next to a bulk payload a window is mostly stepped over, so it is not worth copying a full one.
      const length = lengthIn(words[at]);
      const size = needed < length && length > LONG_PAYLOAD_WORDS ? needed : Math.max(WINDOW_WORDS, needed);
      at += this.scanWindow(words.subarray(at, Math.min(textAt, at + size)));
    }
    return at;
  }

  /** `read` is how many of its words the scanner will look at. */
  private scanWindow(window: Uint32Array, read = window.length): number {
    const { engine, debugSets } = this;
    const { state } = engine.scratch;
    state.fill(0, 0, State.Sets + SetSlot.Size);
    state[State.BaseRow] = this.offsets.length;
    state[State.Sets + SetSlot.Tag] = Tag.ExtInst;
    engine.load(window.subarray(0, read));
    let at = 0;
    try {
      for (;;) {
        state[State.SetCount] = debugSets.length / SetSlot.Size;
        for (let slot = 0; slot < debugSets.length; slot++) state[State.Sets + slot] = debugSets[slot];
        at = engine.scan(at, window.length, this.next);
        if (state[State.PausedAtImport] === 0) break;
        state[State.PausedAtImport] = 0;
        this.addImport(window, at);
      }
    } finally {
      engine.unload();
    }
    this.collect(this.next + at);
    return at;
  }

  private addImport(window: Uint32Array, end: number): void {
    const { state, offsets, ids } = this.engine.scratch;
    const row = state[State.Rows] - 1;
    // Of an id defined twice, the first counts.
    if (this.imports.has(ids[row])) return;
    const name = decodeUtf8(stringBytes(window, offsets[row] - this.next + IMPORT_NAME_WORD, end));
    const { kind, recordCount } = setNamed(name);
    this.imports.set(ids[row], name);
    if (kind === "other") return;
    if (this.debugSets.length === SetSlot.Size * MAX_DEBUG_SETS) {
      const message = `a module can import at most ${MAX_DEBUG_SETS} debug instruction sets`;
      throw new SpirvError("limit-exceeded", message, this.fileOffset + 4 * offsets[row]);
    }
    this.debugSets.push(ids[row], SET_TAGS[kind], recordCount);
  }

  private collect(next: number): void {
    const { state, offsets, ids, tags, boundaries, linkIds, linkRows } = this.engine.scratch;
    const rows = state[State.Rows];
    const links = state[State.Links];
    const bytes = rows * BYTES_PER_ROW + links * BYTES_PER_LINK + BYTES_PER_BOUNDARY * state[State.Boundaries];
    this.budget.charge(bytes, this.nextFileOffset);
    this.next = next;
    const { tagEnds } = this;
    const baseRow = this.offsets.length;
    for (let tag = 0; tag < TAG_COUNT; tag++)
      if (state[State.TagEnds + tag] > 0) tagEnds[tag] = baseRow + state[State.TagEnds + tag];
    if (state[State.Boundaries] > 0) this.boundaries.append(boundaries.subarray(0, state[State.Boundaries]));

    const expected = this.expectedRows(baseRow + rows);
    this.offsets.append(offsets.subarray(0, rows), expected);
    this.ids.append(ids.subarray(0, rows), expected);
    this.tags.append(tags.subarray(0, rows), expected);
    if (links > 0) {
      // Graph records come last, about one for every two instructions before them.
      const expectedLinks = links > MANY_LINKS ? this.offsets.length >> 1 : 0;
      this.linkIds.append(linkIds.subarray(0, links), expectedLinks);
      this.linkRows.append(linkRows.subarray(0, links), expectedLinks);
    }
    if (this.ids.length > this.budget.limits.ids) this.checkIdLimit();
  }

  /** Nearly all of a graph's instructions define an id, and most of a shader's, so the bound is a good guess, as far as the bytes at hand back it. */
  private expectedRows(rows: number): number {
    if (this.next === this.knownWords) return rows;
    const backed =
      this.knownWords > 0
        ? rows + (this.knownWords - this.next) / LEAST_WORDS_PER_ROW
        : STREAM_TRUST.factor * rows + STREAM_TRUST.rows;
    const rowsPerId = ROWS_PER_ID[this.debugSets[SetSlot.Tag] === Tag.GraphRecord ? "graph" : "shader"];
    return Math.floor(Math.min(this.bound * rowsPerId + SPARE_ROWS, backed, MOST_EXPECTED_ROWS));
  }

  private checkIdLimit(): void {
    const { limits } = this.budget;
    for (; this.countedRows < this.ids.length; this.countedRows++) {
      if (this.ids.data[this.countedRows] !== 0 && ++this.countedIds > limits.ids) {
        throw limitExceeded(limits, "ids", this.fileOffset + 4 * this.offsets.data[this.countedRows]);
      }
    }
  }
}
