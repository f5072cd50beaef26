import { isBareModule } from "../base/bytes.js";
import { limitExceeded } from "../base/limits.js";
import type { Parse } from "../io/reader.js";
import { type ContainerKind, type Context, type Report, scanModule, vgfAt } from "./found.js";
import { isBundle, isPte, scanBundle, scanPte } from "./pte/scan.js";
import { scanVgf } from "./vgf/scan.js";
import { isVgf } from "./vgf/tables.js";

export interface Format {
  kind: ContainerKind;
  /** From a file's first eight bytes. */
  matches(start: Uint8Array): boolean;
  scan(context: Context, report: Report): Parse<void>;
}

function scanBareModule(context: Context, report: Report): Parse<void> {
  const { limits } = context.budget;
  if (limits.modules < 1) throw limitExceeded(limits, "modules", 0);
  return scanModule(context, { index: 0, name: null, offset: 0, byteLength: Infinity }, report);
}

function scanBareVgf(context: Context, report: Report): Parse<void> {
  context.vgfs.push(vgfAt(0, Infinity));
  return scanVgf(context, context.vgfs[0], report);
}

const FORMATS: readonly Format[] = [
  { kind: "spv", matches: isBareModule, scan: scanBareModule },
  { kind: "vgf", matches: isVgf, scan: scanBareVgf },
  { kind: "pte", matches: isPte, scan: scanPte },
  { kind: "pte", matches: isBundle, scan: scanBundle },
];

export function formatOf(start: Uint8Array): Format | undefined {
  return FORMATS.find((format) => format.matches(start));
}
