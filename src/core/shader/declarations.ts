// Where functions, variables, constants, structs and blocks are in the source. No DebugLine covers them.
import { addTo } from "../base/collections.js";
import { Op } from "../grammar/op.generated.js";
import { Debug, Tag } from "../grammar/tags.js";
import type { SourceLines } from "../sources/source-lines.js";
import { declaredLine, type Line, type Lines } from "./lines.js";
import type { MemberOffsets } from "./member-offsets.js";
import type { Records } from "./records.js";
import type { Scopes } from "./scopes.js";
import type { Types } from "./types.js";
import type { Variables } from "./variables.js";

/** A module's other maps. Most are built when first read, so each is read only where it is needed. */
interface Maps {
  readonly records: Records;
  readonly lines: Lines;
  readonly scopes: Scopes;
  readonly types: Types;
  readonly variables: Variables;
  readonly offsets: MemberOffsets;
  readonly sourceLines: SourceLines;
}

/** A block's first line is looked for only so far. */
const LONGEST_BLOCK_START = 256;
/** In lines, from `struct` to the first member. */
const LONGEST_STRUCT_START = 16;

export class Declarations {
  private structs?: Map<number, number>;

  constructor(private readonly shader: Maps) {}

  /** Of a global, a specialization constant or a struct. A line that is in effect there is some earlier declaration's. */
  ofGlobal(row: number): Line | null {
    const { code } = this.shader.records;
    if (!code.importsSet("shader") || code.bodyAt(row)) return null;
    if (code.opcode(row) !== Op.TypeStruct) return this.shader.lines.globals.get(row) ?? null;
    return this.structLine(this.composites.get(row) ?? -1);
  }

  /** Of a function, a parameter, a local's memory or a label, where no line is in effect. */
  ofLocal(row: number): Line | null {
    const { records, scopes } = this.shader;
    const tag = records.code.tags[row];
    if (tag === Tag.Function) return this.lineIn(scopes.debugFunction(row));
    if (tag === Tag.Label) return this.shader.lines.at(this.firstWithLine(row));
    const { code } = records;
    const own =
      tag === Tag.Variable && code.has(Debug.LocalVariable) ? this.lineIn(this.shader.variables.recordOf(row)) : null;
    const body = code.opcode(row) === Op.FunctionParameter && code.bodyAt(row);
    return own ?? (body ? this.ofLocal(body.start) : null);
  }

  /** The first instruction of a label's block that has a line; the label, if none has. */
  firstWithLine(label: number): number {
    const { code } = this.shader.records;
    for (let row = label + 1; row < Math.min(label + LONGEST_BLOCK_START, code.count); row++) {
      if (!code.isDebug(row) && this.shader.lines.at(row)) return row;
      if (code.isTerminator(row)) break;
    }
    return label;
  }

  /** Every row outside a function's blocks that is declared on a known line. */
  *all(): Iterable<[row: number, line: Line]> {
    const { code } = this.shader.records;
    yield* this.shader.lines.globals;
    const others = [
      ...this.composites.keys(),
      ...code.rowsWith(Op.Function, Op.FunctionParameter, Op.Variable).filter((row) => code.bodyAt(row)),
    ];
    for (const row of others) {
      const line = this.ofGlobal(row) ?? this.ofLocal(row);
      if (line) yield [row, line];
    }
  }

  /** The rows of the structs that a source type's name stands for. */
  structsNamed(name: string): number[] {
    return [...this.composites].filter(([, record]) => this.shader.types.names.of(record) === name).map(([row]) => row);
  }

  private lineIn(record: number): Line | null {
    const { records } = this.shader;
    const [file, line] = [records.fileOf(record), declaredLine(records, record)];
    return file !== null && line
      ? { file, line, column: records.number(record, "Column") ?? 0, endLine: null, endColumn: null }
      : null;
  }

  /** The DebugTypeComposite of each OpTypeStruct: by its name, or else by a variable that has both. */
  private get composites(): Map<number, number> {
    if (this.structs) return this.structs;
    const { records, offsets } = this.shader;
    const { code } = records;
    const byName = new Map<string | null, number[]>();
    for (const record of code.rowsTagged(Debug.TypeComposite)) addTo(byName, records.text(record, "Name"), record);
    const byVariable = new Map<number, number[]>();
    for (const [record, ids] of offsets.structs) for (const id of ids) addTo(byVariable, id, record);
    this.structs = new Map();
    for (const row of byName.size > 0 ? code.rowsWith(Op.TypeStruct) : []) {
      const name = code.nameOf(code.ids[row])?.replace(/^(struct|class)\./, "");
      // Slang adds a suffix for each layout, and wraps some types in structs of its own.
      const fits = (record: number): boolean => !name || name.startsWith(records.text(record, "Name") ?? "");
      const paired = byVariable.get(code.ids[row])?.filter(fits) ?? [];
      const found = paired.length > 0 ? paired : (name && byName.get(name)) || [];
      const places = new Set(found.map((record) => JSON.stringify(this.structLine(record))));
      if (places.size === 1) this.structs.set(row, found[0]);
    }
    return this.structs;
  }

  /** glslang gives a plain struct the line where it is first used, so its first member and the text must bear it out. */
  private structLine(record: number): Line | null {
    const { records, sourceLines } = this.shader;
    const stated = this.lineIn(record);
    const first = stated && this.lineIn(records.code.rowOf(records.list(record, "Members")[0] ?? 0));
    if (!stated || !first || (first.file === stated.file && stated.line <= first.line)) return stated;
    for (let line = first.line; line > Math.max(first.line - LONGEST_STRUCT_START, 0); line--) {
      const name = /\bstruct\s+(\w+)/.exec(sourceLines.locate(first.file, line)?.text ?? "")?.[1];
      if (name) return name === records.text(record, "Name") ? { ...first, line, column: 0 } : null;
    }
    return null;
  }
}
