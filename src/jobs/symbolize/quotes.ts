// An instruction as a message prints it, and the rows of a module that read the same.

import { addTo, cached } from "../../core/base/collections.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import { OperandSpans } from "../../core/code/operand-spans.js";
import { isKnownOpcode, opcodeName, opcodeNamed } from "../../core/grammar/names.js";
import { friendlyNames } from "../disassemble/friendly-names.js";

export interface Quote {
  /** Undefined for a name that the grammar lacks. */
  opcode: number | undefined;
  /** Without its `%`. */
  result: string | null;
  /** As they were printed. Words of the message may follow them. */
  operands: string[];
}

const FIRST_EXTENSION_OPCODE = 4096;
const QUOTE =
  /(?:(?<![\w%])%(\w+) += +(Op[A-Z]\w*)|\b(Op[A-Z]\w*)(?= +%\w))((?: +(?:%\w+|-?\d(?:[\w+-]|\.\w)*|[A-Za-z][\w|]*))*)/;

/** The line's first quoted instruction, and the line without it. */
export function cutQuote(line: string): { quote: Quote; rest: string } | null {
  const match = QUOTE.exec(line);
  if (!match) return null;
  const [whole, result = null, name = match[3], , operands] = match;
  const quote = { opcode: opcodeNamed(name), result, operands: operands.split(" ").filter(Boolean) };
  return { quote, rest: `${line.slice(0, match.index)} ${line.slice(match.index + whole.length)}` };
}

/** The word that an id or a literal stands for, if it is printed as a number. */
export function wordOf(token: string): number | null {
  return /^%?\d{1,10}$/.test(token) ? Number(token.replace("%", "")) : null;
}

export class QuotedInstructions {
  private readonly spans: OperandSpans;
  private readonly byFirstOperand = new Map<number, Map<number, number[]>>();
  private ids?: Map<string, number>[];

  constructor(private readonly code: IndexedCode) {
    this.spans = new OperandSpans(code);
  }

  /** The ids that a number or a friendly name may be. The tool that printed it saw the module with its OpNames, or without. */
  idsOf(name: string): number[] {
    if (/^\d+$/.test(name)) return [Number(name)];
    this.ids ??= [false, true].map(
      (isStripped) => new Map(Array.from(friendlyNames(this.code, true, isStripped), ([id, each]) => [each, id])),
    );
    return [...new Set(this.ids.flatMap((ids) => ids.get(name) ?? []))];
  }

  rowsOf(quote: Quote): number[] {
    const { opcode, result, operands } = quote;
    if (result === null && opcode === undefined) return [];
    const rows =
      result === null
        ? this.idsOf(operands[0].slice(1)).flatMap((id) => this.index(opcode as number).get(id) ?? [])
        : this.idsOf(result).map((id) => this.code.definingRow(id));
    return rows.filter((row) => row >= 0 && (opcode === undefined ? this.mayBeRenamed(row) : this.readsAs(row, quote)));
  }

  /** A name that the grammar lacks is that of a newer instruction, or of an extension's under another suffix. */
  private mayBeRenamed(row: number): boolean {
    return !isKnownOpcode(this.code.opcode(row)) || this.code.opcode(row) >= FIRST_EXTENSION_OPCODE;
  }

  private index(opcode: number): Map<number, number[]> {
    return cached(this.byFirstOperand, opcode, () => {
      const rows = new Map<number, number[]>();
      for (const row of this.code.rowsWith(opcode)) addTo(rows, this.code.word(row, 1), row);
      return rows;
    });
  }

  private readsAs(row: number, { opcode, operands }: Quote): boolean {
    const { code } = this;
    if (code.opcode(row) !== opcode) return false;
    const { count, kinds, starts, words } = this.spans.read(row);
    let next = 0;
    for (let at = 0; at < count && next < operands.length; at++) {
      const kind = kinds[at];
      if (kind === "result") continue;
      // Tools spell these in too many ways, and they may take several words.
      if (kind === "string" || kind === "constant" || kind === "float") return true;
      const [token, word] = [operands[next++], words[starts[at]]];
      const number = wordOf(token);
      if (number !== null ? number !== word : token[0] === "%" && !this.isNameOf(token.slice(1), word)) return false;
      if (number === null && token[0] !== "%" && (kind === "id" || kind === "type")) return true;
      if (number === null && kind === "extended" && ![token, opcodeName(opcode)].includes(code.opName(row)))
        return false;
    }
    // A long constant's members may have been dropped.
    return code.length(row) < code.word(row, 0) >>> 16 || !operands[next]?.startsWith("%");
  }

  /** The names that are made up for composite types differ between releases of SPIRV-Tools. */
  private isNameOf(name: string, id: number): boolean {
    const ids = this.idsOf(name);
    return ids.length > 0
      ? ids.includes(id)
      : name[0] === "_" && this.code.opName(this.code.rowOf(id)).startsWith("OpType");
  }
}
