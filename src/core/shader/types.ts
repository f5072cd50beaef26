import { cached, lastAtOrBelow } from "../base/collections.js";
import { Debug } from "../grammar/tags.js";
import { CHAIN_END, Chains } from "./chains.js";
import type { Records } from "./records.js";
import { dimension, TypeNames } from "./type-names.js";

/** A field or base class of a source type. */
export interface Member {
  /** For a base class, the name of its type. */
  name: string;
  /** The id of its type record; null if that is undefined. */
  typeId: number | null;
  /** Its type, spelled out. */
  type: string | null;
  /** From its record or, where that gives no layout, from its Offset decoration. */
  bitOffset: number | null;
  /** Null if it is not known. */
  bitSize: number | null;
}

/** One level of a source type. Other types are given by id, so a type can refer to itself. */
export interface SourceType {
  /** The id of its record. */
  id: number;
  /** The record's name, such as "DebugTypeComposite". */
  kind: string;
  /** Spelled in a C-like way. */
  name: string | null;
  /** Null if it is not known. */
  bitSize: number | null;
  /** What it points to, holds, qualifies or stands for. */
  baseTypeId: number | null;
  /** The length of a vector, or of each dimension of an array or matrix; null where it is not known. */
  lengths: (number | null)[];
  /** Of a struct, class or union. */
  members: Member[];
  /** Of an enum. */
  enumerators: {
    /** The enumerator's name. */
    name: string | null;
    /** Its number. */
    value: number | null;
  }[];
}

/** A type, with the dimensions of an array that have been indexed already. */
export interface Cursor {
  type: number;
  depth: number;
}

const STATIC_MEMBER = 0x200;
const ALIASES = [Debug.Typedef, Debug.TypeQualifier, Debug.TypeTemplate];
const BASE_OPERANDS = ["Base Type", "Target", "Vector Type", "Component Type", "Underlying Type"];
/** Deeper or longer than this, a member path ends in "…". */
const MOST_PATH_STEPS = 64;
const LONGEST_PATH = 1024;

export function isType(tag: number): boolean {
  const classic = tag >= Debug.TypeBasic && tag <= Debug.TypeTemplateParameterPack;
  return classic || (tag >= Debug.TypeMatrix && tag <= Debug.TypeCooperativeMatrix);
}

/** Source types, and the paths to their members. */
export class Types {
  readonly names: TypeNames;
  private readonly aliases: Chains;
  private readonly elements: Chains;
  private readonly memberLists = new Map<number, { members: Member[]; offsets: number[] }>();

  constructor(private readonly records: Records) {
    this.names = new TypeNames(records);
    const through = (...tags: number[]): Chains =>
      new Chains((row) => (tags.includes(records.code.tags[row]) ? this.base(row) : CHAIN_END));
    this.aliases = through(...ALIASES);
    this.elements = through(...ALIASES, Debug.TypeArray);
  }

  /** `decoratedOffset` is asked only where the records give no layout. */
  describe(row: number, decoratedOffset: (member: number) => number | null): SourceType {
    const { records } = this;
    const { code } = records;
    const pairs = records.list(row, "Enumerators");
    const { members } = this.members(row);
    // glslang writes 0 for every offset and size.
    const isUnstated = members.every(({ bitOffset, bitSize }) => !bitOffset && !bitSize);
    return {
      id: code.ids[row],
      kind: code.opName(row),
      name: this.names.of(row),
      bitSize: this.bitSize({ type: row, depth: 0 }),
      baseTypeId: code.ids[this.base(row)] ?? null,
      lengths: Array.from({ length: records.arrayCounts(row).length || 1 }, (_, depth) =>
        this.elementCount(row, depth),
      ).filter((length) => length !== undefined),
      members: members.map((member, at) =>
        isUnstated || member.bitOffset === null
          ? { ...member, bitOffset: decoratedOffset(at), bitSize: member.bitSize || null }
          : member,
      ),
      enumerators: Array.from({ length: pairs.length >> 1 }, (_, at) => ({
        name: records.strings.byId(pairs[2 * at + 1]),
        value: code.integer(pairs[2 * at]),
      })),
    };
  }

  /** What a pointer, array, vector, matrix or alias is made of; -1 for other types. */
  base(row: number): number {
    const layout = this.records.layout(row);
    const operand = BASE_OPERANDS.find((name) => layout?.byName.has(name));
    return operand ? this.records.target(row, operand) : -1;
  }

  /** Whether a type, behind any aliases and arrays, is a struct, class or union. */
  isComposite(row: number): boolean {
    return this.records.code.tag(this.elements.end(row)) === Debug.TypeComposite;
  }

  /** A type without its aliases and, for a pointer, what it points to. */
  pointee(row: number): number {
    const type = this.aliases.end(row);
    return this.records.code.tag(type) === Debug.TypePointer ? this.aliases.end(this.base(type)) : type;
  }

  isPointer(row: number): boolean {
    return this.records.code.tag(this.aliases.end(row)) === Debug.TypePointer;
  }

  /** The name of the struct that a type is, or is an array of. */
  compositeName(row: number): string | null {
    return this.isComposite(row) ? this.records.text(this.elements.end(row), "Name") : null;
  }

  /** Moves the cursor to a member, and gives its name; null, with the cursor lost, unless its type has `count` members. */
  enterMember(cursor: Cursor, index: number, count: number): string | null {
    const { members } = this.members(this.pointee(cursor.type));
    const member = members.length === count ? members[index] : undefined;
    cursor.type = this.records.code.rowOf(member?.typeId ?? 0);
    cursor.depth = 0;
    return member?.name ?? null;
  }

  /** Moves the cursor to an element of an array, matrix or vector. */
  enterElement(cursor: Cursor): void {
    this.step(cursor, null, "");
  }

  /** The type of the part that `indexes` (ids) pick. */
  partType(type: number, indexes: Uint32Array): number {
    const cursor = { type, depth: 0 };
    for (const id of indexes.subarray(0, MOST_PATH_STEPS)) this.step(cursor, this.records.code.integer(id), "");
    return cursor.depth === 0 ? cursor.type : -1;
  }

  /** The first of `indexes` (ids) that picks no part of a type; null if they all do, or may. */
  strayIndex(type: number, indexes: Uint32Array): number | null {
    const { code } = this.records;
    const cursor = { type, depth: 0 };
    for (const id of indexes.subarray(0, MOST_PATH_STEPS)) {
      const index = code.integer(id);
      const whole = this.pointee(cursor.type);
      const members = this.members(whole).members.length || null;
      const count =
        code.tag(whole) === Debug.TypeBasic ? 0 : (members ?? (this.elementCount(whole, cursor.depth) || null));
      if (index !== null && count !== null && (index < 0 || index >= count)) return index;
      this.step(cursor, index, "");
    }
    return null;
  }

  isStatic(member: number): boolean {
    return ((this.records.number(member, "Flags") ?? 0) & STATIC_MEMBER) !== 0;
  }

  /** The path, such as ".a[2].y", that `indexes` (ids) and then a range of bits pick out of a type. */
  path(type: number, indexes: Uint32Array, fragment?: readonly [offset: number, size: number]): string {
    const cursor = { type, depth: 0 };
    let path = "";
    for (const [steps, id] of indexes.entries()) {
      if (steps === MOST_PATH_STEPS || path.length > LONGEST_PATH) return `${path}…`;
      const index = this.records.code.integer(id);
      path += this.step(cursor, index, `%${id}`);
    }
    return fragment ? path + this.fragmentPath(cursor, ...fragment) : path;
  }

  private fragmentPath(cursor: Cursor, bitOffset: number, size: number): string {
    let path = "";
    let offset = bitOffset;
    for (let steps = 0; steps < MOST_PATH_STEPS && path.length <= LONGEST_PATH; steps++) {
      const type = this.aliases.end(cursor.type);
      const { members, offsets } = this.members(type);
      // A struct that is all one member is held as that member.
      if (offset === 0 && this.bitSize(cursor) === size && (steps === 0 || members.length !== 1)) return path;
      let index = lastAtOrBelow(offsets, offset);
      let start = offsets[index];
      let partSize: number | null = members[index]?.bitSize ?? null;
      // The translator gives a base class no size of its own.
      if (partSize === 0)
        partSize = this.bitSize({ type: this.records.code.rowOf(members[index].typeId ?? 0), depth: 0 });
      if (members.length === 0 && this.elementCount(type, cursor.depth) !== undefined) {
        const element = { ...cursor };
        this.step(element, 0, "");
        partSize = this.bitSize(element);
        index = Math.floor(offset / (partSize || 1));
        start = index * (partSize ?? 0);
      }
      if (!partSize || offset + size > start + partSize) break;
      path += this.step(cursor, index, "");
      offset -= start;
      if (offset === 0 && size === partSize && this.members(this.aliases.end(cursor.type)).members.length !== 1)
        return path;
    }
    return `${path}{bits ${offset}..${offset + size - 1}}`;
  }

  /** Moves the cursor to one part of its type, and gives that part's spelling. */
  private step(cursor: Cursor, index: number | null, unknownIndex: string): string {
    const { code } = this.records;
    const type = this.pointee(cursor.type);
    const tag = code.tag(type);
    const member = index === null ? undefined : this.members(type).members[index];
    const staysInArray = tag === Debug.TypeArray && cursor.depth + 1 < this.records.arrayCounts(type).length;
    cursor.depth = staysInArray ? cursor.depth + 1 : 0;
    cursor.type = staysInArray ? type : member ? code.rowOf(member.typeId ?? 0) : this.base(type);
    if (member) return member.name ? `.${member.name}` : "";
    const isVector = tag === Debug.TypeVector || tag === Debug.TypeVectorId;
    const component = isVector && index !== null && (this.elementCount(type, 0) ?? 0) <= 4 ? "xyzw"[index] : undefined;
    return component ? `.${component}` : `[${index ?? unknownIndex}]`;
  }

  /** Undefined for a type that has no elements; null if their number is not known. */
  private elementCount(type: number, depth: number): number | null | undefined {
    const { records } = this;
    switch (records.code.tag(type)) {
      case Debug.TypeArray:
        return dimension(records, records.arrayCounts(type)[depth] ?? 0);
      case Debug.TypeVector:
      case Debug.TypeVectorId:
        return records.number(type, "Component Count");
      case Debug.TypeMatrix:
        return records.number(type, "Vector Count");
      default:
        return undefined;
    }
  }

  private bitSize(start: Cursor): number | null {
    const cursor = { ...start };
    let elements = 1;
    for (let steps = 0; steps < MOST_PATH_STEPS; steps++) {
      const type = this.aliases.end(cursor.type);
      const count = this.elementCount(type, cursor.depth);
      if (count === undefined) return (this.records.number(type, "Size") ?? 0) * elements || null;
      // OpenCL, the only user of bit ranges, pads an array's vectors of three to four.
      elements *= count === 3 && steps > 0 && this.records.code.tag(type) === Debug.TypeVector ? 4 : (count ?? 0);
      this.step(cursor, 0, "");
    }
    return null;
  }

  /** The members that take up room, in the order that indexes count them. */
  private members(type: number): { members: Member[]; offsets: number[] } {
    const { records } = this;
    const { code } = records;
    return cached(this.memberLists, code.tag(type) === Debug.TypeComposite ? type : -1, (composite) => {
      const members: Member[] = [];
      for (const id of records.list(composite, "Members")) {
        const row = code.rowOf(id);
        const inherited = code.tag(row) === Debug.TypeInheritance;
        const isField = code.tag(row) === Debug.TypeMember && !this.isStatic(row);
        // An undefined member keeps its place, so that those after it keep their names.
        if (!inherited && !isField && row >= 0) continue;
        const memberType = records.target(row, inherited ? "Parent" : "Type");
        const typeName = this.names.of(memberType);
        members.push({
          name: (inherited ? typeName : records.text(row, "Name")) ?? `?${members.length}`,
          typeId: code.ids[memberType] ?? null,
          type: typeName,
          bitOffset: records.number(row, "Offset"),
          bitSize: records.number(row, "Size"),
        });
      }
      return { members, offsets: members.map((member) => member.bitOffset ?? 0) };
    });
  }
}
