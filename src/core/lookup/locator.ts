import { distinct } from "../base/collections.js";
import { NO_FRAMES } from "../base/frames.js";
import { IndexedCode } from "../code/indexed-code.js";
import type { Strings } from "../code/strings.js";
import { Tag } from "../grammar/tags.js";
import { GraphNames, type NamePlace } from "../graph/graph-names.js";
import type { ModuleData } from "../scan/module-data.js";
import { Records } from "../shader/records.js";
import { ShaderInfo } from "../shader/shader-info.js";
import type { Location } from "./location.js";

/** Joins a module's graph and shader maps, to say where any row came from. */
export class Locator {
  readonly code: IndexedCode;
  readonly strings: Strings;
  readonly names: GraphNames;
  readonly hasGraphRecords: boolean;
  readonly hasShaderCode: boolean;
  private shaderInfo?: ShaderInfo;

  constructor(
    data: ModuleData,
    private readonly moduleIndex: number,
    private readonly deepestInlining: number,
  ) {
    const code = new IndexedCode(data);
    this.code = code;
    this.strings = code.strings;
    this.names = new GraphNames(code, this.strings);
    this.hasGraphRecords = code.importsSet("graph");
    this.hasShaderCode = code.has(Tag.Function) || code.has(Tag.Line) || code.importsSet("shader");
  }

  get shader(): ShaderInfo {
    this.shaderInfo ??= new ShaderInfo(new Records(this.code, this.strings), this.deepestInlining);
    return this.shaderInfo;
  }

  /** Leaving out `callers` keeps a pass over every row linear, however deep the inlining. */
  locate(row: number, withCallers = true): Location {
    const { code } = this;
    const id = code.ids[row];
    const location: Location = {
      module: this.moduleIndex,
      offset: code.offsetOf(row),
      id: id === 0 ? null : id,
      op: code.opName(row),
      names: [],
      tensorNames: [],
      layer: null,
      file: null,
      line: null,
      column: null,
      endLine: null,
      endColumn: null,
      function: null,
      callers: NO_FRAMES,
    };
    if (this.hasGraphRecords && id !== 0) this.addNames(location, row, id);
    if (this.hasShaderCode && location.line === null) this.addLine(location, row, withCallers);
    return location;
  }

  private addNames(location: Location, row: number, id: number): void {
    const { links, tags, data } = this.code;
    const ownTag = tags[row] === Tag.Graph ? Tag.DebugGraph : Tag.DebugOperation;
    let place: NamePlace | null = null;
    let tensorPlace: NamePlace | null = null;
    for (let link = links.first(id); link >= 0; link = links.next(link)) {
      const record = data.linkRows[link];
      const tag = tags[record];
      const name = tag === ownTag || tag === Tag.DebugTensor ? this.names.ofRecord(record) : null;
      if (!name) continue;
      if (tag === Tag.DebugTensor) {
        location.tensorNames.push(name.raw);
        tensorPlace ??= name.place;
      } else {
        location.names.push(name.raw);
        if (tag === Tag.DebugOperation) location.layer ??= name.layer;
        place ??= name.place;
      }
    }
    location.names = distinct(location.names);
    location.tensorNames = distinct(location.tensorNames);
    place ??= tensorPlace;
    if (place) Object.assign(location, place);
  }

  private addLine(location: Location, row: number, withCallers: boolean): void {
    const { lines, scopes, declarations } = this.shader;
    const stated = declarations.ofGlobal(row) ?? lines.at(row);
    const line = stated ?? declarations.ofLocal(row);
    if (line) {
      location.file = line.file;
      location.line = line.line;
      location.column = line.column;
      location.endLine = line.endLine;
      location.endColumn = line.endColumn;
    }
    // A label that takes its block's first line takes that line's scope too, which may be inlined.
    const isLabel = !stated && this.code.tags[row] === Tag.Label;
    const scope = scopes.at(isLabel ? declarations.firstWithLine(row) : row);
    location.function = scope ? scope.function : scopes.unscopedFunction(row, isLabel ? line : stated);
    if (scope && withCallers) location.callers = scopes.callers(scope.inlinedAt);
  }
}
