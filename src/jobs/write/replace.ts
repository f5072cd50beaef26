// A file with some of its modules replaced.
import { bytesOf } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import type { Range } from "../../core/containers/flatbuffer.js";
import type { OpenFile, Piece } from "./pieces.js";
import { expectKnownVgfs } from "./vgf-version.js";
import { rebuildVgf } from "./vgf-writer.js";

/** New bytes, by module index. */
export type Edits = Map<number, Uint8Array>;

/** New contents for one of a FlatBuffer's lists. */
export interface Patch extends Range {
  bytes: Uint8Array;
  elementBytes: number;
}

/** Each list stays where it is, and the bytes that it frees are zeroed. One that `growsBack` may take those again. */
function patched(file: OpenFile, patches: Patch[], growsBack: boolean): Piece[] {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const { offset, byteLength, bytes, elementBytes } of patches.toSorted((a, b) => a.offset - b.offset)) {
    if (offset < copied) continue;
    const end = offset + byteLength;
    const growth = Math.max(bytes.length - byteLength, 0);
    const hasRoom = (): boolean => end + growth <= file.size && file.read(end, growth).every((byte) => byte === 0);
    if (growth > 0 && !(growsBack && hasRoom())) {
      const reason =
        file.model.container === "pte"
          ? "a .pte cannot grow, since its tables hold the offsets of all that follows: export it again with debug info, or extract the module"
          : "this VGF's module table has fields that are damaged or that this release does not know, so it cannot be rewritten to grow";
      throw new SpirvError("cannot-write", reason, offset);
    }
    pieces.push({ start: copied, end: offset - 4 }, bytesOf(Uint32Array.of(bytes.length / elementBytes)));
    pieces.push(bytes, new Uint8Array(byteLength + growth - bytes.length));
    copied = end + growth;
  }
  return [...pieces, { start: copied, end: file.size }];
}

/** `others` are further changes to a `.pte`. */
export function withModules(file: OpenFile, edits: Edits, others: Patch[] = [], growsBack = false): Piece[] {
  expectKnownVgfs(file);
  const { container, modules } = file.model;
  if (edits.size > 0 && container === "spv") return [...edits.values()];
  const patches = modules.flatMap(({ index, offset, byteLength }) => {
    const bytes = edits.get(index);
    return bytes ? { offset, byteLength, bytes, elementBytes: 4 } : [];
  });
  const rebuilt =
    edits.size > 0 && container === "vgf" && rebuildVgf(file, { offset: 0, byteLength: file.size }, edits);
  return rebuilt || patched(file, [...patches, ...others], growsBack);
}
