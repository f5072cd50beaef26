import { memoized } from "../base/collections.js";
import { Producer, producerOf } from "../grammar/producers.js";
import { asCounted, SourceLines } from "../sources/source-lines.js";
import { Declarations } from "./declarations.js";
import { Lines } from "./lines.js";
import { MemberOffsets } from "./member-offsets.js";
import type { Records } from "./records.js";
import { Scopes } from "./scopes.js";
import { Sources } from "./sources.js";
import { Types } from "./types.js";
import { Variables } from "./variables.js";

/** The parts of a module's shader debug info. Each is built when it is first needed. */
export class ShaderInfo {
  readonly lines: Lines;
  readonly scopes: Scopes;
  private built: {
    sources?: Sources;
    sourceLines?: SourceLines;
    types?: Types;
    variables?: Variables;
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

  get sources(): Sources {
    this.built.sources ??= new Sources(this.records);
    return this.built.sources;
  }

  get sourceLines(): SourceLines {
    this.built.sourceLines ??= new SourceLines(
      () => this.sources.declarations.keys(),
      memoized((file) => asCounted(this.sources.text(file) ?? "", this.records.code.data.generator)),
    );
    return this.built.sourceLines;
  }

  get types(): Types {
    this.built.types ??= new Types(this.records);
    return this.built.types;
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
