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
