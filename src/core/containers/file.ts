import { isSpirvError } from "../base/errors.js";
import { isGzip } from "../io/gzip.js";
import type { Parse } from "../io/reader.js";
import { formatOf } from "./formats.js";
import type { ContainerKind, Context, Report, Step } from "./found.js";
import { explainUnknown, SNIFF_BYTES } from "./mix-ups.js";

export interface FileSummary {
  container: ContainerKind;
  /** The file was cut short. */
  partial: boolean;
  steps?: Step[] | null;
}

/** Finds and scans a file's modules. For gzip, where that is allowed, it returns at once for the driver to unwrap. */
export function* scanFile(context: Context, report: Report, allowGzip: boolean): Parse<FileSummary | "gzip"> {
  const { reader } = context;
  const start = yield* reader.peek(0, 8);
  const format = formatOf(start);
  if (!format) {
    if (allowGzip && isGzip(start)) return "gzip";
    throw explainUnknown(yield* reader.peek(0, SNIFF_BYTES));
  }
  const container = format.kind;
  try {
    yield* format.scan(context, report);
    // A stream is read to its end, so that a late failure or a bad checksum is not missed.
    yield* reader.skipTo(Number.MAX_SAFE_INTEGER);
    return { container, partial: false, steps: context.steps };
  } catch (error) {
    if (context.partial && isSpirvError(error, "truncated")) return { container, partial: true, steps: context.steps };
    throw error;
  }
}
