import type { ImportedSet } from "../../core/code/indexed-code.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND, type Layout } from "../../core/grammar/sets.js";
import { LAST_TAG } from "../../core/grammar/tags.js";
import type { Checker } from "./checker.js";

/** How many operands a record takes. */
export interface Arity {
  least: number;
  most: number;
}

export const MOST_WORDS = 0xffff;

export function arityOf({ operands }: Layout, allowsExtra: boolean): Arity {
  return {
    least: operands.filter((operand) => operand.quantifier === "").length,
    most: allowsExtra || operands.at(-1)?.quantifier === "*" ? MOST_WORDS : operands.length,
  };
}

interface Known<Plan> {
  set: number;
  layout: Layout;
  plan: Plan;
  /** The first word and the result type of the last record in which they were sound. */
  first: number;
  type: number;
}

/** Checks each record's result type and operand count, and gives what was worked out for all the records of its kind. */
export class RecordShapes<Plan extends Arity> {
  private readonly byTag = new Array<Known<Plan> | undefined>(LAST_TAG + 1);

  constructor(
    private readonly checker: Checker,
    private readonly planOf: (layout: Layout, imported: ImportedSet) => Plan,
  ) {}

  /** Undefined for a record that cannot be checked any further. Give `layout` where its number does not settle it. */
  check(row: number, layout?: Layout): Plan | undefined {
    const { code } = this.checker;
    const known = this.byTag[code.tags[row]];
    const start = code.seek(row);
    const { page } = code;
    const isSame = known?.first === page[start] && known.type === page[start + 1] && known.set === page[start + 3];
    return isSame && (!layout || layout === known.layout)
      ? known.plan
      : this.checkAnew(row, layout ?? code.layoutOf(row));
  }

  private checkAnew(row: number, layout: Layout | undefined): Plan | undefined {
    const { checker } = this;
    const { code, diagnostics } = checker;
    checker.checkExtended(row);
    const imported = code.setOf(row);
    if (!layout || !imported) {
      checker.warn(row, "unknown-record", `its set has no record ${code.word(row, 4)}`);
      return undefined;
    }
    const [first, type, set] = [0, 1, 3].map((word) => code.word(row, word));
    const known = this.byTag[code.tags[row]];
    const plan = known?.set === set && known.layout === layout ? known.plan : this.planOf(layout, imported);
    const faults = diagnostics.length;
    const typeRow = checker.resolve(row, "Result Type", type);
    if (typeRow >= 0 && code.opcode(typeRow) !== Op.TypeVoid)
      checker.error(row, "result-type", "the result type must be OpTypeVoid");
    const given = (first >>> 16) - FIRST_OPERAND;
    const { least, most } = plan;
    if (given < least) checker.error(row, "operand-count", `it has ${given} operands, and needs at least ${least}`);
    // spirv-val lets extra operands by, as later versions may add them.
    if (given > most) checker.warn(row, "operand-count", `it has ${given} operands, and takes at most ${most}`);
    this.byTag[code.tags[row]] = { set, layout, plan, first: diagnostics.length === faults ? first : 0, type };
    return given >= least ? plan : undefined;
  }
}
