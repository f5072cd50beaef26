// Writes are asynchronous, so that Ctrl-C and an abort are seen while a large file is being copied.

import {
  type BigIntStats,
  closeSync,
  fsync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  open,
  openSync,
  renameSync,
  rmSync,
  statSync,
  write,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { hasScheme, shownPath } from "../core/base/addresses.js";
import { SpirvError } from "../core/base/errors.js";
import { type Access, accessFor, guardOf, setAccess } from "./file-access.js";
import { fileError } from "./files.js";
import { behindLinks, inRealFolder, isStandardOutput, statsOf } from "./same-file.js";
import { addTemporary, removeTemporary } from "./temporary-files.js";
import { isFolder } from "./walk.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Output {
  path: string;
  chunks: Chunks;
  /** Replace a symbolic link at `path`, instead of the file that it points to. */
  replaceLink?: boolean;
  /** The files whose debug info it holds. It is as private as they are, even in place of a file that was not. */
  secrets?: string[];
}

interface Job {
  /** The input's path. */
  madeFrom?: string;
  /** Each output is on the disk before the next takes its place. */
  inOrder?: boolean;
  signal?: AbortSignal;
}

const LONGEST_WRITE = 1 << 24;
const writeSome = promisify(write);

async function fill(descriptor: number, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  for await (const chunk of chunks) {
    for (let written = 0; written < chunk.length; ) {
      signal?.throwIfAborted();
      try {
        const length = Math.min(chunk.length - written, LONGEST_WRITE);
        written += (await writeSome(descriptor, chunk, written, length)).bytesWritten;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        await new Promise((resolve) => setTimeout(resolve, 2));
      }
    }
  }
}

/** An address such as `s3://bucket` would otherwise become a folder called `s3:`. */
export function expectPath(path: string): void {
  if (hasScheme(path))
    throw new SpirvError(
      "cannot-write",
      `cannot write ${shownPath(path)}: write to a folder, and upload that afterwards`,
    );
}

/** Gives the folders that it had to make. Node's own recursive `mkdir` reports a full or read-only disk as a missing folder. */
export function makeFolder(folder: string): string[] {
  expectPath(folder);
  const missing: string[] = [];
  for (let each = resolve(folder); !isFolder(each) && dirname(each) !== each; each = dirname(each))
    missing.unshift(each);
  for (const each of missing) {
    try {
      mkdirSync(each);
    } catch (cause) {
      // Another job may have just made it.
      if (!isFolder(each)) throw fileError("write", folder, cause);
    }
  }
  return missing;
}

/** Some systems cannot flush a folder, or a file that is open only for reading, and say so with one of these. */
const CANNOT_FLUSH = ["EISDIR", "EINVAL", "EPERM", "EACCES", "ENOTSUP"];

/** A new name outlasts a power cut only once its folder has been flushed. */
export function flushToDisk(paths: string[]): void {
  for (const path of paths) {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, process.platform === "win32" ? "r+" : "r");
      fsyncSync(descriptor);
    } catch (error) {
      if (!CANNOT_FLUSH.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

export function temporaryBeside(target: string): string {
  const name = `.${basename(target).slice(0, 40)}.${process.pid}.${Math.random().toString(36).slice(2)}.tmp`;
  return join(dirname(target), name);
}

/** For many small files, where a trip through the thread pool costs more than the write. A failure leaves no file. */
export function writeNewFile(
  path: string,
  content: Uint8Array | string,
  access: Access | null,
  isDurable = false,
): void {
  const descriptor = openSync(path, "wx", access ? 0o600 : 0o666);
  try {
    if (access) setAccess(descriptor, access);
    writeFileSync(descriptor, content);
    if (isDurable) fsyncSync(descriptor);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

async function stage(
  { path, chunks, replaceLink, secrets = [] }: Output,
  { madeFrom, signal }: Job,
  staged: Map<string, string>,
): Promise<void> {
  expectPath(path);
  if (!replaceLink && isStandardOutput(path)) return fill(1, chunks, signal);
  const found = (replaceLink ? lstatSync : statSync)(path, { bigint: true, throwIfNoEntry: false });
  const replaced = found?.isFile() ? found : null;
  // A device or pipe, such as /dev/null, must be written to and not replaced.
  const direct = found && !replaced && !replaceLink;
  const statsAt = (source: string): BigIntStats | null => statsOf(source === "-" ? 0 : source);
  const secret = secrets.map((each) => guardOf(each, path)).find(Boolean);
  const access = direct
    ? null
    : accessFor(replaced, secret ?? (madeFrom === undefined ? null : statsAt(madeFrom)), !!secret);
  let descriptor: number;
  if (direct) descriptor = await promisify(open)(path, "w");
  else {
    const target = replaceLink ? inRealFolder(path) : behindLinks(path);
    const temporary = temporaryBeside(target);
    addTemporary(temporary);
    staged.set(temporary, target);
    descriptor = openSync(temporary, "wx", access ? 0o600 : 0o666);
  }
  try {
    if (access) setAccess(descriptor, access);
    await fill(descriptor, chunks, signal);
    if (!direct) await promisify(fsync)(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes every output beside its target, and only then renames them into place, in order. A failure damages nothing. */
export async function writeAtomically(outputs: Output[], job: Job = {}): Promise<void> {
  const staged = new Map<string, string>();
  let current = "";
  try {
    for (const output of outputs) {
      current = output.path;
      await stage(output, job, staged);
    }
    job.signal?.throwIfAborted();
    for (const [temporary, target] of staged) {
      current = target;
      renameSync(temporary, target);
      // A later output may replace the only other copy of what this one holds.
      if (job.inOrder) flushToDisk([dirname(target)]);
    }
  } catch (cause) {
    job.signal?.throwIfAborted();
    throw fileError("write", current, cause);
  } finally {
    for (const temporary of staged.keys()) removeTemporary(temporary);
  }
}
