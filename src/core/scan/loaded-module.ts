// A whole module in a kernel's memory, beside the grammar. See assembly/module.ts.
import {
  decodeUtf8,
  fromBase64,
  HEADER_WORDS,
  lengthIn,
  opcodeIn,
  SPIRV_MAGIC,
  stringBytes,
  swapWords,
} from "../base/bytes.js";
import { cached, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { Op } from "../grammar/op.generated.js";
import { COMPOSITE_CONSTANTS } from "../grammar/opcode-table.js";
import { isNonSemantic, knownSets, setNamed } from "../grammar/sets.js";
import { GRAMMAR, SET_ADDRESSES } from "./grammar.generated.js";
import { type EngineName, type Kernel, type KernelSource, startKernel } from "./kernel.js";
import {
  BYTES_PER_ROW,
  BYTES_PER_WORD,
  GRAMMAR_AT,
  IS_NON_SEMANTIC,
  LAST_ROWS_AT,
  Result,
  SPARE_BYTES,
} from "./pass-protocol.js";

export interface ModuleExports {
  prepareGrammar(): void;
  index(from: number, to: number, memoryEnd: number, randomOdd: number): number;
  tagRecords(): void;
  rowOf(id: number): number;
}

/** Fresh memory costs up to 1 ms for each MB that is touched, so one kernel of this size serves every module that fits it. */
const KEPT_BYTES = 2 ** 24;
/** The kernels' addresses are signed. */
const MOST_BYTES = 2 ** 31 - 2 ** 16;
const RANDOM_ODD = (Math.random() * 2 ** 32) | 1;

/** Whole instructions. The first piece starts with the header. */
export type Pieces = Uint8Array[];

/** What a pass needs besides the words. Long constants are weights, which cost it nothing more. */
function workBytes(pieces: Pieces): number {
  const view = (piece: Uint8Array): DataView => new DataView(piece.buffer, piece.byteOffset, piece.length);
  const isNative = view(pieces[0]).getUint32(0, true) === SPIRV_MAGIC;
  let bytes = 0;
  for (const [number, words] of pieces.map(view).entries()) {
    for (
      let at = number === 0 ? 4 * HEADER_WORDS : 0, length = 1;
      length > 0 && at + 4 <= words.byteLength;
      at += 4 * length
    ) {
      const first = words.getUint32(at, isNative);
      length = lengthIn(first);
      bytes +=
        BYTES_PER_ROW + (length > 64 && COMPOSITE_CONSTANTS.includes(opcodeIn(first)) ? 0 : BYTES_PER_WORD * length);
    }
  }
  return bytes;
}

export function bytesNeeded(pieces: Pieces, at: number): number {
  const length = sum(pieces.map((piece) => piece.length));
  const atMost = at + SPARE_BYTES + (length / 4) * (4 + BYTES_PER_ROW + BYTES_PER_WORD);
  return atMost <= KEPT_BYTES ? atMost : at + SPARE_BYTES + length + workBytes(pieces);
}

/** Hands out kernels that have the grammar. A module that does not fit the kept one gets one of its own, which goes when it does. */
export class KernelPool<Exports extends ModuleExports> {
  private readonly kept = new Map<EngineName, Kernel<Exports>>();

  constructor(
    private readonly source: KernelSource,
    private readonly prepare?: (kernel: Kernel<Exports>) => void,
  ) {}

  /** It is shared, so what is in it holds only until the next call. */
  borrow(engine: EngineName, bytes: number): Kernel<Exports> {
    return bytes > KEPT_BYTES
      ? this.start(engine, bytes)
      : cached(this.kept, engine, () => this.start(engine, KEPT_BYTES));
  }

  /** For work that waits for its caller. No one else gets it until it is given back. */
  take(engine: EngineName, bytes: number): Kernel<Exports> {
    const kernel = this.borrow(engine, bytes);
    if (bytes <= KEPT_BYTES) this.kept.delete(engine);
    return kernel;
  }

  giveBack(engine: EngineName, kernel: Kernel<Exports>): void {
    if (kernel.bytes.length === KEPT_BYTES) this.kept.set(engine, kernel);
  }

  private start(engine: EngineName, bytes: number): Kernel<Exports> {
    if (bytes > MOST_BYTES)
      throw new SpirvError("limit-exceeded", "a pass over this module would need over 2 GiB of memory", 0);
    const kernel = startKernel<Exports>(this.source, engine, bytes);
    kernel.bytes.set(fromBase64(GRAMMAR), GRAMMAR_AT);
    kernel.exports.prepareGrammar();
    this.prepare?.(kernel);
    return kernel;
  }
}

export class LoadedModule<Exports extends ModuleExports> {
  readonly count: number;
  readonly bigEndian: boolean;
  /** Whether it has no padding, and ends after a whole instruction and outside any function or graph. */
  readonly isWhole: boolean;
  /** The name of each import, by its row. */
  readonly imports = new Map<number, string>();
  /** 1 for each row that is to go. */
  readonly removed: Uint8Array;
  private readonly starts: number;

  /** The module goes to the address `at`. It must have a header. */
  constructor(
    protected readonly kernel: Kernel<Exports>,
    pieces: Pieces,
    protected readonly at: number,
  ) {
    const { exports, bytes, words } = kernel;
    let end = at;
    for (const piece of pieces) {
      bytes.set(piece, end);
      end += piece.length;
    }
    this.bigEndian = words[at / 4] !== SPIRV_MAGIC;
    if (this.bigEndian) swapWords(words, at / 4, end >> 2);
    this.count = exports.index(at, end & ~3, bytes.length, RANDOM_ODD);
    this.isWhole = this.result(Result.IsWhole) === 1 && end % 4 === 0;
    this.starts = this.result(Result.Starts) / 4;
    this.removed = bytes.subarray(this.result(Result.Marks), this.result(Result.Marks) + this.count);
    for (const row of this.rowsWith(Op.ExtInstImport)) {
      const name = this.literalString(row, 2);
      this.imports.set(row, name);
      const set = SET_ADDRESSES[knownSets().indexOf(setNamed(name))];
      words[this.result(Result.Sets) / 4 + row] = set | (isNonSemantic(name) ? IS_NON_SEMANTIC : 0);
    }
    exports.tagRecords();
  }

  /** The header's word. */
  get version(): number {
    return this.kernel.words[this.at / 4 + 1];
  }

  rowsWith(...opcodes: number[]): number[] {
    const { words } = this.kernel;
    const earlier = this.result(Result.EarlierRows) / 4;
    const rows: number[] = [];
    for (const opcode of opcodes)
      for (let row = words[LAST_ROWS_AT / 4 + opcode] - 1; row >= 0; row = words[earlier + row] - 1) rows.push(row);
    return opcodes.length > 1 ? rows.sort((a, b) => a - b) : rows.reverse();
  }

  rowOf(id: number): number {
    return this.kernel.exports.rowOf(id | 0);
  }

  opcode(row: number): number {
    return opcodeIn(this.word(row, 0));
  }

  length(row: number): number {
    return this.startOf(row + 1) - this.startOf(row);
  }

  /** 0 past the instruction's end. */
  word(row: number, position: number): number {
    return position < this.length(row) ? this.kernel.words[this.startOf(row) + position] : 0;
  }

  words(row: number, from = 0): Uint32Array {
    return this.kernel.words.subarray(this.startOf(row) + from, this.startOf(row + 1));
  }

  literalString(row: number, from: number): string {
    return decodeUtf8(stringBytes(this.kernel.words, this.startOf(row) + from, this.startOf(row + 1)));
  }

  protected result(address: Result): number {
    return this.kernel.words[address / 4];
  }

  private startOf(row: number): number {
    return this.kernel.words[this.starts + row] / 4;
  }
}
