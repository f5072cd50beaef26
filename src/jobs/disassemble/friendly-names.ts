// The names that SPIRV-Tools prints in place of ids.

import { OperandSpans } from "../../core/code/operand-spans.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { literalText } from "./number-text.js";

const BUILT_IN = 11;
const LONGEST_NAME = 256;
const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const FLOAT_NAMES: Readonly<Record<string, string>> = {
  16: "half",
  32: "float",
  64: "double",
  BFloat16KHR: "bfloat16",
  Float8E4M3EXT: "fp8e4m3",
  Float8E5M2EXT: "fp8e5m2",
};
const PLAIN_NAMES: Readonly<Record<number, string>> = {
  [Op.TypeVoid]: "void",
  [Op.TypeBool]: "bool",
  [Op.ConstantTrue]: "true",
  [Op.ConstantFalse]: "false",
  [Op.TypeEvent]: "Event",
  [Op.TypeDeviceEvent]: "DeviceEvent",
  [Op.TypeReserveId]: "ReserveId",
  [Op.TypeQueue]: "Queue",
  [Op.TypePipeStorage]: "PipeStorage",
  [Op.TypeNamedBarrier]: "NamedBarrier",
};

class Namer {
  readonly names = new Map<number, string>();
  private readonly used = new Set<string>();
  private readonly nextSuffix = new Map<string, number>();
  private readonly spans: OperandSpans;

  constructor(private readonly code: InstructionTable) {
    this.spans = new OperandSpans(code);
  }

  addGiven(withoutOpNames: boolean): void {
    const { code } = this;
    for (const row of withoutOpNames ? [] : code.rowsWith(Op.Name))
      this.save(code.word(row, 1), String.fromCharCode(...code.stringBytes(row, 2).subarray(0, LONGEST_NAME + 1)));
    for (const row of code.rowsWith(Op.Decorate)) {
      if (code.word(row, 2) !== BUILT_IN) continue;
      const builtIn = this.enumerant(row, 2);
      const keepsName = /^(Subgroup|Global(Size|Offset|Linear)|WorkDim|Enqueued|Num(Enqueued)?Subgroups)/.test(builtIn);
      const glslName = `gl_${builtIn.replace(/Id$/, "ID").replace("Workgroup", "WorkGroup")}`;
      this.save(code.word(row, 1), keepsName ? builtIn : glslName);
    }
  }

  addMadeUp(): void {
    const { code } = this;
    for (let row = 0, end = code.bodies[0]?.start ?? code.count; row < end; row++) {
      const name = code.ids[row] === 0 ? null : this.madeUpName(row);
      if (name !== null) this.save(code.ids[row], name);
    }
  }

  private madeUpName(row: number): string | null {
    const { code } = this;
    const nameAt = (word: number): string => this.names.get(code.word(row, word)) ?? `${code.word(row, word)}`;
    const width = code.word(row, 2);
    switch (code.opcode(row)) {
      case Op.Constant: {
        const text = literalText(code, code.typeRow(row), code.words(row, 3));
        return text && `${nameAt(1)}_${text.replaceAll("-", "n")}`;
      }
      case Op.TypeInt:
        return `${code.word(row, 3) ? (INTEGER_NAMES[width] ? "" : "i") : "u"}${INTEGER_NAMES[width] ?? width}`;
      case Op.TypeFloat:
        return FLOAT_NAMES[code.length(row) > 3 ? this.enumerant(row, 2) : width] ?? `fp${width}`;
      case Op.TypeVector:
        return `v${code.word(row, 3)}${nameAt(2)}`;
      case Op.TypeMatrix:
        return `mat${code.word(row, 3)}${nameAt(2)}`;
      case Op.TypeArray:
        return `_arr_${nameAt(2)}_${nameAt(3)}`;
      case Op.TypeRuntimeArray:
        return `_runtimearr_${nameAt(2)}`;
      case Op.TypePointer:
        return `_ptr_${this.enumerant(row, 1)}_${nameAt(3)}`;
      case Op.TypeUntypedPointerKHR:
        return `_ptr_${this.enumerant(row, 1)}`;
      case Op.TypeStruct:
        return `_struct_${code.ids[row]}`;
      default:
        return PLAIN_NAMES[code.opcode(row)] ?? null;
    }
  }

  private enumerant(row: number, operand: number): string {
    return (operand < this.spans.read(row).count && this.spans.enumerantsOf(operand)[0]) || "";
  }

  private save(id: number, wanted: string): void {
    if (this.names.has(id) || wanted.length > LONGEST_NAME) return;
    // Each byte outside the identifier characters becomes one underscore. A number would be taken for another id.
    const base = wanted.replace(/\W/g, "_").replace(/^\d*$/, "_$&");
    let name = base;
    for (let suffix = this.nextSuffix.get(base) ?? 0; this.used.has(name); this.nextSuffix.set(base, ++suffix))
      name = `${base}_${suffix}`;
    this.used.add(name);
    this.names.set(id, name);
  }
}

/** Those that come from the program, by OpName and built-ins; with `madeUp`, also `%v4float`, `%uint_1` and the like. */
export function friendlyNames(code: InstructionTable, madeUp = false, withoutOpNames = false): Map<number, string> {
  const namer = new Namer(code);
  namer.addGiven(withoutOpNames);
  if (madeUp) namer.addMadeUp();
  return namer.names;
}
