import { Column, cached } from "../base/collections.js";
import { NO_NAME } from "../export/name-column.js";
import type { OperatorCosts } from "../graph/operator-costs.js";
import type { CodeRuns } from "../model/code-runs.js";
import { codeRuns } from "../model/code-runs.js";
import type { SpirvModule } from "../model/module.js";
import { operatorCosts } from "../model/operators.js";
import { type GroupedBy, type Grouping, type Namer, namerFor } from "../profile/namers.js";
import type { Operators } from "../profile/operators.js";
import { functionText } from "../text/describe.js";
import { Sums } from "./figures.js";
import { opCounts } from "./op-counts.js";

const DEBUG_INFO = "(debug info)";
const DECLARATIONS = "(declarations)";
const HEADER = "(header)";
const HEADER_BYTES = 20;

/** Group 0 is the total. */
export const TOTAL = 0;

/** 0 for an instruction that a sidecar put back. */
export function bytesAt({ code, byteLength }: SpirvModule, row: number): number {
  return (row + 1 < code.count ? code.offsetOf(row + 1) : byteLength) - code.offsetOf(row);
}

/** Sums the figures of one or more modules by group, with no object or string for an instruction. */
export class Tally {
  readonly sums = new Sums();
  /** How many groups there are, the total included. */
  count = 1;
  debugBytes = 0;
  /** By group: 1 + the text of its name, and which module's text that is. */
  private readonly texts = new Column(new Uint32Array(0));
  private readonly homes = new Column(new Uint32Array(0));
  /** Where there are several modules, their groups meet by name. */
  private readonly byName = new Map<string | null, number>();
  /** By 1 + a text of the module being added: its group, or 0. */
  private groups = new Column(new Uint32Array(0));
  private current = 0;
  /** Weights are numbered across modules, by their keys. */
  private readonly weightNumbers = new Map<number, number>();
  private readonly weightBytes: number[] = [];
  /** Two numbers for each use of a weight: the group, and 1 + the use of that weight before it. */
  private readonly uses = new Column(new Uint32Array(0));
  /** By weight: 1 + its last use. */
  private readonly lastUses = new Column(new Uint32Array(0));

  constructor(
    private readonly modules: Operators[],
    grouped: GroupedBy,
  ) {
    const { by } = grouped;
    this.sums.reserve(1);
    this.texts.push(0);
    this.homes.push(0);
    for (const operators of modules) {
      this.groups = new Column(new Uint32Array(0));
      const namer = namerFor(operators, grouped);
      const { module, graphs } = operators;
      if (graphs.length === 0 && by === "op") this.addShaderOps(operators);
      else {
        const measured = codeRuns(module, by === "line");
        if (graphs.length > 0) this.addOperators(module, operatorCosts(module), namer);
        else this.addShader(operators, by, measured, namer);
        this.debugBytes += measured.debugInfo.bytes;
      }
      this.current++;
    }
    this.addWeights();
  }

  nameOf(group: number): string | null {
    const text = this.texts.data[group] - 1;
    return text === NO_NAME ? null : this.modules[this.homes.data[group]].texts.text(text);
  }

  private groupNamed(text: number): number {
    return cached(this.byName, text === NO_NAME ? null : this.modules[this.current].texts.text(text), () => this.count);
  }

  private groupOf(text: number): number {
    const { groups } = this;
    while (groups.length <= text + 1) groups.push(0);
    if (groups.data[text + 1] !== 0) return groups.data[text + 1];
    const group = this.modules.length > 1 ? this.groupNamed(text) : this.count;
    if (group === this.count) {
      this.texts.push(text + 1);
      this.homes.push(this.current);
      this.sums.reserve(++this.count);
    }
    groups.data[text + 1] = group;
    return group;
  }

  private addCode(text: number, instructions: number, bytes: number): void {
    this.sums.addCode(this.groupOf(text), instructions, bytes);
    this.sums.addCode(TOTAL, instructions, bytes);
  }

  private addOperators(module: SpirvModule, costs: OperatorCosts, namer: Namer): void {
    const { sums, lastUses } = this;
    const { rows } = costs;
    const weights = Uint32Array.from(costs.weights.keys, (key, at) =>
      cached(this.weightNumbers, key, () => {
        lastUses.push(0);
        return this.weightBytes.push(costs.weights.bytes[at]) - 1;
      }),
    );
    sums.reserve(this.count + Math.min(rows.length, this.modules[this.current].texts.count));
    const groups = new Uint32Array(rows.length);
    for (let operator = 0; operator < rows.length; operator++)
      groups[operator] = this.groupOf(namer(rows[operator], NO_NAME));
    this.addFigures(module, costs, groups);
    this.addUses(costs, groups, weights);
  }

  private addFigures({ code }: SpirvModule, { rows, macs, activationBytes }: OperatorCosts, groups: Uint32Array): void {
    const { sums } = this;
    sums.addWork(TOTAL, 0, 0, 0);
    for (let operator = 0; operator < rows.length; operator++) {
      const bytes = 4 * code.length(rows[operator]);
      sums.addOperator(groups[operator], bytes, macs[operator], activationBytes[operator]);
      sums.addOperator(TOTAL, bytes, macs[operator], activationBytes[operator]);
    }
  }

  private addUses({ weightStarts, weightUses }: OperatorCosts, groups: Uint32Array, weights: Uint32Array): void {
    this.uses.reserve(2 * weightUses.length);
    const [uses, lastUses] = [this.uses.data, this.lastUses.data];
    let { length } = this.uses;
    for (let operator = 0; operator < groups.length; operator++) {
      for (let use = weightStarts[operator]; use < weightStarts[operator + 1]; use++) {
        const weight = weights[weightUses[use]];
        uses[length++] = groups[operator];
        uses[length++] = lastUses[weight];
        lastUses[weight] = length >> 1;
      }
    }
    this.uses.length = length;
  }

  /** Once for each group that uses it, and once for the total. One that nothing uses is in the total alone. */
  private addWeights(): void {
    const { sums, uses, lastUses } = this;
    const lastCharged = new Uint32Array(this.count);
    for (const [weight, bytes] of this.weightBytes.entries()) {
      sums.addWork(TOTAL, 0, bytes, 0);
      for (let use = lastUses.data[weight]; use > 0; use = uses.data[2 * use - 1]) {
        const group = uses.data[2 * use - 2];
        if (lastCharged[group] !== weight + 1) sums.addWork(group, 0, bytes, 0);
        lastCharged[group] = weight + 1;
      }
    }
  }

  /** Every byte of a shader is in some group, here and below. */
  private addShaderOps({ module: { code }, texts }: Operators): void {
    this.addCode(texts.add(HEADER), 0, HEADER_BYTES);
    for (const { row, instructions, bytes } of opCounts(code)) {
      this.addCode(texts.add(code.opName(row)), instructions, bytes);
      if (code.isDebug(row)) this.debugBytes += bytes;
    }
  }

  private addShader({ module, texts }: Operators, by: Grouping, measured: CodeRuns, namer: Namer): void {
    const { code } = module;
    const { debugInfo, declarations, runs } = measured;
    this.addCode(texts.add(DECLARATIONS), declarations.instructions, HEADER_BYTES + declarations.bytes);
    if (debugInfo.bytes > 0) this.addCode(texts.add(DEBUG_INFO), debugInfo.instructions, debugInfo.bytes);
    // Code whose source function is not known goes by the OpFunction that holds it.
    const holders = new Map<number, number>();
    const holder = (id: number): number => texts.add(functionText(code.nameOf(id) ?? `%${id}`));
    for (let at = 0; at < runs.length; at += 3) {
      let text = namer(runs[at], NO_NAME);
      if (text === NO_NAME && by !== "line" && by !== "prefix")
        text = cached(holders, code.bodyAt(runs[at])?.id ?? 0, holder);
      this.addCode(text, runs[at + 1], runs[at + 2]);
    }
  }
}
