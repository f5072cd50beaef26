import { SpirvError } from "../../core/base/errors.js";
import type { StripTarget } from "./strip-target.js";
import type { WaitOptions } from "./turns.js";

/** A store's code needs Node's crypto and zlib, which are slow to load. */
export async function withTarget<T>(
  options: WaitOptions & { store?: string; build?: string },
  work: (store: StripTarget | undefined) => Promise<T>,
): Promise<T> {
  const { store, build } = options;
  if (store !== undefined) return (await import("./strip-target.js")).StripTarget.inTurn(store, options, work);
  if (build !== undefined) throw new SpirvError("cannot-write", 'the option "build" needs a store to write to');
  return work(undefined);
}
