import { SpirvError } from "../../core/base/errors.js";
import type { Results } from "../../jobs/view/results.js";
import type { Model } from "../../model/model.js";
import { unpackModel } from "../../model/packed.js";
import { byId } from "../ui/dom.js";
import type { InputFile } from "./input-file.js";
import type { Reply, Request } from "./worker.js";
import type { Side } from "./worker-sources.js";

/** Set by the build, so that the page is one file. */
declare const WORKER_SOURCE: string;

const worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));

/** With the progress bar shown. One at a time. */
function ask(request: Request): Promise<Model | Results | string> {
  const bar = byId<HTMLProgressElement>("progress");
  bar.removeAttribute("value");
  bar.hidden = false;
  return new Promise<Model | Results | string>((resolve, reject) => {
    worker.onerror = (event): void => reject(new Error(event.message || "the page's worker failed"));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("model" in data) resolve(unpackModel(data.model));
      else if ("answer" in data) resolve(data.answer);
      else if ("error" in data) reject(new SpirvError(data.code, data.error));
      else if (data.progress.totalBytes) bar.value = data.progress.bytesRead / data.progress.totalBytes;
    };
    worker.postMessage(request);
  }).finally(() => {
    bar.hidden = true;
  });
}

export const decodeInWorker = (request: Side): Promise<Model> => ask(request) as Promise<Model>;

export const compareInWorker = (subject: Side, against: Side): Promise<Results> =>
  ask({ ...subject, against }) as Promise<Results>;

export const hashInWorker = (file: InputFile): Promise<string> => ask({ file, wantsHash: true }) as Promise<string>;
