import { Producer, producerOf } from "../grammar/producers.js";
import { Debug, LAST_TAG, Tag } from "../grammar/tags.js";
import { SourceLines } from "../sources/source-lines.js";
import { AccessPaths } from "./access-paths.js";
import { Declarations } from "./declarations.js";
import { Lines } from "./lines.js";
import { MemberOffsets } from "./member-offsets.js";
import type { Records } from "./records.js";
import { Scopes } from "./scopes.js";
import { Sources } from "./sources.js";
import { Types } from "./types.js";
import { Variables } from "./variables.js";

/** What a row does to a run of rows that have one line and scope. */
const enum Turn {
  None,
  Starts,
  Ends,
  StandsAlone,
}

const TURNS = /* @__PURE__ */ (() => {
  const turns = new Uint8Array(LAST_TAG + 1);
  for (const tag of [Tag.Line, Tag.NoLine, Debug.Line, Debug.NoLine, Debug.Scope, Debug.NoScope])
    turns[tag] = Turn.Starts;
  for (const tag of [Tag.Variable, Tag.Function, Tag.FunctionEnd, Tag.Graph, Tag.GraphEnd])
    turns[tag] = Turn.StandsAlone;
  turns[Tag.Terminator] = Turn.Ends;
  return turns;
})();

/** The parts of a module's shader debug info. Each is built when it is first needed. */
export class ShaderInfo {
  readonly lines: Lines;
  readonly scopes: Scopes;
  private built: {
    sources?: Sources;
    sourceLines?: SourceLines;
    types?: Types;
    variables?: Variables;
    paths?: AccessPaths;
    offsets?: MemberOffsets;
    declarations?: Declarations;
  } = {};

  constructor(
    readonly records: Records,
    readonly deepestInlining: number,
  ) {
    this.scopes = new Scopes(records, deepestInlining, (row, other) => this.lines.areSame(row, other));
    const isSlang = producerOf(records.code.data.generator) === Producer.Slang;
    this.lines = new Lines(records, isSlang ? (row, line) => this.scopes.isAfterCallOf(row, line) : undefined);
  }

  /** One past the last of the rows from `row` on that surely have its line and scope. It looks no further than `limit`. */
  placeEnd(row: number, limit: number): number {
    const { tags } = this.records.code;
    let end = row + 1;
    if (TURNS[tags[row]] > Turn.Starts || this.lines.differsByRow || this.scopes.isCancelledAt(row)) return end;
    while (end < limit && TURNS[tags[end]] === Turn.None) end++;
    return end < limit && TURNS[tags[end]] === Turn.Ends ? end + 1 : end;
  }

  get sources(): Sources {
    this.built.sources ??= new Sources(this.records);
    return this.built.sources;
  }

  get sourceLines(): SourceLines {
    this.built.sourceLines ??= new SourceLines(
      () => this.sources.declarations.keys(),
      (file) => this.sources.text(file),
    );
    return this.built.sourceLines;
  }

  get types(): Types {
    this.built.types ??= new Types(this.records);
    return this.built.types;
  }

  get paths(): AccessPaths {
    this.built.paths ??= new AccessPaths(this.records.code, this.types, this.variables);
    return this.built.paths;
  }

  get offsets(): MemberOffsets {
    this.built.offsets ??= new MemberOffsets(this.records.code, this.types, this.variables);
    return this.built.offsets;
  }

  get declarations(): Declarations {
    this.built.declarations ??= new Declarations(this);
    return this.built.declarations;
  }

  get variables(): Variables {
    this.built.variables ??= new Variables(this.records, this.lines, this.scopes, this.types);
    return this.built.variables;
  }
}
