import { SpirvError } from "../../core/base/errors.js";
import { withEncodingFault } from "../../core/io/text-input.js";
import type { Place } from "./table.js";

export function mismatch(fault: string, place?: Place): SpirvError {
  return new SpirvError(
    "timings-mismatch",
    `the timings are not this module's: ${place ? `${place.where}: ` : ""}${withEncodingFault(fault)}`,
    place?.offset,
  );
}

export const isOp = (given: string, op: string): boolean =>
  given === op || given.toUpperCase().replace(/^TOSA[._]?/, "") === op.toUpperCase();
