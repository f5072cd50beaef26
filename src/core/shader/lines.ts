import { memoizedByRow } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Nearest } from "../code/nearest.js";
import { Producer, producerOf } from "../grammar/producers.js";
import { Debug, Tag } from "../grammar/tags.js";
import type { Records } from "./records.js";

/** What a DebugLine or OpLine says. */
export interface Line {
  /** As the producer spelled it. */
  readonly file: string;
  /** From 1; 0 where the producer says that there is no line. */
  readonly line: number;
  /** The producer's number. */
  readonly column: number;
  /** Where its range ends. Only DebugLine gives one. */
  readonly endLine: number | null;
  /** The column there. */
  readonly endColumn: number | null;
}

/** The words of DebugLine, which are the same in every set that has it. */
export const enum LineWord {
  Source = 5,
  Line,
  EndLine,
  Column,
  EndColumn,
}

const BLOCK_ENDS = [Tag.Terminator, Tag.FunctionEnd, Tag.Graph, Tag.GraphEnd];

/** A plain constant is shared by all that have its value, so it is no one declaration's. */
const isOwnValue = (code: IndexedCode, row: number): boolean =>
  code.tag(row) === Tag.Variable || (row >= 0 && code.opName(row).startsWith("OpSpecConstant"));

/** GLSL's own variables and blocks are declared nowhere, but glslang gives them whatever line it had reached. */
export function declaredLine(records: Records, record: number): number {
  const name = records.text(record, "Name") || records.text(records.target(record, "Type"), "Name");
  return name?.startsWith("gl_") ? 0 : (records.number(record, "Line") ?? 0);
}

/** Finds the instruction of one kind that is in effect at a row: such effects last to a cancelling one or the block's end. */
export class InEffect {
  private readonly nearest: Nearest;

  constructor(
    private readonly code: IndexedCode,
    private readonly tag: number,
    cancelling: number,
  ) {
    this.nearest = new Nearest(code.tags, [tag, cancelling, ...BLOCK_ENDS]);
  }

  /** -1 if none is. */
  at(row: number): number {
    const found = this.lastChange(row);
    return found >= 0 && this.code.tags[found] === this.tag ? found : -1;
  }

  /** The last row that started or ended an effect. */
  lastChange(row: number): number {
    return this.nearest.at(this.code.tags[row] === Tag.Terminator ? row - 1 : row);
  }
}

/** The source line of any instruction, from DebugLine or else OpLine. */
export class Lines {
  private readonly producer: Producer;
  private readonly debugLines?: InEffect;
  private readonly coreLines?: InEffect;
  private declared?: Map<number, Line>;
  /** What an OpLine or DebugLine says; null if it is damaged. */
  private readonly statedBy = memoizedByRow((row: number) => (row < 0 ? null : this.decode(row)));

  constructor(
    private readonly records: Records,
    private readonly isStale?: (row: number, line: Line) => boolean,
  ) {
    const { code } = records;
    if (code.importsSet("shader")) this.debugLines = new InEffect(code, Debug.Line, Debug.NoLine);
    if (code.has(Tag.Line)) this.coreLines = new InEffect(code, Tag.Line, Tag.NoLine);
    this.producer = producerOf(code.data.generator);
  }

  at(row: number): Line | null {
    const line = this.inEffectAt(row);
    return line && !this.isStale?.(row, line) ? line : null;
  }

  areSame(row: number, other: number): boolean {
    const [first, second] = [this.inEffectAt(row), this.inEffectAt(other)];
    return first !== null && first.line === second?.line && first.file === second.file;
  }

  /** Where each global variable or specialization constant is declared, by its row, as its DebugGlobalVariable says. */
  get globals(): Map<number, Line> {
    if (this.declared) return this.declared;
    const { records } = this;
    this.declared = new Map();
    for (const record of records.code.recordRows("shader", "DebugGlobalVariable")) {
      const [variable, file, line] = [
        records.target(record, "Variable"),
        records.fileOf(record),
        declaredLine(records, record),
      ];
      const column = records.number(record, "Column") ?? 0;
      if (isOwnValue(records.code, variable) && file !== null && line && !this.declared.has(variable))
        this.declared.set(variable, { file, line, column, endLine: null, endColumn: null });
    }
    return this.declared;
  }

  private inEffectAt(row: number): Line | null {
    const line = this.statedBy(this.debugLines?.at(row) ?? -1) ?? (this.coreLines ? this.coreLineAt(row) : null);
    return line && line.line > 0 ? line : null;
  }

  private coreLineAt(row: number): Line | null {
    const { code } = this.records;
    const stating = this.coreLines?.at(row) ?? -1;
    const line = this.statedBy(stating);
    const { producer } = this;
    // MLIR never ends a global's OpLine, which would then cover the unrelated types and constants after it.
    if (
      producer === Producer.Mlir &&
      code.tags[stating + 1] === Tag.Variable &&
      row > stating + 1 &&
      code.has(Tag.Graph)
    )
      return null;
    // Naga writes 1:1 for code that has no span. No statement can start there.
    const isSpanless = producer === Producer.Naga && line?.line === 1 && line.column === 1;
    return isSpanless && code.tags[row] !== Tag.Variable && code.tags[row] !== Tag.Function ? null : line;
  }

  private decode(row: number): Line | null {
    const { records } = this;
    const { code } = records;
    if (code.tags[row] === Tag.Line) {
      const file = code.length(row) < 4 ? null : records.strings.byId(code.word(row, 1));
      const [line, column] = [code.word(row, 2), code.word(row, 3)];
      return file === null ? null : { file, line, column, endLine: null, endColumn: null };
    }
    const file = records.fileName(code.operandRow(row, LineWord.Source));
    const line = code.integer(code.word(row, LineWord.Line));
    const column = code.integer(code.word(row, LineWord.Column));
    const endLine = code.integer(code.word(row, LineWord.EndLine));
    const endColumn = code.integer(code.word(row, LineWord.EndColumn));
    if (file === null || line === null || endLine === null || column === null || endColumn === null) return null;
    return { file, line, column, endLine, endColumn };
  }
}
