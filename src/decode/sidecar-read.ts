// Loaded only when a sidecar is given.
import { replyInput, request } from "../io/http.js";
import { isUrl, openInput, type Source } from "../io/input.js";
import { Pacer } from "../io/pacing.js";
import { readAll } from "../io/watched-input.js";
import { createModuleHasher } from "../symbols/hash.js";
import { checkSidecarStart } from "../symbols/sidecar.js";
import type { DecodeOptions } from "./options.js";
import { sidecarRestorer } from "./restorer.js";
import type { Session } from "./session.js";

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
    session.expectSidecar(createModuleHasher);
    this.done = this.read(source, session, options).finally(() => signal?.removeEventListener("abort", abort));
    this.done.catch(() => {
      this.failed = true;
    });
  }

  cancel(reason: unknown): void {
    this.controller.abort(reason);
  }

  private async read(source: Source, session: Session, options: DecodeOptions): Promise<void> {
    const { signal } = this.controller;
    const input = isUrl(source) ? replyInput(await request(source, { ...options, signal })) : openInput(source);
    session.useSidecar(sidecarRestorer(await readAll(input, new Pacer(signal), session.limits, checkSidecarStart)));
  }
}
