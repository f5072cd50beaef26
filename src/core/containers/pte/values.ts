// The values that a method's operators take and give: schema/program.fbs, EValue.
import type { Parse } from "../../io/reader.js";
import type { FlatBuffer, Table } from "../flatbuffer.js";
import type { StepTensor } from "../found.js";

const enum Kind {
  Int = 2,
  Double = 4,
  Tensor = 5,
  TensorList = 10,
  OptionalTensorList = 11,
}

const enum TensorSlot {
  Type = 0,
  Sizes = 2,
  DimOrder = 3,
  Buffer = 5,
  Dynamism = 8,
  Extra = 9,
}

const EXTRA_LOCATION = 2;
/** By ScalarType. The others take one byte. */
const ELEMENT_BYTES: Readonly<Record<number, number>> = {
  2: 2,
  3: 4,
  4: 8,
  5: 2,
  6: 4,
  7: 8,
  14: 4,
  15: 2,
  22: 2,
  27: 2,
  28: 4,
  29: 8,
};

export interface Value {
  number?: number;
  tensor?: Pick<StepTensor, "shape" | "dimOrder" | "isDynamic">;
  /** Only for a constant. */
  weightBytes?: number;
  /** Its number among the file's constants; 0 for one that lies in another file. */
  constant?: number;
  /** The values in a list of tensors. */
  members?: number[];
}

export function* integersAt(buffer: FlatBuffer, table: Table, slot: number): Parse<number[]> {
  const bytes = yield* buffer.vector(table, slot, 4);
  return bytes ? [...new Int32Array(bytes.buffer)] : [];
}

function* readTensor(buffer: FlatBuffer, table: Table): Parse<Value> {
  const shape = yield* integersAt(buffer, table, TensorSlot.Sizes);
  const dimOrder = [...((yield* buffer.vector(table, TensorSlot.DimOrder, 1)) ?? [])];
  const tensor = { shape, dimOrder, isDynamic: (yield* buffer.scalar(table, TensorSlot.Dynamism, 1)) !== 0 };
  const extra = yield* buffer.child(table, TensorSlot.Extra);
  const isExternal = extra && (yield* buffer.scalar(extra, EXTRA_LOCATION, 1)) !== 0;
  const constant = isExternal ? 0 : yield* buffer.scalar(table, TensorSlot.Buffer, 4);
  if (!isExternal && constant === 0) return { tensor };
  const elementBytes = ELEMENT_BYTES[yield* buffer.scalar(table, TensorSlot.Type, 1)] ?? 1;
  return { tensor, constant, weightBytes: shape.reduce((total, size) => total * Math.max(size, 0), elementBytes) };
}

export function* readValue(buffer: FlatBuffer, at: number): Parse<Value> {
  const holder = yield* buffer.table(at);
  const kind = yield* buffer.scalar(holder, 0, 1);
  const table = yield* buffer.child(holder, 1);
  if (!table) return {};
  if (kind === Kind.Int) return { number: yield* buffer.wide(table, 0, "long") };
  if (kind === Kind.Double) return { number: yield* buffer.wide(table, 0, "double") };
  if (kind === Kind.Tensor) return yield* readTensor(buffer, table);
  const isList = kind === Kind.TensorList || kind === Kind.OptionalTensorList;
  return isList ? { members: yield* integersAt(buffer, table, 0) } : {};
}
