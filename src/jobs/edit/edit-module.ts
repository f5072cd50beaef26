import { bytesOf, HEADER_WORDS, SPIRV_MAGIC, swapWords } from "../../core/base/bytes.js";
import { sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SpirvModule } from "../../model/module.js";
import { Editor } from "./editor.js";

function wordsOf({ code, offset }: SpirvModule, row: number): Uint32Array {
  const words = code.allWords(row);
  if (words) return words;
  const message = `the members of constant %${code.ids[row]} were dropped: decode with the option "keepConstants"`;
  throw new SpirvError("constants-dropped", message, offset + code.offsetOf(row));
}

/**
 * Starts to change a module, which itself stays as it is. With a sidecar, the result has the debug info in it.
 * A module from a stream or a file must have been decoded with `keepConstants`, if it has long constants.
 * @example
 * const edit = editModule(module);
 * edit.add("OpName", 143, "heat");
 * const { bytes } = edit.finish();
 */
export function editModule(module: SpirvModule): Editor {
  if (module.partial) throw new SpirvError("truncated", "a module that is cut short cannot be edited", module.offset);
  const { version, generator, bound, bigEndian, stripped } = module.parts.found.data;
  const rows = Array.from(module.code.ids, (_, row) => wordsOf(module, row));
  const words = new Uint32Array(HEADER_WORDS + sum(rows.map(({ length }) => length)));
  words.set([SPIRV_MAGIC, version, generator, bound]);
  let length = HEADER_WORDS;
  for (const row of rows) {
    words.set(row, length);
    length += row.length;
  }
  if (bigEndian) swapWords(words);
  const bytes = bytesOf(words);
  // The rows are the same, but a sidecar's have no offsets of their own.
  return new Editor(stripped ? decodeSync(bytes).modules[0] : module, bytes);
}
