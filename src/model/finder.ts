import { addTo, cached, distinct } from "../collections.js";
import type { Name } from "../graph/graph-names.js";
import { framesOf } from "../graph/names.js";
import type { Port } from "../graph/types.js";
import { isDebugTag } from "../module/instructions.js";
import { endsWithPath, pathKey } from "../module/paths.js";
import { Tag } from "../scan/protocol.js";
import { globReadings } from "./glob.js";
import type { Resolver } from "./location.js";

/** Rows that are found together. Keys share groups, so a name with many parts and many operators stays small. */
type Group = number[];

const DEEPEST_MODULE = 64;

/** The reverse index: names and lines to rows. Each half is built at the first question that needs it. */
export class Finder {
  private nameGroups?: Map<Name, Group>;
  private names?: Map<string, Group[]>;
  private origins?: Map<string, Group[]>;
  private lines?: Map<string, Map<number, Group[]>>;

  constructor(
    private readonly resolver: Resolver,
    private readonly ports: Port[],
  ) {}

  /** Rows in module order, without repeats. */
  find(text: string): number[] {
    const named = this.byName.get(text) ?? [];
    const groups = text.includes(":") ? named.concat(this.atLine(text)) : named;
    if (groups.length > 0) return merge(groups);
    const loosely = this.byOrigin.get(text);
    if (loosely) return merge(loosely);
    for (const matches of globReadings(text)) {
      const rows = merge([...this.globGroups(matches, text.includes(":"))]);
      if (rows.length > 0) return rows;
    }
    return [];
  }

  get byName(): Map<string, Group[]> {
    if (this.names) return this.names;
    const names = new Map<string, Group[]>();
    const add = (key: string | null, group: Group): void => {
      if (key !== null && names.get(key)?.at(-1) !== group) addTo(names, key, group);
    };
    for (const [{ raw, layer, parts }, group] of this.graphNames) {
      addTo(names, raw, group);
      if (layer !== raw) add(layer, group);
      for (const part of parts) {
        if (part.text !== raw) add(part.text, group);
        if (part.kind !== "executorch") continue;
        add(part.nodeName, group);
        add(part.modulePath, group);
      }
    }
    const { code, hasShaderCode } = this.resolver;
    for (const { name, id } of this.ports) add(name, [code.rowOf(id)]);
    for (const { name, pieces } of hasShaderCode ? this.resolver.shader.variables.list() : []) {
      for (const { path, id } of pieces) {
        const group = [code.rowOf(id)];
        add(path, group);
        // `p` and `p.motion` also find the pieces that they were split into.
        for (let end = name.length; end < path.length; end++)
          if (".[{".includes(path[end])) add(path.slice(0, end), group);
      }
    }
    this.names = names;
    return names;
  }

  /** What an ExecuTorch operator came from: its node's earlier names, and the modules around its own. */
  get byOrigin(): Map<string, Group[]> {
    if (this.origins) return this.origins;
    this.origins = new Map();
    for (const [{ parts }, group] of this.graphNames) {
      for (const part of parts) {
        if (part.kind !== "executorch") continue;
        const steps = part.modulePath?.split(".", DEEPEST_MODULE) ?? [];
        const enclosing = steps.slice(1).map((_, at) => steps.slice(0, at + 1).join("."));
        for (const key of [...part.earlierNodeNames, ...enclosing]) addTo(this.origins, key, group);
      }
    }
    return this.origins;
  }

  /** By path key, then by line. */
  get byLine(): Map<string, Map<number, Group[]>> {
    if (this.lines) return this.lines;
    const lines = new Map<string, Map<number, Group[]>>();
    const byFile = new Map<string, Map<number, Group[]>>();
    const add = (file: string, line: number, group: Group): void => {
      addTo(
        cached(byFile, file, () => cached(lines, pathKey(file), () => new Map())),
        line,
        group,
      );
    };
    for (const [{ parts }, group] of this.graphNames) {
      for (const { file, line } of parts.flatMap(framesOf)) add(file ?? "", line, group);
    }
    const { code, hasShaderCode } = this.resolver;
    let last: object | undefined;
    let group: Group = [];
    for (let row = 0; hasShaderCode && row < code.count; row++) {
      const line = isDebugTag(code.tags[row]) ? null : this.resolver.shader.lines.at(row);
      if (!line) continue;
      if (line !== last) {
        last = line;
        group = [];
        add(line.file, line.line, group);
      }
      group.push(row);
    }
    this.lines = lines;
    return lines;
  }

  private get graphNames(): Map<Name, Group> {
    if (this.nameGroups) return this.nameGroups;
    const { code, names, strings, hasGraphRecords } = this.resolver;
    const groups = new Map<Name, Group>();
    if (hasGraphRecords) strings.decodeAll();
    const { linkIds, linkRows } = code.data;
    for (let link = 0; hasGraphRecords && link < linkIds.length; link++) {
      const tag = code.tags[linkRows[link]];
      const name = tag === Tag.Name ? null : names.ofRecord(linkRows[link]);
      const row = code.rowOf(linkIds[link]);
      const fits = tag === Tag.DebugTensor || (tag === Tag.DebugGraph) === (code.tag(row) === Tag.Graph);
      if (name && row >= 0 && fits) addTo(groups, name, row);
    }
    this.nameGroups = groups;
    return groups;
  }

  private atLine(text: string): Group[] {
    const query = parseLineQuery(text);
    if (!query) return [];
    const groups: Group[] = [];
    for (const [file, lines] of this.byLine) {
      for (const group of (endsWithPath(file, query.file) && lines.get(query.line)) || []) groups.push(group);
    }
    if (query.column === null || groups.length === 0) return groups;
    return [merge(groups).filter((row) => this.resolver.locate(row, false).column === query.column)];
  }

  private *globGroups(matches: (text: string) => boolean, withLines: boolean): Iterable<Group> {
    for (const [name, groups] of this.byName) if (matches(name)) yield* groups;
    for (const [file, lines] of withLines ? this.byLine : []) {
      const base = file.slice(file.lastIndexOf("/") + 1);
      for (const [line, groups] of lines) if (matches(`${base}:${line}`) || matches(`${file}:${line}`)) yield* groups;
    }
  }
}

/** Reads `file:line` or `file:line:column`. The file is given as a path key. */
export function parseLineQuery(text: string): { file: string; line: number; column: number | null } | null {
  const match = /^(.+?):(\d{1,10})(?::(\d{1,10}))?$/s.exec(text);
  return match && { file: pathKey(match[1]), line: Number(match[2]), column: match[3] ? Number(match[3]) : null };
}

function merge(groups: Group[]): number[] {
  const rows: number[] = [];
  let ascending = true;
  for (const group of distinct(groups)) {
    for (const row of group) {
      ascending &&= rows.length === 0 || row > rows[rows.length - 1];
      if (row >= 0) rows.push(row);
    }
  }
  return ascending ? rows : distinct(rows).sort((a, b) => a - b);
}
