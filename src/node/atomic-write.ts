import {
  closeSync,
  fchmodSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileError } from "./files.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Output {
  path: string;
  chunks: Chunks;
  /** Replace a symbolic link at `path`, instead of the file that it points to. */
  replaceLink?: boolean;
}

/** Writes all of the bytes, waiting out a full pipe. */
export function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written, Math.min(bytes.length - written, 2 ** 30));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

async function fill(descriptor: number, chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) writeFully(descriptor, chunk);
}

async function stage({ path, chunks, replaceLink }: Output, staged: Map<string, string>): Promise<void> {
  if (path === "-") return fill(1, chunks);
  const existing = replaceLink ? undefined : statSync(path, { throwIfNoEntry: false });
  // A device or pipe, such as /dev/null, must be written to and not replaced.
  const direct = existing !== undefined && !existing.isFile();
  const target = existing && !direct ? realpathSync(path) : path;
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 40)}.${process.pid}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const descriptor = direct ? openSync(path, "w") : openSync(temporary, "wx");
  try {
    if (!direct) staged.set(temporary, target);
    if (existing && !direct) fchmodSync(descriptor, existing.mode & 0o7777);
    await fill(descriptor, chunks);
    if (!direct) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes every output beside its target, and only then renames them into place, in order. A failure damages nothing. */
export async function writeAtomically(outputs: Output[]): Promise<void> {
  const staged = new Map<string, string>();
  let current = "";
  try {
    for (const output of outputs) {
      current = output.path;
      await stage(output, staged);
    }
    for (const [temporary, target] of staged) {
      current = target;
      renameSync(temporary, target);
    }
  } catch (cause) {
    for (const temporary of staged.keys()) rmSync(temporary, { force: true });
    throw fileError("write", current, cause);
  }
}
