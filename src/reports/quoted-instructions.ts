import { addTo, cached } from "../base/collections.js";
import type { InstructionTable } from "../index.js";
import { OperandSpans, opcodeNamed } from "../instructions.js";

const QUOTED = /(?<!= ?)\b(Op[A-Z]\w*)((?: +%\w+)+)/;

/** Finds an instruction that has no id, such as a store, from the way a message quotes it: by its opcode and operands. */
export class QuotedInstructions {
  private readonly byOpcode = new Map<number, Map<string, number[]>>();

  constructor(
    private readonly code: InstructionTable,
    private readonly idOf: (name: string) => number,
  ) {}

  /** The rows that read as the line does. */
  rowsIn(line: string): number[] {
    const [, name = "", operands = ""] = QUOTED.exec(line) ?? [];
    const opcode = opcodeNamed(name);
    if (opcode === undefined) return [];
    const ids = operands
      .split("%")
      .slice(1)
      .map((each) => this.idOf(each.trim()));
    return cached(this.byOpcode, opcode, () => this.index(opcode)).get(ids.join()) ?? [];
  }

  /** By the ids that come before any literal. */
  private index(opcode: number): Map<string, number[]> {
    const spans = new OperandSpans(this.code);
    const rows = new Map<string, number[]>();
    for (const row of this.code.rowsWith(opcode)) {
      if (this.code.isDebug(row)) continue;
      const { count, kinds, words } = spans.read(row);
      let leading = 0;
      while (leading < count && kinds[leading] === "id") leading++;
      if (leading > 0) addTo(rows, words.subarray(1, 1 + leading).join(), row);
    }
    return rows;
  }
}
