// A file that was extracted may have been edited since, and must not be written over unasked.
import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import { SpirvError } from "../core/base/errors.js";
import { fileError } from "./files.js";

interface Extract {
  path: string;
  /** They are read twice. */
  chunks: Iterable<Uint8Array>;
}

/** Whether there is a file with these bytes, another file or a link, or nothing. */
function compare({ path, chunks }: Extract): "same" | "differs" | "absent" {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (!existing?.isFile()) return existing ? "differs" : "absent";
  const descriptor = openSync(path, "r");
  try {
    let at = 0;
    for (const chunk of chunks) {
      const held = Buffer.allocUnsafe(chunk.length);
      if (readSync(descriptor, held, 0, held.length, at) !== held.length || !held.equals(chunk)) return "differs";
      at += chunk.length;
    }
    return at === existing.size ? "same" : "differs";
  } finally {
    closeSync(descriptor);
  }
}

/** The outputs that are not there yet. Without `force`, one that differs is an error. */
export function neededOutputs<T extends Extract>(outputs: T[], force: boolean | undefined, what: string): T[] {
  return outputs.filter((output) => {
    let state: ReturnType<typeof compare>;
    try {
      state = compare(output);
    } catch (cause) {
      throw fileError("write", output.path, cause);
    }
    if (state !== "differs" || force) return state !== "same";
    const remedy = 'choose another folder, or replace it with the option "force"';
    throw new SpirvError("cannot-write", `${output.path} differs from ${what}: ${remedy}`);
  });
}
