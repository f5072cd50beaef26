import type { Place } from "./table.js";

/** The rows of a timings file, as columns. A sample is a row's position under the header. */
export interface Samples {
  times: Float64Array;
  /** Runs count from 1, in order of first mention. 0 is for a row that names none. */
  runs: Uint32Array;
  /** The least `step` of any sample. */
  finestStep: number;
  /** The cell that says what was timed; empty for time that belongs to nothing. */
  key(sample: number): string;
  /** The operator type, where the file gives one to check. */
  op(sample: number): string;
  /** What one in the last digit of its cell is worth, in the unit of `times`. */
  step(sample: number): number;
  placeOf(sample: number): Place;
}
