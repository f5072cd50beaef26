import { Column, distinct, NO_WORDS } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import type { TensorTypes } from "./tensor-types.js";
import type { Tensor } from "./types.js";

/** Groups DebugTensors by the value, or the member of one, that they name. A tensor goes by its first record's row. */
export class NamedTensors {
  readonly firstRecords: Uint32Array;
  /** By the row of a record: that of the next one for its tensor, or 0. */
  private readonly following: Uint32Array;

  constructor(
    private readonly code: IndexedCode,
    private readonly types: TensorTypes,
  ) {
    const length = code.has(Tag.DebugTensor) ? code.count : 0;
    this.following = new Uint32Array(length);
    const lastOfWhole = new Uint32Array(length);
    const lastOfMember = new Map<string, number>();
    const firstRecords = new Column(NO_WORDS);
    for (const record of code.rowsTagged(Tag.DebugTensor)) {
      const row = this.rowOf(record);
      if (row < 0 || !code.strings.isAt(code.operandRow(record, GraphWord.Name))) continue;
      const index = this.indexOf(record);
      const last = index === null ? lastOfWhole[row] : lastOfMember.get(`${row} ${index}`);
      if (last) this.following[last] = record;
      else firstRecords.push(record);
      if (index === null) lastOfWhole[row] = record;
      else lastOfMember.set(`${row} ${index}`, record);
    }
    this.firstRecords = firstRecords.view();
  }

  /** The row of the value. */
  rowOf(record: number): number {
    return this.code.operandRow(record, GraphWord.Subject);
  }

  at(firstRecord: number): Tensor {
    const { code } = this;
    const [row, index] = [this.rowOf(firstRecord), this.indexOf(firstRecord)];
    const names: string[] = [];
    for (let record = firstRecord; record > 0; record = this.following[record])
      names.push(code.string(code.word(record, GraphWord.Name)) ?? "");
    return { id: code.ids[row], index, names: distinct(names), ...this.types.of(row, index) };
  }

  private indexOf(record: number): number | null {
    return this.code.integer(this.code.word(record, GraphWord.Rest));
  }
}
