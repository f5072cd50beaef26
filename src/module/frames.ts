/** A place in source. Lines count from 1. */
export interface Frame {
  function: string | null;
  file: string | null;
  line: number;
}

export const NO_FRAMES: readonly Frame[] = Object.freeze([]);
