import type { IndexedCode } from "../code/indexed-code.js";
import type { Strings } from "../code/strings.js";
import { FIRST_OPERAND, type Layout, LEGACY_DEBUG_SET, SHADER_SET, TRANSLATOR_SET } from "../grammar/sets.js";
import { Debug } from "../grammar/tags.js";

/** Reads any shader set's records by operand name. The grammars say where an operand is, and whether it is a literal. */
export class Records {
  constructor(
    readonly code: IndexedCode,
    readonly strings: Strings,
  ) {}

  layout(row: number): Layout | undefined {
    const { code } = this;
    const set = code.setOf(row)?.set;
    if (!set) return undefined;
    const number = code.word(row, 4);
    const tag = code.tags[row];
    // The oldest grammar's DebugValue lacks the variable that its producers write first.
    const namesVariable =
      set === LEGACY_DEBUG_SET &&
      tag === Debug.Value &&
      code.tag(code.operandRow(row, FIRST_OPERAND)) === Debug.LocalVariable;
    // A checksum takes two operands, so a lone one is the text.
    const hasOnlyText = set === TRANSLATOR_SET && tag === Debug.Source && code.length(row) === FIRST_OPERAND + 2;
    return (namesVariable || hasOnlyText ? SHADER_SET : set).layout(number);
  }

  /** 0 if the record has no such operand. */
  id(row: number, operand: string): number {
    const place = this.layout(row)?.byName.get(operand);
    return place ? this.code.word(row, place.word) : 0;
  }

  /** The row that an operand refers to; -1 if none. */
  target(row: number, operand: string): number {
    return this.code.rowOf(this.id(row, operand));
  }

  text(row: number, operand: string): string | null {
    return this.strings.at(this.target(row, operand));
  }

  /** A literal, or the value of a constant. */
  number(row: number, operand: string): number | null {
    const place = this.layout(row)?.byName.get(operand);
    if (!place || place.word >= this.code.length(row)) return null;
    const word = this.code.word(row, place.word);
    return place.literal ? word : this.code.integer(word);
  }

  /** The words of an operand that repeats. */
  list(row: number, operand: string): Uint32Array {
    return this.code.words(row, this.layout(row)?.byName.get(operand)?.word ?? 65536);
  }

  /** The file of a DebugSource. Older producers put an OpString in its place. */
  fileName(source: number): string | null {
    return this.code.tag(source) === Debug.Source ? this.text(source, "File") : this.strings.at(source);
  }

  fileOf(row: number): string | null {
    return this.fileName(this.target(row, "Source"));
  }
}
