import { addTo, cached } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { Debug, Tag } from "../grammar/tags.js";
import { CHAIN_END, Chains } from "./chains.js";
import { type Expression, readExpression } from "./expressions.js";
import type { Lines } from "./lines.js";
import type { Records } from "./records.js";
import { isLexicalBlock, isScope, type Scopes } from "./scopes.js";
import type { Types } from "./types.js";
import type { Binding, Piece, Variable } from "./variable.js";

export interface Entry {
  variable: Variable;
  /** The row of its lexical scope; with only OpName, of its OpFunction. */
  scope: number;
  bindings: Binding[];
  /** Its pieces, by member path and then by id. */
  pieces: Map<string, Map<number, Piece>>;
}

/** The variable or member that an id stands for. */
export interface Holding {
  path: string;
  /** The row of its debug type; -1 if that is not known. */
  type: number;
}

/** The row of the variable that a DebugDeclare or DebugValue is about. */
export function boundVariable(records: Records, row: number): number {
  const subject = records.target(row, "Local Variable");
  return records.code.tag(subject) === Debug.InlinedVariable ? records.target(subject, "Variable") : subject;
}

/** DebugInfoNone stands for a value that was optimised away. */
export function canHold(code: IndexedCode, holder: number): boolean {
  return holder >= 0 && code.tags[holder] < Tag.DraftRecord;
}

/** The rows that an OpName alone makes a variable of. Where locals are described, the others are the compiler's temporaries. */
export function namedCandidates(code: IndexedCode): number[] {
  const rows = code.has(Tag.Function) ? code.rowsTagged(Tag.Variable) : [];
  return code.has(Debug.LocalVariable) ? rows.filter((row) => !code.bodyAt(row)) : rows;
}

/** Source variables, the ids that hold them, and which are in scope where. */
export class Variables {
  private readonly entries = new Map<number, Entry>();
  private readonly byScope = new Map<number, Entry[]>();
  private readonly globals: Entry[] = [];
  private readonly expressions = new Map<number, Expression>();
  /** By the row of the memory that holds it throughout. */
  private readonly stored = new Map<number, Holding>();
  /** By the row of a value: each DebugValue that gives it to a variable. */
  readonly values = new Map<number, (Holding & { entry: Entry; binding: Binding })[]>();
  private readonly units: Chains;

  constructor(
    private readonly records: Records,
    private readonly lines: Lines,
    private readonly scopes: Scopes,
    private readonly types: Types,
  ) {
    const { code } = records;
    this.units = new Chains((row) =>
      code.tags[row] === Debug.CompilationUnit ? CHAIN_END : records.scope(row, "Parent"),
    );
    for (const row of code.rowsTagged(Debug.GlobalVariable, Debug.LocalVariable)) {
      if (code.tags[row] === Debug.GlobalVariable || code.tags[row] === Debug.LocalVariable) this.addDescribed(row);
    }
    for (const row of code.rowsTagged(Debug.Declare, Debug.Value)) this.addBinding(row);
    for (const row of namedCandidates(code)) if (!this.stored.has(row) && !this.values.has(row)) this.addNamed(row);
  }

  /** What a variable or pointer parameter is the memory of. */
  storedIn(holder: number): Holding | null {
    return this.stored.get(holder) ?? null;
  }

  /** The same or, for a value, the first variable that it is ever given to. */
  holding(holder: number): Holding | null {
    return this.storedIn(holder) ?? this.values.get(holder)?.[0] ?? null;
  }

  list(): Variable[] {
    return Array.from(this.entries.values(), (entry) => entry.variable);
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
      .flatMap((scope) => (scope >= 0 && this.byScope.get(scope)) || [])
      .filter((entry) => !declaredLater(entry));

    const unit = here ? this.units.end(innermost) : -1;
    const globals = this.globals.filter((entry) => unit < 0 || [unit, -1].includes(this.units.end(entry.scope)));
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

  private add(row: number, scope: number, variable: Variable): Entry {
    const entry: Entry = { variable, scope, bindings: [], pieces: new Map() };
    this.entries.set(row, entry);
    if (variable.kind === "global") this.globals.push(entry);
    else addTo(this.byScope, scope, entry);
    return entry;
  }

  private addDescribed(row: number): void {
    const { records } = this;
    const { code } = records;
    const name = records.text(row, "Name");
    if (name === null) return;
    const parent = records.scope(row, "Parent");
    const global = code.tags[row] === Debug.GlobalVariable || code.tag(parent) === Debug.CompilationUnit;
    const type = records.target(row, "Type");
    const typeName = this.types.names.of(type);
    const entry = this.add(row, isScope(code.tag(parent)) ? parent : -1, {
      id: code.ids[row],
      name,
      kind: global ? "global" : records.number(row, "Arg Number") === null ? "local" : "parameter",
      function: global ? null : this.scopes.functionName(parent),
      file: records.fileOf(row),
      line: records.number(row, "Line") ?? 0,
      type: typeName,
      typeId: typeName === null ? null : code.ids[type],
      pieces: [],
    });
    const holder = records.target(row, "Variable");
    if (this.addPiece(entry, "", holder)) this.stored.set(holder, { path: name, type });
  }

  private addNamed(row: number): void {
    const { code, strings } = this.records;
    const id = code.ids[row];
    const name = strings.nameOf(id);
    if (name === null) return;
    const scope = this.scopes.enclosingFunction(row);
    this.add(row, scope, {
      id,
      name,
      kind: scope < 0 ? "global" : code.opcode(row) === Op.FunctionParameter ? "parameter" : "local",
      function: scope < 0 ? null : (strings.nameOf(code.ids[scope]) ?? `%${code.ids[scope]}`),
      file: this.lines.at(row)?.file ?? null,
      line: this.lines.at(row)?.line ?? 0,
      type: null,
      typeId: null,
      pieces: [{ path: name, id }],
    });
  }

  private addBinding(row: number): void {
    const { records } = this;
    const { code } = records;
    const subject = boundVariable(records, row);
    const entry = this.entries.get(subject);
    if (!entry) return;
    const { fragment, dereferences } = this.expression(records.target(row, "Expression"));
    const [wholeType, indexes] = [records.target(subject, "Type"), records.list(row, "Indexes")];
    const member = this.types.path(wholeType, indexes, fragment);
    const declares = code.tags[row] === Debug.Declare;
    const holder = records.target(row, declares ? "Variable" : "Value");
    const binding = { row, declares, member, piece: this.addPiece(entry, member, holder) };
    entry.bindings.push(binding);
    if (!binding.piece) return;
    const type = fragment ? -1 : this.types.partType(wholeType, indexes);
    if (!declares && !(dereferences && code.tags[holder] === Tag.Variable))
      addTo(this.values, holder, { path: binding.piece.path, type, entry, binding });
    // After inlining, a callee's parameter is declared in the caller's variable, whose name comes first.
    else if (!this.stored.has(holder)) this.stored.set(holder, { path: binding.piece.path, type });
  }

  private addPiece(entry: Entry, member: string, holder: number): Piece | null {
    const { code } = this.records;
    if (!canHold(code, holder)) return null;
    const byId = cached(entry.pieces, member, () => new Map<number, Piece>());
    return cached(byId, code.ids[holder], (id) => {
      // Pieces of one member share their path's string.
      const piece: Piece = { path: byId.values().next().value?.path ?? entry.variable.name + member, id };
      if (code.opcode(holder) === Op.Undef) piece.optimizedOut = true;
      entry.variable.pieces.push(piece);
      return piece;
    });
  }

  private expression(row: number): Expression {
    return cached(this.expressions, row, () => readExpression(this.records, row));
  }
}
