// Writes are asynchronous, so that Ctrl-C and an abort are seen while a large file is being copied.
import {
  closeSync,
  fsync,
  fsyncSync,
  lstatSync,
  open,
  openSync,
  renameSync,
  rmSync,
  statSync,
  write,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { type Access, accessFor, setAccess } from "./file-access.js";
import { fileError } from "./files.js";
import { behindLinks, inRealFolder, isStandardOutput, statsOf } from "./same-file.js";
import { addTemporary, removeTemporary } from "./temporary-files.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Output {
  path: string;
  chunks: Chunks;
  /** Replace a symbolic link at `path`, instead of the file that it points to. */
  replaceLink?: boolean;
  /** Be as private as the input, even in place of a file that was not. */
  alwaysPrivate?: boolean;
}

interface Job {
  /** The input's path. */
  madeFrom?: string;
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
  { path, chunks, replaceLink, alwaysPrivate }: Output,
  { madeFrom, signal }: Job,
  staged: Map<string, string>,
): Promise<void> {
  if (!replaceLink && isStandardOutput(path)) return fill(1, chunks, signal);
  const found = (replaceLink ? lstatSync : statSync)(path, { bigint: true, throwIfNoEntry: false });
  const replaced = found?.isFile() ? found : null;
  // A device or pipe, such as /dev/null, must be written to and not replaced.
  const direct = found && !replaced && !replaceLink;
  const access = direct
    ? null
    : accessFor(replaced, madeFrom === undefined ? null : statsOf(madeFrom === "-" ? 0 : madeFrom), alwaysPrivate);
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
    }
  } catch (cause) {
    job.signal?.throwIfAborted();
    throw fileError("write", current, cause);
  } finally {
    for (const temporary of staged.keys()) removeTemporary(temporary);
  }
}
