import { decodeUtf8, hasAscii } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";

export const SNIFF_BYTES = 1024;

export const SIDECAR_MAGIC = "SPVDEBUG";

export function isSidecar(start: Uint8Array): boolean {
  return hasAscii(start, 0, SIDECAR_MAGIC);
}

/** Says what a file that is none of ours looks like, from its first bytes. */
export function explainUnknown(start: Uint8Array): SpirvError {
  if (start.length === 0) return new SpirvError("empty", "the input is empty", 0);
  if (hasAscii(start, 4, "TFL3")) {
    return new SpirvError(
      "tflite",
      "this is a .tflite model, which holds no SPIR-V: convert it to TOSA, then to a VGF",
      0,
    );
  }
  if (isSidecar(start))
    return new SpirvError(
      "wrong-magic",
      'this is a sidecar: open its stripped file, and give this as the option "sidecar"',
      0,
    );
  const text = decodeUtf8(start.slice()).replace(/^\uFEFF/, "");
  if (text.startsWith("version https://git-lfs")) {
    return new SpirvError("git-lfs-pointer", "this is a Git LFS pointer, not the file itself: run git lfs pull", 0);
  }
  if (
    /^\s*(HTTP\/\d|<(!doctype|html|head|\?xml|Error)|\{\s*"(error|message|detail)|[45]\d\d\b|Not Found)/i.test(text)
  ) {
    return new SpirvError("http-error", "this looks like an HTTP error response or web page: check the download", 0);
  }
  if (/^\s*;|^[ \t]*(%\w+ *= *)?Op[A-Z]\w+/m.test(text) && !text.includes("\0")) {
    return new SpirvError("assembly-text", "this is SPIR-V assembly text: assemble it with spirv-as", 0);
  }
  if (/^.*\d\W* +(07230203|03 ?02 ?23 ?07|0203 0723|001003 003443) /m.test(text)) {
    const advice = "for xxd's, run xxd -r; for any other, keep only the module's own hex words or bytes";
    return new SpirvError("bad-hex-text", `this is a hex dump with an offset on each line: ${advice}`, 0);
  }
  if (start.length < 8 && ["\x03\x02\x23\x07", "\x07\x23\x02\x03", "VGF1"].some((magic) => magic.startsWith(text))) {
    return new SpirvError("truncated", "the file is cut short in its magic number", start.length);
  }
  const bytes = Array.from(start.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  const hint = /^[ \t]*#\s*version\b/m.test(text)
    ? "it looks like shader source, so compile it first"
    : `it starts with ${bytes}`;
  return new SpirvError("wrong-magic", `wrong magic number for a SPIR-V, VGF or .pte file: ${hint}`, 0);
}
