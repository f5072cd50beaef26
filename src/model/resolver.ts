import { LazyList } from "../core/base/lazy-list.js";
import { Tag } from "../core/grammar/tags.js";
import { AttributeReader } from "../core/graph/attributes.js";
import type { Location } from "../core/lookup/location.js";
import { Locator } from "../core/lookup/locator.js";
import { Accesses } from "../core/shader/accesses.js";
import type { Variable } from "../core/shader/variable.js";
import { runStartsOf } from "./places.js";

/** The tables that the other questions about a module need, on top of those of a lookup. */
export class Resolver extends Locator {
  /** What `instructionsOf` gave. */
  instructions?: unknown;
  private readonly built: { accesses?: Accesses; attributes?: AttributeReader; runStarts?: Uint32Array } = {};

  get accesses(): Accesses {
    this.built.accesses ??= new Accesses(this.shader);
    return this.built.accesses;
  }

  get attributes(): AttributeReader {
    this.built.attributes ??= new AttributeReader(this.code);
    return this.built.attributes;
  }

  get runStarts(): Uint32Array {
    this.built.runStarts ??= runStartsOf(this.code);
    return this.built.runStarts;
  }

  /** For a pass over many rows. It gives one location for all the rows of a run, so its id, offset and name may be another's. */
  placeFinder(withCallers: boolean): (row: number) => Location {
    const { code, runStarts, hasGraphRecords } = this;
    let [start, location]: [number, Location?] = [-1];
    return (row) => {
      // A graph's record can name any id.
      const isNamed = hasGraphRecords && code.links.first(code.ids[row]) >= 0;
      if (!location || isNamed || runStarts[row] !== start) location = this.locate(row, withCallers);
      start = isNamed ? -1 : runStarts[row];
      return location;
    };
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

  /** What a sidecar put back shares its offset with the next instruction, so only its id tells it apart. */
  rowAt(place: number | Location): number {
    const { code } = this;
    if (typeof place !== "object") return code.rowAt(place);
    const row = code.rowOf(place.id ?? 0);
    return row >= 0 && code.isRestored(row) ? row : code.rowAt(place.offset);
  }

  /** Whether a line is in effect at a row, or it is a global variable. The line of a label, function or type is only inferred. */
  hasStatedLine(row: number): boolean {
    const { code } = this;
    if (this.hasGraphRecords && code.links.first(code.ids[row]) >= 0 && this.locate(row, false).line !== null)
      return true;
    if (!this.hasShaderCode) return false;
    return !!this.shader.lines.at(row) || (code.tags[row] === Tag.Variable && this.shader.lines.globals.has(row));
  }
}
