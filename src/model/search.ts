// For a search box.

import { GraphWord } from "../core/grammar/sets.js";
import { Tag } from "../core/grammar/tags.js";
import { parseName } from "../core/graph/names.js";
import type { Location } from "../core/lookup/location.js";
import { keysOf, namedRow } from "./find/exact-index.js";
import { stringsHolding } from "./find/focus.js";
import { parseQuery } from "./find/query.js";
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

/** The names that `find` matches exactly, for completing or correcting what someone types. One may come more than once. */
export function* findableNames(module: SpirvModule): IterableIterator<string> {
  const { resolver, finder } = module;
  const { code, hasGraphRecords } = resolver;
  const { linkRows } = code.data;
  const isDone = new Uint8Array(hasGraphRecords ? code.count : 0);
  for (let link = 0; hasGraphRecords && link < linkRows.length; link++) {
    const string = namedRow(code, link) < 0 ? -1 : code.operandRow(linkRows[link], GraphWord.Name);
    if (code.tag(string) !== Tag.String || isDone[string]) continue;
    isDone[string] = 1;
    for (const key of keysOf(parseName(code.literalString(string, 2)))) if (key !== null) yield key;
  }
  // Of the debug names, only ExecuTorch's objects have further keys.
  const { exact, fallback } = finder.indexesFor({
    strings: stringsHolding(resolver, "{"),
    hasShaderNames: true,
    line: null,
  });
  yield* exact.byName.keys();
  yield* fallback.names();
}

/** The lines that have instructions, by file. A path is given with `/`, and without its `.` and `..` parts. */
export function findableLines(module: SpirvModule): Map<string, number[]> {
  const { resolver } = module;
  if (!resolver.hasShaderCode && stringsHolding(resolver, ":", 1).size === 0) return new Map();
  return new Map(Array.from(module.finder.exact.byLine, ([file, lines]) => [file, [...lines.keys()]]));
}
