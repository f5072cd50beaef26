import { addTo, cached } from "../base/collections.js";
import { blockType, contentType } from "../code/accesses.js";
import { KeyIndex } from "../code/key-index.js";
import { Op } from "../grammar/op.generated.js";
import { Producer, producerOf } from "../grammar/producers.js";
import { Debug, Tag } from "../grammar/tags.js";
import { CHAIN_END, Chains } from "./chains.js";
import { type Expression, readExpression } from "./expressions.js";
import { hlslName, hlslTypeName, isHlslType, withImageKind } from "./hlsl-names.js";
import type { Lines } from "./lines.js";
import type { Records } from "./records.js";
import { isLexicalBlock, isScope, type Scopes } from "./scopes.js";
import type { Types } from "./types.js";
import type { Binding, Piece, Variable } from "./variable.js";
import { VariableRows } from "./variable-rows.js";

export interface Entry {
  variable: Variable;
  /** The row of its lexical scope; with only OpName, of its OpFunction. */
  scope: number;
  bindings: Binding[];
}

/** The variable or member that an id stands for. */
export interface Holding {
  path: string;
  /** The row of its debug type; -1 if that is not known. */
  type: number;
}

/** In place of a scope's row. */
const GLOBAL = -2;

/** Source variables, the ids that hold them, and which are in scope where. Each is made when it is asked for. */
export class Variables {
  /** Of each variable's record or, with only OpName, of the variable itself. */
  readonly rows: number[];
  readonly table: VariableRows;
  /** These search the claims, for 1 + a row: by variable, and by the memory or the value that holds one. */
  private readonly bySubject: KeyIndex;
  private readonly byMemory: KeyIndex;
  readonly byValue: KeyIndex;
  private readonly entries = new Map<number, Entry>();
  private byScope?: Map<number, number[]>;
  private readonly expressions = new Map<number, Expression>();
  private readonly units: Chains;

  constructor(
    private readonly records: Records,
    private readonly lines: Lines,
    private readonly scopes: Scopes,
    private readonly types: Types,
  ) {
    const { tags } = records.code;
    this.units = new Chains((row) => (tags[row] === Debug.CompilationUnit ? CHAIN_END : records.scope(row, "Parent")));
    this.table = new VariableRows(records);
    const { described, named, claims, subjects, holders } = this.table;
    this.rows = described.concat(named);
    const isValue = (holder: number, row: number): boolean =>
      tags[row] === Debug.Value && !(tags[holder - 1] === Tag.Variable && this.expression(row).dereferences);
    const values = holders.map((holder, claim) => (isValue(holder, claims[claim]) ? holder : 0));
    this.bySubject = new KeyIndex(subjects, true, tags.length);
    this.byValue = new KeyIndex(values, true, tags.length);
    this.byMemory = new KeyIndex(
      holders.map((holder, claim) => holder - values[claim]),
      false,
      tags.length,
    );
  }

  /**
   * What a variable or pointer parameter is the memory of. After inlining, a callee's parameter is declared in the
   * caller's variable, whose name comes first.
   */
  storedIn(holder: number): Holding | null {
    return this.claimed(this.byMemory.first(holder + 1));
  }

  /** The DebugLocalVariable or DebugGlobalVariable whose memory a row is; -1 if there is none. */
  recordOf(holder: number): number {
    const claim = this.byMemory.first(holder + 1);
    return claim < 0 ? -1 : this.table.subjects[claim] - 1;
  }

  /** The same as `storedIn` or, for a value, the first variable that it is ever given to. */
  holding(holder: number): Holding | null {
    return this.storedIn(holder) ?? this.claimed(this.byValue.first(holder + 1));
  }

  /** For one of `rows`. It is not kept, so a pass over them all holds one at a time. */
  at(row: number): Variable {
    return (this.entries.get(row) ?? this.make(row)).variable;
  }

  /** Innermost scope first, then globals. In inlined code, the pieces are those of that copy. */
  inScopeAt(row: number): { variable: Variable; entry: Entry; bindings: Binding[] }[] {
    const { records, scopes } = this;
    const { code } = records;
    const here = scopes.at(row);
    const line = this.lines.at(row);
    const functionRow = scopes.enclosingFunction(row);
    const innermost = here?.scope ?? scopes.debugFunction(functionRow);

    const chain = new Set<number>();
    for (let scope = innermost; scope >= 0 && !chain.has(scope); scope = records.scope(scope, "Parent")) {
      chain.add(scope);
      if (!isLexicalBlock(code.tags[scope])) break;
    }
    const declaredLater = ({ variable }: Entry): boolean =>
      variable.kind === "local" && variable.file === line?.file && variable.line > (line.endLine ?? line.line);
    const locals = [...chain, functionRow]
      .flatMap((scope) => (scope < 0 ? [] : this.declaredIn(scope)))
      .filter((entry) => !declaredLater(entry));

    const unit = here ? this.units.end(innermost) : -1;
    const globals = this.declaredIn(GLOBAL).filter(
      (entry) => unit < 0 || [unit, -1].includes(this.units.end(entry.scope)),
    );
    return [...locals, ...globals].map((entry) => {
      const { variable } = entry;
      const bindings = this.inCopy(entry, row);
      const isWhole = bindings.length === entry.bindings.length;
      const pieces = isWhole ? variable.pieces : [...new Set(bindings.flatMap(({ piece }) => piece ?? []))];
      return { variable: { ...variable, pieces }, entry, bindings };
    });
  }

  /** The bindings of the copy that `row` is in, with those whose copy is not known. */
  inCopy({ bindings, scope }: Entry, row: number): Binding[] {
    const { scopes } = this;
    const owner = scopes.functionOf(scope);
    const copy = owner < 0 ? null : (scopes.copyAt(row, owner) ?? (scopes.at(row) ? null : -1));
    return copy === null
      ? bindings
      : bindings.filter((binding) => (scopes.copyAt(binding.row, owner) ?? copy) === copy);
  }

  /** For one of `rows`, kept so that its pieces can be told apart by identity. */
  entry(row: number): Entry {
    return cached(this.entries, row, () => this.make(row));
  }

  private declaredIn(scope: number): Entry[] {
    if (!this.byScope) {
      this.byScope = new Map();
      for (const row of this.rows) addTo(this.byScope, this.isGlobal(row) ? GLOBAL : this.parentOf(row), row);
    }
    return this.byScope.get(scope)?.map((row) => this.entry(row)) ?? [];
  }

  private parentOf(row: number): number {
    const { code } = this.records;
    if (code.tags[row] < Tag.DraftRecord) return this.scopes.enclosingFunction(row);
    const parent = this.records.scope(row, "Parent");
    return isScope(code.tag(parent)) ? parent : -1;
  }

  private isGlobal(row: number, parent: number = this.parentOf(row)): boolean {
    const { tags } = this.records.code;
    if (tags[row] < Tag.DraftRecord) return parent < 0;
    return tags[row] === Debug.GlobalVariable || tags[parent] === Debug.CompilationUnit;
  }

  private make(row: number): Entry {
    const scope = this.parentOf(row);
    if (this.records.code.tags[row] < Tag.DraftRecord) return { variable: this.named(row, scope), scope, bindings: [] };
    const entry: Entry = { variable: this.described(row, scope), scope, bindings: [] };
    this.addClaims(entry, row);
    return entry;
  }

  private described(row: number, scope: number): Variable {
    const { records } = this;
    const { ids } = records.code;
    const isGlobal = this.isGlobal(row, scope);
    const type = records.target(row, "Type");
    const typeName = this.types.names.of(type);
    return {
      id: ids[row],
      name: records.text(row, "Name") ?? "",
      kind: isGlobal ? "global" : this.hasArgNumber(row) ? "parameter" : "local",
      function: isGlobal ? null : this.scopes.functionName(scope),
      file: records.fileOf(row),
      line: records.number(row, "Line") ?? 0,
      type: typeName && isGlobal ? withImageKind(records.code, typeName, records.target(row, "Variable")) : typeName,
      typeId: typeName === null ? null : ids[type],
      pieces: [],
    };
  }

  /** The LLVM translator 19 writes the number itself, where the id of a constant belongs. */
  private hasArgNumber(row: number): boolean {
    const { records } = this;
    const isLiteral =
      producerOf(records.code.data.generator) === Producer.Translator && records.id(row, "Arg Number") > 0;
    return isLiteral || records.number(row, "Arg Number") !== null;
  }

  private named(row: number, scope: number): Variable {
    const { code, strings } = this.records;
    const block = this.table.blocks.get(row);
    const id = code.ids[block ?? row];
    const name = block === undefined ? hlslName(strings.nameOf(id) ?? "") : code.literalString(row, 3);
    const typeName = block === undefined ? strings.nameOf(code.ids[blockType(code, row)] ?? 0) : null;
    const line = this.lines.at(row);
    return {
      id,
      name,
      kind: scope < 0 ? "global" : code.opcode(row) === Op.FunctionParameter ? "parameter" : "local",
      function: scope < 0 ? null : hlslName(strings.nameOf(code.ids[scope]) ?? `%${code.ids[scope]}`),
      file: line?.file ?? null,
      line: line?.line ?? 0,
      type: isHlslType(typeName)
        ? withImageKind(code, hlslTypeName(code, typeName), row) +
          (blockType(code, row) === contentType(code, row) ? "" : "[]")
        : null,
      typeId: null,
      pieces: [{ path: name, id }],
    };
  }

  private addClaims({ variable, bindings }: Entry, subject: number): void {
    const { code } = this.records;
    const { claims, holders } = this.table;
    const addPiece = (path: string, holder: number): Piece => {
      const piece: Piece = { path, id: code.ids[holder] };
      if (code.opcode(holder) === Op.Undef) piece.optimizedOut = true;
      variable.pieces.push(piece);
      return piece;
    };
    // By member, and then by holder. Pieces of one member share their path's string.
    let known: Map<string, { path: string; pieces: Map<number, Piece> }> | undefined;
    for (let claim = this.bySubject.first(subject + 1); claim >= 0; ) {
      const row = claims[claim];
      const holder = holders[claim] - 1;
      const member = this.memberOf(row, subject);
      const path = variable.name + member;
      claim = this.bySubject.next(claim);
      if (claim >= 0) known ??= new Map();
      const others = known && cached(known, member, () => ({ path, pieces: new Map<number, Piece>() }));
      const piece =
        holder < 0
          ? null
          : others
            ? cached(others.pieces, holder, () => addPiece(others.path, holder))
            : addPiece(path, holder);
      if (row !== subject) bindings.push({ row, declares: code.tags[row] === Debug.Declare, member, piece });
    }
  }

  /** The path within its variable of what a record is about. */
  private memberOf(row: number, subject: number): string {
    const { records } = this;
    const { fragment } = this.expression(row);
    const indexes = records.list(row, "Indexes");
    return fragment || indexes.length > 0 ? this.types.path(records.target(subject, "Type"), indexes, fragment) : "";
  }

  /** What one of the table's claims is about; null for -1. */
  claimed(claim: number): Holding | null {
    if (claim < 0) return null;
    const { records } = this;
    const [row, subject] = [this.table.claims[claim], this.table.subjects[claim] - 1];
    const member = this.memberOf(row, subject);
    const whole = records.target(subject, "Type");
    const type = this.expression(row).fragment ? -1 : this.types.partType(whole, records.list(row, "Indexes"));
    return { path: records.text(subject, "Name") + member, type };
  }

  private expression(record: number): Expression {
    const { records } = this;
    const row = records.target(record, "Expression");
    return this.expressions.get(row) ?? cached(this.expressions, row, () => readExpression(records, row));
  }
}
