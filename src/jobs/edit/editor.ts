import { decodeUtf8, stringBytes } from "../../core/base/bytes.js";
import { cached } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { InstructionTable } from "../../core/code/table.js";
import type { OpName } from "../../core/grammar/names.js";
import { Op } from "../../core/grammar/op.generated.js";
import { isNonSemantic, setNamed } from "../../core/grammar/sets.js";
import type { SpirvModule } from "../../model/module.js";
import type { Cursor, Target } from "./cursor.js";
import { encode, hasResult, type NewOperand, opcodeOf } from "./encode.js";
import { completeInterfaces } from "./interfaces.js";
import { endOf, placeAfterLabel, placeForCode, Section, sectionOf } from "./layout.js";
import { numberWords } from "./numbers.js";
import { Splice } from "./splice.js";
import { sweep } from "./sweep.js";

/** The largest bound that every consumer must accept. */
const PORTABLE_BOUND = 0x3fffff;
const NON_SEMANTIC_IN_CORE = 0x10600;

/** Of what goes in front of one row. The end of each section comes before these. */
const enum Order {
  AfterLabel = 100,
  AfterPrevious,
  Before,
  Instead,
}

/** An edited module. */
export interface Edited {
  /** In the module's own byte order. */
  bytes: Uint8Array<ArrayBuffer>;
  /** For each instruction that was kept: from the byte where it started to the byte where it starts now. */
  offsets: Map<number, number>;
}

/** Adds, removes and replaces whole instructions. Ids that the module has never change. */
export class Editor {
  /** @internal */
  readonly code: InstructionTable;
  /** @internal */
  readonly splice: Splice;
  /** The module as it was. */
  readonly module: SpirvModule;
  #bound: number;
  #lastGap = 0;
  readonly #ends = new Map<Section, number>();
  readonly #definitions = new Map<number, number[]>();
  /** By opcode, then by an instruction's words less its result: that result, or 0. */
  readonly #declared = new Map<number, Map<string, number>>();

  /** @internal */
  constructor(module: SpirvModule, bytes: Uint8Array) {
    this.module = module;
    this.code = module.code;
    this.splice = new Splice(this.code, bytes);
    this.#bound = module.bound;
  }

  /** An id that nothing has yet, for an instruction that is referred to before it is added. */
  newId(): number {
    while (this.#bound < PORTABLE_BOUND) {
      const id = this.#bound++;
      if (id > 0 && this.code.rowOf(id) < 0) return id;
    }
    while (++this.#lastGap < this.module.bound) if (this.code.rowOf(this.#lastGap) < 0) return this.#lastGap;
    if (this.#bound === 2 ** 32 - 1)
      throw new SpirvError("cannot-write", "the module has no ids left", this.module.offset + 12);
    return this.#bound++;
  }

  /** Adds what lies outside functions, such as a decoration, name, struct or global variable, at the end of its section. */
  add(op: OpName, ...operands: NewOperand[]): number {
    return this.endOf(sectionOf(opcodeOf(op))).add(op, ...operands);
  }

  /** Adds what lies outside functions, unless the module has that very instruction with no decoration. Gives its id. */
  declare(op: OpName, ...operands: NewOperand[]): number {
    const declared = cached(this.#declared, opcodeOf(op), (opcode) => this.#index(opcode));
    const key = encode(op, 0, operands).join();
    const found = declared.get(key);
    if (found !== undefined && !this.splice.removed[this.code.rowOf(found)]) return found;
    const id = this.add(op, ...operands);
    declared.set(key, id);
    return id;
  }

  /** Finds or adds a type, as in `type("OpTypePointer", "Private", uint)`. For one that you will decorate, use `add`. */
  type(op: OpName, ...operands: NewOperand[]): number {
    return this.declare(op, ...operands);
  }

  /** Finds or adds a constant: a boolean, an integer, a float of 32 or 64 bits, or a composite of the ids in a list. */
  constant(type: number, value: number | bigint | boolean | number[]): number {
    if (Array.isArray(value)) return this.declare("OpConstantComposite", type, ...value);
    if (typeof value === "boolean") return this.declare(value ? "OpConstantTrue" : "OpConstantFalse", type);
    return this.declare("OpConstant", type, ...numberWords(this.definitionOf(type), value));
  }

  /** Finds or adds a constant of 32 bits with no sign. */
  uint(value: number): number {
    return this.constant(this.type("OpTypeInt", 32, 0), value);
  }

  /** Declares capabilities, such as "Int64", and extensions, whose names start with "SPV_", unless the module does. */
  require(...names: string[]): void {
    for (const name of names) this.declare(name.startsWith("SPV_") ? "OpExtension" : "OpCapability", name);
  }

  /** The id of an extended instruction set: the first import whose name `fits`, or else a new one. */
  importSet(name: string, fits: (importName: string) => boolean = (each) => each === name): number {
    const { code } = this;
    if (isNonSemantic(name) && this.splice.version < NON_SEMANTIC_IN_CORE) this.require("SPV_KHR_non_semantic_info");
    const row = code.rowsWith(Op.ExtInstImport).find((each) => fits(code.literalString(each, 2)));
    return row === undefined ? this.declare("OpExtInstImport", name) : code.ids[row];
  }

  /** The nearest place before an instruction where code may go: after a block's phis and variables, and before its merge. */
  before(target: Target): Cursor {
    return this.#inBody(this.#rowOf(target), target.row, Order.Before);
  }

  /** The nearest place after an instruction where code may go. After one that ends a block, it is just before that. */
  after(target: Target): Cursor {
    const row = this.#rowOf(target);
    if (this.code.isTerminator(row)) return this.before(target);
    return this.#inBody(row, row + 1, Order.AfterPrevious);
  }

  /** The end of the module, where whole functions go. */
  atEnd(): Cursor {
    return this.endOf(Section.Code);
  }

  /** Removes an instruction, and gives its place. Use `define` there to keep its id. */
  replace(target: Target): Cursor {
    this.remove(target);
    return this.at(target.row, Order.Instead);
  }

  /** Removes an instruction. Its names and decorations go too, and the types, constants and strings that only it used. */
  remove(target: Target): void {
    this.splice.removed[this.#rowOf(target)] = 1;
  }

  /** Gives the edited module. The editor's work ends here. */
  finish(): Edited {
    completeInterfaces(this);
    if (this.splice.removed.includes(1)) sweep(this);
    return { bytes: this.build(), offsets: this.splice.offsets() };
  }

  /** @internal As it stands, for the writers that sweep for themselves. */
  build(): Uint8Array<ArrayBuffer> {
    return this.splice.build(this.#bound);
  }

  /** @internal */
  endOf(section: Section): Cursor {
    return this.at(
      cached(this.#ends, section, () => endOf(this.code, section)),
      section,
    );
  }

  /** @internal Just in front of a row, whatever the rules for blocks. */
  at(row: number, order: number = Order.Before): Cursor {
    return this.#cursor(() => ({ row, order }));
  }

  /** @internal The words of the instruction that defines an id; none if there is none. */
  definitionOf(id: number): ArrayLike<number> {
    return this.#definitions.get(id) ?? this.code.words(this.code.rowOf(id));
  }

  #rowOf(target: Target & { id?: number | null; opcode?: number }): number {
    if (typeof target !== "object")
      throw new TypeError(`${target} could be an id or a row: give instructionsOf(module).byId(id), or { row }`);
    const { code } = this;
    const { row, id, opcode } = target;
    if (code.ids[row] === undefined) throw new RangeError(`the module has no instruction at row ${row}`);
    if (opcode !== undefined && (opcode !== code.opcode(row) || (id ?? 0) !== code.ids[row]))
      throw new RangeError(`the instruction at row ${row} is another module's`);
    return row;
  }

  #inBody(anchor: number, wanted: number, order: Order): Cursor {
    const { code } = this;
    if (!code.bodyAt(anchor)) return this.at(wanted, order);
    const row = placeForCode(code, wanted);
    return this.#cursor((opcode) => {
      if (opcode === Op.GraphSetOutputARM) return { row: (code.bodyAt(anchor)?.end ?? 0) - 1, order: Order.Before };
      if (opcode !== Op.Variable && opcode !== Op.Phi) return { row, order };
      return { row: placeAfterLabel(code, anchor, opcode === Op.Variable), order: Order.AfterLabel };
    });
  }

  #cursor(placeOf: (opcode: number) => { row: number; order: number }): Cursor {
    const define = (id: number, op: string, operands: NewOperand[]): number => {
      const words = encode(op, id, op.startsWith("OpExtInst") ? this.#numbered(operands) : operands);
      this.splice.additions.push({ ...placeOf(words[0] & 0xffff), words });
      if (id !== 0) this.#definitions.set(id, words);
      return id;
    };
    return {
      add: (op, ...operands) => define(hasResult(op) ? this.newId() : 0, op, operands),
      define: (id, op, ...operands) => define(id, op, operands),
    };
  }

  /** An extended instruction may be given by its name, after its type and its set. */
  #numbered(operands: NewOperand[]): NewOperand[] {
    const [, set, name] = operands;
    if (typeof set !== "number" || typeof name !== "string") return operands;
    const words = Uint32Array.from(this.definitionOf(set));
    const setName = decodeUtf8(stringBytes(words, 2, words.length));
    const number = setNamed(setName).numberOf(name);
    if (number === undefined) throw new RangeError(`the set "${setName}" has no instruction called ${name}`);
    return operands.with(2, number);
  }

  #index(opcode: number): Map<string, number> {
    const { code, splice } = this;
    const { decorations } = this.module.resolver.code;
    const declared = new Map<string, number>();
    for (const row of code.rowsWith(opcode).reverse()) {
      const id = code.ids[row];
      const words = code.words(row);
      if (splice.removed[row] || code.bodyAt(row) || decorations.of(id).length > 0) continue;
      // A damaged module may define id 0, or define an id twice.
      if (hasResult(code.opName(row)) && code.rowOf(id) !== row) continue;
      declared.set((id === 0 ? words : words.with(code.typeRow(row) < 0 ? 1 : 2, 0)).join(), id);
    }
    return declared;
  }
}
