import { bytesOf, copyWords, HEADER_WORDS, SPIRV_MAGIC, swapWords, u32At } from "../base/bytes.js";
import { addTo, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import type { SpirvModule } from "../model/module.js";
import { type RemovedRuns, RunWriter } from "../sidecar/removed-runs.js";

export const MOST_WORDS = 65535;
/** The largest bound that every consumer must accept. */
const PORTABLE_BOUND = 0x3fffff;

const CAPABILITIES = [Op.Capability, Op.ConditionalCapabilityINTEL];
const EXTENSIONS = [...CAPABILITIES, Op.Extension, Op.ConditionalExtensionINTEL];
const IMPORTS = [...EXTENSIONS, Op.ExtInstImport];
const MODES = [
  Op.MemoryModel,
  Op.SamplerImageAddressingModeNV,
  Op.EntryPoint,
  Op.ConditionalEntryPointINTEL,
  Op.ExecutionMode,
  Op.ExecutionModeId,
];
const STRINGS = [...IMPORTS, ...MODES, Op.String, Op.Source, Op.SourceContinued, Op.SourceExtension];
const CODE_STARTS = [Op.Function, Op.GraphEntryPointARM, Op.GraphARM];

/** The parts of a module's layout, in order. New instructions go at the end of one. */
export const enum Section {
  Extensions,
  Imports,
  Strings,
  Types,
  End,
}

export function stringWords(bytes: Uint8Array): number[] {
  const words = new Uint32Array((bytes.length >> 2) + 1);
  bytesOf(words).set(bytes);
  return Array.from(words);
}

export function instruction(opcode: Op, operands: number[]): number[] {
  return [(((operands.length + 1) << 16) | opcode) >>> 0].concat(operands);
}

/** Removes and inserts whole instructions. Every other word of the module stays as it was. */
export class Editor {
  readonly code: InstructionTable;
  readonly removed: Uint8Array;
  private readonly words: Uint32Array;
  private readonly sections: number[][][] = [[], [], [], [], []];
  private readonly insertions = new Map<number, number[][]>();
  readonly bigEndian: boolean;
  private bound: number;
  private lastGap = 0;

  /** `bytes` are the module's, whole, since its index leaves out bulk constants. */
  constructor(
    readonly module: SpirvModule,
    bytes: Uint8Array,
  ) {
    this.code = module.code;
    this.removed = new Uint8Array(this.code.count);
    this.bigEndian = u32At(bytes, 0) !== SPIRV_MAGIC;
    const aligned = this.bigEndian || bytes.byteOffset % 4 !== 0 ? new Uint8Array(bytes) : bytes;
    this.words = new Uint32Array(aligned.buffer, aligned.byteOffset, bytes.length / 4);
    if (this.bigEndian) swapWords(this.words);
    this.bound = module.bound;
  }

  /** The header's word. */
  get version(): number {
    return this.words[1];
  }

  wordsOf(row: number): Uint32Array {
    const start = this.code.offsetOf(row) / 4;
    return this.words.subarray(start, start + (this.words[start] >>> 16));
  }

  /** Whole instructions from a row on, long constants included: at most `mostWords`, unless the first is longer. */
  stretch(row: number, mostWords: number): Uint32Array {
    const start = this.code.offsetOf(row) / 4;
    const next = this.code.rowAt(4 * (start + mostWords));
    return next === row
      ? this.wordsOf(row)
      : this.words.subarray(start, this.startOf(next < 0 ? this.code.count : next));
  }

  get added(): number[][] {
    return [...this.sections.flat(), ...[...this.insertions.values()].flat()];
  }

  /** Raises the bound, or takes an unused id where the bound cannot go higher. */
  newId(): number {
    while (this.bound < PORTABLE_BOUND) {
      const id = this.bound++;
      if (id > 0 && this.code.rowOf(id) < 0) return id;
    }
    while (++this.lastGap < this.module.bound) if (this.code.rowOf(this.lastGap) < 0) return this.lastGap;
    if (this.bound === 2 ** 32 - 1)
      throw new SpirvError("cannot-write", "the module has no ids left", this.module.offset + 12);
    return this.bound++;
  }

  append(section: Section, opcode: Op, operands: number[]): void {
    this.sections[section].push(instruction(opcode, operands));
  }

  insert(beforeRow: number, opcode: Op, operands: number[]): void {
    addTo(this.insertions, beforeRow, instruction(opcode, operands));
  }

  replace(row: number, instructions: number[][]): void {
    this.removed[row] = 1;
    for (const each of instructions) addTo(this.insertions, row, each);
  }

  /** The edited module, in its own byte order, and the instructions that were removed from it. */
  build(): { bytes: Uint8Array; runs: RemovedRuns } {
    const { code, words, removed } = this;
    const before = new Map<number, number[][]>();
    for (const [section, instructions] of this.sections.entries()) {
      const row = instructions.length > 0 ? this.endOf(section) : 0;
      for (const each of instructions) addTo(before, row, each);
    }
    for (const [row, instructions] of this.insertions) for (const each of instructions) addTo(before, row, each);

    // A stretch ends where its rows' fate changes, or something goes in.
    const STOP = 2;
    const marks = new Uint8Array(code.count + 1);
    marks.set(removed);
    for (const row of [code.count, ...before.keys()]) marks[row] |= STOP;
    // Both are as long as they could need to be. Memory that is never written costs nothing.
    const output = new Uint32Array(words.length + sum(this.added.map((each) => each.length)));
    const writer = new RunWriter(words.length + 2 * code.count);
    let length = copyWords(words, 0, HEADER_WORDS, output, 0);
    output[3] = this.bound;
    for (let row = 0; row <= code.count; ) {
      if (marks[row] >= STOP)
        for (const each of before.get(row) ?? []) for (const word of each) output[length++] = word;
      if (row === code.count) break;
      let end = row + 1;
      while (marks[end] === removed[row]) end++;
      if (removed[row]) writer.add(length, words, this.startOf(row), this.startOf(end));
      else length = copyWords(words, this.startOf(row), this.startOf(end), output, length);
      row = end;
    }
    const edited = output.subarray(0, length);
    if (this.bigEndian) swapWords(edited);
    return { bytes: bytesOf(edited), runs: writer.runs };
  }

  private startOf(row: number): number {
    return row < this.code.count ? this.code.offsetOf(row) / 4 : this.words.length;
  }

  /** The first row after a section. */
  endOf(section: Section): number {
    const { code } = this;
    if (section === Section.End) return code.count;
    const opcodes = [EXTENSIONS, IMPORTS, STRINGS, CODE_STARTS][section];
    let row = 0;
    while (row < code.count && opcodes.includes(code.opcode(row)) !== (section === Section.Types)) row++;
    // An OpLine just before a function is that function's.
    while (section === Section.Types && row > 0 && code.opcode(row - 1) === Op.Line) row--;
    return row;
  }
}
