import type { SpirvModule } from "./module.js";

/** How much of a module something takes. */
export interface Extent {
  /** How many instructions. */
  instructions: number;
  /** Their length. */
  bytes: number;
}

/** All of a module's instructions, counted by what they are. What a sidecar put back is not in the file, and is left out. */
export interface CodeRuns {
  /** Debug records, and core instructions such as OpLine, OpName and OpString. */
  debugInfo: Extent;
  /** Whatever else is outside its functions. */
  declarations: Extent;
  /** The rest, in runs. Three numbers each: a row that stands for it, how many instructions it has, and their bytes. */
  runs: Uint32Array;
}

/** 0 for an instruction that a sidecar put back. */
export function bytesAt({ code, byteLength }: SpirvModule, row: number): number {
  return (row + 1 < code.count ? code.offsetOf(row + 1) : byteLength) - code.offsetOf(row);
}

/** Measures a module. The instructions of a run have the same source function and callers and, with `byLine`, the same line. */
export function codeRuns(module: SpirvModule, byLine = false): CodeRuns {
  const { code } = module;
  const [debugInfo, declarations] = [0, 1].map((): Extent => ({ instructions: 0, bytes: 0 }));
  const runs: (Extent & { row: number; place: unknown[] })[] = [];
  const placeOf = module.resolver.placeFinder(true);
  const runOf = (row: number): Extent => {
    const { function: name, file, line, callers } = placeOf(row);
    const place = [code.bodyAt(row), name, callers, byLine && file, byLine && line];
    if (!runs.at(-1)?.place.every((part, at) => part === place[at]))
      runs.push({ row, place, instructions: 0, bytes: 0 });
    return runs[runs.length - 1];
  };
  for (let row = 0; row < code.count; row++) {
    if (code.isRestored(row)) continue;
    const extent = code.isDebug(row) ? debugInfo : code.bodyAt(row)?.kind === "function" ? runOf(row) : declarations;
    extent.instructions++;
    extent.bytes += bytesAt(module, row);
  }
  const numbers = runs.flatMap(({ row, instructions, bytes }) => [row, instructions, bytes]);
  return { debugInfo, declarations, runs: Uint32Array.from(numbers) };
}
