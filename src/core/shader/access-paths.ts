// Spells what an instruction touches as the source does, from debug types or else OpName.

import { clip } from "../base/errors.js";
import { blockType, contentType, isVariable, type Step, type Trail } from "../code/accesses.js";
import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { builtInName } from "./built-ins.js";
import { hlslName, hlslTypeName } from "./hlsl-names.js";
import type { Cursor, Types } from "./types.js";
import type { Holding, Variables } from "./variables.js";

/** A trail in words. */
export interface Spelling {
  /** Empty for a block that has no instance name. */
  root: string;
  /** Each like ".vel" or "[i]". */
  steps: string[];
  /** The name of each block on the way, such as a buffer reference's, by the step that enters it. */
  blocks: Map<number, string | null>;
}

export const LONGEST_NAME = 256;
/** Slang wraps arrays and matrices in structs of its own, to fix their layout. */
const LAYOUT_WRAPPER = /^_(Array|MatrixStorage)_/;

export class AccessPaths {
  constructor(
    private readonly code: IndexedCode,
    private readonly types: Types,
    private readonly variables: Variables,
  ) {}

  /** The name of a variable's struct type, behind any arrays: a block's name. */
  blockName(variable: number): string | null {
    const { code } = this;
    const type = blockType(code, variable);
    if (code.opcode(type) !== Op.TypeStruct) return null;
    const name = this.types.compositeName(this.variables.storedIn(variable)?.type ?? -1) || code.nameOf(code.ids[type]);
    return name ? hlslTypeName(code, name) : null;
  }

  /** `value` is the variable that the root stands for, where it is a value and not a variable's memory. */
  spell({ root, steps }: Trail, value: Holding | null, indexText: (id: number) => string): Spelling {
    const { code, types } = this;
    const holder = this.variables.storedIn(root) ?? value;
    const name = holder?.path ?? code.nameOf(code.ids[root]) ?? builtInName(code, code.ids[root]);
    const spelling: Spelling = {
      root: name === null ? `%${code.ids[root]}` : clip(hlslName(name), LONGEST_NAME),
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
}

function constantIndex(code: IndexedCode, step: Step & { kind: "index" | "literal" }): number | null {
  return step.kind === "literal" ? step.index : fixedInteger(code, step.id);
}

/** A specialization constant's default is not the index that will run. */
export function fixedInteger(code: IndexedCode, id: number): number | null {
  return code.opcode(code.rowOf(id)) === Op.SpecConstant ? null : code.integer(id);
}
