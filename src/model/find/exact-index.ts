import { addTo } from "../../core/base/collections.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import { GraphWord } from "../../core/grammar/sets.js";
import { Debug, isDebugTag, Tag } from "../../core/grammar/tags.js";
import type { Name } from "../../core/graph/graph-names.js";
import { framesOf, type ParsedName } from "../../core/graph/names.js";
import type { Port } from "../../core/graph/types.js";
import { LineWord } from "../../core/shader/lines.js";
import type { Focus } from "./focus.js";
import { type Group, type LineGroups, lineFiler } from "./groups.js";
import type { Maps } from "./maps.js";

/** The texts that find a debug name. */
export function keysOf({ raw, layer, parts }: ParsedName): Set<string | null> {
  const keys = new Set([raw, layer]);
  for (const part of parts) {
    keys.add(part.text);
    if (part.kind === "executorch") keys.add(part.nodeName).add(part.modulePath);
  }
  return keys;
}

/** The row that a graph record's link names; -1 if it is not of the kind that the record can name. */
export function namedRow(code: IndexedCode, link: number): number {
  const tag = code.tags[code.data.linkRows[link]];
  const row = tag === Tag.Name ? -1 : code.rowOf(code.data.linkIds[link]);
  return tag === Tag.DebugTensor || (tag === Tag.DebugGraph) === (code.tag(row) === Tag.Graph) ? row : -1;
}

/** Debug names, variables and lines, to their rows. Each half is built at the first question that needs it. */
export class ExactIndex {
  private nameGroups?: Map<Name, Group>;
  private names?: Map<string, Group[]>;
  private lines?: LineGroups;

  constructor(
    private readonly maps: Maps,
    private readonly ports: Port[],
    private readonly focus?: Focus,
  ) {}

  get byName(): Map<string, Group[]> {
    if (this.names) return this.names;
    const names = new Map<string, Group[]>();
    const add = (key: string | null, group: Group): void => {
      if (key !== null && names.get(key)?.at(-1) !== group) addTo(names, key, group);
    };
    for (const [name, group] of this.graphNames) for (const key of keysOf(name)) add(key, group);
    const { code, hasShaderCode } = this.maps;
    for (const { name, id } of this.ports) add(name, [code.rowOf(id)]);
    const hasVariables = hasShaderCode && this.focus?.hasShaderNames !== false;
    for (const row of hasVariables ? this.maps.shader.variables.rows : []) {
      // A loose uniform of HLSL is a member of a block, and is found as one.
      if (code.tags[row] === Tag.Note) continue;
      const { name, pieces } = this.maps.shader.variables.at(row);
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

  get byLine(): LineGroups {
    if (this.lines) return this.lines;
    const lines: LineGroups = new Map();
    const add = lineFiler(lines);
    for (const [{ parts }, group] of this.graphNames) {
      for (const { file, line } of parts.flatMap(framesOf)) add(file, line, group);
    }
    const { code } = this.maps;
    let last: object | undefined;
    let group: Group = [];
    for (const [start, end] of this.spansWithLines()) {
      for (let row = start; row < end; row++) {
        const line = isDebugTag(code.tags[row]) ? null : this.maps.shader.lines.at(row);
        if (!line) continue;
        if (line !== last) {
          last = line;
          group = [];
          add(line.file, line.line, group);
        }
        group.push(row);
      }
    }
    this.lines = lines;
    return lines;
  }

  get graphNames(): Map<Name, Group> {
    if (this.nameGroups) return this.nameGroups;
    const { code, names, hasGraphRecords } = this.maps;
    const wanted = this.focus?.strings;
    const groups = new Map<Name, Group>();
    const { linkIds, linkRows } = code.data;
    for (let link = 0; hasGraphRecords && wanted?.size !== 0 && link < linkIds.length; link++) {
      const string = code.word(linkRows[link], GraphWord.Name);
      if (wanted && !wanted.has(string)) continue;
      const row = namedRow(code, link);
      const name = row < 0 ? null : names.ofRecord(linkRows[link]);
      if (name) addTo(groups, name, row);
    }
    this.nameGroups = groups;
    return groups;
  }

  /** With a focus, only the rows from each record of its line up to the next record of the same kind. */
  private spansWithLines(): [start: number, end: number][] {
    const { code, hasShaderCode } = this.maps;
    if (!hasShaderCode || this.focus?.line === null) return [];
    if (!this.focus) return [[0, code.count]];
    const { tags } = code;
    const { line } = this.focus;
    // The constant is found once, so that no record's operand has to be looked up.
    const constants = code.spans.rows(
      (tag) => tag === Tag.Constant || tag === Tag.SpecConstant,
      (row) => code.word(row, 3) === line >>> 0,
    );
    const ids = new Set(constants.map((row) => code.ids[row]));
    const spans: [number, number][] = [];
    for (let row = 0; row < tags.length; row++) {
      const tag = tags[row];
      if (tag !== Tag.Line && tag !== Debug.Line) continue;
      if (tag === Tag.Line ? code.word(row, 2) !== line : !ids.has(code.word(row, LineWord.Line))) continue;
      const next = tags.indexOf(tag, row + 1);
      spans.push([row + 1, next < 0 ? tags.length : next]);
    }
    return spans;
  }
}
