// What an instruction touches. A program that only looks up does without this.
import { clip } from "../base/errors.js";
import {
  type AccessKind,
  accessKind,
  isPointerType,
  isVariable,
  Origins,
  touchedRows,
  trailOf,
} from "../code/accesses.js";
import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { mayBeOverwritten } from "../code/overwrites.js";
import { Op } from "../grammar/op.generated.js";
import { AccessPaths, fixedInteger, LONGEST_NAME } from "./access-paths.js";
import { Holders } from "./holders.js";
import type { ShaderInfo } from "./shader-info.js";

/** The memory or image that an instruction reads, writes, points into or declares. */
export interface Access {
  /** What it does there. An "update" is an atomic that both reads and writes; a "pointer" only takes the address. */
  kind: AccessKind;
  /** As in the source, such as `particles.p[i].vel`. What has no name is given by id, as in `[%93]`. */
  path: string;
  /** The id of the OpVariable that it lies in or is reached from; null if that is not one known variable. */
  variable: number | null;
  /** The descriptor set of the memory itself, so null behind a buffer reference. */
  set: number | null;
  /** Its binding, likewise. */
  binding: number | null;
}

const CONVERSIONS: readonly number[] = [Op.Bitcast, Op.UConvert, Op.SConvert, Op.CopyObject];
const DEEPEST_INDEX = 3;

export class Accesses {
  readonly holders: Holders;
  readonly paths: AccessPaths;
  private readonly code: IndexedCode;
  private readonly origins: Origins;

  constructor(private readonly shader: ShaderInfo) {
    this.code = shader.records.code;
    this.holders = new Holders(shader);
    this.origins = new Origins(this.code);
    this.paths = new AccessPaths(this.code, shader.types, shader.variables);
  }

  at(row: number): Access | null {
    const { code } = this;
    const [touched = -1] = touchedRows(code, row);
    if (touched < 0) return null;
    const origins = this.origins.of(touched);
    const home = origins.length === 1 ? (code.ids[origins[0]] ?? null) : null;
    const { root } = trailOf(code, touched);
    return {
      kind: accessKind(code, row),
      path: this.pathOf(touched, row, 0),
      variable: home ?? (isVariable(code, root) ? code.ids[root] : null),
      set: home && code.decorations.value(home, Decorated.DescriptorSet),
      binding: home && code.decorations.value(home, Decorated.Binding),
    };
  }

  /** A resource's declaration, and whatever may touch it. */
  atBinding(set: number, binding: number): number[] {
    const { code } = this;
    const isBound = (variable: number): boolean =>
      variable >= 0 &&
      code.decorations.value(code.ids[variable], Decorated.Binding) === binding &&
      (code.decorations.value(code.ids[variable], Decorated.DescriptorSet) ?? 0) === set;
    const rows: number[] = [];
    for (let row = 0; row < code.count; row++)
      if (touchedRows(code, row).some((each) => this.origins.of(each).some(isBound))) rows.push(row);
    return rows;
  }

  private pathOf(pointer: number, row: number, depth: number): string {
    const { code } = this;
    // An index is best named after the variable that it is part of, as `id.x`.
    const isNamedPointer = (each: number): boolean =>
      each !== row && (depth > 0 || isPointerType(code, code.typeRow(each))) && this.holders.heldBy(each, row) !== null;
    const isStale = (each: number): boolean =>
      code.opcode(each) === Op.Load && mayBeOverwritten(code, this.origins, each, row);
    const trail = trailOf(code, pointer, (each) => isNamedPointer(each) || isStale(each));
    const { root, steps } = this.paths.spell(trail, this.holders.heldBy(trail.root, row), (id) =>
      this.indexText(id, row, depth),
    );
    const path = root === "" && steps[0]?.startsWith(".") ? steps.join("").slice(1) : root + steps.join("");
    const last = trail.steps.findLast(({ kind }) => kind !== "cast");
    const isPointerItself =
      !last && trail.root !== row && this.shader.types.isPointer(this.holders.heldBy(trail.root, row)?.type ?? -1);
    const endsBehindPointer = last?.kind === "follow" || isPointerItself;
    return `${endsBehindPointer ? "*" : ""}${path || (this.paths.blockName(trail.root) ?? `%${code.ids[trail.root]}`)}`;
  }

  private indexText(id: number, row: number, depth: number): string {
    const { code } = this;
    let value = code.rowOf(id);
    const constant = fixedInteger(code, id);
    if (constant !== null) return `${constant}`;
    for (let hops = 0; hops <= DEEPEST_INDEX && value >= 0; hops++, value = code.operandRow(value, 3)) {
      const name = this.holders.heldBy(value, row)?.path || code.nameOf(code.ids[value]);
      if (name) return clip(name, LONGEST_NAME);
      const opcode = code.opcode(value);
      if ((opcode === Op.Load || opcode === Op.CompositeExtract) && depth < DEEPEST_INDEX) {
        const path = this.pathOf(value, row, depth + 1);
        if (!path.startsWith("%")) return clip(path, LONGEST_NAME);
      }
      if (!CONVERSIONS.includes(opcode)) break;
    }
    return `%${id}`;
  }
}
