// What the flags say about how a file is read.

import { shownPath } from "../core/base/addresses.js";
import { withFlagNames } from "../jobs/text/flag-names.js";
import type { FileOptions } from "../node/decode-file.js";
import type { StoreOptions } from "../symbols/store/over-http.js";
import { type Flags, headersOf, limitsOf, oneOf, storesIn, UsageError, wholeNumber } from "./arguments.js";
import { warn, warnerOnce } from "./output.js";

const STALL_SECONDS = 30;

export function scanOptions(flags: Flags): Pick<FileOptions, "engine" | "limits"> {
  return { engine: oneOf(flags, "engine", ["wasm", "js"] as const), limits: limitsOf(flags) };
}

export function httpOptions(flags: Flags): StoreOptions {
  const headers = headersOf(flags);
  const warnOnce = warnerOnce();
  return {
    headers: (url) =>
      headers.filter(({ origin }) => origin === url.origin).map(({ name, value }): [string, string] => [name, value]),
    timeout: 1000 * (wholeNumber(flags, "timeout", 1) ?? STALL_SECONDS),
    onWarning: (message) => warnOnce(withFlagNames(message)),
  };
}

export function decodeOptions(flags: Flags, stores = storesIn(flags)): FileOptions {
  if (flags.build !== undefined && stores.length === 0) throw new UsageError("--build needs --store STORE");
  // A store that was not named in this command may lack a module, and then it is read as it is.
  const store = stores.length === 0 ? undefined : flags.store === undefined ? [...stores, () => null] : stores;
  return {
    ...scanOptions(flags),
    ...httpOptions(flags),
    partial: flags.partial !== undefined,
    sidecar: flags.sidecar,
    store,
    build: flags.build,
  };
}

export function warnOfCut(path: string, { sidecar }: Flags): void {
  const unmatched = sidecar === undefined ? "" : "; a sidecar can be matched only to the modules that are whole";
  warn(`${shownPath(path)} is cut short, so the answers are partial${unmatched}`);
}
