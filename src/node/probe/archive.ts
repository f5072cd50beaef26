import { shownPath } from "../../core/base/addresses.js";
import { resolveLimits } from "../../core/base/limits.js";
import type { ArrayArchive } from "../../core/io/npz.js";
import type { SyncOptions } from "../../model/decode/options.js";
import { withSource } from "../files.js";
import { seekable } from "../seekable.js";

/** Opens an .npz, whose arrays can be read until `use` is done. */
export async function withArchive<T>(
  path: string,
  { signal, limits }: Pick<SyncOptions, "signal" | "limits">,
  use: (archive: ArrayArchive, name: string) => Promise<T>,
): Promise<T> {
  const { openNpz } = await import("../../core/io/npz.js");
  const name = shownPath(path);
  return withSource(path, false, async (source) =>
    use(await openNpz(await seekable(source, resolveLimits(limits), { signal }), name), name),
  );
}
