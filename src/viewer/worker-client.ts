import type { Progress } from "../index.js";
import type { Reply, Request } from "./preload.js";

/** Set by the build, so that the page is one file. */
declare const WORKER_SOURCE: string;

const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
/** Started ahead of need. A worker that finishes its job is kept; one that is aborted is ended. */
let idle: Worker | undefined = new Worker(url);

export function inWorker(
  request: Request,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Reply> {
  const worker = idle ?? new Worker(url);
  idle = undefined;
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      worker.terminate();
      reject(signal.reason);
    };
    signal.addEventListener("abort", abort);
    worker.onerror = (event): void => reject(new Error(event.message || "the worker failed"));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (data.progress) {
        onProgress?.(data.progress);
        return;
      }
      signal.removeEventListener("abort", abort);
      idle?.terminate();
      idle = worker;
      if (data.error === undefined) resolve(data);
      else reject(new Error(data.error));
    };
    worker.postMessage(request);
  });
}
