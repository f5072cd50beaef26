// Spells what an instruction touches as the source does, from debug types or else OpName.
import { clip } from "../base/errors.js";
import {
  type AccessKind,
  accessKind,
  blockType,
  contentType,
  isPointerType,
  isVariable,
  Origins,
  type Step,
  type Trail,
  touchedRows,
  trailOf,
} from "../code/accesses.js";
import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { mayBeOverwritten } from "../code/overwrites.js";
import { Op } from "../grammar/op.generated.js";
import type { Cursor, Types } from "./types.js";
import type { Variables } from "./variables.js";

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

/** A trail in words. */
export interface Spelling {
  /** Empty for a block that has no instance name. */
  root: string;
  /** Each like ".vel" or "[i]". */
  steps: string[];
  /** The name of each block on the way, such as a buffer reference's, by the step that enters it. */
  blocks: Map<number, string | null>;
}

const CONVERSIONS: readonly number[] = [Op.Bitcast, Op.UConvert, Op.SConvert, Op.CopyObject];
const DEEPEST_INDEX = 3;
const LONGEST_NAME = 256;
/** Slang wraps arrays and matrices in structs of its own, to fix their layout. */
const LAYOUT_WRAPPER = /^_(Array|MatrixStorage)_/;

export class AccessPaths {
  readonly origins: Origins;

  constructor(
    private readonly code: IndexedCode,
    private readonly types: Types,
    private readonly variables: Variables,
  ) {
    this.origins = new Origins(code);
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

  /** The name of a variable's struct type, behind any arrays: a block's name. */
  blockName(variable: number): string | null {
    const { code } = this;
    const type = blockType(code, variable);
    if (code.opcode(type) !== Op.TypeStruct) return null;
    return (
      this.types.compositeName(this.variables.storedIn(variable)?.type ?? -1) || code.nameOf(code.ids[type]) || null
    );
  }

  /** `row` is where it is used, which decides the variable that a value stands for. */
  spell({ root, steps }: Trail, row: number, indexText: (id: number) => string): Spelling {
    const { code, types } = this;
    const holder = this.variables.storedIn(root) ?? this.variables.heldBy(root, row);
    const name = holder?.path ?? code.nameOf(code.ids[root]);
    const spelling: Spelling = {
      root: name === null ? `%${code.ids[root]}` : clip(name, LONGEST_NAME),
      steps: [],
      blocks: new Map(),
    };
    const cursor: Cursor = { type: holder?.type ?? -1, depth: 0 };
    let type = contentType(code, root);
    let isAtPointer = !isVariable(code, root);
    let isInMatrix = false;
    /** The last step's index, while pointer arithmetic can still move it. */
    let index = "";
    for (const step of steps) {
      const earlier = index;
      index = "";
      if (step.kind === "follow") type = code.operandRow(type, code.opcode(type) === Op.TypePointer ? 3 : 0);
      else if (step.kind === "cast") {
        if (step.type === type) index = earlier;
        else cursor.type = -1;
        type = step.type;
        continue;
      } else if (step.kind === "element") {
        // LLVM enters a variable, or anything that it has just taken the address of, as element 0.
        if (code.integer(step.id) === 0 && !isAtPointer) index = earlier;
        else {
          index = (earlier && earlier !== "0" ? `${earlier} + ` : "") + indexText(step.id);
          if (earlier) spelling.steps.pop();
          spelling.steps.push(`[${index}]`);
        }
      } else if (code.opcode(type) === Op.TypeStruct) {
        const member = constantIndex(code, step) ?? -1;
        if (code.decorations.value(code.ids[type], Decorated.Block) !== null)
          spelling.blocks.set(
            spelling.steps.length,
            code.nameOf(code.ids[type]) || types.compositeName(types.pointee(cursor.type)),
          );
        const described = types.enterMember(cursor, member, code.length(type) - 2);
        const text = this.memberText(type, member, described, name !== null);
        if (text) spelling.steps.push(text);
        type = member < 0 ? -1 : code.operandRow(type, 2 + member);
      } else {
        const isSmallVector = !isInMatrix && code.opcode(type) === Op.TypeVector && code.word(type, 3) <= 4;
        const component = isSmallVector ? "xyzw"[constantIndex(code, step) ?? -1] : undefined;
        if (!component) index = step.kind === "index" ? indexText(step.id) : `${step.index}`;
        spelling.steps.push(component ? `.${component}` : `[${index}]`);
        isInMatrix = code.opcode(type) === Op.TypeMatrix;
        types.enterElement(cursor);
        type = code.operandRow(type, 2);
      }
      isAtPointer = step.kind === "follow";
    }
    return spelling;
  }

  /** Empty for a member that the compiler put between the user's own. */
  private memberText(struct: number, member: number, described: string | null, rootHasName: boolean): string {
    const { code } = this;
    const name = described || code.decorations.memberName(code.ids[struct], member);
    const isOnlyMember = code.length(struct) === 3;
    const isWrapper = name
      ? name === "__member0" || name === "@data" || LAYOUT_WRAPPER.test(code.nameOf(code.ids[struct]) ?? "")
      : rootHasName;
    return isOnlyMember && isWrapper ? "" : `.${name ? clip(name, LONGEST_NAME) : member}`;
  }

  private pathOf(pointer: number, row: number, depth: number): string {
    const { code } = this;
    const isNamedPointer = (each: number): boolean =>
      each !== row && isPointerType(code, code.typeRow(each)) && this.variables.heldBy(each, row) !== null;
    const isStale = (each: number): boolean =>
      code.opcode(each) === Op.Load && mayBeOverwritten(code, this.origins, each, row);
    const trail = trailOf(code, pointer, (each) => isNamedPointer(each) || isStale(each));
    const { root, steps } = this.spell(trail, row, (id) => this.indexText(id, row, depth));
    const path = root === "" && steps[0]?.startsWith(".") ? steps.join("").slice(1) : root + steps.join("");
    const last = trail.steps.findLast(({ kind }) => kind !== "cast");
    const isPointerItself =
      !last && trail.root !== row && this.types.isPointer(this.variables.heldBy(trail.root, row)?.type ?? -1);
    const endsBehindPointer = last?.kind === "follow" || isPointerItself;
    return `${endsBehindPointer ? "*" : ""}${path || (this.blockName(trail.root) ?? `%${code.ids[trail.root]}`)}`;
  }

  private indexText(id: number, row: number, depth: number): string {
    const { code } = this;
    let value = code.rowOf(id);
    const constant = code.opcode(value) === Op.SpecConstant ? null : code.integer(id);
    if (constant !== null) return `${constant}`;
    for (let hops = 0; hops <= DEEPEST_INDEX && value >= 0; hops++, value = code.operandRow(value, 3)) {
      const name = this.variables.heldBy(value, row)?.path || code.nameOf(code.ids[value]);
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

function constantIndex(code: IndexedCode, step: Step & { kind: "index" | "literal" }): number | null {
  if (step.kind === "literal") return step.index;
  return code.opcode(code.rowOf(step.id)) === Op.SpecConstant ? null : code.integer(step.id);
}
