// Loaded only when a store or hashes are asked for.
import { Debug, Tag } from "../grammar/tags.js";
import { SpirvModule } from "../model/module.js";
import { createFullHasher, hashesIn } from "../symbols/module-hashes.js";
import { debugInfoIn, notInStore } from "../symbols/store/lookup.js";
import { openStore } from "../symbols/store/over-http.js";
import type { SymbolStore } from "../symbols/store/store.js";
import type { DebugInfoFinder, DecodeOptions } from "./options.js";
import { restorerOf } from "./restorer.js";
import type { Session } from "./session.js";
import { readSidecar } from "./sidecar-read.js";

export type Completer = (module: SpirvModule) => Promise<SpirvModule>;

/** Has a session hash its modules. If there are stores to ask, gives what finds each one's debug info. */
export function useStores(session: Session, options: DecodeOptions): Completer | undefined {
  session.createHasher = () => createFullHasher(session.engine.name);
  const given = options.sidecar ? [] : [options.store ?? []].flat();
  if (given.length === 0) return undefined;
  const finders = given.filter((each): each is DebugInfoFinder => typeof each === "function");
  const stores = given.flatMap((each): SymbolStore | [] =>
    typeof each === "function" ? [] : typeof each === "string" || "href" in each ? openStore(each, options) : each,
  );

  return async (module) => {
    const { found, deepestInlining } = module.parts;
    const hashes = hashesIn(found.hash);
    if (!hashes || module.partial) return module;
    const identity = { ...hashes, buildIdentifier: module.buildIdentifier };
    let bytes = await debugInfoIn(stores, identity, options.signal);
    for (const finder of finders) {
      const source = bytes ? null : await finder(identity);
      if (source) bytes = await readSidecar(source, session, options);
    }
    const { code } = module.resolver;
    if (
      bytes === null &&
      finders.length === 0 &&
      ![Debug.Line, Tag.Line, Tag.DebugOperation].some((tag) => code.has(tag))
    )
      throw notInStore(stores, `module ${module.name ?? module.index}, with the SHA-256 ${hashes.sha256},`);
    if (!bytes) return module;
    found.data = restorerOf(bytes, options)(found, session.engine, session.budget);
    return new SpirvModule(found, deepestInlining);
  };
}
