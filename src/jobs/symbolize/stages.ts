// Shader stages as messages and file names spell them, and as a module's entry points have them.
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";

const STAGES: readonly [name: RegExp, extension: string, models: number[]][] = [
  [/^vertex/, "vert", [0]],
  [/^tessellationcontrol/, "tesc", [1]],
  [/^tessellationeval/, "tese", [2]],
  [/^geometry/, "geom", [3]],
  [/^fragment/, "frag", [4]],
  [/^compute/, "comp", [5]],
  [/^task/, "task", [5267, 5364]],
  [/^mesh/, "mesh", [5268, 5365]],
  [/^raygen/, "rgen", [5313]],
  [/^intersection/, "rint", [5314]],
  [/^anyhit/, "rahit", [5315]],
  [/^closesthit/, "rchit", [5316]],
  [/^miss/, "rmiss", [5317]],
  [/^callable/, "rcall", [5318]],
];

export const FRAGMENT = 4;
export const STAGE_EXTENSIONS: readonly string[] = STAGES.map(([, extension]) => extension);

/** The execution models of `Closest Hit`, `MeshEXT` or `TASK_BIT_EXT`; none for a name that is not known. */
export function modelsOf(name: string): number[] {
  const letters = name.toLowerCase().replace(/[^a-z]/g, "");
  return STAGES.find(([pattern]) => pattern.test(letters))?.[2] ?? [];
}

/** The rows of a module's entry points for some execution models, or for any if there are none. */
export function entryPointsOf(code: InstructionTable, models: readonly number[]): number[] {
  return code.rowsWith(Op.EntryPoint).filter((row) => models.length === 0 || models.includes(code.word(row, 1)));
}

/** A graph is no stage. */
const GRAPH = -1;

/** Which stages a module may run as. */
export class ModuleStages {
  private models?: number[];

  constructor(private readonly code: InstructionTable) {}

  /** A library has no entry point, and may become any stage. */
  mayBeAmong(wanted: readonly number[]): boolean {
    if (wanted.length === 0) return true;
    const { code } = this;
    this.models ??= code
      .rowsWith(Op.EntryPoint, Op.GraphEntryPointARM)
      .map((row) => (code.opcode(row) === Op.EntryPoint ? code.word(row, 1) : GRAPH));
    return this.models.length === 0 || this.models.some((model) => wanted.includes(model));
  }
}
