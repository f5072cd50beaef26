// Who may read a file that we write.
import { type BigIntStats, closeSync, fchmodSync, fchownSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { behindLinks, statsOf } from "./same-file.js";
import { isInside } from "./walk.js";

export interface Access {
  mode: number;
  uid: number;
  gid: number;
}

/** A file that others cannot read, or a folder that they cannot enter. */
export const isPrivate = (stats: BigIntStats | null): boolean =>
  !!stats && (stats.isFile() ? !(stats.mode & 0o004n) : stats.isDirectory() && !(stats.mode & 0o001n));

/** What keeps others from a file and would not keep them from `output`: its own mode, or that of a folder around it. */
export function guardOf(secret: string, output: string): BigIntStats | undefined {
  const paths = [secret === "-" ? 0 : secret];
  const target = behindLinks(output);
  for (let path = behindLinks(secret); secret !== "-" && dirname(path) !== path; path = dirname(path))
    if (!isInside(target, dirname(path))) paths.push(dirname(path));
  return paths.map(statsOf).find((stats): stats is BigIntStats => isPrivate(stats));
}

/**
 * That of the file being replaced. A new file, or one that is `alwaysPrivate`, is as private as the one it is made from.
 * Null leaves it to the umask.
 */
export function accessFor(
  replaced: BigIntStats | null,
  madeFrom: BigIntStats | null,
  alwaysPrivate = false,
): Access | null {
  const model = isPrivate(madeFrom) && (alwaysPrivate || !replaced) ? madeFrom : replaced;
  if (!model) return null;
  const mode = Number(model === replaced ? model.mode & 0o7777n : (model.mode & 0o060n) | 0o600n);
  return { mode, uid: Number(model.uid), gid: Number(model.gid) };
}

/** Some file systems have no owners or modes. */
function attempt(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

/** Only root can give a file away. Where the group cannot be kept either, the new one gets no more than everyone does. */
export function setAccess(descriptor: number, { mode, uid, gid }: Access): void {
  const keptGroup = [uid, -1].some((owner) => attempt(() => fchownSync(descriptor, owner, gid)));
  attempt(() => fchmodSync(descriptor, keptGroup ? mode : (mode & 0o707) | (mode & ((mode & 0o007) << 3))));
}

/** Only those who can read a private file can then enter the folder. */
export function makeFolderPrivate(folder: string, { mode, uid, gid }: BigIntStats): void {
  const descriptor = openSync(folder, "r");
  try {
    const group = (mode & 0o040n ? 0o050 : 0) | Number(mode & 0o020n);
    setAccess(descriptor, { mode: 0o700 | group, uid: Number(uid), gid: Number(gid) });
  } finally {
    closeSync(descriptor);
  }
}
