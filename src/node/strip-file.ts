import { basename } from "node:path";
import { shownPath } from "../core/base/addresses.js";
import { type EarlierEntries, planStrip, type StripOptions } from "../jobs/write/strip-plan.js";
import type { StoreEntry } from "../symbols/store/entry.js";
import { rewrite, type WriteFileOptions } from "./rewrite.js";
import { expectApart, statsOf } from "./same-file.js";
import { SidecarFile } from "./sidecar-file.js";
import { expectNoSidecarAt } from "./sidecar-guard.js";
import type { StripTarget } from "./store/strip-target.js";
import { withTarget } from "./store/with-target.js";

/** Options for `stripFile`. */
export interface StripFileOptions extends WriteFileOptions, StripOptions {
  /** The path at which to keep what is removed. If this file's sidecar is there, it is added to. */
  sidecar?: string;
  /** Replace a file at `sidecar` that is not this file's sidecar, or a sidecar that lies where an output is to go. */
  force?: boolean;
  /** The folder of a symbol store to add the stripped modules to, with what is removed. */
  store?: string;
  /** The name of the build that the store lists them under. */
  build?: string;
  /** What the store lists the file as; by default, the output's name. */
  name?: string;
}

/** What stripping a file did. */
export interface StripResult {
  /** How much smaller its modules are; 0 after an error. */
  removedBytes: number;
  /** Whether it still has `UserSemantic` or `UserTypeGOOGLE`, which the option `reflection` removes. */
  keptReflection: boolean;
  /** Whether it had been stripped already, into another sidecar or store, so that this one has no debug info for it. */
  wasStripped: boolean;
}

/** The entries that it adds to `store` are not yet listed in a build. */
export async function stripInto(
  store: StripTarget | undefined,
  input: string,
  output: string,
  options: StripFileOptions,
): Promise<StripResult & { entries: StoreEntry[] }> {
  const { sidecar: path, force = false } = options;
  if (path !== undefined) {
    expectApart([path], [input]);
    expectApart([output, path], []);
  }
  if (!force) expectNoSidecarAt(output, true);
  const sidecar = path === undefined ? undefined : new SidecarFile(path, force);
  const earlier: EarlierEntries = (module, hash) => {
    const stored = store?.earlier(module, hash) ?? [];
    return stored.length > 0 ? stored : (sidecar?.entries ?? []);
  };
  const { removedBytes, keptReflection, wasStripped, entries } = await rewrite(input, output, options, async (file) => {
    const plan = planStrip(file, options, (sidecar || store) && earlier);
    const before = sidecar && [await sidecar.update(plan, input, output, options)];
    const name = options.name ?? basename(output === "-" ? shownPath(input) : output);
    const added = store?.add(plan, name, statsOf(input)) ?? [];
    store?.flush();
    return { ...plan, before, entries: added };
  });
  return { removedBytes, keptReflection, wasStripped, entries };
}

/**
 * Writes a file without its debug info, which it can keep in a sidecar or a store. It never leaves half a file.
 * @example
 * await stripFile("build/blur.spv", "shipped/blur.spv", { store: "symbols", build: "v1.4" });
 * @group Start here
 */
export async function stripFile(input: string, output: string, options: StripFileOptions = {}): Promise<StripResult> {
  options.signal?.throwIfAborted();
  return withTarget(options, async (store) => {
    const { entries, ...result } = await stripInto(store, input, output, options);
    store?.list(entries);
    store?.flush();
    return result;
  });
}
