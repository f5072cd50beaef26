import { SPIRV_MAGIC, swapWord, u32At } from "../bytes.js";
import { isSpirvError } from "../errors.js";
import { isGzip } from "../io/gzip.js";
import type { Parse } from "../io/reader.js";
import { limitExceeded } from "../limits.js";
import { type ContainerKind, type Context, type Report, scanModule } from "./found.js";
import { explainUnknown, SNIFF_BYTES } from "./mix-ups.js";
import { isPte, scanPte } from "./pte.js";
import { scanVgf } from "./vgf.js";
import { isVgf } from "./vgf-tables.js";

export interface FileSummary {
  container: ContainerKind;
  /** The file was cut short. */
  partial: boolean;
}

/** From a file's first eight bytes. */
export function containerOf(start: Uint8Array): ContainerKind | null {
  const magic = u32At(start, 0);
  if (magic === SPIRV_MAGIC || magic === swapWord(SPIRV_MAGIC)) return "spv";
  if (isVgf(start)) return "vgf";
  return isPte(start) ? "pte" : null;
}

/** Finds and scans a file's modules. For gzip, where that is allowed, it returns at once for the driver to unwrap. */
export function* scanFile(context: Context, report: Report, allowGzip: boolean): Parse<FileSummary | "gzip"> {
  const { reader, budget } = context;
  const start = yield* reader.peek(0, 8);
  const container = containerOf(start);
  if (!container) {
    if (allowGzip && isGzip(start)) return "gzip";
    throw explainUnknown(yield* reader.peek(0, SNIFF_BYTES));
  }
  try {
    if (container === "vgf") yield* scanVgf(context, 0, Infinity, report);
    else if (container === "pte") yield* scanPte(context, report);
    else if (budget.limits.modules < 1) throw limitExceeded(budget.limits, "modules", 0);
    else yield* scanModule(context, { index: 0, name: null, offset: 0, byteLength: Infinity }, report);
    // A stream is read to its end, so that a late failure or a bad checksum is not missed.
    yield* reader.skipTo(Number.MAX_SAFE_INTEGER);
    return { container, partial: false };
  } catch (error) {
    if (context.partial && isSpirvError(error, "truncated")) return { container, partial: true };
    throw error;
  }
}
