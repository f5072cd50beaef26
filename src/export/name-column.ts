import { Column, distinct } from "../base/collections.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { GraphWord } from "../grammar/sets.js";
import type { TextTable } from "./text-table.js";
import { WordCursor } from "./word-cursor.js";

export const NO_NAME = -1;
export const SEVERAL_NAMES = -2;

/** A location's `names` or `tensorNames` for every row, as numbers in a table of texts. */
export class NameColumn {
  isEmpty = true;
  /** By row: 0 for no name, 1 + the text of its only name, or else -1 - the last of its links. */
  private readonly entries: Int32Array;
  /** Two numbers each: a text, and the entry that the row had before it. */
  private readonly links = new Column(new Uint32Array(0));

  constructor(
    private readonly code: InstructionTable,
    private readonly texts: TextTable,
    field: "names" | "tensorNames",
  ) {
    this.entries = new Int32Array(code.count);
    const byString = new Int32Array(code.count);
    for (const kind of field === "names" ? ["DebugGraph", "DebugOperation"] : ["DebugTensor"])
      this.addRecords(kind, byString);
  }

  /** The text of a row's one name; else NO_NAME or SEVERAL_NAMES. */
  only(row: number): number {
    const entry = this.entryOf(row);
    return entry < 0 ? SEVERAL_NAMES : entry - 1;
  }

  /** In module order, each once. */
  all(row: number): number[] {
    const texts: number[] = [];
    const { data } = this.links;
    let entry = this.entryOf(row);
    for (; entry < 0; entry = data[-entry] | 0) texts.push(data[-entry - 1]);
    if (entry > 0) texts.push(entry - 1);
    return distinct(texts.reverse());
  }

  /** An id that is defined twice has its names at both rows. */
  private entryOf(row: number): number {
    if (this.isEmpty) return 0;
    const first = this.code.rowOf(this.code.ids[row]);
    return first < 0 ? 0 : this.entries[first];
  }

  /** `byString` has 1 + the text of each OpString that has been read. */
  private addRecords(kind: string, byString: Int32Array): void {
    const { code } = this;
    const isOperation = kind === "DebugOperation";
    const records = code.recordRows("graph", kind);
    const isTensor = kind === "DebugTensor";
    const cursor = new WordCursor(code);
    this.isEmpty &&= records.length === 0;
    this.texts.reserve(records.length);
    for (let index = 0; index < records.length; index++) {
      const start = cursor.seek(records[index]);
      const { words } = cursor;
      const length = words[start] >>> 16;
      const string = length > GraphWord.Name ? code.rowOf(words[start + GraphWord.Name]) : -1;
      if (code.opcode(string) !== Op.String) continue;
      byString[string] ||= this.texts.addRow(code, string) + 1;
      const end = isOperation ? length : GraphWord.Subject + 1;
      for (let at: number = isOperation ? GraphWord.Rest : GraphWord.Subject; at < end; at++) {
        const row = code.rowOf(words[start + at]);
        if (row >= 0 && (isTensor || isOperation !== (code.opcode(row) === Op.GraphARM)))
          this.name(row, byString[string] - 1);
      }
    }
  }

  private name(row: number, text: number): void {
    const { entries, links } = this;
    if (entries[row] === 0) entries[row] = text + 1;
    else {
      links.push(text);
      links.push(entries[row]);
      entries[row] = 1 - links.length;
    }
  }
}
