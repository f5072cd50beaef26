import { addTo, cached } from "../collections.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { Tag } from "../scan/protocol.js";
import { CHAIN_END, Chains } from "./chains.js";
import type { Lines } from "./lines.js";
import { Debug, type Records } from "./records.js";
import { isLexicalBlock, isScope, type Scopes } from "./scopes.js";
import type { Types } from "./types.js";

/** An id that holds a variable, or a member of it, at some point. */
export interface Piece {
  /** "foo", "foo.b", "foo.a[2]". */
  path: string;
  /** The OpVariable or the value. */
  id: number;
}

export interface Variable {
  /** Its DebugLocalVariable or DebugGlobalVariable; with only OpName, the variable itself. */
  id: number;
  name: string;
  kind: "local" | "parameter" | "global";
  /** Null for a global. */
  function: string | null;
  file: string | null;
  /** 0 if it is not known. */
  line: number;
  type: string | null;
  /** For `module.type`. */
  typeId: number | null;
  pieces: Piece[];
}

interface Entry {
  variable: Variable;
  /** The row of its lexical scope; with only OpName, of its OpFunction. */
  scope: number;
  /** Each DebugDeclare or DebugValue, and the piece that it gives. */
  bindings: [row: number, piece: Piece][];
  /** Its pieces, by member path and then by id. */
  pieces: Map<string, Map<number, Piece>>;
}

const BIT_PIECE = 4;
const FRAGMENT = 9;

/** Source variables, the ids that hold them, and which are in scope where. */
export class Variables {
  private readonly entries = new Map<number, Entry>();
  private readonly byScope = new Map<number, Entry[]>();
  private readonly globals: Entry[] = [];
  private readonly fragments = new Map<number, readonly [number, number] | null>();
  private readonly units: Chains;

  constructor(
    private readonly records: Records,
    private readonly lines: Lines,
    private readonly scopes: Scopes,
    private readonly types: Types,
  ) {
    const { code } = records;
    this.units = new Chains((row) =>
      code.tags[row] === Debug.CompilationUnit ? CHAIN_END : records.target(row, "Parent"),
    );
    for (const row of code.rowsTagged(Debug.GlobalVariable, Debug.LocalVariable)) {
      if (code.tags[row] === Debug.GlobalVariable || code.tags[row] === Debug.LocalVariable) this.addDescribed(row);
    }
    for (const row of code.rowsTagged(Debug.Declare, Debug.Value)) this.addBinding(row);
    if (!code.importsSet("shader") && code.has(Tag.Function))
      for (const row of code.rowsTagged(Tag.Variable)) this.addNamed(row);
  }

  list(): Variable[] {
    return Array.from(this.entries.values(), (entry) => entry.variable);
  }

  /** Innermost scope first, then globals. In inlined code, the pieces are those of that copy. */
  inScopeAt(row: number): Variable[] {
    const { records, scopes } = this;
    const { code } = records;
    const here = scopes.at(row);
    const line = this.lines.at(row);
    const functionRow = scopes.enclosingFunction(row);
    const innermost = here?.scope ?? (code.importsSet("shader") ? scopes.debugFunction(functionRow) : functionRow);

    const chain = new Set<number>();
    for (let scope = innermost; scope >= 0 && !chain.has(scope); scope = records.target(scope, "Parent")) {
      chain.add(scope);
      if (!isLexicalBlock(code.tags[scope])) break;
    }
    const declaredLater = ({ variable }: Entry): boolean =>
      variable.kind === "local" && variable.file === line?.file && variable.line > (line.endLine ?? line.line);
    const locals = [...chain]
      .flatMap((scope) => this.byScope.get(scope) ?? [])
      .filter((entry) => !declaredLater(entry));

    const unit = here ? this.units.end(innermost) : -1;
    const globals = this.globals.filter((entry) => unit < 0 || [unit, -1].includes(this.units.end(entry.scope)));
    return [
      ...locals.map((entry) => this.inCopy(entry, here?.inlinedAt ?? -1)),
      ...globals.map((entry) => entry.variable),
    ];
  }

  private inCopy({ variable, bindings, scope }: Entry, inlinedAt: number): Variable {
    const { scopes } = this;
    const inThisCopy = bindings.filter(([row]) => {
      const bound = scopes.at(row);
      return !bound || bound.inlinedAt === inlinedAt || scopes.functionOf(bound.scope) !== scopes.functionOf(scope);
    });
    if (inThisCopy.length === bindings.length) return variable;
    return { ...variable, pieces: [...new Set(inThisCopy.map(([, piece]) => piece))] };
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
    const global = code.tags[row] === Debug.GlobalVariable;
    const parent = records.target(row, "Parent");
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
    if (global) this.addPiece(entry, "", records.target(row, "Variable"));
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
    let subject = records.target(row, "Local Variable");
    if (code.tag(subject) === Debug.InlinedVariable) subject = records.target(subject, "Variable");
    const entry = this.entries.get(subject);
    if (!entry) return;
    const fragment = this.fragment(records.target(row, "Expression")) ?? undefined;
    const member = this.types.path(records.target(subject, "Type"), records.list(row, "Indexes"), fragment);
    const piece = this.addPiece(
      entry,
      member,
      records.target(row, code.tags[row] === Debug.Declare ? "Variable" : "Value"),
    );
    if (piece) entry.bindings.push([row, piece]);
  }

  private addPiece(entry: Entry, member: string, holder: number): Piece | null {
    const { code } = this.records;
    // DebugInfoNone stands for a value that was optimised away.
    if (holder < 0 || code.tags[holder] >= Tag.DraftRecord) return null;
    const byId = cached(entry.pieces, member, () => new Map<number, Piece>());
    return cached(byId, code.ids[holder], (id) => {
      // Pieces of one member share their path's string.
      const piece = { path: byId.values().next().value?.path ?? entry.variable.name + member, id };
      entry.variable.pieces.push(piece);
      return piece;
    });
  }

  /** The bit offset and size that an expression picks. */
  private fragment(expression: number): readonly [number, number] | null {
    const { records } = this;
    const { code } = records;
    return cached(this.fragments, expression, () => {
      for (const id of code.tag(expression) === Debug.Expression ? code.words(expression, FIRST_OPERAND) : []) {
        const operation = code.rowOf(id);
        const opcode = records.number(operation, "OpCode");
        if (opcode !== FRAGMENT && opcode !== BIT_PIECE) continue;
        const literal = records.layout(operation)?.byName.get("Operands")?.literal;
        const [offset, size] = Array.from(records.list(operation, "Operands").subarray(0, 2), (word) =>
          literal ? word : code.integer(word),
        );
        if (typeof offset === "number" && typeof size === "number") return [offset, size];
      }
      return null;
    });
  }
}
