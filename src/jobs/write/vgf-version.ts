import { SpirvError } from "../../core/base/errors.js";
import { vgfsOf } from "../../model/segments.js";
import type { OpenFile } from "./pieces.js";

const VERSION_AT = 8;
const MAJOR = 0;
/** As in Arm's own decoder, any patch of a known minor version will do. */
const NEWEST_MINOR = 5;

/** A later VGF may hold offsets or checksums that an edit would leave wrong. */
export function expectKnownVgfs(file: OpenFile): void {
  for (const { offset } of vgfsOf(file.model)) {
    const [major, minor, patch] = file.read(offset + VERSION_AT, 3);
    if (major === MAJOR && minor <= NEWEST_MINOR) continue;
    throw new SpirvError(
      "cannot-write",
      `the VGF has version ${major}.${minor}.${patch}, and this release can rewrite only up to ${MAJOR}.${NEWEST_MINOR}: its modules can still be read and extracted`,
      offset + VERSION_AT,
    );
  }
}
