import { cached } from "../base/collections.js";
import { clip } from "../base/errors.js";
import { NO_NAME } from "../export/name-column.js";
import { parseName } from "../graph/names.js";
import { dispatchedRows } from "./dispatches.js";
import { Labels, MOST_FUSED_PARTS } from "./labels.js";
import { isOp, mismatch } from "./mismatch.js";
import { parseWholeNumber } from "./numbers.js";
import type { Operators } from "./operators.js";
import type { Samples } from "./samples.js";
import type { Timings } from "./timings.js";

/** The target of time that belongs to no instruction. */
const NOTHING = 0;

/**
 * Finds what samples timed. A target is a number, shared by samples with the same key. After NOTHING come one for each
 * row, then one for each whole name, then one for each label that is made of parts.
 */
export class Targets {
  private readonly firstName: number;
  private firstFused: number;
  private readonly fused: number[][] = [];
  private readonly fusedByLabel = new Map<string, number>();
  private builtLabels?: Labels;

  constructor(private readonly operators: Operators) {
    this.firstName = this.firstFused = 1 + operators.module.code.count;
  }

  get count(): number {
    return this.firstFused + this.fused.length;
  }

  isLabel(label: string): boolean {
    return this.labels.find(label).length > 0;
  }

  /** The target of each kept sample. Anything that does not fit the module is refused, never guessed at. */
  attribute(timings: Timings, graph?: number): Int32Array | Uint32Array {
    const { keyedBy, samples, kept } = timings;
    if (keyedBy === "position") return dispatchedRows(this.operators, timings, graph).map((row) => row + 1);
    return kept.map((sample) => {
      const key = samples.key(sample);
      if (key === "") return NOTHING;
      if (keyedBy === "label") return this.byLabel(key, samples, sample);
      return 1 + this.byNumber(keyedBy, parseWholeNumber(key), samples.op(sample), samples, sample);
    });
  }

  rowsOf(target: number): ArrayLike<number> & Iterable<number> {
    if (target < this.firstName) return target === NOTHING ? [] : [target - 1];
    return target < this.firstFused ? this.labels.rowsOf(this.labelOf(target)) : this.fused[target - this.firstFused];
  }

  /** The text of the debug name that its samples were labelled with, where that was just one; else NO_NAME. */
  labelOf(target: number): number {
    return target >= this.firstName && target < this.firstFused ? target - this.firstName : NO_NAME;
  }

  private get labels(): Labels {
    if (!this.builtLabels) {
      this.builtLabels = new Labels(this.operators);
      this.firstFused += this.operators.texts.count;
    }
    return this.builtLabels;
  }

  private byNumber(keyedBy: "id" | "offset", number: number, op: string, samples: Samples, sample: number): number {
    const { code } = this.operators.module;
    const row = keyedBy === "id" ? code.rowOf(number) : code.rowAt(number);
    const name = code.opName(row);
    let fault: string;
    if (row < 0) fault = `is not an ${keyedBy} in the module`;
    else if (!code.isExecutable(row)) fault = `is ${name}, not an operator`;
    else if (op !== "" && !isOp(op, name) && !isOp(`Op${op}`, name)) fault = `is ${name}, not ${clip(op)}`;
    else return row;
    const subject = Number.isNaN(number) ? `"${clip(samples.key(sample))}"` : `${keyedBy} ${number}`;
    throw mismatch(`${subject} ${fault}`, samples.placeOf(sample));
  }

  private byLabel(key: string, samples: Samples, sample: number): number {
    const { labels } = this;
    const label = key.replace(/^'(?=[=+\-@])/, "");
    let name = labels.nameOf(key);
    if (name < 0 && label !== key) name = labels.nameOf(label);
    if (name >= 0) return this.firstName + name;
    const add = (): number => this.fused.push(this.byParts(label, samples, sample)) - 1;
    return this.firstFused + cached(this.fusedByLabel, label, add);
  }

  /** Labels are joined by `;` with no escaping, so the longest run of parts that is a whole name is taken first. */
  private byParts(label: string, samples: Samples, sample: number): number[] {
    const { labels } = this;
    const parts = parseName(label).parts.map(({ text }) => text);
    const rows = new Set<number>();
    for (let start = 0; start < parts.length; ) {
      let end = Math.min(parts.length, start + MOST_FUSED_PARTS);
      while (end > start + 1 && labels.nameOf(parts.slice(start, end).join(";")) < 0) end--;
      const text = parts.slice(start, end).join(";");
      const found = labels.find(text);
      for (const row of found) rows.add(row);
      if (found.length === 0) {
        const generated = /^(?:TOSA)?(\w*?)_?spirv_id_(\d+)$/i.exec(text.trim());
        if (!generated) throw mismatch(`no operator is labelled "${clip(text)}"`, samples.placeOf(sample));
        rows.add(this.byNumber("id", Number(generated[2]), generated[1], samples, sample));
      }
      start = end;
    }
    return [...rows];
  }
}
