// The stage after the driver, which gives each module the debug info that was kept apart from it.
import type { FoundModule } from "../../core/containers/found.js";
import type { Session } from "../../core/driver/session.js";
import type { SpirvModule } from "../module.js";
import type { DecodeOptions } from "./options.js";
import { readSidecar } from "./read-sidecar.js";
import { type Restorer, restorerOf } from "./restorer.js";
import { moduleOf } from "./sessions.js";
import { type Completer, completerFor } from "./store-read.js";

export class Symbols {
  /** Settles once the sidecar, if there is one, has been read. That starts at once, beside the file. */
  readonly ready: Promise<void> = Promise.resolve();
  /** Whether there is a sidecar or a store to wait for. */
  readonly areAwaited: boolean;
  private readonly complete?: Completer;
  private restore?: Restorer;
  private stopReading?: () => void;

  constructor(
    private readonly session: Session,
    private readonly options: DecodeOptions,
  ) {
    if (options.sidecar) this.ready = this.read(options.sidecar);
    else this.complete = completerFor(session, options);
    this.areAwaited = !!(options.sidecar || this.complete);
    session.pacer.watch(this.ready);
  }

  async describe(found: FoundModule): Promise<SpirvModule> {
    const { session, options } = this;
    await this.ready;
    if (this.restore) found.data = this.restore(found, session.engine, session.budget);
    const module = moduleOf(found, session, options);
    return this.complete?.(module) ?? module;
  }

  cancel(): void {
    this.stopReading?.();
  }

  private async read(source: NonNullable<DecodeOptions["sidecar"]>): Promise<void> {
    const { signal } = this.options;
    const controller = new AbortController();
    const stop = (): void => controller.abort(signal?.reason);
    this.stopReading = stop;
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    try {
      const { bytes, isOurs } = await readSidecar(source, this.session, { ...this.options, signal: controller.signal });
      this.restore = restorerOf(bytes, this.options, isOurs);
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }
}
