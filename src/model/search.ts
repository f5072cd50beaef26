import { parseQuery } from "../find/query.js";
import type { Location } from "./location.js";
import type { FindOptions, SpirvModule } from "./module.js";

/** For a search box: an id, `@offset`, `word:N` or `inst:N` as `lookup` answers it, and any other text as `find` does. */
export function search(module: SpirvModule, text: string, options?: FindOptions): Location[] {
  const query = parseQuery(text);
  if (query.kind === "line" || query.kind === "name") return module.find(text, options);
  const { kind, number } = query;
  const location =
    kind === "id"
      ? module.lookup(number)
      : kind === "offset"
        ? module.lookupOffset(number)
        : module.lookupInstruction(number);
  return location ? [location] : [];
}
