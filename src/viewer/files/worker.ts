// Decodes and compares off the main thread, so that the page does not freeze on a large file.
import { fromBase64 } from "../../core/base/bytes.js";
import { type ErrorCode, isSpirvError, messageOf } from "../../core/base/errors.js";
import type { Progress } from "../../core/driver/options.js";
import type { Source } from "../../core/io/source.js";
import { decode } from "../../model/decode/decode.js";
import type { DebugInfoFinder } from "../../model/decode/options.js";
import type { PackedModel } from "../../model/packed.js";
import { packModel } from "../../model/packed.js";
import { compareFiles, hashOfModel } from "../runs/compare-files.js";
import type { Results } from "../runs/results.js";
import type { InputFile } from "./input-file.js";

export interface Request {
  file: InputFile;
  sidecar?: InputFile;
  /** Asks for the file's hash, and not for a decode. */
  wantsHash?: boolean;
  /** Asks for a comparison with this, and not for a decode. */
  against?: InputFile;
}

export type Reply =
  { progress: Progress } | { model: PackedModel } | { answer: Results | string } | { error: string; code: ErrorCode };

const PROGRESS_MS = 30;

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

async function sourceOf({ data }: InputFile): Promise<Source> {
  if (data instanceof Blob) return data;
  if ("url" in data) return fetch(data.url);
  const ranges = data.ranges.map(({ offset, bytes }) => ({ offset, bytes: fromBase64(bytes) }));
  const read = (at: number): Uint8Array => {
    const range = ranges.find(({ offset, bytes }) => at >= offset && at < offset + bytes.length);
    return range ? range.bytes.subarray(at - range.offset) : new Uint8Array(0);
  };
  return { size: data.size, read };
}

self.onmessage = async ({ data: { file, sidecar, wantsHash, against } }: MessageEvent<Request>): Promise<void> => {
  let due = 0;
  const onProgress = (progress: Progress): void => {
    if (Date.now() < due) return;
    due = Date.now() + PROGRESS_MS;
    reply({ progress });
  };
  try {
    if (wantsHash) return reply({ answer: await hashOfModel(file) });
    if (against) return reply({ answer: await compareFiles(file, against) });
    const { stored, partial } = file;
    const store: DebugInfoFinder | undefined =
      stored && (({ sha256 }) => (stored[sha256] ? fromBase64(stored[sha256]) : null));
    const options = { sidecar: sidecar && (await sourceOf(sidecar)), store, partial, onProgress };
    const { message, transfer } = packModel(await decode(await sourceOf(file), options));
    reply({ model: message }, transfer);
  } catch (error) {
    reply({ error: messageOf(error), code: isSpirvError(error) ? error.code : "source-failed" });
  }
};
