import { cached } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { floatEncodingName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";

/** What a tensor holds. */
export interface TensorType {
  /** "int8", "float32", "bool", or a float encoding such as "BFloat16KHR". TOSA's integers have no sign. */
  elementType: string | null;
  /** Null if even the rank is unknown; null for each dimension that is. */
  shape: (number | null)[] | null;
}

const HIGHEST_RANK = 64;

const UNKNOWN_TENSOR: Readonly<TensorType> = { elementType: null, shape: null };

/** Reads tensor types, and the structs and arrays of them. */
export class TensorTypes {
  private readonly byRow = new Map<number, TensorType>();
  private readonly composites = new Map<number, boolean>();

  constructor(private readonly code: IndexedCode) {}

  isTensor(typeRow: number): boolean {
    return this.code.opcode(typeRow) === Op.TypeTensorARM;
  }

  isCompositeOfTensors(typeRow: number): boolean {
    const { code } = this;
    if (this.isArray(typeRow)) return this.isTensor(code.operandRow(typeRow, 2));
    if (code.opcode(typeRow) !== Op.TypeStruct) return false;
    return cached(this.composites, typeRow, () => code.words(typeRow, 2).every((id) => this.isTensor(code.rowOf(id))));
  }

  /** Of a struct or array; null if it is not known. */
  memberCount(typeRow: number): number | null {
    const { code } = this;
    return this.isArray(typeRow) ? code.integer(code.word(typeRow, 3)) : code.length(typeRow) - 2;
  }

  /** The type of a tensor value, or of one member of a composite value. */
  of(valueRow: number, index: number | null = null): TensorType {
    const { code } = this;
    let type = code.typeRow(valueRow);
    if (index !== null && index >= 0 && this.isCompositeOfTensors(type)) {
      type = code.operandRow(type, this.isArray(type) ? 2 : 2 + index);
    }
    return this.ofType(type);
  }

  ofType(type: number): TensorType {
    const { code } = this;
    if (!this.isTensor(type)) return UNKNOWN_TENSOR;
    return cached(this.byRow, type, () => ({
      elementType: this.elementType(code.operandRow(type, 2)),
      shape: this.shape(type),
    }));
  }

  private isArray(typeRow: number): boolean {
    const opcode = this.code.opcode(typeRow);
    return opcode === Op.TypeArray || opcode === Op.TypeRuntimeArray;
  }

  private elementType(row: number): string | null {
    const { code } = this;
    const opcode = code.opcode(row);
    if (opcode === Op.TypeBool) return "bool";
    if (opcode === Op.TypeInt) return `int${code.word(row, 2)}`;
    if (opcode !== Op.TypeFloat) return null;
    return code.length(row) > 3 ? floatEncodingName(code.word(row, 3)) : `float${code.word(row, 2)}`;
  }

  private shape(type: number): TensorType["shape"] {
    const { code } = this;
    const rank = this.fixed(code.word(type, 3));
    if (rank === null || rank < 0 || rank > HIGHEST_RANK) return null;
    const row = code.operandRow(type, 4);
    const opcode = code.opcode(row);
    return Array.from({ length: rank }, (_, axis) => {
      if (opcode === Op.ConstantNull) return 0;
      if (opcode === Op.ConstantComposite || opcode === Op.SpecConstantComposite)
        return this.fixed(code.word(row, 3 + axis));
      const replicated = opcode === Op.ConstantCompositeReplicateEXT || opcode === Op.SpecConstantCompositeReplicateEXT;
      return replicated ? this.fixed(code.word(row, 3)) : null;
    });
  }

  /** A specialization constant's default is not the size that will run. */
  private fixed(id: number): number | null {
    return this.code.opcode(this.code.rowOf(id)) === Op.SpecConstant ? null : this.code.integer(id);
  }
}

/** What a value of a graph is: one tensor, or a struct or array of them. */
export type TensorValue =
  | (TensorType & {
      /** Tells it from a composite. */
      kind: "tensor";
    })
  | {
      /** Tells it from one tensor. */
      kind: "composite";
      /** How many tensors; null if that is not known. */
      count: number | null;
    };
