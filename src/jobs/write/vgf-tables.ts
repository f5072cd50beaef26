// A VGF's model sequence and resource table as plain objects, and back: arm/ai-ml-sdk-vgf-library, schema/vgf.fbs.
import { Builder } from "flatbuffers";
import { SpirvError } from "../../core/base/errors.js";
import { DEFAULT_LIMITS, MemoryBudget } from "../../core/base/limits.js";
import { FlatBuffer, type Table } from "../../core/containers/flatbuffer.js";
import { type Parse, Reader } from "../../core/io/reader.js";

/** A table's fields, in the order of their slots. A list in brackets is of strings or tables. */
interface Schema {
  readonly [field: string]: FieldType;
}
type FieldType = "u8" | "u32" | "string" | "u32s" | "i64s" | Schema | readonly ["string" | Schema];

/** Strings and lists of numbers stay as their bytes. */
type ValueOf<T> = T extends "u8" | "u32"
  ? number
  : T extends string
    ? Uint8Array
    : T extends readonly [infer Element]
      ? ValueOf<Element>[]
      : { -readonly [Field in keyof T]?: ValueOf<T[Field]> };

const SLOT = { binding: "u32", resource: "u32" } as const;
const SEGMENT = {
  type: "u8",
  name: "string",
  module: "u32",
  sets: [{ slots: [SLOT], index: "u32" }],
  inputs: [SLOT],
  outputs: [SLOT],
  constants: "u32s",
  dispatch: "u32s",
  pushConstants: [{ stages: "u32", offset: "u32", size: "u32" }],
  constantBindings: [{ id: "u32", entry: "u32" }],
} as const;
const SEQUENCE = {
  segments: [SEGMENT],
  inputs: [SLOT],
  outputs: [SLOT],
  inputNames: ["string"],
  outputNames: ["string"],
} as const;
const RESOURCE = {
  descriptorType: "u32",
  format: "u32",
  category: "u8",
  description: { shape: "i64s", strides: "i64s" },
  samplerKind: "u8",
  sampler: { minFilter: "u32", magFilter: "u32", addressU: "u32", addressV: "u32", border: "u32" },
  aliasGroup: "u32",
} as const;
const RESOURCES = { entries: [RESOURCE] } as const;

export interface VgfTables {
  sequence: ValueOf<typeof SEQUENCE>;
  resources: ValueOf<typeof RESOURCES>;
}

type Fields = Record<string, unknown>;

const ELEMENT_BYTES = { string: 1, u32s: 4, i64s: 8 };
const isList = (type: FieldType): type is readonly ["string" | Schema] => Array.isArray(type);

function* readField(buffer: FlatBuffer, table: Table, slot: number, type: FieldType): Parse<unknown> {
  if (type === "u8" || type === "u32") return yield* buffer.scalar(table, slot, type === "u8" ? 1 : 4);
  if (typeof type === "string") return yield* buffer.vector(table, slot, ELEMENT_BYTES[type]);
  if (!isList(type)) return yield* readTable(buffer, (yield* buffer.child(table, slot)) as Table, type);
  const list: unknown[] = [];
  const [element] = type;
  for (const at of yield* buffer.elements(table, slot)) {
    if (element === "string") list.push(new TextEncoder().encode(yield* buffer.stringAt(at)));
    else list.push(yield* readTable(buffer, yield* buffer.table(at), element));
  }
  return list;
}

function* readTable(buffer: FlatBuffer, table: Table, schema: Schema): Parse<Fields> {
  const known = Object.entries(schema);
  if (table.fields.slice(known.length).some(Boolean))
    throw new SpirvError(
      "cannot-write",
      "the VGF's tables have a field that this release does not know, and would lose",
    );
  const fields: Fields = {};
  for (const [slot, [name, type]] of known.entries())
    if (table.fields[slot]) fields[name] = yield* readField(buffer, table, slot, type);
  return fields;
}

function readSection(bytes: Uint8Array, schema: Schema, what: string): Fields {
  const buffer = new FlatBuffer(
    new Reader(new MemoryBudget(DEFAULT_LIMITS), bytes.length, bytes),
    0,
    bytes.length,
    what,
  );
  function* parse(): Parse<Fields> {
    return yield* readTable(buffer, yield* buffer.root(), schema);
  }
  // All of the section is at hand, so the parser finishes without yielding.
  return parse().next().value as Fields;
}

/** A scalar is its own value. Anything else is written, and gives its offset. */
function writeField(builder: Builder, value: unknown, type: FieldType): number {
  if (type === "u8" || type === "u32") return value as number;
  if (type === "string") return builder.createString(value as Uint8Array);
  if (typeof type === "string") {
    const [bytes, size] = [value as Uint8Array, ELEMENT_BYTES[type]];
    builder.startVector(size, bytes.length / size, size);
    for (const byte of bytes.toReversed()) builder.writeInt8(byte);
    return builder.endVector();
  }
  if (!isList(type)) return writeTable(builder, value as Fields, type);
  const offsets = (value as unknown[]).map((element) => writeField(builder, element, type[0]));
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.reverse()) builder.addOffset(offset);
  return builder.endVector();
}

function writeTable(builder: Builder, fields: Fields, schema: Schema): number {
  const present = Object.entries(schema).flatMap(([name, type], slot) =>
    fields[name] === undefined ? [] : { slot, type, value: writeField(builder, fields[name], type) },
  );
  builder.startObject(Object.keys(schema).length);
  for (const { slot, type, value } of present) {
    if (type === "u8") builder.addFieldInt8(slot, value, null);
    else if (type === "u32") builder.addFieldInt32(slot, value, null);
    else builder.addFieldOffset(slot, value, 0);
  }
  return builder.endObject();
}

function writeSection(fields: Fields, schema: Schema): Uint8Array {
  const builder = new Builder(1024);
  builder.forceDefaults(true);
  builder.finish(writeTable(builder, fields, schema));
  return builder.asUint8Array();
}

export function readVgfTables(sequence: Uint8Array, resources: Uint8Array): VgfTables {
  return {
    sequence: readSection(sequence, SEQUENCE, "the VGF's model sequence"),
    resources: readSection(resources, RESOURCES, "the VGF's resource table"),
  };
}

export function writeVgfTables({ sequence, resources }: VgfTables): [sequence: Uint8Array, resources: Uint8Array] {
  return [writeSection(sequence, SEQUENCE), writeSection(resources, RESOURCES)];
}
