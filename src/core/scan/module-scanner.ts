import { HEADER_WORDS, isShared, SPIRV_MAGIC, swapWord, swapWords, u32At } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import type { MemoryBudget } from "../base/limits.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "./engine.js";
import { Indexer, wordsNeeded } from "./indexer.js";
import type { ModuleData } from "./module-data.js";
import { WINDOW_WORDS } from "./protocol.js";
import { WordPages } from "./word-pages.js";

const PEEK_BYTES = 256;
const SMALLEST_PAGE = 1024;
/** Just under 128 KiB, above which malloc maps fresh memory instead of reusing its own. */
const LARGEST_PAGE = 31744;

export interface ScanPlace {
  /** Where the module starts in its file. */
  fileOffset: number;
  /** What its container says; Infinity when it runs to the end of a stream. */
  byteLength: number;
  /** All of the module's bytes, if they may be kept instead of copied. They must still be pushed, in order. */
  borrowable?: Uint8Array;
  /** How many of its bytes are known to be there, as in a file. It only guides how much room the index is given. */
  knownBytes?: number;
  /** Keep all the words in one page, where they are not borrowed. */
  keepConstants?: boolean;
}

function canBorrow(bytes: Uint8Array): boolean {
  return bytes.byteOffset % 4 === 0 && u32At(bytes, 0) === SPIRV_MAGIC && !isShared(bytes);
}

/** Indexes one module from chunks of any size, in either byte order. */
export class ModuleScanner {
  private readonly indexer: Indexer;
  private readonly pages = new WordPages();
  private readonly borrowed?: Uint8Array;
  /** Whether there is one page, with the bulk payloads in it. */
  private readonly isWhole: boolean;
  private header?: Pick<ModuleData, "version" | "generator" | "bound" | "bigEndian">;
  private received = 0;
  private keptWords = 0;
  /** Words that must be waiting before another scan can get anywhere. */
  private needed = 1;
  /** Waiting words that are already in native order. */
  private swapped = 0;
  private bulkToCome = 0;
  /** The last instruction was a long bulk constant. The next likely is too, and only its head is worth copying. */
  private amongWeights = false;
  private inPadding = false;

  constructor(
    private readonly engine: Engine,
    private readonly budget: MemoryBudget,
    private readonly place: ScanPlace,
  ) {
    const { borrowable } = place;
    if (borrowable && canBorrow(borrowable)) {
      this.borrowed = borrowable;
      this.pages.use(new Uint32Array(borrowable.buffer, borrowable.byteOffset, Math.floor(borrowable.length / 4)));
    }
    this.isWhole = !!(this.borrowed || place.keepConstants);
    this.indexer = new Indexer(
      engine,
      budget,
      place.fileOffset,
      this.pages.words.length || Math.floor((place.knownBytes ?? 0) / 4),
    );
  }

  /** Takes the next bytes. The caller may reuse `chunk` afterwards. */
  push(chunk: Uint8Array): void {
    const { pages } = this;
    for (let at = 0; at < chunk.length; ) {
      let taken = chunk.length - at;
      if (this.inPadding) {
        this.expectZeros(chunk.subarray(at));
      } else if (this.bulkToCome > 0) {
        taken = Math.min(taken, this.bulkToCome);
        this.bulkToCome -= taken;
      } else {
        if (!this.borrowed) {
          if (this.isWhole) this.growPage(taken);
          else if (pages.filled === pages.bytes.length) this.turnPage(taken);
          taken = Math.min(taken, pages.bytes.length - pages.filled, this.amongWeights ? PEEK_BYTES : 4 * WINDOW_WORDS);
          this.amongWeights = false;
          pages.bytes.set(taken === chunk.length ? chunk : chunk.subarray(at, at + taken), pages.filled);
        }
        pages.filled += taken;
        this.scanWaiting();
      }
      at += taken;
      this.received += taken;
    }
  }

  /** Why the bytes so far are not a whole module; null if they are. */
  shortfall(): SpirvError | null {
    const { indexer, place } = this;
    const cutShort = (where: string, offset: number): SpirvError =>
      new SpirvError("truncated", `the module is cut short ${where}`, offset);
    if (!this.header) return cutShort("in its header", place.fileOffset + this.received);
    if (this.endsInBulk()) {
      return cutShort("inside a constant", place.fileOffset + 4 * indexer.offsets.data[indexer.offsets.length - 1]);
    }
    if (!this.inPadding && this.waitingBytes().some((byte) => byte !== 0)) {
      return cutShort("inside an instruction", indexer.nextFileOffset);
    }
    const boundary = indexer.tags.data[indexer.boundaries.data[indexer.boundaries.length - 1]];
    if (boundary === Tag.Function) return cutShort("inside a function", indexer.nextFileOffset);
    if (boundary === Tag.Graph) return cutShort("inside a graph", indexer.nextFileOffset);
    if (this.received < place.byteLength && place.byteLength !== Infinity) {
      return cutShort(`of the ${place.byteLength} bytes that its container lists`, indexer.nextFileOffset);
    }
    return null;
  }

  /** The whole instructions so far; null if even the header is incomplete. */
  finish(partial: boolean): ModuleData | null {
    const { indexer, header } = this;
    if (!header) return null;
    let words = indexer.next;
    if (this.endsInBulk()) {
      for (const column of [indexer.offsets, indexer.ids, indexer.tags]) column.length--;
      words = indexer.offsets.data[indexer.offsets.length];
      indexer.tagEnds[Tag.Bulk] = indexer.tags.view().lastIndexOf(Tag.Bulk) + 1;
    }
    return {
      engine: this.engine.name,
      version: header.version,
      generator: header.generator,
      bound: header.bound,
      bigEndian: header.bigEndian,
      byteLength: 4 * words,
      partial,
      offsets: indexer.offsets.view(),
      ids: indexer.ids.view(),
      tags: indexer.tags.view(),
      linkIds: indexer.linkIds.view(),
      linkRows: indexer.linkRows.view(),
      boundaries: indexer.boundaries.view(),
      tagEnds: indexer.tagEnds,
      imports: [...indexer.imports],
      runs: this.pages.runs(),
      allWords: this.isWhole ? this.pages.words : undefined,
    };
  }

  private endsInBulk(): boolean {
    return 4 * this.indexer.next > this.received;
  }

  private waitingBytes(): Uint8Array {
    return (this.borrowed ?? this.pages.bytes).subarray(4 * this.pages.scanned, this.pages.filled);
  }

  private growPage(bytesAtHand: number): void {
    const { pages, budget, place } = this;
    const { knownBytes = 0 } = place;
    const needed = pages.filled + Math.min(bytesAtHand, 4 * WINDOW_WORDS);
    budget.charge(needed - pages.filled, place.fileOffset + this.received);
    const isBelievable = knownBytes >= needed && knownBytes <= budget.limits.retainedBytes;
    if (needed > pages.bytes.length) pages.grow(Math.ceil((isBelievable ? knownBytes : 1.5 * needed) / 4));
  }

  private turnPage(bytesAtHand: number): void {
    const { pages } = this;
    const toEnd = Math.ceil((this.place.byteLength - this.received + pages.filled) / 4) - pages.scanned;
    const generous = Math.min(Math.max(this.keptWords, Math.ceil(bytesAtHand / 4), SMALLEST_PAGE), LARGEST_PAGE);
    const pageWords = Math.max(Math.min(generous, toEnd), this.needed);
    this.budget.charge(4 * pageWords, this.indexer.nextFileOffset);
    this.keptWords += pageWords;
    pages.turn(pageWords, this.indexer.offsets.length);
  }

  private scanWaiting(): void {
    const { pages, indexer } = this;
    const available = Math.floor(pages.filled / 4);
    if (!this.header && available < HEADER_WORDS) return;
    this.header ??= this.readHeader();
    if (this.header.bigEndian) swapWords(pages.words, pages.scanned + this.swapped, available);
    this.swapped = available - pages.scanned;
    if (this.swapped < this.needed) return;

    const firstRow = indexer.offsets.length;
    pages.scanned = indexer.scan(pages.words, pages.scanned, available);
    if (!this.isWhole && indexer.tagEnds[Tag.Bulk] > firstRow) this.bulkToCome = pages.dropBulk(indexer, firstRow);
    this.amongWeights = this.bulkToCome > 32 * PEEK_BYTES;

    this.swapped = Math.floor(pages.filled / 4) - pages.scanned;
    this.needed = this.swapped > 0 ? wordsNeeded(pages.words[pages.scanned]) : 1;
    if (this.needed === 0) {
      this.inPadding = true;
      this.expectZeros(this.waitingBytes());
    }
  }

  private readHeader(): ModuleScanner["header"] & object {
    const { words } = this.pages;
    const bigEndian = words[0] === swapWord(SPIRV_MAGIC);
    if (bigEndian) swapWords(words, 0, HEADER_WORDS);
    if (words[0] !== SPIRV_MAGIC) {
      throw new SpirvError(
        "wrong-magic",
        "the module does not start with SPIR-V's magic number",
        this.place.fileOffset,
      );
    }
    this.pages.scanned = HEADER_WORDS;
    this.indexer.bound = words[3];
    return { version: words[1], generator: words[2], bound: words[3], bigEndian };
  }

  /** A word count of 0 is only allowed as the start of padding that runs to the end. */
  private expectZeros(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] !== 0) {
        throw new SpirvError("zero-word-count", "an instruction has a word count of 0", this.indexer.nextFileOffset);
      }
    }
  }
}
