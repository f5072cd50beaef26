import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../core/base/errors.js";
import { type Preload, ROUTES } from "../jobs/view/preload.js";
import { chunksOf } from "../node/rewrite.js";
import { UsageError } from "./arguments.js";
import type { ViewFiles } from "./view-files.js";

type PageWith = (preload?: Preload) => string;

function begin(response: ServerResponse, status: number, type: string, length?: number): ServerResponse {
  return response.writeHead(status, {
    "content-type": type,
    ...(length === undefined ? {} : { "content-length": length }),
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "content-security-policy": "frame-ancestors 'none'",
  });
}

/** A file that is half written is news for the page, which waits for the next change. */
async function currentPreload(files: ViewFiles): Promise<Preload> {
  // Taken first, so that a change during the read is not missed.
  const { version } = files.watched;
  return { ...(await files.preload().catch((error) => ({ files: [], error: messageOf(error) }))), version };
}

async function answer(
  url: string | undefined,
  response: ServerResponse,
  pageWith: PageWith,
  files?: ViewFiles,
): Promise<void> {
  const send = (type: string, text: string): void => void begin(response, 200, `${type}; charset=utf-8`).end(text);
  if (url === "/") send("text/html", pageWith(files && (await currentPreload(files))));
  else if (files && url === ROUTES.version) send("text/plain", files.watched.version);
  else if (files && url === ROUTES.preload) send("application/json", JSON.stringify(await currentPreload(files)));
  else if (files && url === ROUTES.file)
    await files.withModel((file) =>
      pipeline(
        Readable.from(chunksOf(file, [{ start: 0, end: file.size }]), { objectMode: false }),
        begin(response, 200, "application/octet-stream", file.size),
      ),
    );
  else begin(response, 404, "text/plain").end("not found\n");
}

/** Serves the page and its files, and nothing else, on loopback. Gives the page's address. */
export function serve(pageWith: PageWith, files: ViewFiles | undefined, port: number): Promise<string> {
  const server = createServer(({ method, url, headers }, response) => {
    // Another host name here means a page elsewhere has pointed its own name at this machine.
    const isOurs = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "");
    if (!isOurs) begin(response, 403, "text/plain").end("wrong host name\n");
    else if (method !== "GET" && method !== "HEAD") begin(response, 405, "text/plain").end("only GET is served\n");
    else answer(url, response, pageWith, files).catch(() => response.destroy());
  });
  return new Promise((resolve, reject) => {
    server.once("error", (error) => reject(new UsageError(`cannot serve on port ${port}: ${messageOf(error)}`)));
    server.listen(port, "127.0.0.1", () => resolve(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`));
  });
}
