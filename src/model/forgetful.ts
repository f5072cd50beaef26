import type { RowCache } from "../code/row-cache.js";
import { Tag } from "../grammar/tags.js";
import type { Resolver } from "./resolver.js";

const READS_BETWEEN_CLEARING = 1024;
/** Decoding a string longer than this again and again would take more than linear time, so it stays. */
const LONG_STRING_WORDS = 2048;

const states = /* @__PURE__ */ new WeakMap<Resolver, { reads: number; longStrings?: number[] }>();

function clear<T>(cache: RowCache<T>, kept: number[]): void {
  const values = kept.map((row) => cache.get(row));
  cache.clear();
  for (const [at, value] of values.entries()) if (value !== undefined) cache.set(kept[at], value);
}

/** Keeps a pass over many items from filling a module's caches with every name. */
export function forgetful<T>(resolver: Resolver, read: (row: number) => T): (row: number) => T {
  const { code, names, strings } = resolver;
  const state = states.get(resolver) ?? { reads: 0 };
  states.set(resolver, state);
  return (row) => {
    if (++state.reads % READS_BETWEEN_CLEARING === 0) {
      state.longStrings ??= code.spans.rows(
        (tag) => tag === Tag.String,
        (string) => code.length(string) > LONG_STRING_WORDS,
      );
      clear(names.parsed, state.longStrings);
      clear(strings.decoded, state.longStrings);
    }
    return read(row);
  };
}
