import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline, Readable } from "node:stream";
import { messageOf } from "../base/errors.js";
import type { FileSource } from "../node/files.js";
import { chunksOf } from "../node/write-files.js";
import { UsageError } from "./arguments.js";

export const FILE_PATH = "/file";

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

/** Serves the page and the file, and nothing else, on loopback. Gives the page's address. */
export function serve(page: string, file: FileSource | null, port: number): Promise<string> {
  const server = createServer(({ method, url, headers }, response) => {
    // Another host name here means a page elsewhere has pointed its own name at this machine.
    const isOurs = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "");
    if (!isOurs) begin(response, 403, "text/plain").end("wrong host name\n");
    else if (method !== "GET" && method !== "HEAD") begin(response, 405, "text/plain").end("only GET is served\n");
    else if (url === "/") begin(response, 200, "text/html; charset=utf-8").end(page);
    else if (url === FILE_PATH && file)
      pipeline(
        Readable.from(chunksOf(file, [{ start: 0, end: file.size }]), { objectMode: false }),
        begin(response, 200, "application/octet-stream", file.size),
        () => {},
      );
    else begin(response, 404, "text/plain").end("not found\n");
  });
  return new Promise((resolve, reject) => {
    server.once("error", (error) => reject(new UsageError(`cannot serve on port ${port}: ${messageOf(error)}`)));
    server.listen(port, "127.0.0.1", () => resolve(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`));
  });
}
