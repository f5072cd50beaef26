import { Lines } from "./lines.js";
import type { Records } from "./records.js";
import { Scopes } from "./scopes.js";
import { SourceLines } from "./source-lines.js";
import { Sources } from "./sources.js";
import { Types } from "./types.js";
import { Variables } from "./variables.js";

/** The parts of a module's shader debug info. Each is built when it is first needed. */
export class ShaderInfo {
  readonly lines: Lines;
  readonly scopes: Scopes;
  private built: { sources?: Sources; sourceLines?: SourceLines; types?: Types; variables?: Variables } = {};

  constructor(
    readonly records: Records,
    readonly deepestInlining: number,
  ) {
    this.lines = new Lines(records);
    this.scopes = new Scopes(records, deepestInlining);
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

  get variables(): Variables {
    this.built.variables ??= new Variables(this.records, this.lines, this.scopes, this.types);
    return this.built.variables;
  }
}
