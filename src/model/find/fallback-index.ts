import { addTo, cached, distinct } from "../../core/base/collections.js";
import type { Frame } from "../../core/base/frames.js";
import { plainFunctionName } from "../../core/base/frames.js";
import { contentType, isVariable, touchedRows, trailOf } from "../../core/code/accesses.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Debug } from "../../core/grammar/tags.js";
import { fixedInteger } from "../../core/shader/access-paths.js";
import type { ExactIndex } from "./exact-index.js";
import { type Group, groupsAtLine, type LineGroups, lineFiler } from "./groups.js";
import type { Maps } from "./maps.js";

const INDEX_CARRIERS: readonly number[] = [Op.Load, Op.Bitcast, Op.UConvert, Op.SConvert];
const DEEPEST_MODULE = 64;
const MOST_CALLERS = 256;

/** Two numbers for each run of rows: its first, and one past its last. */
type Runs = number[];

interface Functions {
  own: Map<string, Runs[]>;
  /** The code that was inlined into each function, and at each line. */
  inlinedInto: Map<string, Runs[]>;
  byCallSite: LineGroups;
}

function addRun<Key>(runs: Map<Key, Runs>, key: Key, start: number, end: number): void {
  const known = cached(runs, key, (): Runs => []);
  if (known.at(-1) === start) known[known.length - 1] = end;
  else known.push(start, end);
}

/** What `find` tries when nothing matches exactly: functions, members, call sites, and where a node came from. */
export class FallbackIndex {
  private built: {
    origins?: Map<string, Group[]>;
    functions?: Functions;
    members?: Map<string, Group[]>;
    declarations?: LineGroups;
  } = {};

  constructor(
    private readonly maps: Maps,
    private readonly exact: ExactIndex,
  ) {}

  cameFrom(text: string): Group[] {
    return this.origins.get(text) ?? [];
  }

  named(text: string): Group[] {
    const members = this.membersNamed(text);
    const groups = [...this.rowsIn(this.functions.own.get(text)), ...(members.length > 0 ? [members] : [])];
    const structs =
      groups.length === 0 && this.maps.hasShaderCode ? this.maps.shader.declarations.structsNamed(text) : [];
    return structs.length > 0 ? [structs] : groups;
  }

  *names(): Iterable<string> {
    for (const names of [this.origins, this.functions.own, this.members]) yield* names.keys();
  }

  inlinedInto(name: string): Group[] {
    return this.rowsIn(this.functions.inlinedInto.get(name));
  }

  inlinedAt(file: string, line: number): Group[] {
    return this.maps.code.has(Debug.InlinedAt) ? this.rowsIn(groupsAtLine(this.functions.byCallSite, file, line)) : [];
  }

  /** Variables, constants, structs and functions, by the line that declares each. */
  get byDeclaration(): LineGroups {
    if (this.built.declarations) return this.built.declarations;
    this.built.declarations = new Map();
    const add = lineFiler(this.built.declarations);
    for (const [row, { file, line }] of this.maps.shader.declarations.all()) add(file, line, [row]);
    return this.built.declarations;
  }

  private rowsIn(lists: Runs[] = []): Group[] {
    return distinct(lists).map((runs) => {
      const rows: Group = [];
      for (let at = 0; at < runs.length; at += 2)
        for (let row = runs[at]; row < runs[at + 1]; row++) if (!this.maps.code.isDebug(row)) rows.push(row);
      return rows;
    });
  }

  /** `a.b`, `a[].b` and `a[*].b` find every element's `b`; `a[2].b` and `a[i].b` only that spelling. */
  private membersNamed(text: string): Group {
    const rows = this.members.get(text.replace(/\[.*?\]+/g, ""))?.flat() ?? [];
    if (!/\[(?!\*?\])/.test(text)) return rows;
    const { code, shader } = this.maps;
    const [{ variables }, { paths }] = [shader, this.maps.accesses];
    const indexText = (id: number): string => {
      let row = code.rowOf(id);
      for (
        let hops = 0;
        hops < 3 && INDEX_CARRIERS.includes(code.opcode(row)) && variables.byValue.first(row + 1) < 0;
        hops++
      )
        row = code.operandRow(row, 3);
      return `${fixedInteger(code, id) ?? variables.holding(row)?.path ?? code.nameOf(code.ids[row])}`;
    };
    return rows.filter((row) => {
      const trail = trailOf(code, touchedRows(code, row)[0]);
      const { root, steps } = paths.spell(trail, variables.holding(trail.root), indexText);
      return (root + steps.join("")).includes(text);
    });
  }

  /** For ExecuTorch: a node's earlier names, and the modules around its own. */
  private get origins(): Map<string, Group[]> {
    if (this.built.origins) return this.built.origins;
    const origins = new Map<string, Group[]>();
    for (const [{ parts }, group] of this.exact.graphNames) {
      for (const part of parts) {
        if (part.kind !== "executorch") continue;
        const steps = part.modulePath?.split(".", DEEPEST_MODULE) ?? [];
        const enclosing = steps.slice(1).map((_, at) => steps.slice(0, at + 1).join("."));
        for (const key of [...part.earlierNodeNames, ...enclosing]) addTo(origins, key, group);
      }
    }
    this.built.origins = origins;
    return origins;
  }

  private get functions(): Functions {
    if (this.built.functions) return this.built.functions;
    const { maps } = this;
    const { code } = maps;
    const byName = new Map<string | null, Runs>();
    const byCall = new Map<number, Runs>();
    for (const body of code.bodies.filter(({ kind }) => kind === "function")) {
      const { shader } = maps;
      const { lines, scopes } = shader;
      for (let start = body.start, row = start; row < body.end; row++) {
        if (code.isDebug(row)) continue;
        const scope = scopes.at(row);
        const end = row + 1;
        addRun(byName, scope ? scope.function : scopes.unscopedFunction(row, lines.at(row)), start, end);
        if (scope && scope.inlinedAt >= 0) addRun(byCall, scope.inlinedAt, start, end);
        start = end;
      }
    }

    const functions: Functions = { own: new Map(), inlinedInto: new Map(), byCallSite: new Map() };
    const addNamed = (names: Map<string, Runs[]>, name: string | null, runs: Runs): void => {
      if (name !== null) for (const key of new Set([name, plainFunctionName(name)])) addTo(names, key, runs);
    };
    for (const [name, runs] of byName) addNamed(functions.own, name, runs);
    const addLine = lineFiler(functions.byCallSite);
    for (const [call, runs] of byCall) {
      const callers: readonly Frame[] = maps.shader.scopes.innermostCallers(call, MOST_CALLERS);
      for (const caller of callers) {
        addNamed(functions.inlinedInto, caller.function, runs);
        addLine(caller.file, caller.line, runs);
      }
    }
    this.built.functions = functions;
    return functions;
  }

  /** By member path without its indexes: from the variable, from its block's or buffer reference's name, or bare. */
  private get members(): Map<string, Group[]> {
    if (this.built.members) return this.built.members;
    const { code, hasShaderCode } = this.maps;
    const members = new Map<string, Group[]>();
    this.built.members = members;
    if (!hasShaderCode) return members;
    const [{ variables }, { paths }] = [this.maps.shader, this.maps.accesses];
    const blockNames = new Map<number, string | null>();
    // Rows that have the same keys share a group.
    const groups = new Map<string, Group>();
    const add = (root: number, steps: ReturnType<typeof trailOf>["steps"], row: number, onlyIfNew = false): void => {
      const spelling = paths.spell({ root, steps }, variables.holding(root), () => "");
      const names = spelling.steps.filter((step) => step.startsWith("."));
      const isGlobal = isVariable(code, root) && !code.bodyAt(root);
      const block = isGlobal ? cached(blockNames, root, () => paths.blockName(root)) : null;
      const keys = new Set(names.length === 0 && block && root === row ? [block] : []);
      for (let length = 1; length <= names.length; length++) {
        const path = names.slice(0, length).join("");
        keys.add(spelling.root ? spelling.root + path : path.slice(1));
        if (block) keys.add(block + path).add(path.slice(1));
      }
      for (const [start, name] of spelling.blocks) {
        let path = "";
        for (let at = start; at < spelling.steps.length && (at === start || !spelling.blocks.has(at)); at++) {
          if (spelling.steps[at].startsWith(".")) path += spelling.steps[at];
          if (path) keys.add((name ?? "") + path).add(path.slice(1));
        }
      }
      const list = [...keys].filter((key) => !onlyIfNew || !members.has(key));
      if (list.length === 0) return;
      const group = cached(groups, list.join("\0"), (): Group => []);
      if (group.push(row) === 1) for (const key of list) addTo(members, key, group);
    };

    const globals: number[] = [];
    for (let row = 0; row < code.count; row++) {
      if (code.isDebug(row)) continue;
      for (const touched of touchedRows(code, row)) {
        const { root, steps } = trailOf(code, touched);
        if (steps.length > 0 || (root === row && !code.bodyAt(row))) add(root, steps, row);
      }
      if (isVariable(code, row) && !code.bodyAt(row)) globals.push(row);
    }
    // A member that nothing touches is found as its block.
    for (const row of globals) {
      const type = contentType(code, row);
      const count = code.opcode(type) === Op.TypeStruct ? code.length(type) - 2 : 0;
      for (let index = 0; index < count; index++) add(row, [{ kind: "literal", index }], row, true);
    }
    return members;
  }
}
