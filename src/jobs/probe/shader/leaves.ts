// The scalars, vectors and matrices that make up a variable or member, and where each is held.
import { Op } from "../../../core/grammar/op.generated.js";
import { isWithin } from "../../../core/shader/current-values.js";
import type { Piece, Variable } from "../../../core/shader/variable.js";
import type { SpirvModule } from "../../../model/module.js";

const PHYSICAL_STORAGE_BUFFER = 5349;
const NUMBERS: readonly number[] = [Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypeMatrix];
export const MOST_LEAVES = 64;

/** An index that may lie past the end: a variable, or any index of an array whose length is specialised. */
export interface LateIndex {
  value: number | Part;
  /** The row of the type that it picks from. */
  whole: number;
}

/** Gives the integer variable of a name. */
export type IndexFinder = (name: string) => Part | undefined;

/** A part of what one id holds or points to. */
export interface Part {
  path: string;
  holder: number;
  /** The storage class, where the holder points to it. */
  storage: number | null;
  indexes: (number | LateIndex)[];
  /** Of a matrix that Slang stores by columns: the row that has been picked. */
  matrixRow?: number;
  /** The row of its type. */
  type: number;
  /** The id of its debug type, or of an array of that. */
  sourceType: number | null;
}

/** "a.b[2]" is "a", ".b" and "[2]". */
export const stepsOf = (path: string): string[] => path.match(/^[^.[]+|\.[^.[]*|\[[^\]]*\]?/g) ?? [];

export class Leaves {
  constructor(private readonly module: SpirvModule) {}

  /** Undefined if the variable has no such member, and empty if nothing printable holds it. A member's piece overrides the whole's. */
  of(variable: Variable, path: string, pieces: Piece[], findIndex?: IndexFinder): Part[] | undefined {
    const around = pieces
      .filter((piece) => isWithin(path, piece.path))
      .sort((a, b) => b.path.length - a.path.length)[0];
    const inside = pieces.filter((piece) => piece.path !== path && isWithin(piece.path, path));
    let whole: Part | undefined = around && this.partOf(variable, around);
    for (const step of around ? stepsOf(path.slice(around.path.length)) : []) {
      whole = whole && this.childAt(whole, step, findIndex);
      if (!whole) return undefined;
    }
    const parts = [whole ?? [], inside.map((piece) => this.partOf(variable, piece))].flat();
    const paths = parts.map((part) => part.path);
    return parts
      .flatMap((part) => this.flatten(part, paths))
      .sort((a, b) => (inside.length > 0 ? a.path.localeCompare(b.path, "en", { numeric: true }) : 0));
  }

  /** The members of a struct that have none of `leaves`, since nothing holds them. */
  missing(variable: Variable, path: string, leaves: Part[]): string[] {
    const members = leaves.some((leaf) => leaf.path.startsWith(`${path}.`))
      ? this.membersOf(this.sourceTypeOf(variable, path))
      : [];
    return members
      .map(({ name }) => `${path}.${name}`)
      .filter((member) => !leaves.some((leaf) => isWithin(leaf.path, member)));
  }

  private partOf(variable: Variable, { id, path }: Piece): Part {
    const { code } = this.module;
    const type = code.typeRow(code.rowOf(id));
    const isMemory = code.opcode(type) === Op.TypePointer && code.word(type, 2) !== PHYSICAL_STORAGE_BUFFER;
    const [storage, sourceType] = [isMemory ? code.word(type, 2) : null, this.sourceTypeOf(variable, path)];
    return { path, holder: id, storage, indexes: [], type: isMemory ? code.operandRow(type, 3) : type, sourceType };
  }

  private sourceTypeOf({ name, typeId }: Variable, path: string): number | null {
    return stepsOf(path.slice(name.length))
      .filter((step) => step[0] === ".")
      .reduce(
        (type, step) => this.membersOf(type).find((member) => `.${member.name}` === step)?.typeId ?? null,
        typeId,
      );
  }

  /** Of a struct, behind any aliases, pointers and arrays. */
  private membersOf(typeId: number | null): { name: string; typeId: number | null }[] {
    const seen = new Set([typeId]);
    for (const id of seen) {
      const type = id === null ? undefined : this.module.type(id);
      if (type?.members.length) return type.members;
      if (type) seen.add(type.baseTypeId);
    }
    return [];
  }

  /** Slang wraps a column-major matrix in a struct whose one member is an array of its columns. Gives that array's type, or -1. */
  private columnsOf({ type, sourceType }: Part): number {
    const { code } = this.module;
    const isWrapper = code.opcode(type) === Op.TypeStruct && code.length(type) === 3;
    const name = isWrapper && (code.nameOf(code.ids[type]) ?? this.module.type(sourceType ?? 0)?.name);
    return name && /^_MatrixStorage_.*ColMajor/.test(name) ? code.operandRow(type, 2) : -1;
  }

  private isSpecialised(type: number): boolean {
    const { code } = this.module;
    return code.opcode(type) === Op.TypeArray && code.opcode(code.operandRow(type, 3)) !== Op.Constant;
  }

  /** How many members, elements, columns or components a part has; Infinity for an array of no fixed length. */
  private countOf(part: Part): number {
    const { code } = this.module;
    const columns = this.columnsOf(part);
    const type = columns < 0 ? part.type : part.matrixRow === undefined ? code.operandRow(columns, 2) : columns;
    const opcode = code.opcode(type);
    if (opcode === Op.TypeStruct) return code.length(type) - 2;
    if (opcode === Op.TypeVector || opcode === Op.TypeMatrix) return code.word(type, 3);
    // Only memory can be read by an index that is checked as the shader runs.
    if (this.isSpecialised(type)) return part.storage === null ? 0 : Infinity;
    if (opcode === Op.TypeArray) return code.integer(code.word(type, 3)) ?? 0;
    return opcode === Op.TypeRuntimeArray ? Infinity : 0;
  }

  private element(part: Part, index: number | Part, step: string): Part {
    const { code } = this.module;
    const [path, columns] = [part.path + step, this.columnsOf(part)];
    if (columns >= 0 && typeof index === "number") {
      const { matrixRow, ...rest } = part;
      const type = code.operandRow(code.operandRow(columns, 2), 2);
      return matrixRow === undefined
        ? { ...part, path, matrixRow: index }
        : { ...rest, path, type, indexes: [...part.indexes, 0, index, matrixRow] };
    }
    const late =
      typeof index === "number" && !this.isSpecialised(part.type) ? index : { value: index, whole: part.type };
    return { ...part, path, indexes: [...part.indexes, late], type: code.operandRow(part.type, 2) };
  }

  private isStruct(part: Part): boolean {
    return this.module.code.opcode(part.type) === Op.TypeStruct && this.columnsOf(part) < 0;
  }

  private child(part: Part, index: number): Part {
    if (!this.isStruct(part)) return this.element(part, index, `[${index}]`);
    const { code } = this.module.resolver;
    const { path, type, sourceType } = part;
    const indexes = [...part.indexes, index];
    const members = this.membersOf(sourceType);
    const member = members.length === this.countOf(part) ? members[index] : undefined;
    const name = code.decorations.memberName(code.ids[type], index) || member?.name || `_${index}`;
    return {
      ...part,
      indexes,
      path: `${path}.${name}`,
      type: code.operandRow(type, 2 + index),
      sourceType: member?.typeId ?? null,
    };
  }

  private childAt(part: Part, step: string, findIndex?: IndexFinder): Part | undefined {
    const { code } = this.module;
    const count = this.countOf(part);
    if (!this.isStruct(part)) {
      const hasComponents = code.opcode(part.type) === Op.TypeVector || part.matrixRow !== undefined;
      const component = hasComponents && step.length === 2 ? "xyzwrgbastpq".indexOf(step[1]) % 4 : -1;
      const index = /^\[\d{1,9}\]$/.test(step) ? Number(step.slice(1, -1)) : component;
      if (index >= 0) return index < count ? this.element(part, index, step) : undefined;
      // An array of resources has no length that a shader can ask for.
      const hasLength = code.opcode(part.type) !== Op.TypeRuntimeArray || typeof part.indexes.at(-1) === "number";
      const isIndexable = count > 0 && hasLength && part.storage !== null && this.columnsOf(part) < 0;
      const variable = isIndexable && /^\[.+\]$/.test(step) ? findIndex?.(step.slice(1, -1).trim()) : undefined;
      return variable && this.element(part, variable, step);
    }
    const children = Array.from({ length: count }, (_, index) => this.child(part, index));
    // HLSL and Slang wrap a buffer's elements, and some arrays and matrices, in a struct that the source does not have.
    const unwrapped =
      count === 1 && part.indexes.length < MOST_LEAVES ? { ...children[0], path: part.path } : undefined;
    return (
      children.find(({ path }) => path === part.path + step) ?? (unwrapped && this.childAt(unwrapped, step, findIndex))
    );
  }

  /** It gives at least one more than `MOST_LEAVES` for what is too large. */
  private flatten(part: Part, overriding: string[]): Part[] {
    const isSplit = overriding.some((path) => path !== part.path && isWithin(path, part.path));
    if (NUMBERS.includes(this.module.code.opcode(part.type)) && !isSplit) return [part];
    const leaves: Part[] = [];
    const count = part.indexes.length > MOST_LEAVES ? 0 : Math.min(this.countOf(part), MOST_LEAVES + 1);
    for (let index = 0; index < count && leaves.length <= MOST_LEAVES; index++) {
      const child = this.child(part, index);
      const more = overriding.includes(child.path) ? [] : this.flatten(child, overriding);
      if (index > 0 && this.isSpecialised(part.type) && leaves.length + more.length > MOST_LEAVES) break;
      leaves.push(...more);
    }
    return leaves;
  }
}
