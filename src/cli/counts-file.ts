import { closeSync, openSync, readSync } from "node:fs";
import { hasAscii, u32At } from "../base/bytes.js";
import { statsOf } from "../node/same-file.js";
import { COUNTS_MAGIC } from "../probe/shader/marks.js";

/** Whether a file starts as a probe's buffer does, raw or as an .npy. One that no shader wrote to is zeros. */
export function isCountsFile(path: string): boolean {
  if (!statsOf(path)?.isFile()) return false;
  const [descriptor, start] = [openSync(path, "r"), new Uint8Array(8)];
  try {
    return (
      readSync(descriptor, start) === start.length &&
      (hasAscii(start, 1, "NUMPY") || [0, COUNTS_MAGIC].includes(u32At(start, 0)))
    );
  } finally {
    closeSync(descriptor);
  }
}
