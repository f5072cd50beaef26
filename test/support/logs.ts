import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { onTestFinished } from "vitest";

/** From `symbolize --json`, each location as "file:line < its caller's, what it touches". */
export function placesIn(output: string): string[] {
  const place = ({ file, line }) => `${basename(file ?? "??")}:${line}`;
  return output
    .split("\n")
    .flatMap((line) => (line === "" ? [] : JSON.parse(line).locations))
    .map((each) => [each, ...each.callers].map(place).join(" < ") + (each.access ? ` ${each.access.path}` : ""));
}

/** A static server on loopback, for one test. `intercept` may answer in its place, by returning true. */
export async function serveFolder(folder: string, intercept?: (path: string, response: ServerResponse) => unknown) {
  const requests: string[] = [];
  const server = createServer(async ({ url = "" }, response) => {
    requests.push(url);
    if (intercept?.(url, response)) return;
    const bytes = await readFile(join(folder, url.replace(/^\/symbols/, ""))).catch(() => null);
    response.writeHead(bytes ? 200 : 404).end(bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/symbols`, requests };
}
