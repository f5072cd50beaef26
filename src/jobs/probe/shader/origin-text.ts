import type { SpirvModule } from "../../../model/module.js";
import { placeText } from "../../text/describe.js";
import { FROM_CONSTANT } from "./marks.js";

/** For the text of a report of a NaN operand: what is known of where that came from. Null for any other report. */
export function originText(module: SpirvModule, report: string): string | null {
  if (report.includes(`; ${FROM_CONSTANT}`))
    return "it is a constant, which the compiler may have folded from something like 0.0 / 0.0";
  const ids = /; read at ids (\d+) to (\d+)/.exec(report)?.slice(1).map(Number);
  if (!ids) return null;
  if (ids[0] === 0)
    return "no number that it had read was a NaN, so it is from a constant, an unset value, or a struct that was read whole";
  const [first, last] = ids.map((id) => {
    const location = module.lookup(id);
    return location?.line ? placeText({ ...location, column: null }) : `%${id}`;
  });
  return first === last
    ? `it had read a NaN at ${first}`
    : `it had read several NaNs, the first at ${first} and the last at ${last}`;
}
