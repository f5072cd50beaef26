// What profile and size share.
import { GROUPINGS, type Grouping } from "../jobs/profile/namers.js";
import { FRAME_CHOICES, type FrameChoice } from "../jobs/text/python-frames.js";
import { type Flags, oneOf, UsageError, wholeNumber } from "./arguments.js";

const FORMATS = ["table", "json", "csv", "folded", "model-explorer"] as const;

export function groupingOf(flags: Flags): { by?: Grouping; depth?: number; frame?: FrameChoice } {
  const depth = wholeNumber(flags, "depth", 1);
  const frame = oneOf(flags, "frame", FRAME_CHOICES);
  return { by: oneOf(flags, "by", GROUPINGS) ?? (depth ? "prefix" : frame && "line"), depth, frame };
}

/** `single` says what the formats that cannot compare take. */
export function formatOf(flags: Flags, compares: boolean, single: string): (typeof FORMATS)[number] {
  const format = oneOf(flags, "format", FORMATS) ?? (flags.json === undefined ? "table" : "json");
  if (compares && (format === "folded" || format === "model-explorer"))
    throw new UsageError(`--format ${format} takes ${single}`);
  return format;
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
export const signed = (text: string): string => (text.startsWith("-") ? text : `+${text}`);
