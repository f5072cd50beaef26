// Whether what lies at a sidecar's path may be replaced. It may be the only copy of some file's debug info.

import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, relative, resolve, sep } from "node:path";
import { isSpirvError } from "../core/base/errors.js";
import { otherSourceIn } from "../jobs/write/rebuilds.js";
import type { StripPlan } from "../jobs/write/strip-plan.js";
import type { SyncOptions } from "../model/decode/options.js";
import { sameEntry } from "../symbols/sidecar/matching.js";
import {
  checkSidecarStart,
  parseSidecar,
  type Sidecar,
  type SidecarEntry,
  serializeSidecar,
} from "../symbols/sidecar/sidecar.js";
import type { Output } from "./atomic-write.js";
import { decodeFile } from "./decode-file.js";
import { fileError } from "./files.js";
import { behindLinks, inRealFolder, isSameFile, isStandardOutput, statsOf } from "./same-file.js";
import { refusal } from "./sidecar-guard.js";
import { startOf } from "./walk.js";

const isStoredFile = (path: string): boolean => !isStandardOutput(path) && !!statsOf(path)?.isFile();

/** The path where `strip` is to keep what it removes, and the sidecar that is there now. */
export class SidecarFile {
  private readonly old: Sidecar = { entries: [], owners: [] };
  private readonly folder: string;

  constructor(
    private readonly path: string,
    private readonly force: boolean,
  ) {
    this.folder = dirname(behindLinks(path));
    try {
      const start = startOf(path);
      checkSidecarStart(start);
      if (start.length > 0) this.old = parseSidecar(readFileSync(path));
    } catch (cause) {
      if (force) return;
      throw isSpirvError(cause)
        ? refusal(`${path} exists, and is not a sidecar that this release can read`, cause)
        : fileError("read", path, cause);
    }
  }

  get entries(): SidecarEntry[] {
    return this.old.entries;
  }

  /** The new sidecar. Throws if it would drop the debug info of any file but the one that `output` held. */
  async update(
    plan: StripPlan,
    input: string,
    output: string,
    options: Pick<SyncOptions, "limits" | "signal">,
  ): Promise<Output> {
    const entries = plan.modules.map((module) => module.entry());
    const owner = this.ownerName(output);
    const held = this.entries.filter(({ runs }) => runs.count > 0);
    const stays = (old: SidecarEntry): boolean =>
      entries.some((entry) => sameEntry(old, entry)) ||
      plan.modules.some(({ carried }) => carried && sameEntry(old, carried));
    const dropped = held.filter((entry) => !stays(entry));
    // An input with no debug info has nothing to put in the place of what would go.
    const hasNew = plan.modules.some(({ isChanged }) => isChanged);
    const isSamePlace = dropped.length > 0 && hasNew && (await this.belongsTo(output, options));
    const otherSource = isSamePlace ? otherSourceIn(held, entries) : undefined;
    const isRebuild = isSamePlace && otherSource === undefined;
    if (dropped.length > 0 && !isRebuild && !this.force) {
      const { owners } = this.old;
      const whose = otherSource ?? (owners[0] && owners[0] !== "-" ? resolve(this.folder, owners[0]) : "another file");
      throw refusal(`${this.path} holds the debug info of ${whose}, and may be its only copy`);
    }
    const kept = isRebuild || (dropped.length === 0 && held.length > 0) ? this.old.owners : [];
    const isStream = isStandardOutput(this.path);
    const owners = isStream ? [] : [...new Set([...kept, owner])];
    return { path: this.path, chunks: [serializeSidecar({ entries, owners })], secrets: [input] };
  }

  private ownerName(output: string): string {
    return isStandardOutput(output) ? "-" : relative(this.folder, inRealFolder(output)).replaceAll(sep, "/");
  }

  private async belongsTo(
    output: string,
    { limits, signal }: Pick<SyncOptions, "limits" | "signal">,
  ): Promise<boolean> {
    const { owners } = this.old;
    // Standard output can go to another file each time.
    if (isStandardOutput(output)) return false;
    if (owners.includes(this.ownerName(output))) return true;
    const present = owners.map((owner) => resolve(this.folder, owner)).filter((path) => existsSync(path));
    if (present.length > 0) return present.some((path) => isSameFile(path, output));

    // It names no file, or its file has moved. So it is the output's if it is named after it, or fits it.
    const stem = (path: string): string => path.slice(0, path.length - extname(path).length);
    const real = inRealFolder(output);
    if (owners.length === 0 && [real, stem(real)].includes(stem(inRealFolder(this.path)))) return true;
    if (!isStoredFile(output)) return false;
    try {
      const { modules } = await decodeFile(output, { sidecar: this.path, limits, signal });
      return modules.length === this.entries.length;
    } catch (error) {
      if (isSpirvError(error)) return false;
      throw error;
    }
  }
}
