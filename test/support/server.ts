// A file server on loopback that counts what it sends, and misbehaves on request.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Which request this is, from 0. */
  number: number;
  /** The range that was asked for, within the file. */
  from: number;
  to: number;
  /** Answers as a sound server would, but for these changes. */
  send(changes?: { status?: number; from?: number; to?: number; headers?: object; bytes?: number }): void;
}

/** Serves `file`, followed by zeros up to `size`, until the test ends. */
export async function serve(file: Uint8Array, answer = ({ send }: Exchange) => send(), size = file.length) {
  const seen = { requests: [] as IncomingMessage[], bytes: 0, open: 0 };
  function* pieces(from: number, to: number) {
    for (let at = from; at < to; at += 50_000) {
      const piece = Buffer.concat([file.subarray(at, at + 50_000)], Math.min(50_000, to - at));
      seen.bytes += piece.length;
      yield piece;
    }
  }
  const server = createServer((request, response) => {
    seen.open++;
    response.on("close", () => seen.open--);
    const range = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const asked = { from: Number(range?.[1] ?? 0), to: Math.min(Number(range?.[2] ?? size) + 1, size) };
    const send: Exchange["send"] = (changes = {}) => {
      const { status = range ? 206 : 200, headers } = changes;
      const { from, to } = { ...(status === 206 ? asked : { from: 0, to: size }), ...changes };
      const { bytes = to - from } = changes;
      const all = {
        etag: '"one"',
        "content-length": bytes,
        "content-range": status === 206 ? `bytes ${from}-${to - 1}/${size}` : undefined,
        ...headers,
      };
      response.writeHead(status, Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)));
      Readable.from(pieces(from, from + bytes)).pipe(response);
    };
    answer({ request, response, number: seen.requests.push(request) - 1, ...asked, send });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/model.vgf`), seen };
}
