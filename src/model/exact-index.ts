import { addTo } from "../base/collections.js";
import { isDebugTag, Tag } from "../grammar/tags.js";
import type { Name } from "../graph/graph-names.js";
import { framesOf } from "../graph/names.js";
import type { Port } from "../graph/types.js";
import { type Group, type LineGroups, lineFiler } from "./groups.js";
import type { Resolver } from "./resolver.js";

/** Debug names, variables and lines, to their rows. Each half is built at the first question that needs it. */
export class ExactIndex {
  private nameGroups?: Map<Name, Group>;
  private names?: Map<string, Group[]>;
  private lines?: LineGroups;

  constructor(
    private readonly resolver: Resolver,
    private readonly ports: Port[],
  ) {}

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

  get byLine(): LineGroups {
    if (this.lines) return this.lines;
    const lines: LineGroups = new Map();
    const add = lineFiler(lines);
    for (const [{ parts }, group] of this.graphNames) {
      for (const { file, line } of parts.flatMap(framesOf)) add(file, line, group);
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

  get graphNames(): Map<Name, Group> {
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
}
