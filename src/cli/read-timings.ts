// Reads the timings that `profile` and `view` are given.

import { join } from "node:path";
import { shownPath } from "../core/base/addresses.js";
import { SpirvError } from "../core/base/errors.js";
import { DEFAULT_LIMITS } from "../core/base/limits.js";
import { modelHash } from "../jobs/probe/model/model-hash.js";
import { oldestOf, type Probe, probeOfAnother, timingsAt } from "../jobs/profile/folders.js";
import type { Timings } from "../jobs/profile/readings.js";
import type { ProfileOptions } from "../jobs/profile/types.js";
import { DISK } from "../node/disk.js";
import { addressOf, withSource } from "../node/files.js";
import { isSameFile, modifiedAt } from "../node/same-file.js";
import { seekable } from "../node/seekable.js";
import { isFolder } from "../node/walk.js";
import { type Flags, oneOf, wholeNumber } from "./arguments.js";
import { httpOptions } from "./decode-options.js";
import { readTextFile } from "./read-text.js";

export const readingOf = (flags: Flags): Pick<ProfileOptions, "skip" | "column" | "decimal"> => ({
  skip: wholeNumber(flags, "skip", 0),
  column: flags.column,
  decimal: oneOf(flags, "decimal", [".", ","] as const),
});

async function expectProbesOf(model: string, probes: Probe[], flags: Flags): Promise<void> {
  const others = probes.filter(
    ({ home, manifest }) => !manifest.files.some((name) => isSameFile(join(home, name), model)),
  );
  if (others.length === 0) return;
  if (!addressOf(model) && modifiedAt(model) === undefined)
    throw new SpirvError(
      "timings-mismatch",
      `${others[0].home} can be matched only to a model that is a file or an address`,
    );
  const hash = await withSource(
    model,
    false,
    async (source) => modelHash(await seekable(source, DEFAULT_LIMITS, {})),
    httpOptions(flags),
  );
  const stranger = others.find(({ manifest }) => manifest.model !== hash);
  if (stranger) throw probeOfAnother(stranger, shownPath(model));
}

/** `paths` are one file, or the folders of one run. */
export async function readTimings(
  paths: string[],
  model: string,
  flags: Flags,
  read = readTextFile,
): Promise<Timings<Uint8Array>> {
  const found = paths.flatMap((path) => timingsAt(DISK, path));
  await expectProbesOf(
    model,
    found.flatMap(({ probe }) => probe ?? []),
    flags,
  );
  const files = found.map(async ({ path, name, ran }) => ({ name, ran, data: await read(path) }));
  return { files: await Promise.all(files), isRun: isFolder(paths[0]), modified: oldestOf(DISK, found) };
}
