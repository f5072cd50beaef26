import { SpirvError } from "../base/errors.js";
import { DEFAULT_LIMITS, MemoryBudget } from "../base/limits.js";
import { vgfsInPte } from "../containers/pte/scan.js";
import { Reader } from "../io/reader.js";
import type { OpenFile } from "./pieces.js";

const VERSION_AT = 8;
const MAJOR = 0;
/** As in Arm's own decoder, any patch of a known minor version will do. */
const NEWEST_MINOR = 5;

function vgfOffsets(file: OpenFile): number[] {
  if (file.model.container !== "pte") return file.model.container === "vgf" ? [0] : [];
  const parser = vgfsInPte(new Reader(new MemoryBudget(DEFAULT_LIMITS), file.size));
  let step = parser.next();
  while (!step.done)
    step = parser.next(step.value.kind === "read" ? file.read(step.value.offset, step.value.length) : undefined);
  return step.value.map(({ offset }) => offset);
}

/** A later VGF may hold offsets or checksums that an edit would leave wrong. */
export function expectKnownVgfs(file: OpenFile): void {
  for (const offset of vgfOffsets(file)) {
    const [major, minor, patch] = file.read(offset + VERSION_AT, 3);
    if (major === MAJOR && minor <= NEWEST_MINOR) continue;
    throw new SpirvError(
      "cannot-write",
      `the VGF has version ${major}.${minor}.${patch}, and this release can rewrite only up to ${MAJOR}.${NEWEST_MINOR}: its modules can still be read and extracted`,
      offset + VERSION_AT,
    );
  }
}
