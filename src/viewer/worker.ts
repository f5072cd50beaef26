// Decodes and lays out off the main thread, so that the page never freezes.
import { messageOf } from "../base/errors.js";
import { decode, type Progress, type Source } from "../index.js";
import { packModel } from "../worker/index.js";
import { layOut } from "./layout.js";
import { type DecodeRequest, fromBase64, type Reply, type Request } from "./preload.js";

const PROGRESS_MS = 30;

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

async function sourceOf(file: DecodeRequest["file"]): Promise<Source> {
  if (file instanceof Blob) return file;
  if ("url" in file) return fetch(file.url);
  const ranges = file.ranges.map(({ offset, bytes }) => ({ offset, bytes: fromBase64(bytes) }));
  const read = (at: number): Uint8Array => {
    const range = ranges.find(({ offset, bytes }) => at >= offset && at < offset + bytes.length);
    return range ? range.bytes.subarray(at - range.offset) : new Uint8Array(0);
  };
  return { size: file.size, read };
}

async function decodeAndPost({ file, sidecar, partial }: DecodeRequest): Promise<void> {
  let due = 0;
  const onProgress = (progress: Progress): void => {
    if (Date.now() < due) return;
    due = Date.now() + PROGRESS_MS;
    reply({ progress });
  };
  const { message, transfer } = packModel(await decode(await sourceOf(file), { sidecar, partial, onProgress }));
  reply({ model: message }, transfer);
}

self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  try {
    if ("layout" in data) reply({ layout: layOut(data.layout) });
    else await decodeAndPost(data.decode);
  } catch (error) {
    reply({ error: messageOf(error) });
  }
};
