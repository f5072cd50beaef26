import { memoizedByRow } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Strings } from "../code/strings.js";
import {
  FIRST_OPERAND,
  type Layout,
  LEGACY_DEBUG_SET,
  OPENCL_DEBUG_SET,
  type OperandLayout,
  PADDED_IMPORT_SET,
  SHADER_SET,
  TRANSLATOR_SET,
} from "../grammar/sets.js";
import { Debug, Tag } from "../grammar/tags.js";

/** A literal, or the value of a constant; null if the record has no such operand. */
export function numberAt(code: IndexedCode, row: number, place: OperandLayout | undefined): number | null {
  if (!place || place.word >= code.length(row)) return null;
  const word = code.word(row, place.word);
  return place.literal ? word : code.integer(word);
}

/** Whether producers differ on how records of a tag are laid out. */
export function layoutVaries(tag: number): boolean {
  const isSwapped = tag === Debug.TypeTemplateTemplateParameter || tag === Debug.TypeTemplateParameterPack;
  return isSwapped || tag === Debug.ImportedEntity || tag === Debug.Value || tag === Debug.Source;
}

/** Reads any shader set's records by operand name. The grammars say where an operand is, and whether it is a literal. */
export class Records {
  /** Where a module has one shader set, a record's tag mostly gives its layout. */
  private readonly byTag?: (Layout | undefined)[];

  constructor(
    readonly code: IndexedCode,
    readonly strings: Strings,
  ) {
    if ([...code.imports.values()].filter(({ set }) => set.kind === "shader").length === 1) this.byTag = [];
  }

  layout(row: number): Layout | undefined {
    const { byTag } = this;
    const tag = this.code.tag(row);
    if (!byTag || tag <= Tag.ShaderRecord || layoutVaries(tag)) return this.readLayout(row);
    byTag[tag - Tag.ShaderRecord] ??= this.readLayout(row);
    return byTag[tag - Tag.ShaderRecord];
  }

  private readLayout(row: number): Layout | undefined {
    const { code } = this;
    const set = code.setOf(row)?.set;
    if (!set) return undefined;
    const number = code.word(row, 4);
    const tag = code.tags[row];
    if (!layoutVaries(tag)) return set.layout(number);
    // The LLVM translator swaps these two records' numbers. Their second operands tell them apart.
    if (tag === Debug.TypeTemplateTemplateParameter || tag === Debug.TypeTemplateParameterPack) {
      const isPack = code.tag(code.operandRow(row, FIRST_OPERAND + 1)) !== Tag.String;
      return set.layout(
        (isPack ? Debug.TypeTemplateParameterPack : Debug.TypeTemplateTemplateParameter) - Debug.InfoNone,
      );
    }
    if (tag === Debug.ImportedEntity && set === OPENCL_DEBUG_SET && code.length(row) === FIRST_OPERAND + 8)
      return PADDED_IMPORT_SET.layout(number);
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
    return numberAt(this.code, row, this.layout(row)?.byName.get(operand));
  }

  /** The words of an operand that repeats. */
  list(row: number, operand: string): Uint32Array {
    return this.code.words(row, this.layout(row)?.byName.get(operand)?.word ?? 65536);
  }

  /** The scope that an operand names. The LLVM translator names a template's wrapper in place of its function or struct. */
  scope(row: number, operand: string): number {
    const target = this.target(row, operand);
    return this.code.tag(target) === Debug.TypeTemplate ? this.target(target, "Target") : target;
  }

  /** The ids of an array's lengths. The LLVM translator follows them with as many lower bounds, which are none or 0. */
  arrayCounts(row: number): Uint32Array {
    const { code } = this;
    const ids = this.list(row, "Component Counts");
    const half = ids.length / 2;
    // Elsewhere, 0 is the length of a runtime array.
    const mayBeZero = code.setOf(row)?.set !== SHADER_SET;
    const isLowerBound = (id: number): boolean =>
      code.tag(code.rowOf(id)) === Debug.InfoNone || (mayBeZero && code.integer(id) === 0);
    const hasBounds = ids.length % 2 === 0 && ids.subarray(half).every(isLowerBound);
    return hasBounds ? ids.subarray(0, half) : ids;
  }

  /** The file of a DebugSource. Older producers put an OpString in its place. */
  readonly fileName: (source: number) => string | null = memoizedByRow((source) =>
    this.code.tag(source) === Debug.Source ? this.text(source, "File") : this.strings.at(source),
  );

  fileOf(row: number): string | null {
    return this.fileName(this.target(row, "Source"));
  }
}
