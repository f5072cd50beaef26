// The scalars, vectors and matrices that make up a variable or member, and where each is held.
import { Op } from "../../../core/grammar/op.generated.js";
import { isWithin } from "../../../core/shader/current-values.js";
import type { Piece, Variable } from "../../../core/shader/variable.js";
import type { SpirvModule } from "../../../model/module.js";

const PHYSICAL_STORAGE_BUFFER = 5349;
const NUMBERS: readonly number[] = [Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypeMatrix];
export const MOST_LEAVES = 64;

/** A part of what one id holds or points to. */
export interface Part {
  path: string;
  holder: number;
  /** The storage class, where the holder points to it. */
  storage: number | null;
  indexes: number[];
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
  of(variable: Variable, path: string, pieces: Piece[]): Part[] | undefined {
    const around = pieces
      .filter((piece) => isWithin(path, piece.path))
      .sort((a, b) => b.path.length - a.path.length)[0];
    const inside = pieces.filter((piece) => piece.path !== path && isWithin(piece.path, path));
    let whole: Part | undefined = around && this.partOf(variable, around);
    for (const step of around ? stepsOf(path.slice(around.path.length)) : []) {
      whole = whole && this.childAt(whole, step);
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

  /** How many members, elements, columns or components a type has; Infinity for an array of no fixed length. */
  private countOf(type: number): number {
    const { code } = this.module;
    const opcode = code.opcode(type);
    if (opcode === Op.TypeStruct) return code.length(type) - 2;
    if (opcode === Op.TypeVector || opcode === Op.TypeMatrix) return code.word(type, 3);
    if (opcode === Op.TypeArray) return code.integer(code.word(type, 3)) ?? Infinity;
    return opcode === Op.TypeRuntimeArray ? Infinity : 0;
  }

  private child(part: Part, index: number): Part {
    const { code } = this.module.resolver;
    const { path, type, sourceType } = part;
    const indexes = [...part.indexes, index];
    if (code.opcode(type) !== Op.TypeStruct)
      return { ...part, indexes, path: `${path}[${index}]`, type: code.operandRow(type, 2) };
    const members = this.membersOf(sourceType);
    const member = members.length === this.countOf(type) ? members[index] : undefined;
    const name = code.decorations.memberName(code.ids[type], index) || member?.name || `_${index}`;
    return {
      ...part,
      indexes,
      path: `${path}.${name}`,
      type: code.operandRow(type, 2 + index),
      sourceType: member?.typeId ?? null,
    };
  }

  private childAt(part: Part, step: string): Part | undefined {
    const { code } = this.module;
    const count = this.countOf(part.type);
    if (code.opcode(part.type) !== Op.TypeStruct) {
      const component =
        code.opcode(part.type) === Op.TypeVector && step.length === 2 ? "xyzwrgbastpq".indexOf(step[1]) % 4 : -1;
      const index = /^\[\d{1,9}\]$/.test(step) ? Number(step.slice(1, -1)) : component;
      return index >= 0 && index < count ? { ...this.child(part, index), path: part.path + step } : undefined;
    }
    const children = Array.from({ length: count }, (_, index) => this.child(part, index));
    // HLSL and Slang wrap a buffer's elements, and some arrays and matrices, in a struct that the source does not have.
    const unwrapped =
      count === 1 && part.indexes.length < MOST_LEAVES ? { ...children[0], path: part.path } : undefined;
    return children.find(({ path }) => path === part.path + step) ?? (unwrapped && this.childAt(unwrapped, step));
  }

  /** It gives at least one more than `MOST_LEAVES` for what is too large. */
  private flatten(part: Part, overriding: string[]): Part[] {
    const isSplit = overriding.some((path) => path !== part.path && isWithin(path, part.path));
    if (NUMBERS.includes(this.module.code.opcode(part.type)) && !isSplit) return [part];
    const leaves: Part[] = [];
    const count = part.indexes.length > MOST_LEAVES ? 0 : Math.min(this.countOf(part.type), MOST_LEAVES + 1);
    for (let index = 0; index < count && leaves.length <= MOST_LEAVES; index++) {
      const child = this.child(part, index);
      if (!overriding.includes(child.path)) leaves.push(...this.flatten(child, overriding));
    }
    return leaves;
  }
}
