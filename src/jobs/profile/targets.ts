import { addTo, cached, distinct, memoized } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { parseName } from "../../core/graph/names.js";
import { dispatchedRows } from "./dispatches.js";
import { isOp, mismatch } from "./mismatch.js";
import { parseWholeNumber } from "./numbers.js";
import type { Operators } from "./operators.js";
import type { Timings } from "./timings.js";

/** What a sample timed. Samples with the same key share one. */
export interface Target {
  /** None for time that belongs to no instruction. */
  rows: number[];
  /** The debug name that its samples were labelled with, where that was just one. */
  label?: string;
}

/** Told why a key fits nothing. */
type Refuse = (fault: string) => void;

const MOST_FUSED_PARTS = 64;

/** What a tool may call an operator, short of its whole name: a layer, a part of a fused name, or an ExecuTorch node. */
function aliasesOf(name: string): string[] {
  const { parts, layer } = parseName(name);
  const ofParts = parts
    .slice(0, MOST_FUSED_PARTS)
    .flatMap((part) => [part.text, part.kind === "executorch" ? part.nodeName : null]);
  return distinct([layer, ...ofParts].flatMap((alias) => alias?.trim() ?? []));
}

export class Targets {
  private readonly ofRow = memoized((row: number): Target => ({ rows: row < 0 ? [] : [row] }));
  private readonly ofLabel = new Map<string, Target>();
  private readonly built: { byName?: Map<string, number[]>; byAlias?: Map<string, string[]> } = {};

  constructor(private readonly operators: Operators) {}

  /** The target of each kept sample. Anything that does not fit the module is refused, never guessed at. */
  attribute(timings: Timings, graph?: number): Target[] {
    const { keyedBy, samples, kept } = timings;
    if (keyedBy === "position") return Array.from(dispatchedRows(this.operators, timings, graph), this.ofRow);
    return Array.from(kept, (sample) => {
      const key = samples.key(sample);
      if (key === "") return this.ofRow(-1);
      const refuse: Refuse = (fault) => {
        throw mismatch(fault, samples.placeOf(sample));
      };
      if (keyedBy === "label") return this.byLabel(key, refuse);
      return this.ofRow(this.byNumber(keyedBy, parseWholeNumber(key), samples.op(sample), key, refuse));
    });
  }

  /** The operators that a profiler's label stands for; none if any part of it fits nothing. */
  rowsLabelled(label: string): number[] {
    let fits = true;
    const rows = this.byParts(label, () => {
      fits = false;
    });
    return fits ? rows : [];
  }

  /** The operators of a whole name, or else of an alias. */
  rowsCalled(label: string): number[] {
    const { byName } = this;
    if (!this.built.byAlias && !byName.has(label)) {
      this.built.byAlias = new Map();
      for (const name of byName.keys()) for (const alias of aliasesOf(name)) addTo(this.built.byAlias, alias, name);
    }
    return byName.get(label) ?? this.built.byAlias?.get(label.trim())?.flatMap((name) => byName.get(name) ?? []) ?? [];
  }

  private get byName(): Map<string, number[]> {
    const { built, operators } = this;
    if (built.byName) return built.byName;
    built.byName = new Map();
    for (const row of operators.rows) for (const name of operators.namesOf(row)) addTo(built.byName, name, row);
    return built.byName;
  }

  private byNumber(keyedBy: "id" | "offset", number: number, op: string, key: string, refuse: Refuse): number {
    const { code } = this.operators.module;
    const row = keyedBy === "id" ? code.rowOf(number) : code.rowAt(number);
    const name = code.opName(row);
    let fault: string;
    if (row < 0) fault = `is not an ${keyedBy} in the module`;
    else if (!code.isExecutable(row)) fault = `is ${name}, not an operator`;
    else if (op !== "" && !isOp(op, name) && !isOp(`Op${op}`, name)) fault = `is ${name}, not ${clip(op)}`;
    else return row;
    refuse(`${Number.isNaN(number) ? `"${clip(key)}"` : `${keyedBy} ${number}`} ${fault}`);
    return -1;
  }

  private byLabel(key: string, refuse: Refuse): Target {
    // A spreadsheet keeps a name that looks like a formula as text, with a quote before it.
    const label = this.byName.has(key) ? key : key.replace(/^'(?=[=+\-@])/, "");
    return cached(this.ofLabel, label, () => {
      const rows = this.byName.get(label);
      return rows ? { rows, label } : { rows: this.byParts(label, refuse) };
    });
  }

  /** Labels are joined by `;` with no escaping, so the longest run of parts that is a whole name is taken first. */
  private byParts(label: string, refuse: Refuse): number[] {
    const parts = parseName(label).parts.map(({ text }) => text);
    const rows = new Set<number>();
    for (let start = 0; start < parts.length; ) {
      let end = Math.min(parts.length, start + MOST_FUSED_PARTS);
      while (end > start + 1 && !this.byName.has(parts.slice(start, end).join(";"))) end--;
      const text = parts.slice(start, end).join(";");
      const found = this.rowsCalled(text);
      for (const row of found) rows.add(row);
      if (found.length === 0) {
        const generated = /^(?:TOSA)?(\w*?)_?spirv_id_(\d+)$/i.exec(text.trim());
        if (generated) rows.add(this.byNumber("id", Number(generated[2]), generated[1], label, refuse));
        else refuse(`no operator is labelled "${clip(text)}"`);
      }
      start = end;
    }
    return [...rows];
  }
}
