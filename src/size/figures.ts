/** What something costs. What cannot be known is null. */
export interface Figures {
  /** How many: a graph's operators, or any of a shader's instructions. */
  instructions: number;
  /** What those instructions take in the module. */
  bytes: number;
  /** Multiply-accumulates in convolutions and matrix products. */
  macs: number | null;
  /** The size of the weights that are used, each counted once. */
  weightBytes: number | null;
  /** The size of the operators' results. */
  activationBytes: number | null;
}

/** One group's figures. */
export interface SizeRow extends Figures {
  /** Null for what has no location. */
  name: string | null;
}

/** One of the figures. */
export type Measure = keyof Figures;

/** In the order in which they decide what is costliest. */
export const MEASURES = ["macs", "weightBytes", "activationBytes", "bytes", "instructions"] as const;

/** False for a shader's arithmetic and tensors, which are not unknown as a dynamic shape's are: it has none. */
export function doesApply(figures: Figures, measure: Measure): boolean {
  return figures[measure] !== null || (figures.macs ?? figures.weightBytes ?? figures.activationBytes) !== null;
}

const [MACS, WEIGHT_BYTES, ACTIVATION_BYTES, BYTES, INSTRUCTIONS, IS_OF_GRAPH, WIDTH] = [0, 1, 2, 3, 4, 5, 6];

/** The figures of each group, in one array. NaN is unknown. */
export class Sums {
  private cells = new Float64Array(0);

  /** Makes room for this many groups in all. */
  reserve(groups: number): void {
    if (WIDTH * groups <= this.cells.length) return;
    const { cells } = this;
    this.cells = new Float64Array(Math.max(WIDTH * groups, 2 * cells.length));
    this.cells.set(cells);
  }

  addCode(group: number, instructions: number, bytes: number): void {
    this.cells[WIDTH * group + INSTRUCTIONS] += instructions;
    this.cells[WIDTH * group + BYTES] += bytes;
  }

  addWork(group: number, macs: number, weightBytes: number, activationBytes: number): void {
    const { cells } = this;
    cells[WIDTH * group + MACS] += macs;
    cells[WIDTH * group + WEIGHT_BYTES] += weightBytes;
    cells[WIDTH * group + ACTIVATION_BYTES] += activationBytes;
    cells[WIDTH * group + IS_OF_GRAPH] = 1;
  }

  addOperator(group: number, bytes: number, macs: number, activationBytes: number): void {
    this.addCode(group, 1, bytes);
    this.addWork(group, macs, 0, activationBytes);
  }

  rowOf(group: number, name: string | null): SizeRow {
    const at = WIDTH * group;
    const { cells } = this;
    return {
      name,
      instructions: cells[at + INSTRUCTIONS],
      bytes: cells[at + BYTES],
      macs: this.work(at, MACS),
      weightBytes: this.work(at, WEIGHT_BYTES),
      activationBytes: this.work(at, ACTIVATION_BYTES),
    };
  }

  /** Puts the costlier group first: by one measure, and then by the others. What is unknown counts as 0. */
  comparer(measure: Measure): (a: number, b: number) => number {
    const { cells } = this;
    const first = MEASURES.indexOf(measure);
    const gap = (a: number, b: number, cell: number): number =>
      (cells[WIDTH * b + cell] || 0) - (cells[WIDTH * a + cell] || 0);
    return (a, b) =>
      gap(a, b, first) || gap(a, b, MACS) || gap(a, b, WEIGHT_BYTES) || gap(a, b, ACTIVATION_BYTES) || gap(a, b, BYTES);
  }

  /** How much work a shader does cannot be told from its text, so a group with no operator has no such figures. */
  private work(at: number, cell: number): number | null {
    const { cells } = this;
    return cells[at + IS_OF_GRAPH] && Number.isFinite(cells[at + cell]) ? cells[at + cell] : null;
  }
}
