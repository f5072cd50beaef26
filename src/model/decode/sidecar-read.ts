import { asBytes } from "../../core/base/bytes.js";
import { replyInput, request } from "../../core/io/http.js";
import { isUrl, openInput, type Source } from "../../core/io/input.js";
import { Pacer } from "../../core/io/pacing.js";
import { readAll } from "../../core/io/read-all.js";
import { checkDebugInfoStart } from "../../symbols/sidecar/sidecar.js";
import type { DecodeOptions } from "./options.js";
import { restorerOf } from "./restorer.js";
import type { Session } from "./session.js";

/** The bytes of a sidecar or a twin. Any other kind of file is refused at its start. */
export async function readSidecar(source: Source, { limits }: Session, options: DecodeOptions): Promise<Uint8Array> {
  const input = isUrl(source) ? replyInput(await request(source, options)) : openInput(source);
  return readAll(input, new Pacer(options.signal), limits, checkDebugInfoStart);
}

/** Reads a sidecar into a session, while the file may be read too. */
export class SidecarRead {
  readonly done: Promise<void>;
  failed = false;
  private readonly controller = new AbortController();

  constructor(source: Source, session: Session, options: DecodeOptions) {
    const { signal } = options;
    const abort = (): void => this.cancel(signal?.reason);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    session.expectSidecar();
    this.done = readSidecar(source, session, { ...options, signal: this.controller.signal })
      .then((bytes) => session.useSidecar(restorerOf(bytes, options, !asBytes(source))))
      .finally(() => signal?.removeEventListener("abort", abort));
    this.done.catch(() => {
      this.failed = true;
    });
  }

  cancel(reason: unknown): void {
    this.controller.abort(reason);
  }
}
