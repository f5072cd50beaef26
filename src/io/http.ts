// One HTTP request, with every way that it can fail as a SpirvError. An abort is the caller's own, and keeps its reason.
import { messageOf, SpirvError } from "../base/errors.js";
import { shownUrl } from "../base/shown-url.js";
import { type Input, openInput, statedLength, statusText, streamInput } from "./input.js";
import { release } from "./watched-input.js";

/** How a URL is fetched. */
export interface HttpOptions {
  /** Sent with every request, such as `{authorization: "Bearer …"}`. */
  headers?: Headers | Record<string, string> | [string, string][];
  /** Used in place of the global one. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** How many milliseconds a server may send nothing before the request fails. By default there is no limit. */
  timeout?: number;
  /** An abort ends the request, and rejects with `signal.reason`. */
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Headers;
  /** It can be read once. Leaving the loop ends the request. */
  body: AsyncIterable<Uint8Array>;
  /** Ends the request, whether or not its body was read. */
  cancel(): void;
}

/** Node's fetch says only "fetch failed" or "terminated", and keeps what happened as the cause. */
function reasonOf(error: unknown): string {
  const { cause } = (error ?? {}) as { cause?: { message?: string; code?: string } };
  return cause?.message || cause?.code || messageOf(error);
}

/** A GET. Any status but a success, or one of `expected`, is an "http-error". */
export async function request(
  url: URL,
  options: HttpOptions,
  {
    range,
    expected = [],
    redirect,
  }: { range?: [from: number, to: number]; expected?: number[]; redirect?: "manual" } = {},
): Promise<Reply> {
  const { signal, timeout, fetch: send = fetch } = options;
  signal?.throwIfAborted();
  const controller = new AbortController();
  let at = range?.[0] ?? 0;
  const failed = (fault: string, cause?: unknown): SpirvError =>
    new SpirvError("source-failed", `cannot read ${shownUrl(url)}: ${fault}`, at || undefined, { cause });

  /** A caller's own `fetch` may ignore the signal, so the wait is ended here too. */
  const waitFor = <T>(start: () => Promise<T>, fault: string): Promise<T> =>
    new Promise((resolve, reject) => {
      const settle = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        controller.signal.removeEventListener("abort", onCancel);
      };
      const onAbort = (): void => controller.abort(signal?.reason);
      const onCancel = (): void => {
        settle();
        reject(controller.signal.reason);
      };
      const onStall = (): void => controller.abort(failed(`the server sent nothing for ${(timeout ?? 0) / 1000} s`));
      const timer = timeout && timeout < 2 ** 31 ? setTimeout(onStall, timeout) : undefined;
      signal?.addEventListener("abort", onAbort);
      controller.signal.addEventListener("abort", onCancel);
      if (signal?.aborted) onAbort();
      (async () => start())()
        .then(resolve, (cause) => reject(failed(`${fault}: ${reasonOf(cause)}`, cause)))
        .finally(settle);
    });

  const response = await waitFor(() => {
    const headers = new Headers(options.headers);
    if (range) headers.set("range", `bytes=${range[0]}-${range[1] - 1}`);
    return send(url.href, {
      headers: Object.fromEntries(headers),
      signal: controller.signal,
      ...(redirect && { redirect }),
    });
  }, "the request failed");
  const input = openInput(response.body ?? new Uint8Array(0));
  const cancel = (): void => {
    void release(input);
    controller.abort();
  };
  if (!response.ok && !expected.includes(response.status)) {
    cancel();
    throw new SpirvError("http-error", `cannot read ${shownUrl(url)}: ${statusText(response)}`);
  }

  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      for (;;) {
        const chunk = await waitFor(() => input.read(0, Infinity), "the connection was dropped");
        if (!chunk) return;
        at += chunk.length;
        yield chunk;
      }
    } finally {
      cancel();
    }
  }
  return { status: response.status, headers: response.headers, body: body(), cancel };
}

/** A reply's body, as a one-way stream. */
export function replyInput(reply: Reply): Input {
  const chunks = reply.body[Symbol.asyncIterator]();
  return { ...streamInput(() => chunks.next(), reply.cancel), expectedSize: statedLength(reply.headers) };
}
