// Listings in other compilers' languages. Each numbers its own values as %N, and those are not SPIR-V's ids.
import { keyOf, MESA_HASH } from "../../symbols/store/entry.js";
import type { Clue } from "./clues.js";

/** A line of such a listing. The tests try every sample. */
export const FOREIGN_LINES: readonly { sample: string; pattern: RegExp }[] = [
  // A value's definition, in any of them. SPIR-V's has an opcode.
  { sample: "32 %5 = iadd %4, %1.x", pattern: /%[\w.]+(?::\S{1,40})? += +(?!Op[A-Z])["(@A-Za-z]/ },
  { sample: "@store_ssbo (%7, %27, %26)", pattern: /@[\w.]+ ?\(.{0,200}?%\w/ },
  // Mesa's NIR, and the back ends of its drivers.
  { sample: "if %8 {", pattern: /^if %[\w.]+.{0,80}\{/ },
  { sample: "add(8) %15:F, %3:F", pattern: /%\d+(?:\+[\d.]+)?:[A-Za-z]/ },
  { sample: "s_cbranch_scc0 %12", pattern: /\b(?:[svp]|ds|buffer|global|image|scratch|flat)_\w+ +(?:\(\w+\))*%\d/ },
  // LLVM IR, and so DXIL and AIR too.
  {
    sample: "store float %5, ptr %3",
    pattern: /(?:\b(?:i\d+|ptr|half|float|double)\**|x \w+>\**|\)\*?) (?:noundef )?%[\w.]+(?:[,)]|$)/,
  },
  { sample: "br label %7", pattern: /\bbr label %|; preds = %/ },
  // MLIR.
  {
    sample: "return %3 : tensor<4xf32>",
    pattern: /%\w+[\])]* ?: \(?(?:tensor<|memref<|vector<|(?:b?f|[su]?i)\d+\b|index\b|![a-z])/,
  },
  { sample: "cf.cond_br %4, ^bb1, ^bb2", pattern: /\^bb\d|^"?[a-z_]+\.(?!spv\b)[\w.]+"?[ (]%\w/ },
];

const NIR_HEADING = /\bshader: MESA_SHADER_/;
const NIR_HASH = /* @__PURE__ */ new RegExp(`\\bsource_blake3: ${MESA_HASH.source}`, "i");
const NIR_FUNCTION = /^impl (\S+) \{/;
/** Where the lines that follow came from, in the module with that hash. */
const NIR_OFFSET = /^\/\/ (0x[\da-f]{1,8})(?: |$)/;

/** Follows a log from line to line, since a listing also has lines that say too little alone. */
export class Dumps {
  /** Whether the last line was in a listing. */
  isForeign = false;
  private nirKey: string | null = null;
  private nirFunctions = new Set<string>();

  /** Gives what the line says by its place in a listing. `isKnown` says that it is a part of a message about SPIR-V. */
  read(text: string, isKnown: boolean): Clue[] {
    const isListed = text.includes("%") && FOREIGN_LINES.some(({ pattern }) => pattern.test(text));
    this.isForeign = isListed || (this.isForeign && text !== "" && !isKnown);
    const name = NIR_FUNCTION.exec(text)?.[1];
    // A function that comes again is in another dump, whose heading was lost.
    if (NIR_HEADING.test(text) || (name && this.nirFunctions.has(name))) this.nirKey = null;
    if (name && this.nirKey !== null) this.nirFunctions.add(name);
    const hash = NIR_HASH.exec(text)?.[1];
    if (hash) [this.nirKey, this.nirFunctions] = [keyOf(hash), new Set()];
    const byte = this.nirKey === null ? 0 : Number(NIR_OFFSET.exec(text)?.[1]);
    if (!byte) return [];
    return [
      { kind: "key", key: this.nirKey, isRequired: true },
      { kind: "offset", number: byte, isStart: true },
    ];
  }
}
