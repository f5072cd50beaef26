import { FIRST_OPERAND } from "../core/grammar/sets.js";
import type { Records } from "../core/shader/records.js";

/** One operand of a debug record. */
export interface RecordOperand {
  /** Its name in the grammar. A repeated operand repeats its name; one that the grammar lacks has none. */
  name: string | null;
  /** The id that it refers to; null for a literal. */
  id: number | null;
  /** The literal, or the text of the OpString or value of the integer constant that it refers to. */
  value: number | string | null;
}

/** A debug record as it stands in the module. */
export interface DebugRecord {
  /** Its result id. */
  id: number;
  /** The byte of the module where it starts. */
  offset: number;
  /** The import name of its set. */
  set: string;
  /** Its instruction number in that set. */
  number: number;
  /** "DebugFunction"; null if the grammar has no such record. */
  name: string | null;
  /** Those after the set and the number. */
  operands: RecordOperand[];
}

export function rawRecord(records: Records, row: number): DebugRecord {
  const { code, strings } = records;
  const layout = records.layout(row);
  const last = layout?.operands.at(-1);
  return {
    id: code.ids[row],
    offset: code.offsetOf(row),
    set: code.setOf(row)?.name ?? "",
    number: code.word(row, 4),
    name: layout?.name ?? null,
    operands: Array.from(code.words(row, FIRST_OPERAND), (word, position) => {
      const operand = layout?.operands[position] ?? (last?.quantifier === "*" ? last : undefined);
      const name = operand?.name ?? null;
      return operand?.literal
        ? { name, id: null, value: word }
        : { name, id: word, value: strings.byId(word) ?? code.integer(word) };
    }),
  };
}
