import { distinct } from "../core/base/collections.js";
import { NO_FRAMES } from "../core/base/frames.js";
import { LazyList } from "../core/base/lazy-list.js";
import { IndexedCode } from "../core/code/indexed-code.js";
import type { Strings } from "../core/code/strings.js";
import { Tag } from "../core/grammar/tags.js";
import { AttributeReader } from "../core/graph/attributes.js";
import { GraphNames, type NamePlace } from "../core/graph/graph-names.js";
import type { ModuleData } from "../core/scan/module-data.js";
import { Accesses } from "../core/shader/accesses.js";
import { Records } from "../core/shader/records.js";
import { ShaderInfo } from "../core/shader/shader-info.js";
import type { Variable } from "../core/shader/variable.js";
import type { Location } from "./location.js";

/** Joins a module's graph and shader maps, to say where any row came from. */
export class Resolver {
  readonly code: IndexedCode;
  readonly strings: Strings;
  readonly names: GraphNames;
  readonly hasGraphRecords: boolean;
  readonly hasShaderCode: boolean;
  /** What `instructionsOf` gave. */
  instructions?: unknown;
  private readonly built: { shader?: ShaderInfo; accesses?: Accesses; attributes?: AttributeReader } = {};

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
    this.built.shader ??= new ShaderInfo(new Records(this.code, this.strings), this.deepestInlining);
    return this.built.shader;
  }

  get accesses(): Accesses {
    this.built.accesses ??= new Accesses(this.shader);
    return this.built.accesses;
  }

  get attributes(): AttributeReader {
    this.built.attributes ??= new AttributeReader(this.code);
    return this.built.attributes;
  }

  get locations(): LazyList<Location> {
    const rows: number[] = [];
    for (let row = 0; row < this.code.count; row++)
      if (!this.code.isDebug(row) && this.hasStatedLine(row)) rows.push(row);
    return LazyList.from(rows, (row) => this.locate(row));
  }

  get variables(): LazyList<Variable> {
    const { shader } = this;
    return LazyList.from(this.hasShaderCode ? shader.variables.rows : [], (row) => shader.variables.at(row));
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

  /** What a sidecar put back shares its offset with the next instruction, so only its id tells it apart. */
  rowAt(place: number | Location): number {
    const { code } = this;
    if (typeof place !== "object") return code.rowAt(place);
    const row = code.rowOf(place.id ?? 0);
    return row >= 0 && code.isRestored(row) ? row : code.rowAt(place.offset);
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

  /** Whether a line is in effect at a row, or it is a global variable. The line of a label, function or type is only inferred. */
  private hasStatedLine(row: number): boolean {
    const { code } = this;
    if (this.hasGraphRecords && code.links.first(code.ids[row]) >= 0 && this.locate(row, false).line !== null)
      return true;
    if (!this.hasShaderCode) return false;
    return !!this.shader.lines.at(row) || (code.tags[row] === Tag.Variable && this.shader.lines.globals.has(row));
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
