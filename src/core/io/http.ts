// One HTTP request, with every way that it can fail as a SpirvError. An abort is the caller's own, and keeps its reason.

import { shownUrl, withoutSecrets } from "../base/addresses.js";
import { messageOf, SpirvError } from "../base/errors.js";
import { type HeaderList, type HeaderPicker, headersFor, loginOf } from "./headers.js";
import { type Input, openInput, statedLength, statusText, streamInput } from "./input.js";
import { release } from "./watched-input.js";

/** How a URL is fetched. */
export interface HttpOptions {
  /**
   * Such as `{authorization: "Bearer …"}`. They are sent to one origin: that of the file if it is an address, or else of
   * the sidecar or the first store. Give a function to choose headers for each address.
   */
  headers?: HeaderList | HeaderPicker;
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

const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
/** A server that gives one of these may well answer the next request. */
const PASSING_FAULTS = [408, 429, 500, 502, 503, 504];
const RETRY_DELAYS_MS = [200, 600, 1800];
const LONGEST_RETRY_DELAY_MS = 60_000;

type Cause = { message?: string; code?: string } | undefined;

/** Node's fetch says only "fetch failed" or "terminated", and keeps what happened as the cause. */
function reasonOf(error: unknown): string {
  const cause: Cause = Object(error).cause;
  return withoutSecrets(cause?.message || cause?.code || messageOf(error));
}

/** A server may close an idle connection just as it is used again. */
function wasReset(error: unknown): boolean {
  const cause: Cause = Object(error).cause;
  return cause?.code === "ECONNRESET" || cause?.code === "UND_ERR_SOCKET";
}

/** What `Retry-After` asks for, as seconds or as a date; 0 if there is none. */
function askedDelay({ headers }: Response): number {
  const text = headers.get("retry-after") ?? "";
  return (/^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now()) || 0;
}

function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
}

const discard = (response: Response): void => void release(openInput(response.body ?? new Uint8Array(0)));

/** `fetch` would take every header but Authorization along to another origin, so here each redirect gets its own. */
async function follow(
  first: URL,
  options: HttpOptions,
  range: string | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const { fetch: send = fetch } = options;
  const pick = headersFor(options.headers, [first]);
  const login = loginOf(first);
  let url = new URL(first);
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const headers = new Headers(pick(url));
    const hasOthers = [...headers.keys()].some((name) => name !== "authorization");
    if (login && url.origin === first.origin && !headers.has("authorization")) headers.set("authorization", login);
    if (range) headers.set("range", range);
    url.username = url.password = "";
    // A page is not told where a redirect leads. It can only let the browser follow those that leak nothing.
    const page = globalThis.location?.origin;
    const mayFollow = page !== undefined && (!hasOthers || url.origin === page);
    const mode = mayFollow && hasOthers ? "same-origin" : undefined;
    const redirect = mayFollow ? "follow" : "manual";
    const response = await send(url.href, { headers: Object.fromEntries(headers), signal, redirect, mode });
    if (response.type === "opaqueredirect")
      throw new Error("it redirects, and a page cannot follow that without passing on its headers");
    const target = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!target) return response;
    discard(response);
    url = new URL(target, url);
    if (!url.protocol.startsWith("http")) throw new Error("it redirects to what is not a web address");
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

/** A GET, tried again if the server is busy. Any status but a success, or one of `expected`, is an "http-error". */
export async function request(
  url: URL,
  options: HttpOptions,
  { range, expected = [] }: { range?: [from: number, to: number]; expected?: number[] } = {},
): Promise<Reply> {
  const { signal, timeout } = options;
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

  const ask = (): Promise<Response> =>
    waitFor(
      () => follow(url, options, range && `bytes=${range[0]}-${range[1] - 1}`, controller.signal),
      "the request failed",
    );
  const askPatiently = async (): Promise<Response> => {
    for (const delay of RETRY_DELAYS_MS) {
      const response = await ask().catch((error) => (wasReset(error?.cause) ? null : Promise.reject(error)));
      const asked = response ? askedDelay(response) : 0;
      if (response && (!PASSING_FAULTS.includes(response.status) || asked > LONGEST_RETRY_DELAY_MS)) return response;
      if (response) discard(response);
      await pause(Math.max(delay, asked), signal);
    }
    return ask();
  };

  const response = await askPatiently();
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
