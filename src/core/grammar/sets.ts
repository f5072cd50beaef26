import { parseNumbered } from "./numbered.js";
import * as tables from "./sets.generated.js";
import { Tag } from "./tags.js";

/** What a set is for. "draft" is the earlier graph set, whose record numbers mean other things. */
export type SetKind = "shader" | "graph" | "draft" | "other";

export interface OperandLayout {
  name: string;
  /** The word of the instruction where the operand starts. */
  word: number;
  /** A number in place, not an id. */
  literal: boolean;
  quantifier: "" | "?" | "*";
}

/** One extended instruction, as its grammar describes it. */
export interface Layout {
  name: string;
  operands: OperandLayout[];
  byName: Map<string, OperandLayout>;
}

/** Result type, result id, set and instruction number come first. */
export const FIRST_OPERAND = 5;

function parseLayout(entry: string): Layout {
  const [name, ...fields] = entry.split(",");
  const operands = fields.map((field, position): OperandLayout => {
    const last = field.at(-1);
    const quantifier = last === "?" || last === "*" ? last : "";
    const literal = field[0] === "#";
    const word = FIRST_OPERAND + position;
    return { name: field.slice(literal ? 1 : 0, quantifier ? -1 : undefined), word, literal, quantifier };
  });
  return { name, operands, byName: new Map(operands.map((operand) => [operand.name, operand])) };
}

/** An extended instruction set. Its table is parsed entry by entry, on demand. */
export class InstructionSet {
  private entries?: Map<number, string>;
  private readonly layouts: Layout[] = [];

  constructor(
    readonly kind: SetKind,
    private readonly table: readonly string[],
    /** One past the highest record number that the scanner should tell apart. */
    readonly recordCount = 0,
    /** Where some of its instructions take literals: its key in the operand tables. */
    readonly literals: string | null = null,
  ) {}

  layout(number: number): Layout | undefined {
    if (this.layouts[number]) return this.layouts[number];
    this.entries ??= parseNumbered(this.table);
    const entry = this.entries.get(number);
    if (entry !== undefined) this.layouts[number] = parseLayout(entry);
    return this.layouts[number];
  }

  numbers(): number[] {
    this.entries ??= parseNumbered(this.table);
    return [...this.entries.keys()];
  }

  numberOf(name: string): number | undefined {
    return this.numbers().find((number) => this.layout(number)?.name === name);
  }
}

// Where the LLVM translator's version 200 departs from the Khronos grammar (its SPIRV.debug.h).
// Of its records for Fortran, only the leading operands are named.
const TRANSLATOR_CHANGES = [
  "1=DebugCompilationUnit,Version,DWARF Version,Source,Language,Producer?",
  "25=DebugInlinedAt,Line,Column,Scope,Inlined?",
  "35=DebugSource,File,Checksum Kind?,Checksum?,Text?",
  "200=DebugModule,Name,Source,Line,Parent",
  "DebugTypeSubrange,Lower Bound,Upper Bound,Count,Stride?",
  "DebugTypeArrayDynamic,Base Type",
  "DebugTypeString,Name,Base Type",
];

export const SHADER_SET = new InstructionSet("shader", tables.SHADER_DEBUG_INFO, 111);
export const TRANSLATOR_SET = new InstructionSet("shader", [...tables.SHADER_DEBUG_INFO, ...TRANSLATOR_CHANGES], 111);
export const OPENCL_DEBUG_SET = new InstructionSet("shader", tables.OPENCL_DEBUG_INFO, 37, "opencl.debuginfo.100");
export const LEGACY_DEBUG_SET = new InstructionSet("shader", tables.LEGACY_DEBUG_INFO, 34, "debuginfo");
/** The translator's DebugImportedEntity has a word that means nothing. */
export const PADDED_IMPORT_SET = new InstructionSet("shader", [
  "34=DebugImportedEntity,Name,#Tag,#Unused,Source,Entity,#Line,#Column,Parent",
]);
const UNKNOWN_SET = new InstructionSet("other", []);
const other = (table: readonly string[], literals?: string): InstructionSet =>
  new InstructionSet("other", table, 0, literals);

/** A name that ends in a dot matches any version. */
const SETS = new Map<string, InstructionSet>([
  ["NonSemantic.Graph.DebugInfo.", new InstructionSet("graph", tables.GRAPH_DEBUG_INFO, 4)],
  ["NonSemantic.MLGraph.DebugInfo.", new InstructionSet("draft", [])],
  ["NonSemantic.Shader.DebugInfo.200", TRANSLATOR_SET],
  ["NonSemantic.Shader.DebugInfo.", SHADER_SET],
  ["OpenCL.DebugInfo.100", OPENCL_DEBUG_SET],
  ["SPIRV.debug", OPENCL_DEBUG_SET],
  ["DebugInfo", LEGACY_DEBUG_SET],
  ["TOSA.001000.", other(tables.TOSA)],
  ["Arm.MotionEngine.100", other(tables.MOTION_ENGINE)],
  ["Arm.ExperimentalMLOperations.", other(tables.EXPERIMENTAL_ML, "arm.experimental-ml-operations")],
  ["GLSL.std.450", other(tables.GLSL)],
  ["OpenCL.std", other(tables.OPENCL, "opencl.std.100")],
  ["NonSemantic.DebugPrintf", other(tables.DEBUG_PRINTF)],
  ["NonSemantic.DebugBreak", other(tables.DEBUG_BREAK)],
  ["NonSemantic.ClspvReflection.", other(tables.CLSPV)],
  ["NonSemantic.VkspReflection.", other(tables.VKSP)],
  ["SPV_AMD_gcn_shader", other(tables.AMD_GCN)],
  ["SPV_AMD_shader_ballot", other(tables.AMD_BALLOT)],
  ["SPV_AMD_shader_explicit_vertex_parameter", other(tables.AMD_VERTEX_PARAMETER)],
  ["SPV_AMD_shader_trinary_minmax", other(tables.AMD_TRINARY)],
]);

/** Every set that `setNamed` can give. */
export const knownSets = (): InstructionSet[] => [UNKNOWN_SET, ...SETS.values()];

/** The tag of a debug set's unknown records. */
export const SET_TAGS = { shader: Tag.ShaderRecord, graph: Tag.GraphRecord, draft: Tag.DraftRecord } as const;

export function setNamed(importName: string): InstructionSet {
  return SETS.get(importName) ?? SETS.get(importName.slice(0, importName.lastIndexOf(".") + 1)) ?? UNKNOWN_SET;
}

export function isNonSemantic(importName: string): boolean {
  return importName.startsWith("NonSemantic.");
}

/** The words of the three graph records. */
export const enum GraphWord {
  /** Graph, DebugGraph or Tensor. */
  Subject = 5,
  Name = 6,
  /** The first instruction of a DebugOperation, or a DebugTensor's index. */
  Rest = 7,
}

/** The words of OpSource. */
export const enum SourceWord {
  Language = 1,
  Version,
  File,
  Text,
}
