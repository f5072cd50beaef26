import { distinct } from "../../core/base/collections.js";
import type { Port } from "../../core/graph/types.js";
import { pathKey } from "../../core/sources/paths.js";
import { ExactIndex } from "./exact-index.js";
import { FallbackIndex } from "./fallback-index.js";
import { type Focus, focusFor } from "./focus.js";
import { globReadings } from "./glob.js";
import { type Group, groupsAtLine, type LineGroups } from "./groups.js";
import type { Maps } from "./maps.js";
import { parseQuery } from "./query.js";

/**
 * The first few questions index only what could match. That makes the command `find` 2.1 times as fast on an 8.5 MB
 * shader, and 5.8 times on 100,000 operators.
 */
const FOCUSED_QUESTIONS = 8;

/** The reverse of a lookup. It asks the surest index first, and builds each at the first question that needs it. */
export class Finder {
  readonly exact: ExactIndex;
  readonly fallback: FallbackIndex;
  private questions = 0;

  constructor(
    private readonly maps: Maps,
    private readonly ports: Port[],
  ) {
    this.exact = new ExactIndex(maps, ports);
    this.fallback = new FallbackIndex(maps, this.exact);
  }

  /** Rows in module order, without repeats. */
  find(text: string, inlined: boolean): number[] {
    const query = parseQuery(text);
    const focus = this.questions++ < FOCUSED_QUESTIONS ? focusFor(this.maps, text, query) : null;
    const { exact, fallback } = this.indexesFor(focus);
    const inShader = focus?.hasShaderNames !== false;
    const atLine = (lines: LineGroups): Group[] =>
      query.kind === "line" ? groupsAtLine(lines, pathKey(query.file), query.line) : [];
    const calls = (): Group[] =>
      query.kind === "line"
        ? fallback.inlinedAt(pathKey(query.file), query.line)
        : inShader
          ? fallback.inlinedInto(text)
          : [];

    let groups = exact.byName.get(text) ?? [];
    if (query.kind === "line") {
      const onLine = atLine(exact.byLine);
      const inColumn = (row: number): boolean => this.maps.locate(row, false).column === query.column;
      groups = groups.concat(query.column === null || onLine.length === 0 ? onLine : [merge(onLine).filter(inColumn)]);
    }
    if (groups.length === 0) groups = [...fallback.cameFrom(text), ...(inShader ? fallback.named(text) : [])];
    if (groups.length === 0 && query.kind === "line") groups = atLine(fallback.byDeclaration);
    if (groups.length === 0 || inlined) groups = groups.concat(calls());
    if (groups.length > 0) return merge(groups);
    for (const matches of globReadings(text)) {
      const rows = merge([...globGroups(exact, matches, text.includes(":"))]);
      if (rows.length > 0) return rows;
    }
    return [];
  }

  indexesFor(focus: Focus | null): Pick<Finder, "exact" | "fallback"> {
    if (!focus) return this;
    const { maps } = this;
    const exact = new ExactIndex(maps, this.ports, focus);
    return { exact, fallback: maps.hasShaderCode ? this.fallback : new FallbackIndex(maps, exact) };
  }
}

function* globGroups(exact: ExactIndex, matches: (text: string) => boolean, withLines: boolean): Iterable<Group> {
  for (const [name, groups] of exact.byName) if (matches(name)) yield* groups;
  for (const [file, lines] of withLines ? exact.byLine : []) {
    const base = file.slice(file.lastIndexOf("/") + 1);
    for (const [line, groups] of lines) if (matches(`${base}:${line}`) || matches(`${file}:${line}`)) yield* groups;
  }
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
