// VGF and .pte files, written with the FlatBuffers library from the schemas' slot numbers.
import { Builder } from "flatbuffers";

type Field = { u8: number } | { u32: number } | { u64: number } | Node | null | undefined;
type Node = string | { table: Field[] } | { list: Node[] } | { bytes: Uint8Array; size: number };

function write(builder: Builder, node: Node): number {
  if (typeof node === "string") return builder.createString(node);
  if ("bytes" in node) {
    builder.startVector(node.size, node.bytes.length / node.size, node.size === 1 ? 16 : 4);
    for (let at = node.bytes.length - 1; at >= 0; at--) builder.writeInt8(node.bytes[at]);
    return builder.endVector();
  }
  if ("list" in node) {
    const items = node.list.map((item) => write(builder, item));
    builder.startVector(4, items.length, 4);
    for (const item of items.reverse()) builder.addOffset(item);
    return builder.endVector();
  }
  const isScalar = (field: Field) =>
    typeof field === "object" && field && ("u8" in field || "u32" in field || "u64" in field);
  const children = node.table.map((field) =>
    field === null || field === undefined || isScalar(field) ? 0 : write(builder, field as Node),
  );
  builder.startObject(node.table.length);
  for (const [slot, field] of node.table.entries()) {
    if (typeof field === "object" && field && "u8" in field) builder.addFieldInt8(slot, field.u8, 0);
    else if (typeof field === "object" && field && "u32" in field) builder.addFieldInt32(slot, field.u32, 0);
    else if (typeof field === "object" && field && "u64" in field) builder.addFieldInt64(slot, BigInt(field.u64), 0n);
    else builder.addFieldOffset(slot, children[slot], 0);
  }
  return builder.endObject();
}

function flatbuffer(fields: Field[], identifier?: string): Uint8Array {
  const builder = new Builder(1024);
  builder.finish(write(builder, { table: fields }), identifier);
  return builder.asUint8Array();
}

const padded = (bytes: Uint8Array, multiple: number) =>
  Buffer.concat([bytes], Math.ceil(bytes.length / multiple) * multiple);

export interface VgfModule {
  name?: string;
  /** SPIR-V, GLSL text, or nothing for a placeholder. */
  code?: Uint8Array | string;
  /** The text is HLSL. */
  hlsl?: boolean;
  /** A field that the schema does not have yet. */
  future?: string;
}

export interface VgfSegment {
  name: string;
  tableIndex: number;
  /** Each has the binding of its resource's number. */
  inputs?: number[];
  outputs?: number[];
  /** A compute segment has these. */
  workgroups?: number[];
  /** Pairs of an OpGraphConstantARM's number and an entry of the constant section. */
  constants?: [number, number][];
}

/** A constant section that starts with a table of its entries or, if `old`, is a FlatBuffer. */
export function constantSection(constants: Uint8Array[], old = false): Uint8Array {
  if (old)
    return flatbuffer([
      { list: constants.map((bytes, at) => ({ table: [{ u32: at }, { u64: 1 }, { bytes, size: 1 }] })) },
    ]);
  const head = Buffer.alloc(16 + 24 * constants.length);
  head.write("CONST00");
  head.writeUInt32LE(constants.length, 8);
  let offset = 0;
  for (const [at, { length }] of constants.entries()) {
    head.writeUInt32LE(length, 24 + 24 * at);
    head.writeUInt32LE(offset, 32 + 24 * at);
    offset += length;
  }
  return Buffer.concat([head, ...constants]);
}

/** A bundled program, with a test case of `otherBytes`. */
export function bpte(program: Uint8Array, otherBytes = 100): Uint8Array {
  const suites: Node = { list: [{ table: ["forward", { bytes: new Uint8Array(otherBytes), size: 1 }] }] };
  return flatbuffer([{ u32: 2 }, suites, { bytes: program, size: 1 }], "BP08");
}

export interface VgfOptions {
  /** In run order. With `names`, resource 5 is the model's input and 6 its output. */
  segments?: VgfSegment[];
  resources?: [format: number, shape: number[], aliasGroup?: number][];
  weights?: Uint8Array;
  /** The weights' length, where they will be streamed after these bytes. */
  weightBytes?: number;
  /** Of the input at binding 0 and the output at binding 1 of module 0. */
  names?: [string, string];
  /** The sections' order in the file. */
  order?: number[];
  misalign?: number;
}

export function vgf(
  modules: VgfModule[],
  {
    weights = new Uint8Array(64).fill(7),
    weightBytes,
    names,
    order = [0, 1, 2, 3],
    misalign = 0,
    segments,
    resources,
  }: VgfOptions = {},
): Uint8Array {
  const entries = modules.map(({ name = "graph_partition_0", code, hlsl, future }): Node => {
    const codeTable =
      code === undefined ? null : { table: [typeof code === "string" ? code : { bytes: code, size: 4 }] };
    return {
      table: [
        { u8: typeof code === "string" ? 0 : 1 },
        name,
        "main",
        { u8: typeof code === "string" ? (hlsl ? 3 : 2) : 1 },
        codeTable,
        future,
      ],
    };
  });
  const slots = (binding: number, resource: number): Node => ({
    list: [{ table: [{ u32: binding }, { u32: resource }] }],
  });
  const segment: Node = { table: [{ u8: 1 }, "segment", { u32: 0 }, null, slots(0, 5), slots(1, 6)] };
  const pairs = (list: number[][]): Node => ({ list: list.map((pair) => ({ table: pair.map((u32) => ({ u32 })) })) });
  const vector = (values: Uint32Array | BigInt64Array): Node => ({
    bytes: new Uint8Array(values.buffer),
    size: values.BYTES_PER_ELEMENT,
  });
  const listed = segments?.map(({ name, tableIndex, inputs = [], outputs = [], workgroups, constants }): Node => {
    const ports = [inputs, outputs].map((each) => pairs(each.map((resource) => [resource, resource])));
    const dispatch = vector(Uint32Array.from(workgroups ?? [0, 0, 0]));
    return {
      table: [
        { u8: workgroups ? 0 : 1 },
        name,
        { u32: tableIndex },
        null,
        ...ports,
        null,
        dispatch,
        null,
        constants && pairs(constants),
      ],
    };
  });
  const sequence = names
    ? [{ list: listed ?? [segment] }, slots(8, 5), slots(9, 6), { list: [names[0]] }, { list: [names[1]] }]
    : listed
      ? [{ list: listed }]
      : [];
  const described = resources?.map(
    ([format, shape, group]): Node => ({
      table: [
        null,
        { u32: format },
        null,
        { table: [vector(BigInt64Array.from(shape, BigInt))] },
        null,
        null,
        group === undefined ? null : { u32: group },
      ],
    }),
  );
  const sections = [
    flatbuffer([{ list: entries }]),
    flatbuffer(sequence),
    flatbuffer(described ? [{ list: described }] : []),
    weightBytes ? new Uint8Array(0) : weights,
  ];

  const header = Buffer.alloc(128 + misalign);
  header.write("VGF1");
  header.set([0, 4, 3], 8);
  const pieces: Uint8Array[] = [header];
  let offset = header.length;
  for (const number of order) {
    header.writeBigUInt64LE(BigInt(offset), 16 + 16 * number);
    header.writeBigUInt64LE(BigInt((number === 3 && weightBytes) || sections[number].length), 24 + 16 * number);
    pieces.push(number === order.at(-1) ? sections[number] : padded(sections[number], 8));
    offset += pieces[pieces.length - 1].length;
  }
  return new Uint8Array(Buffer.concat(pieces));
}

/** A VGF's four sections, by its header. */
export function vgfSections(file: Uint8Array): Buffer[] {
  const bytes = Buffer.from(file);
  const at = (position: number) => Number(bytes.readBigUInt64LE(position));
  return [16, 32, 48, 64].map((entry) => bytes.subarray(at(entry), at(entry) + at(entry + 8)));
}

export interface PteOptions {
  inline?: boolean;
  /** Each delegate's back end and blob. By default, a VgfBackend for each blob. */
  delegates?: [backend: string, blob: number][];
  constants?: Uint8Array[];
  /** A second method, which has the last delegate. */
  otherMethod?: string;
}

export function pte(
  blobs: Uint8Array[],
  {
    inline = false,
    delegates = blobs.map((_, at) => ["VgfBackend", at]),
    constants = [],
    otherMethod,
  }: PteOptions = {},
): Uint8Array {
  const references = delegates.map(
    ([backend, blob]): Node => ({ table: [backend, { table: [{ u8: inline ? 0 : 1 }, { u32: blob }] }] }),
  );
  const plan = (name: string, list: Node[]): Node => ({ table: [name, null, null, null, null, null, null, { list }] });
  const others = otherMethod ? [plan(otherMethod, references.splice(-1))] : [];
  const plans: Node = { list: [plan("forward", references), ...others] };
  const data = (list: Uint8Array[]): Node => ({ list: list.map((bytes) => ({ table: [{ bytes, size: 1 }] })) });
  if (inline) return flatbuffer([null, plans, data(constants), data(blobs)], "ET12");

  let end = 0;
  const segments = blobs.map((blob): Node => {
    const offset = end;
    end += padded(blob, 16).length;
    return { table: [{ u64: offset }, { u64: blob.length }] };
  });
  const plain = flatbuffer([null, plans, data(constants), null, { list: segments }], "ET12");
  const program = padded(Buffer.concat([plain.subarray(0, 8), Buffer.alloc(32), plain.subarray(8)]), 16);
  program.writeUInt32LE(program.readUInt32LE(0) + 32, 0);
  program.write("eh00", 8);
  program.writeUInt32LE(32, 12);
  for (const [at, value] of [plain.length + 32, program.length, end].entries())
    program.writeBigUInt64LE(BigInt(value), 16 + 8 * at);
  return new Uint8Array(Buffer.concat([program, ...blobs.map((blob) => padded(blob, 16))]));
}
