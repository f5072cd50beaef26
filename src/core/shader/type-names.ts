import { cached } from "../base/collections.js";
import { clip } from "../base/errors.js";
import { Op } from "../grammar/op.generated.js";
import { Debug } from "../grammar/tags.js";
import { hlslTypeName } from "./hlsl-names.js";
import type { Records } from "./records.js";

const QUALIFIERS = ["const", "volatile", "restrict", "atomic"];
const COMPOSITES = ["class", "struct", "union"];
/** Records visited for one name. Types can be cyclic, very deep, or double in size at each level. */
const MOST_STEPS = 64;
const LONGEST_NAME = 512;

/** What Slang writes for a length that is not a literal. */
const UNKNOWN_LENGTH = 2 ** 31 - 1;

/** The element count of one dimension of an array; null unless it is fixed. A specialization constant's default is not. */
export function dimension(records: Records, id: number): number | null {
  const { code } = records;
  const row = code.rowOf(id);
  const count = code.opcode(row) === Op.SpecConstant ? null : (code.integer(id) ?? records.number(row, "Count"));
  return count === UNKNOWN_LENGTH ? null : count;
}

/** Spells types in a C-like way: `Light`, `vec3<float>`, `const float*`, `float[3]`, `Buffer<int, 4>`. */
export class TypeNames {
  private readonly names = new Map<number, string | null>();
  private steps = 0;
  private globals?: Map<number, string | null>;

  constructor(private readonly records: Records) {}

  /** Null for DebugInfoNone, and for what is not a type. */
  of(row: number): string | null {
    return cached(this.names, row, () => {
      this.steps = 0;
      const name = this.spell(row);
      return name === "?" ? null : clip(name, LONGEST_NAME);
    });
  }

  private spell(row: number, isTemplate = false): string {
    if (++this.steps > MOST_STEPS) return "…";
    const { records } = this;
    const { code } = records;
    const inner = (operand: string): string => this.spell(records.target(row, operand));
    const count = (operand: string): number | string =>
      (!records.layout(row)?.byName.get(operand)?.literal && this.constantName(records.id(row, operand))) ||
      (records.number(row, operand) ?? "?");
    const name = hlslTypeName(code, clip(records.text(row, "Name") ?? "", LONGEST_NAME), isTemplate);
    switch (code.tag(row)) {
      case Debug.TypePointer:
        return `${inner("Base Type").replace(/^\?$/, "void")}*`;
      case Debug.TypeQualifier: {
        const qualifier = QUALIFIERS[records.number(row, "Type Qualifier") ?? -1] ?? "?";
        const base = inner("Base Type");
        return base.endsWith("*") ? `${base} ${qualifier}` : `${qualifier} ${base}`;
      }
      case Debug.TypeArray: {
        const sizes = this.each(
          records.arrayCounts(row),
          (id) => `[${dimension(records, id) || this.constantName(id) || ""}]`,
        ).join("");
        const element = inner("Base Type");
        // An array of arrays lists the outer size first.
        const nested = code.tag(records.target(row, "Base Type")) === Debug.TypeArray;
        return nested ? element.replace(/(\[\w*\])+$/, (innerSizes) => sizes + innerSizes) : element + sizes;
      }
      case Debug.TypeVector:
        return `vec${count("Component Count")}<${inner("Base Type")}>`;
      case Debug.TypeVectorId:
        return `vec${count("Component Count")}<${inner("Component Type")}>`;
      case Debug.TypeMatrix: {
        const vector = records.target(row, "Vector Type");
        const length = records.number(vector, "Component Count") ?? "?";
        const isRowMajor = code.opcode(records.target(row, "Column Major")) === Op.ConstantFalse;
        const [columns, rows] = isRowMajor ? [length, count("Vector Count")] : [count("Vector Count"), length];
        return `mat${columns}x${rows}<${this.spell(records.target(vector, "Base Type"))}>`;
      }
      case Debug.TypeCooperativeMatrix:
        return `coopmat<${inner("Component Type")}, ${count("Rows")}, ${count("Columns")}>`;
      case Debug.TypeFunction: {
        const parameters = this.each(records.list(row, records.layout(row)?.operands.at(-1)?.name ?? ""));
        return `${inner("Return Type").replace(/^\?$/, "void")}(${parameters.join(", ")})`;
      }
      case Debug.TypePtrToMember:
        return `${inner("Member Type")} ${inner("Parent")}::*`;
      case Debug.TypeTemplate: {
        const target = this.spell(records.target(row, "Target"), true);
        return target.endsWith(">") ? target : `${target}<${this.each(records.list(row, "Parameters")).join(", ")}>`;
      }
      case Debug.TypeTemplateParameter:
        return String(records.number(row, "Value") ?? inner("Actual Type"));
      case Debug.TypeTemplateTemplateParameter:
      case Debug.TypeTemplateParameterPack:
        return clip(
          records.text(row, "Template Name") ?? this.each(records.list(row, "Template Parameters")).join(", "),
          LONGEST_NAME,
        );
      case Debug.TypeComposite:
        return name || `${COMPOSITES[records.number(row, "Tag") ?? 1] ?? "struct"} {…}`;
      case Debug.TypeEnum:
        return name || "enum {…}";
      default:
        return code.opcode(row) === Op.TypeVoid ? "void" : name || "?";
    }
  }

  /** The name of a specialization constant, whose value is not known until it runs; else null. */
  private constantName(id: number): string | null {
    const { records } = this;
    const { code } = records;
    if (!code.opName(code.rowOf(id)).startsWith("OpSpecConstant")) return null;
    this.globals ??= new Map(
      code.rowsTagged(Debug.GlobalVariable).map((row) => [records.id(row, "Variable"), records.text(row, "Name")]),
    );
    return clip(this.globals.get(id) || code.nameOf(id) || "", LONGEST_NAME) || null;
  }

  private each(ids: Uint32Array, spell = (id: number): string => this.spell(this.records.code.rowOf(id))): string[] {
    const spelled: string[] = [];
    for (const id of ids) {
      if (++this.steps > MOST_STEPS) return [...spelled, "…"];
      spelled.push(spell(id));
    }
    return spelled;
  }
}
