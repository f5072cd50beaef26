// Decodes and compares off the main thread, so that the page does not freeze on a large file.

import { type ErrorCode, isSpirvError, messageOf } from "../../core/base/errors.js";
import type { Progress } from "../../core/driver/options.js";
import type { Results } from "../../jobs/view/results.js";
import { decode } from "../../model/decode/decode.js";
import type { PackedModel } from "../../model/packed.js";
import { packModel } from "../../model/packed.js";
import { compareFiles, hashOfModel } from "./compare-files.js";
import { debugInfoOf, type Side, sourceOf } from "./worker-sources.js";

export interface Request extends Side {
  /** Asks for the file's hash, and not for a decode. */
  wantsHash?: boolean;
  /** Asks for a comparison with this, and not for a decode. */
  against?: Side;
}

export type Reply =
  { progress: Progress } | { model: PackedModel } | { answer: Results | string } | { error: string; code: ErrorCode };

const PROGRESS_MS = 30;

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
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
    if (against) return reply({ answer: await compareFiles({ file, sidecar }, against) });
    const options = { ...(await debugInfoOf({ file, sidecar })), partial: file.partial, onProgress };
    const { message, transfer } = packModel(await decode(await sourceOf(file), options));
    reply({ model: message }, transfer);
  } catch (error) {
    reply({ error: messageOf(error), code: isSpirvError(error) ? error.code : "source-failed" });
  }
};
