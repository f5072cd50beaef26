// Finds each module's debug info in the stores.

import type { Session } from "../../core/driver/session.js";
import { hashesIn } from "../../symbols/sidecar/module-hashes.js";
import { openStore } from "../../symbols/store/over-http.js";
import { type Candidate, StoreSearch } from "../../symbols/store/search.js";
import type { SymbolStore } from "../../symbols/store/symbol-store.js";
import { hasLocations } from "../debug-info.js";
import { SpirvModule } from "../module.js";
import { agreedModule } from "./agreement.js";
import type { DebugInfoFinder, DecodeOptions } from "./options.js";
import { readSidecar } from "./read-sidecar.js";
import { restorerOf } from "./restorer.js";

export type Completer = (module: SpirvModule) => Promise<SpirvModule>;

/** If there are stores to ask, gives what finds each module's debug info in them. */
export function completerFor(session: Session, options: DecodeOptions): Completer | undefined {
  const given = [options.store ?? []].flat();
  if (given.length === 0) return undefined;
  const finders = given.filter((each): each is DebugInfoFinder => typeof each === "function");
  const stores = given.flatMap((each): SymbolStore | [] =>
    typeof each === "function" ? [] : typeof each === "string" || "href" in each ? openStore(each, options) : each,
  );
  const search = new StoreSearch(stores, options);

  const complete: Completer = async (module) => {
    const { found, deepestInlining } = module.parts;
    const hashes = hashesIn(found.hash);
    if (!hashes || module.partial) return module;
    const { data } = found;
    const open = (bytes: Uint8Array): SpirvModule => {
      const restored = restorerOf(bytes, options)({ ...found, data }, session.engine, session.budget);
      // On a stream, a VGF's names arrive later, and are put into `found`.
      const own = found.data === data ? found : { ...found };
      own.data = restored;
      return new SpirvModule(own, deepestInlining);
    };
    const identity = { ...hashes, debugId: module.debugId, buildIdentifier: module.buildIdentifier };
    const candidates: Candidate[] | null = await search.candidatesFor(identity);
    if (candidates?.length) return agreedModule(search, candidates, open, options.question);
    for (const finder of finders) {
      const source = await finder(identity, options.signal);
      if (source) return open((await readSidecar(source, session, options)).bytes);
    }
    // A module whose layer names are all empty was not stripped, so no store is expected to have it.
    const isWhole = hasLocations(module) || module.code.hasRecord("graph", "DebugOperation");
    if (candidates || finders.length > 0 || isWhole) return module;
    throw await search.absence(`module ${module.name ?? module.index}, with the SHA-256 ${hashes.sha256},`);
  };
  // A function or a store of the caller's own may ignore the signal.
  return (module) => session.pacer.abortable(complete(module));
}
