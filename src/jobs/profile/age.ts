// No timings file says which build it timed. One that was written before the module may be of an earlier one.
import type { Match } from "./matching.js";
import type { Timings } from "./readings.js";

/** A checkout writes its files in any order. */
const CHECKOUT_MS = 2000;

/** `built` is when the model's file was written. Names and operator types are checked, so only numbers are in doubt. */
export function doubtAboutAge(matches: Match[], { modified }: Timings, built?: number): string | undefined {
  const isOlder = built !== undefined && modified !== undefined && built - modified > CHECKOUT_MS;
  if (!isOlder || !matches.some(({ costs }) => costs.isByNumber)) return undefined;
  return "these timings are older than the module, so their ids or offsets may now mean other instructions";
}
