import { literalValue } from "../core/code/constants.js";
import type { OperandSpans } from "../core/code/operand-spans.js";
import { decodeOperands, type Operand } from "../core/code/operands.js";
import type { OpName } from "../core/grammar/names.js";
import { Op } from "../core/grammar/op.generated.js";
import type { Location } from "../core/lookup/location.js";
import type { Access } from "../core/shader/accesses.js";
import { accessAt } from "./accesses.js";
import type { SpirvModule } from "./module.js";

/** One instruction. It is a view: each property reads the module when asked. Compare two by their `row`. */
export class Instruction {
  /** Its position in the module, from 0, and its row in `module.code`. */
  readonly row: number;

  readonly #module: SpirvModule;
  readonly #spans: OperandSpans;
  #operands?: readonly Operand[];

  /** @internal */
  constructor(module: SpirvModule, spans: OperandSpans, row: number) {
    this.row = row;
    this.#module = module;
    this.#spans = spans;
  }

  /** The byte of the module where it starts. */
  get offset(): number {
    return this.#module.code.offsetOf(this.row);
  }

  /** As the grammar numbers it. */
  get opcode(): number {
    return this.#module.code.opcode(this.row);
  }

  /** "OpFAdd", or an extended instruction's name. */
  get op(): OpName {
    return this.#module.code.opName(this.row);
  }

  /** The import name of an extended instruction's set; null for any other instruction. */
  get set(): string | null {
    return this.#module.code.setName(this.row);
  }

  /** Its result id. */
  get id(): number | null {
    return this.#module.code.ids[this.row] || null;
  }

  /** The instruction that declares its result's type. */
  get type(): Instruction | null {
    const row = this.#module.code.typeRow(this.row);
    return row < 0 ? null : new Instruction(this.#module, this.#spans, row);
  }

  /** Its result's OpName. */
  get name(): string | null {
    return this.#module.code.nameOf(this.id ?? 0);
  }

  /** Whether it is a debug record, or a core debug instruction such as OpLine. */
  get isDebug(): boolean {
    return this.#module.code.isDebug(this.row);
  }

  /** Whether it is a long constant whose members the decode dropped. See `keepConstants`. */
  get isTruncated(): boolean {
    return this.#module.code.allWords(this.row) === null;
  }

  /** A view of its words, in this machine's byte order. Do not change them. */
  get words(): Uint32Array {
    const { code } = this.#module;
    return code.allWords(this.row) ?? code.words(this.row);
  }

  /** Those after its type and id and, for an extended instruction, after its set and number. */
  get operands(): readonly Operand[] {
    this.#operands ??= decodeOperands(this.#module.code, this.row, this.#spans.read(this.row, this.words));
    return this.#operands;
  }

  /**
   * The exact value of a scalar constant, or a specialization constant's default; null for any other instruction.
   * An integer of more than 32 bits is a bigint. A float of any width is a number, -0 included.
   */
  get value(): number | bigint | boolean | null {
    const { code } = this.#module;
    const { opcode, row } = this;
    const type = code.typeRow(row);
    if (opcode === Op.Constant || opcode === Op.SpecConstant) return literalValue(code, type, code.words(row, 3));
    if (opcode === Op.ConstantTrue || opcode === Op.SpecConstantTrue) return true;
    if (opcode === Op.ConstantFalse || opcode === Op.SpecConstantFalse) return false;
    if (opcode !== Op.ConstantNull) return null;
    if (code.opcode(type) === Op.TypeBool) return false;
    return literalValue(code, type, new Uint32Array(code.word(type, 2) > 32 ? 2 : 1));
  }

  /** Where it came from, as `lookup` gives it. */
  get location(): Location {
    return this.#module.lookupRow(this.row) as Location;
  }

  /** The memory or image that it touches, as `accessAt` gives it. */
  get access(): Access | null {
    return this.#module.code.isRestored(this.row) ? null : accessAt(this.#module, this.offset);
  }
}
