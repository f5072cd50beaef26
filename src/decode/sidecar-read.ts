import { openInput, type Source } from "../io/input.js";
import { Pacer } from "../io/pacing.js";
import { readAll } from "../io/watched-input.js";
import { checkSidecarStart } from "../symbols/sidecar.js";
import type { Session } from "./session.js";

/** Reads a sidecar into a session, while the file may be read too. */
export class SidecarRead {
  readonly done: Promise<void>;
  failed = false;
  private readonly controller = new AbortController();

  constructor(source: Source, session: Session, signal?: AbortSignal) {
    const input = openInput(source);
    const abort = (): void => this.cancel(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.done = readAll(input, new Pacer(this.controller.signal), session.limits, checkSidecarStart)
      .then((bytes) => session.useSidecar(bytes))
      .finally(() => signal?.removeEventListener("abort", abort));
    this.done.catch(() => {
      this.failed = true;
    });
  }

  cancel(reason: unknown): void {
    this.controller.abort(reason);
  }
}
