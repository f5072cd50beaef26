// The settings of a graph's operators, read from the constants that hold them.
import { cached } from "../base/collections.js";
import { literalValue } from "../code/constants.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import type { Layout, OperandLayout } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { roleOf } from "./operand-roles.js";
import { TensorTypes } from "./tensor-types.js";

/** A string is an enumerant's name, or a number that JSON cannot hold: "Infinity", "-Infinity", "NaN", or digits past 2⁵³. */
export type AttributeScalar = number | boolean | string;

/** An operator's settings, by the grammar's operand names. Null where the value is not in the module. */
export type Attributes = Record<string, AttributeScalar | AttributeScalar[] | null>;

/** The enumerations of TOSA.001000.1, by operand. Each counts from 1. */
const ENUMERANTS: Readonly<Record<string, readonly string[]>> = {
  acc_type: ["INT32", "FP16", "FP32", "INT48"],
  mode: ["NEAREST_NEIGHBOR", "BILINEAR"],
  nan_mode: ["PROPAGATE", "IGNORE"],
  rounding_mode: ["SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"],
};

const LONGEST_LIST = 64;
const MOST_KEPT_VALUES = 4096;

/** TOSA's integer types all say that they have no sign, but their values have one unless an attribute says not. */
function scalarAt(code: IndexedCode, row: number, type: number, unsigned: boolean): AttributeScalar | null {
  const opcode = code.opcode(row);
  if (opcode === Op.ConstantTrue || opcode === Op.SpecConstantTrue) return true;
  if (opcode === Op.ConstantFalse || opcode === Op.SpecConstantFalse) return false;
  if (opcode === Op.ConstantNull) return code.opcode(type) === Op.TypeBool ? false : 0;
  if (opcode !== Op.Constant && opcode !== Op.SpecConstant) return null;
  const value = literalValue(code, type, code.words(row, 3));
  if (value === null) return null;
  if (code.opcode(type) !== Op.TypeInt) return Number.isFinite(value) ? Number(value) : `${value}`;
  const integer = (unsigned ? BigInt.asUintN : BigInt.asIntN)(code.word(type, 2), BigInt(value));
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : `${integer}`;
}

/** The rows of the `length` members of a composite constant. A null constant stands for each of its own. */
function membersOf(code: IndexedCode, row: number, length: number | null): number[] | null {
  const opcode = code.opcode(row);
  if (opcode === Op.ConstantComposite || opcode === Op.SpecConstantComposite) {
    const members: number[] = [];
    const continued =
      opcode === Op.ConstantComposite ? Op.ConstantCompositeContinuedINTEL : Op.SpecConstantCompositeContinuedINTEL;
    for (let at = row; at === row || code.opcode(at) === continued; at++) {
      if (code.tags[at] === Tag.Bulk || members.length > LONGEST_LIST || at > row + LONGEST_LIST) return null;
      for (const id of code.words(at, at === row ? 3 : 1)) members.push(code.rowOf(id));
    }
    return members;
  }
  if (length === null || length < 0 || length > LONGEST_LIST) return null;
  if (opcode === Op.ConstantNull) return new Array(length).fill(row);
  const isReplicated = opcode === Op.ConstantCompositeReplicateEXT || opcode === Op.SpecConstantCompositeReplicateEXT;
  return isReplicated ? new Array(length).fill(code.operandRow(row, 3)) : null;
}

function valueAt(code: IndexedCode, types: TensorTypes, row: number, unsigned: boolean): Attributes[string] {
  const type = code.typeRow(row);
  const isArray = code.opcode(type) === Op.TypeArray;
  if (!isArray && !types.isTensor(type)) return scalarAt(code, row, type, unsigned);
  const shape = isArray ? [types.memberCount(type)] : types.ofType(type).shape;
  if (shape && shape.length !== 1) return null;
  const element = code.operandRow(type, 2);
  const values = membersOf(code, row, shape?.[0] ?? null)?.map((member) => scalarAt(code, member, element, unsigned));
  return values?.every((value) => value !== null) ? values : null;
}

/** An operand that is, or may be, a setting. */
interface Setting extends OperandLayout {
  isScale: boolean;
  /** RESCALE's input_unsigned and output_unsigned come before its input_zp and output_zp. */
  signName: string;
}

function settingsOf(layout: Layout | undefined): Setting[] {
  return (layout?.operands ?? [])
    .filter((operand) => roleOf(operand) !== "data")
    .map((operand) => ({
      ...operand,
      isScale: roleOf(operand) === "scale",
      signName: operand.name.replace(/_zp$/, "_unsigned"),
    }));
}

/** Most operators share a few constants, so the values that were read lately are kept. */
export class AttributeReader {
  private readonly types: TensorTypes;
  private readonly settings = new Map<Layout | undefined, Setting[]>();
  /** By twice the constant's row, plus one if it is read as unsigned. */
  private readonly values = new Map<number, Attributes[string]>();

  constructor(private readonly code: IndexedCode) {
    this.types = new TensorTypes(code);
  }

  /** Empty for a row that is not a graph's operator, or is one that the grammar lacks. */
  at(row: number): Attributes {
    const { code, types } = this;
    const attributes: Attributes = {};
    const layout = code.graphAt(row) && code.isExecutable(row) ? code.layoutOf(row) : undefined;
    const words = code.words(row);
    for (const { name, word, literal, isScale, signName } of cached(this.settings, layout, settingsOf)) {
      if (word >= words.length) continue;
      const source = literal ? -1 : code.rowOf(words[word]);
      if (isScale && types.of(source).shape?.some((size) => size !== 1)) continue;
      const value = literal ? words[word] : this.constant(source, attributes[signName] === true);
      attributes[name] = (typeof value === "number" && ENUMERANTS[name]?.[value - 1]) || value;
    }
    return attributes;
  }

  private constant(row: number, unsigned: boolean): Attributes[string] {
    const { code, types, values } = this;
    if (values.size >= MOST_KEPT_VALUES) values.clear();
    const value = cached(values, 2 * row + Number(unsigned), () => valueAt(code, types, row, unsigned));
    return Array.isArray(value) ? value.slice() : value;
  }
}
