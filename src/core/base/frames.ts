/** A place in source. Lines count from 1. */
export interface Frame {
  /** The name of the function that the place is in. */
  function: string | null;
  /** As the producer spelled it. */
  file: string | null;
  /** From 1; 0 if it is not known. */
  line: number;
}

export const NO_FRAMES: readonly Frame[] = /* @__PURE__ */ Object.freeze([]);

/** glslang's OpName for a function carries its parameter types, as in `shade(vf3;vf3;`. */
export function plainFunctionName(name: string): string {
  return name.replace(/\([^()]*$/, "");
}
